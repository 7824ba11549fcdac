import type { Database } from '../../platform/store/sql.js';
import { assetsOfFindings } from '../../results/findings/assets.js';
import { syncAssets } from '../assets/sync.js';

/** The asset at a location, or of an `--asset` name. The inventory is first updated with this transaction's hosts. */
export async function assetAt(
  trx: Database,
  projectId: string,
  { host, asset, location }: { host: string | null; asset: string | null; location: string },
): Promise<string | null> {
  await syncAssets(trx, projectId);
  const place = { project_id: projectId, host, asset, location };
  return (await assetsOfFindings(trx, [place]))(place)?.id ?? null;
}
