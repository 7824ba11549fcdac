import { sql } from 'kysely';
import type { IdentityRow } from '../../platform/store/asset-tables.js';
import type { Database } from '../../platform/store/sql.js';

/** Moves everything that scans recorded from an unedited asset to another, and deletes the first. */
export async function mergeRows(trx: Database, from: string, into: string): Promise<void> {
  await trx
    .insertInto('asset_scans')
    .columns(['asset_id', 'scan_id', 'host', 'has_answered'])
    .expression(
      trx
        .selectFrom('asset_scans')
        .select([sql.val(into).as('asset_id'), 'scan_id', 'host', 'has_answered'])
        .where('asset_id', '=', from),
    )
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  await trx.updateTable('asset_identities').set({ asset_id: into }).where('asset_id', '=', from).execute();
  await trx.updateTable('warnings').set({ asset_id: into }).where('asset_id', '=', from).execute();
  await trx.deleteFrom('assets').where('id', '=', from).execute();
}

/** Queues what was seen under the address alone, so that it becomes an asset of its own. */
export async function releaseAddress(
  trx: Database,
  { project_id, identity, asset_id }: IdentityRow,
): Promise<void> {
  await trx
    .deleteFrom('asset_identities')
    .where((eb) => eb.and({ project_id, identity }))
    .execute();
  await trx
    .deleteFrom('asset_scans')
    .where((eb) => eb.and({ asset_id, host: identity }))
    .execute();
  const seen = trx
    .selectFrom('seen_hosts')
    .select(['project_id', 'host', 'scan_id'])
    .where((eb) => eb.and({ project_id, host: identity }));
  const recounted = trx
    .selectFrom('asset_identities')
    .select(['project_id', 'identity'])
    .where('asset_id', '=', asset_id);
  const queue = trx.insertInto('asset_queue');
  await queue.columns(['project_id', 'identity', 'scan_id']).expression(seen).execute();
  await queue.columns(['project_id', 'identity']).expression(recounted).execute();
}
