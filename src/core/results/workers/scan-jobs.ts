import { type SqlBool, sql } from 'kysely';
import { type Database, now } from '../../platform/store/sql.js';
import type { ScanJobRow } from '../../platform/store/worker-tables.js';
import type { ScanQueues } from './queues.js';

/** In place of a part's number: the start of a scan, all of one that is not split, or what closes one that is. */
export const WHOLE = -1;

export type ScanJobKey = Pick<ScanJobRow, 'scan_id' | 'part'>;

/** `lost`: the job's process died or stopped its heartbeat. `returned`: the job was suspended, and is to be resumed. */
export type ScanJobOutcome = 'done' | 'lost' | 'returned';

export async function offerScanJob(
  db: Database,
  queues: ScanQueues,
  { scan_id, part }: ScanJobKey,
  { queueName, priority, attempts }: { queueName: string; priority: number; attempts: number },
): Promise<void> {
  await db.transaction().execute(async (trx) => {
    // The delay grows with the attempts, so that a job which crashes its process does not loop tightly.
    const offer = {
      lane: queueName,
      job_id: await queues.offer(trx, queueName, priority, attempts),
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

export function takeScanJob(
  db: Database,
  queues: ScanQueues,
  queueName: string,
  workerId: string,
): Promise<ScanJobRow | undefined> {
  return db.transaction().execute(async (trx) => {
    for (;;) {
      const id = await queues.take(trx, queueName);
      if (id === undefined) return undefined;
      const job = await trx
        .updateTable('scan_jobs')
        .set({ worker_id: workerId, offered_at: now() })
        .where('job_id', '=', id)
        .returningAll()
        .executeTakeFirst();
      if (job) return job;
      // Its scan was purged, or the database restored.
      await queues.remove(trx, queueName, id);
    }
  });
}

/** If a worker and the coordinator both end a job, the second call changes nothing. */
export function endScanJob(
  db: Database,
  queues: ScanQueues,
  { scan_id, part, lane, job_id }: ScanJobRow,
  outcome: ScanJobOutcome,
): Promise<void> {
  return db.transaction().execute(async (trx) => {
    if (job_id !== null) await queues.remove(trx, lane, job_id);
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

export async function scanJobsHeldBy(db: Database, workerId: string): Promise<ScanJobRow[]> {
  return db.selectFrom('scan_jobs').selectAll().where('worker_id', '=', workerId).execute();
}
