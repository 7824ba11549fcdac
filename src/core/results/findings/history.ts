import { sql } from 'kysely';
import { type Database, inChunks, storable } from '../../platform/store/sql.js';
import type { EventType } from '../../shared/contracts/destinations.js';
import type { HistoryEntry } from '../../shared/contracts/finding.js';
import { nextId } from '../../shared/support/text.js';
import { resultListeners } from './listeners.js';

type NewHistoryEntry = Omit<HistoryEntry, 'note' | 'scan_id'> &
  Partial<HistoryEntry> & {
    /** The findings have just been created. */
    isFirst?: boolean;
    /** They are not in the inventory, so nobody is told. */
    isHidden?: boolean;
  };

const EVENT_OF: Partial<Record<HistoryEntry['field'], EventType>> = {
  status: 'finding.status_changed',
  severity: 'finding.severity_changed',
};

/** Adds the same entry to the history of each finding, and tells the project's SIEMs and channels. */
export async function addHistory(
  trx: Database,
  findingIds: readonly string[],
  entry: NewHistoryEntry,
): Promise<void> {
  const row = {
    id: nextId(),
    at: entry.at,
    actor: storable(entry.actor),
    field: entry.field,
    value: storable(entry.value),
    note: storable(entry.note ?? null),
    scan_id: entry.scan_id ?? null,
  };
  const type = entry.isFirst ? 'finding.created' : EVENT_OF[entry.field];
  await inChunks(findingIds, async (ids) => {
    const values = Object.entries(row).map(([column, value]) => sql.val(value).as(column));
    await trx
      .insertInto('finding_history')
      .columns(['finding_id', ...(Object.keys(row) as (keyof typeof row)[])])
      .expression(
        trx
          .selectFrom('findings')
          .select(['findings.id', ...values])
          .where('findings.id', 'in', ids),
      )
      .execute();
    if (type && !entry.isHidden)
      await resultListeners().historyAdded(trx, sql`findings.id in (${sql.join(ids)})`, type, row);
  });
}

export function historyOf(db: Database, findingId: string): Promise<HistoryEntry[]> {
  return db
    .selectFrom('finding_history')
    .select(['at', 'actor', 'field', 'value', 'note', 'scan_id'])
    .where('finding_id', '=', findingId)
    .orderBy('at')
    .orderBy('id')
    .execute();
}
