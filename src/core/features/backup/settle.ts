import type { Database } from '../../platform/store/sql.js';

const LONG_AGO = new Date(0).toISOString();

/** What was running at the backup has no process now. One that still lives has gone on, and must write no more. */
export async function settleRestored(trx: Database): Promise<void> {
  await trx
    .updateTable('scans')
    .set({ runner: null, heartbeat_at: LONG_AGO })
    .where('status', '=', 'running')
    .execute();
  for (const table of ['workers', 'scan_jobs', 'scan_splits', 'rate_shares'] as const)
    await trx.deleteFrom(table).execute();
  await trx
    .updateTable('duties')
    .set({ runner: null, lease_until: null, due_at: LONG_AGO })
    .where('runner', 'is not', null)
    .execute();
}
