import { useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { plural } from '../../../core/shared/catalogue/units.js';
import type { Finding, FindingRow } from '../../../core/shared/contracts/index.js';
import { call } from '../../api/client.js';
import { FINDING_CALLS, useRefresh } from '../../api/hooks.js';
import { useSubmission } from '../../api/use-submission.js';
import * as ui from '../../components/index.js';
import { toast, toastError } from '../../support/toast.js';
import { type Action, sizeOf, type TriageTarget } from './actions.js';
import type { TriageChange } from './triage-dialog.js';

const TriageDialog = ui.onDemand(async () => (await import('./triage-dialog.js')).TriageDialog);
const TicketDialog = ui.onDemand(async () => (await import('./ticket-dialog.js')).TicketDialog);
const RetestDialog = ui.onDemand(async () => (await import('../retest/retest-dialog.js')).RetestDialog);

function withTriage(rows: FindingRow[], triaged: Finding[]): FindingRow[] {
  const byId = new Map(triaged.map((finding) => [finding.id, finding]));
  return rows.map((row) => {
    const { status, verified, severity, assignee, due_at } = byId.get(row.id) ?? row;
    return byId.has(row.id) ? { ...row, status, verified, severity, assignee, due_at } : row;
  });
}

async function applyTriage(
  subject: TriageTarget,
  change: TriageChange,
): Promise<{ count: number; findings: Finding[] }> {
  if (!Array.isArray(subject)) {
    const { attachments: _, ...decision } = change;
    return { ...(await call('triageMatching', { ...decision, ...subject })), findings: [] };
  }
  const { findings } = await call('triageFindings', { ...change, findings: subject });
  return { count: findings.length, findings };
}

/** Carries out an action on findings, at once or through a dialog. The caller renders `dialog`. */
export function useTriage(onDone?: () => void): {
  act: (action: Action, subject: TriageTarget) => void;
  dialog: ReactNode;
} {
  const client = useQueryClient();
  const refresh = useRefresh();
  const [asked, setAsked] = useState<{ action: Action; subject: TriageTarget }>();
  const close = (): void => setAsked(undefined);
  const triage = useSubmission({
    mutationFn: async ({
      subject,
      change,
    }: {
      subject: TriageTarget;
      change: TriageChange | Promise<TriageChange>;
    }) => applyTriage(subject, await change),
    onSuccess: ({ count, findings }, { change }) => {
      // Reading a large scan again takes a while, and its rows should not wait for that.
      client.setQueriesData<{ findings: FindingRow[] }>(
        { queryKey: ['getScanOverview'] },
        (overview) => overview && { ...overview, findings: withTriage(overview.findings, findings) },
      );
      void refresh(...FINDING_CALLS);
      toast({
        title: 'Triage Saved',
        text: (count === 1 && findings[0]?.title) || `${plural(count, 'finding')} changed`,
      });
      if (change instanceof Promise) close();
      onDone?.();
    },
    onError: (error, { change }) => {
      if (!(change instanceof Promise)) toastError('Triage Failed', error);
    },
  });

  function act(action: Action, subject: TriageTarget): void {
    const isListed = Array.isArray(subject);
    if (sizeOf(subject) === 0 || ((action === 'retest' || action === 'ticket') && !isListed)) return;
    triage.reset();
    // One key must not change findings that are not even in view.
    if (isListed && (action === 'open' || action === 'investigating' || action === 'resolved'))
      triage.mutate({ subject, change: { status: action } });
    else setAsked({ action, subject });
  }

  if (!asked) return { act, dialog: null };
  const { action, subject } = asked;
  const dialog =
    action === 'retest' ? (
      Array.isArray(subject) && <RetestDialog findings={subject} onClose={close} />
    ) : action === 'ticket' ? (
      Array.isArray(subject) && <TicketDialog findings={subject} onClose={close} />
    ) : (
      <TriageDialog
        question={action}
        count={sizeOf(subject)}
        action={triage}
        onSubmit={(change) => triage.mutate({ subject, change })}
        onClose={close}
      />
    );
  return { act, dialog };
}
