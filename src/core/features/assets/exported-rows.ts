import { type Database, inChunks, storable } from '../../platform/store/sql.js';
import type { AssetFields } from '../../shared/contracts/asset.js';
import { type AssetEntry, textOf } from './read-file.js';
import { type StoredAsset, targetOf } from './rows.js';

const TEXT_FIELDS = ['name', 'type', 'os', 'owner', 'location'] as const;

/** Gives each row of an export the asset that it was written from, unless its target has been edited. */
export async function withExportedAssets(
  db: Database,
  projectId: string,
  entries: readonly AssetEntry[],
): Promise<AssetEntry[]> {
  const assets = new Map<string, StoredAsset>();
  await inChunks(
    entries.flatMap(({ id }) => (id ? storable(id) : [])),
    async (ids) => {
      const own = db.selectFrom('assets').selectAll().where('id', 'in', ids);
      for (const row of await own.execute()) if (row.project_id === projectId) assets.set(row.id, row);
    },
  );
  return entries.map((entry) => {
    const asset = assets.get(entry.id ?? '');
    if (!asset || entry.fields.target !== targetOf(asset)) return entry;
    const reference = { host: asset.host, address: asset.ip, label: asset.label };
    return { ...entry, reference, assetId: asset.id };
  });
}

/** What a row says anew. A type or system that a scan detected must not become the user's choice by being repeated. */
export function newsIn(fields: AssetFields, asset: StoredAsset): AssetFields {
  const repeated = TEXT_FIELDS.filter((field) => fields[field] === textOf(asset[field] ?? ''));
  return { ...fields, ...Object.fromEntries(repeated.map((field) => [field, undefined])) };
}
