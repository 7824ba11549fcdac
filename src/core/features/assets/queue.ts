import { type Database, inChunks } from '../../platform/store/sql.js';
import type { SightingOrigin } from '../../results/findings/listeners.js';

// Writers only ever add to the queue, so that no scan waits for the inventory. `syncAssets` empties it.

export function queueHosts(
  trx: Database,
  { projectId, scanId }: SightingOrigin,
  hosts: readonly (string | null)[],
): Promise<void> {
  const rows = [...new Set(hosts)]
    .filter((host) => host !== null)
    .map((identity) => ({ project_id: projectId, identity, scan_id: scanId ?? '' }));
  return inChunks(rows, (chunk) => trx.insertInto('asset_queue').values(chunk).execute());
}

/** For a scan or import that has begun or ceased to count. */
export async function queueScan(trx: Database, scanId: string): Promise<void> {
  const seen = trx
    .selectFrom('seen_hosts')
    .select(['project_id', 'host', 'scan_id'])
    .where('project_id', '=', trx.selectFrom('scans').select('project_id').where('id', '=', scanId))
    .where('scan_id', '=', scanId);
  const linked = trx
    .selectFrom('asset_scans')
    .innerJoin('asset_identities', 'asset_identities.asset_id', 'asset_scans.asset_id')
    .select(['project_id', 'identity'])
    .where('scan_id', '=', scanId);
  const swept = trx
    .selectFrom('observations')
    .innerJoin('scans', 'scans.id', 'scan_id')
    .select(['project_id', 'host', 'scan_id'])
    .where((eb) => eb.and({ scan_id: scanId, 'observations.kind': 'host' }))
    .where('host', 'is not', null);
  const queue = trx.insertInto('asset_queue');
  for (const hosts of [seen, swept])
    await queue.columns(['project_id', 'identity', 'scan_id']).expression(hosts).execute();
  await queue.columns(['project_id', 'identity']).expression(linked).execute();
}
