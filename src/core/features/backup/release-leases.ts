import type { Database } from '../../platform/store/sql.js';

const LONG_AGO = new Date(0).toISOString();

/** Releases the scans and jobs that were running at the backup. A process that is still alive must not write to them. */
export async function releaseLeases(trx: Database): Promise<void> {
  await trx
    .updateTable('scans')
    .set({ runner: null, heartbeat_at: LONG_AGO })
    .where('status', '=', 'running')
    .execute();
  for (const table of ['workers', 'scan_jobs', 'scan_splits', 'rate_shares', 'callback_listeners'] as const)
    await trx.deleteFrom(table).execute();
  await trx
    .updateTable('duties')
    .set({ runner: null, lease_until: null, due_at: LONG_AGO })
    .where('runner', 'is not', null)
    .execute();
}
