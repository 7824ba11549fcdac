import type { IdentityRow } from '../../platform/store/asset-tables.js';
import { type Database, inChunks } from '../../platform/store/sql.js';
import { identityOfLabel } from '../../results/findings/assets.js';
import { type HostReference, keyOfName } from './identity.js';
import type { StoredAsset } from './rows.js';

export interface Neighbourhood {
  assets: StoredAsset[];
  identities: IdentityRow[];
}

/** The assets that a few hundred host references could match or affect, with all their identities. */
export async function neighbourhoodOf(
  db: Database,
  projectId: string,
  references: readonly HostReference[],
): Promise<Neighbourhood> {
  const hosts = [...new Set(references.flatMap(({ host, address }) => (address ? [host, address] : host)))];
  const labels = [...new Set(references.flatMap(({ label }) => label ?? []))];
  const all = db.selectFrom('assets').selectAll();
  const own = all.where('project_id', '=', projectId);
  const holders = db
    .selectFrom('asset_identities')
    .select('asset_id')
    .where('project_id', '=', projectId)
    .where('identity', 'in', ['', ...hosts, ...labels.map(identityOfLabel)]);
  const sites = db
    .selectFrom('asset_sites')
    .select('asset_id')
    .where('project_id', '=', projectId)
    .where('host', 'in', ['', ...hosts]);

  // One query for each index: joined by OR, they would scan the whole project.
  const queries = [
    all.where('id', 'in', holders),
    all.where('id', 'in', sites),
    own.where('ip', 'in', ['', ...hosts]),
    own.where('label', 'is not', null).where('host', 'in', ['', ...hosts]),
    ...(labels.length > 0 ? [own.where('name_key', 'in', labels.map(keyOfName))] : []),
  ];
  const assets = new Map<string, StoredAsset>();
  for (const query of queries) for (const row of await query.execute()) assets.set(row.id, row);

  const identities: IdentityRow[] = [];
  await inChunks([...assets.keys()], async (ids) => {
    const rows = await db.selectFrom('asset_identities').selectAll().where('asset_id', 'in', ids).execute();
    identities.push(...rows);
  });
  return { assets: [...assets.values()], identities };
}
