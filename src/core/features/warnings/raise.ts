import type { WarningRow } from '../../platform/store/monitoring-tables.js';
import { type Database, inChunks, keyOf, now, storable } from '../../platform/store/sql.js';
import { SEVERITIES, type Severity } from '../../shared/contracts/finding.js';
import { type WarningType, whereDetected } from '../../shared/contracts/warning.js';
import { newId, truncate } from '../../shared/support/text.js';
import { announce } from '../outbox/announce.js';
import { TYPE_FACTS } from './types.js';

const MAX_LENGTH = { line: 300, description: 4000, list: 50 };

export interface NewWarning {
  projectId: string;
  assetId: string | null;
  /** Warnings with the same key in one project are deduplicated. */
  key: string;
  /** For an alert from outside, see `classifyWarning`. */
  type: WarningType;
  /** By default, that of its type. */
  severity?: Severity;
  title: string;
  description: string;
  /** Where it came from, as a person would name it. */
  source: string;
  attackVector?: string;
  /** Such as `ssh:22`. */
  affectedServices?: readonly string[];
  indicators?: readonly string[];
  findingId?: string;
  /** When it happened, if not now. */
  at?: string;
  /** The warning describes a state, not an event: raising it again announces nothing, and does not undo a user's resolution. */
  isStanding?: boolean;
}

export interface Raised {
  id: string;
  /** The warning opened, reopened or became more severe, and was announced. */
  isNew: boolean;
}

/** Stores a warning, or counts it as a repeat of the one with its key. Pass the transaction of its cause. */
export async function raiseWarning(trx: Database, warning: NewWarning): Promise<Raised> {
  const row = rowOf(warning);
  // The no-op update locks the row, so that two writers take turns.
  const stored = await trx
    .insertInto('warnings')
    .values(row)
    .onConflict((conflict) => conflict.columns(['project_id', 'key']).doUpdateSet({ key: row.key }))
    .returningAll()
    .executeTakeFirstOrThrow();
  const { id } = stored;
  const isFirst = id === row.id;
  const isNew = isFirst || isNews(row, stored, warning.isStanding ?? false);

  if (!isFirst && (isNew || !warning.isStanding)) {
    await trx
      .updateTable('warnings')
      .set({
        ...(isNew && row),
        id,
        occurrences: stored.occurrences + (warning.isStanding ? 0 : 1),
        first_seen_at: [row.first_seen_at, stored.first_seen_at].sort().at(0),
        last_seen_at: [row.last_seen_at, stored.last_seen_at].sort().at(-1),
        indicators: jsonList([...JSON.parse(row.indicators), ...JSON.parse(stored.indicators)]),
      })
      .where('id', '=', id)
      .execute();
  }
  if (isNew) await announceWarning(trx, { ...row, id });
  return { id, isNew };
}

async function announceWarning(trx: Database, row: WarningRow): Promise<void> {
  const { id, project_id: projectId, asset_id, finding_id, type, title, source } = row;
  const severity = SEVERITIES[row.rank] ?? 'info';
  const asset = await trx
    .selectFrom('assets')
    .select(['name', 'ip'])
    .where('id', '=', asset_id ?? '')
    .executeTakeFirst();
  const place = { asset_name: asset?.name ?? null, asset_ip: asset?.ip ?? null };
  await announce(trx, {
    projectId,
    type: 'warning.raised',
    key: `${id} ${row.raised_at} ${severity}`,
    severity,
    title: `Security Alert: ${title}`,
    text: [whereDetected({ ...place, source }), row.description].filter(Boolean).join('\n\n'),
    path: `/security-warnings?warning=${id}`,
    data: { id, type, source, asset_id, ...place, finding_id, indicators: JSON.parse(row.indicators) },
  });
}

/** Resolves the warnings of these keys, since their cause has gone. */
export function recover(
  trx: Database,
  projectId: string,
  keys: readonly string[],
  note: string,
): Promise<void> {
  return inChunks(keys, (some) =>
    trx
      .updateTable('warnings')
      .set(recovery(note))
      .where('project_id', '=', projectId)
      .where(
        'key',
        'in',
        some.map((key) => keyOf(key)),
      )
      .where('status', '<>', 'resolved')
      .execute(),
  );
}

export function recovery(note: string): Pick<WarningRow, 'status' | 'handled_at' | 'handled_by' | 'note'> {
  return { status: 'resolved', handled_at: now(), handled_by: null, note };
}

function isNews(seen: WarningRow, stored: WarningRow, isStanding: boolean): boolean {
  const isWorse = seen.rank < stored.rank;
  if (stored.status !== 'resolved') return isWorse;
  if (isStanding) return isWorse || stored.handled_by === null;
  // A late alert from before the warning was handled does not reopen it.
  return seen.last_seen_at >= (stored.handled_at ?? '');
}

function rowOf(warning: NewWarning): WarningRow {
  const facts = TYPE_FACTS[warning.type];
  const moment = now();
  const at = warning.at !== undefined && warning.at < moment ? warning.at : moment;
  return {
    id: newId(),
    project_id: warning.projectId,
    key: keyOf(warning.key),
    asset_id: warning.assetId,
    finding_id: warning.findingId ?? null,
    type: warning.type,
    rank: SEVERITIES.indexOf(warning.severity ?? facts.severity),
    title: line(warning.title),
    description: storable(truncate(warning.description, MAX_LENGTH.description)),
    source: line(warning.source),
    attack_vector: line(warning.attackVector ?? facts.attackVector),
    affected_services: jsonList(warning.affectedServices ?? []),
    indicators: jsonList(warning.indicators ?? []),
    status: 'open',
    occurrences: 1,
    first_seen_at: at,
    last_seen_at: at,
    raised_at: moment,
    handled_at: null,
    handled_by: null,
    note: null,
  };
}

function line(text: string): string {
  return storable(truncate(text, MAX_LENGTH.line));
}

function jsonList(texts: readonly string[]): string {
  return JSON.stringify([...new Set(texts)].slice(0, MAX_LENGTH.list).map(line));
}
