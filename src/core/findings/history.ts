import type { HistoryEntry } from '../contracts/finding.js';
import { type Database, inChunks, storable } from '../store/sql.js';
import { nextId } from '../support/text.js';

type NewEntry = Omit<HistoryEntry, 'note' | 'scan_id'> & Partial<HistoryEntry>;

/** Adds the same entry to the history of each finding. */
export async function addHistory(
  trx: Database,
  findingIds: readonly string[],
  entry: NewEntry,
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
  await inChunks(findingIds, (ids) =>
    trx
      .insertInto('finding_history')
      .values(ids.map((id) => ({ ...row, finding_id: id })))
      .execute(),
  );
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
