import { type Database, inChunks, storable } from '../../platform/store/sql.js';
import type { Absence } from '../../scanner/engine/batch.js';
import { pluck } from '../../shared/support/objects.js';
import { addHistory } from './history.js';
import { UNSETTLED } from './inventory.js';
import type { Seen } from './sightings.js';

/**
 * Stores the absences, and unless the scan is ephemeral closes the findings that are shown to be gone.
 * A false positive and an accepted risk keep their status.
 */
export async function recordAbsences(
  trx: Database,
  seen: Seen & { scanId: string },
  absences: readonly Absence[],
): Promise<void> {
  const { scanId, at, source, actor = source } = seen;
  await inChunks(absences, async (chunk) => {
    await trx
      .insertInto('absences')
      .values(
        chunk.map(({ findingId, change, reason, evidence, observedAt }) => ({
          scan_id: scanId,
          finding_id: findingId,
          change,
          reason: storable(reason),
          evidence: evidence ? JSON.stringify(evidence) : null,
          at,
          observed_at: observedAt ?? null,
        })),
      )
      .onConflict((conflict) =>
        conflict.columns(['scan_id', 'finding_id']).doUpdateSet((eb) => ({
          change: eb.ref('excluded.change'),
          reason: eb.ref('excluded.reason'),
          evidence: eb.ref('excluded.evidence'),
          at,
        })),
      )
      .execute();

    const gone = chunk.filter(({ change }) => change === 'resolved');
    for (const reason of seen.mode === 'ephemeral' ? [] : new Set(gone.map(({ reason }) => reason))) {
      const ids = gone.filter((absence) => absence.reason === reason).map(({ findingId }) => findingId);
      const closed = await trx
        .updateTable('findings')
        .set({ status: 'resolved', verified: 1 })
        .where('id', 'in', ids)
        .where(UNSETTLED)
        .returning('id')
        .execute();
      const entry = { at, actor, field: 'status', value: 'resolved', note: reason, scan_id: scanId } as const;
      await addHistory(trx, pluck(closed, 'id'), entry);
    }
  });
}
