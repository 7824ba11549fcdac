import { notifyManager, type Query, type QueryClient, useQueryClient } from '@tanstack/react-query';
import { useSyncExternalStore } from 'react';
import type { CallName, Finding, FindingRow } from '../../../core/shared/contracts/index.js';
import { call } from '../../api/client.js';
import { ACCOUNT_CALLS, FINDING_CALLS } from '../../api/hooks.js';
import { askBeforeUnload } from '../../support/unload.js';
import type { TriageChange, TriageTarget } from './actions.js';

/** A triage that the server has not confirmed yet. */
export interface Decision {
  subject: TriageTarget;
  change: TriageChange;
}

export interface Saved {
  count: number;
  /** Empty for all that pass a filter. */
  findings: Finding[];
}

interface Waiting extends Decision {
  resolve: (saved: Saved) => void;
  reject: (error: unknown) => void;
}

const LISTS: readonly CallName[] = ['listFindings', 'getScanOverview', 'diffScans'];

let waiting: readonly Waiting[] = [];
let stopAsking: (() => void) | undefined;
const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function setWaiting(decisions: readonly Waiting[]): void {
  waiting = decisions;
  stopAsking?.();
  stopAsking = waiting.length > 0 ? askBeforeUnload() : undefined;
  for (const listener of listeners) listener();
}

/** Oldest first. They outlive the screen that made them. */
export function useDecisions(): readonly Decision[] {
  return useSyncExternalStore(subscribe, () => waiting);
}

/** The rows as they will be once the decisions are saved. A decision that fails is thereby undone. */
export function withDecisions<Row extends FindingRow>(
  rows: readonly Row[],
  decisions: readonly Decision[],
): readonly Row[] {
  return decisions.reduce((shown, { subject, change: { status, severity, assignee } }) => {
    const ids = new Set(Array.isArray(subject) ? subject : []);
    return shown.map((row) =>
      ids.has(row.id)
        ? {
            ...row,
            ...(status &&
              status !== row.status && { status, verified: status === 'resolved' ? false : null }),
            ...(severity && severity !== 'reported' && { severity }),
            ...(assignee !== undefined && { assignee }),
          }
        : row,
    );
  }, rows);
}

/** Shows a decision at once, and saves it after those before it. */
export function useDecide(): (decision: Decision) => Promise<Saved> {
  const client = useQueryClient();
  return (decision) =>
    new Promise((resolve, reject) => {
      setWaiting([...waiting, { ...decision, resolve, reject }]);
      if (waiting.length === 1) void saveNext(client);
    });
}

async function saveNext(client: QueryClient): Promise<void> {
  const [first] = waiting;
  if (!first) return;
  let settle: () => void;
  try {
    const saved = await save(first);
    await storeSaved(client, saved.findings);
    settle = () => first.resolve(saved);
  } catch (error) {
    settle = () => first.reject(error);
    // It may have been refused because the user's role or projects have changed.
    void client.invalidateQueries({ predicate: isOneOf(ACCOUNT_CALLS) });
  }
  // Queries tell their screens on this schedule. Any sooner, the row would flash back.
  notifyManager.schedule(() => {
    setWaiting(waiting.slice(1));
    settle();
    void client.invalidateQueries({ predicate: isOneOf(FINDING_CALLS) });
    void saveNext(client);
  });
}

async function save({ subject, change }: Decision): Promise<Saved> {
  if (!Array.isArray(subject)) {
    const { attachments: _, ...decision } = change;
    return { ...(await call('triageMatching', { ...decision, ...subject })), findings: [] };
  }
  const { findings } = await call('triageFindings', { ...change, findings: subject });
  return { count: findings.length, findings };
}

function isOneOf(names: readonly CallName[]): (query: Query) => boolean {
  return ({ queryKey }) => names.some((name) => name === queryKey[0]);
}

/** Puts what was saved into the responses on screen, which take a while to read again. */
async function storeSaved(client: QueryClient, saved: readonly Finding[]): Promise<void> {
  const byId = new Map(saved.map((finding) => [finding.id, finding]));
  const update = (row: FindingRow): FindingRow => {
    const { status, verified, severity, assignee, due_at } = byId.get(row.id) ?? row;
    return byId.has(row.id) ? { ...row, status, verified, severity, assignee, due_at } : row;
  };
  const lists = { predicate: isOneOf(LISTS) };
  const details = {
    queryKey: ['getFinding'],
    predicate: ({ queryKey }: Query) => byId.has((queryKey[1] as { id: string }).id),
  };
  // A response that is on its way may be older than the decision.
  await Promise.all([client.cancelQueries(lists), client.cancelQueries(details)]);
  client.setQueriesData<{ findings: FindingRow[] }>(
    lists,
    (list) => list && { ...list, findings: list.findings.map(update) },
  );
  client.setQueriesData<FindingRow>(details, (finding) => finding && update(finding));
}
