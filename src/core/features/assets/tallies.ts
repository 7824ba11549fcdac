import type { AssetTables } from '../../platform/store/asset-tables.js';
import type { Database } from '../../platform/store/sql.js';

export type AssetTally = Omit<AssetTables['asset_tallies'], 'project_id'>;

/** How many assets a project has of each type and risk, without reading them. */
export async function assetTalliesOf(db: Database, projectId: string): Promise<AssetTally[]> {
  const rows = await db
    .selectFrom('asset_tallies')
    .select(['type', 'risk_rank', 'count'])
    .where('project_id', '=', projectId)
    .execute();
  return rows.map((row) => ({ ...row, count: Number(row.count) }));
}

export function totalOf(tallies: readonly AssetTally[]): number {
  return tallies.reduce((sum, { count }) => sum + count, 0);
}

export async function countAssets(db: Database, projectId: string): Promise<number> {
  return totalOf(await assetTalliesOf(db, projectId));
}
