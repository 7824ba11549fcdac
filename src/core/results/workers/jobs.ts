import { type SqlBool, sql } from 'kysely';
import { type Database, now } from '../../platform/store/sql.js';
import type { ScanJobRow } from '../../platform/store/worker-tables.js';
import type { JobQueue } from './queue.js';

/** In place of a part's number: the start of a scan, all of one that is not split, or what closes one that is. */
export const WHOLE = -1;

export type JobKey = Pick<ScanJobRow, 'scan_id' | 'part'>;

/** `lost`: its process died, or fell silent. `returned`: it was stopped in good order, and is to go on. */
export type JobOutcome = 'done' | 'lost' | 'returned';

export async function offerJob(
  db: Database,
  queue: JobQueue,
  { scan_id, part }: JobKey,
  { lane, priority, attempts }: { lane: string; priority: number; attempts: number },
): Promise<void> {
  await db.transaction().execute(async (trx) => {
    // What crashes its process at once must not do so in a tight loop.
    const offer = {
      lane,
      job_id: await queue.offer(trx, lane, priority, attempts),
      worker_id: null,
      offered_at: now(),
    };
    await trx
      .insertInto('scan_jobs')
      .values({ scan_id, part, attempts, ...offer })
      .onConflict((conflict) => conflict.columns(['scan_id', 'part']).doUpdateSet(offer))
      .execute();
  });
}

export function takeJob(
  db: Database,
  queue: JobQueue,
  lane: string,
  workerId: string,
): Promise<ScanJobRow | undefined> {
  return db.transaction().execute(async (trx) => {
    for (;;) {
      const id = await queue.take(trx, lane);
      if (id === undefined) return undefined;
      const job = await trx
        .updateTable('scan_jobs')
        .set({ worker_id: workerId, offered_at: now() })
        .where('job_id', '=', id)
        .returningAll()
        .executeTakeFirst();
      if (job) return job;
      // Its scan was purged, or the database restored.
      await queue.remove(trx, lane, id);
    }
  });
}

/** Of a worker and the coordinator who both end a job, the second changes nothing. */
export function endJob(
  db: Database,
  queue: JobQueue,
  { scan_id, part, lane, job_id }: ScanJobRow,
  outcome: JobOutcome,
): Promise<void> {
  return db.transaction().execute(async (trx) => {
    if (job_id !== null) await queue.remove(trx, lane, job_id);
    const isSame = sql<SqlBool>`scan_id = ${scan_id} and part = ${part} and job_id is not distinct from ${job_id}`;
    if (outcome === 'done') await trx.deleteFrom('scan_jobs').where(isSame).execute();
    else {
      await trx
        .updateTable('scan_jobs')
        .set((eb) => ({
          job_id: null,
          worker_id: null,
          attempts: eb('attempts', '+', outcome === 'lost' ? 1 : 0),
        }))
        .where(isSame)
        .execute();
    }
  });
}

export async function jobsHeldBy(db: Database, workerId: string): Promise<ScanJobRow[]> {
  return db.selectFrom('scan_jobs').selectAll().where('worker_id', '=', workerId).execute();
}
