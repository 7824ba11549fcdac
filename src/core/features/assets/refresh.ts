import { type Database, inChunks } from '../../platform/store/sql.js';
import { type OpenCount, openCountsOf } from '../../results/findings/assets.js';
import { ASSET_RISKS } from '../../shared/catalogue/assets.js';
import type { OpenPort } from '../../shared/contracts/observations.js';
import { groupBy } from '../../shared/support/group.js';
import { isKept, type StoredAsset, saveAssets } from './rows.js';
import { hasAnswered, servicesAfter, systemOf, typeOf } from './services.js';
import { type AssetSite, siteOfTarget } from './site.js';
import { type Visit, visitsOf } from './visits.js';

const LOW = ASSET_RISKS.indexOf('low');
const UNKNOWN = ASSET_RISKS.indexOf('unknown');

/** Recomputes some assets from scans and findings, and deletes those that no source supports any more. */
export function refreshAssets(trx: Database, assetIds: readonly string[]): Promise<void> {
  return inChunks(assetIds, async (ids) => {
    const assets = await trx.selectFrom('assets').selectAll().where('id', 'in', ids).execute();
    const visits = await visitsOf(trx, ids);
    const sites = await trx
      .selectFrom('asset_sites')
      .select('asset_id')
      .where('asset_id', 'in', ids)
      .execute();
    const sharingHost = new Set(sites.map(({ asset_id }) => asset_id));
    const open = groupBy(await openCountsOf(trx, ids), ({ asset_id }) => asset_id);

    const [changed, gone]: [StoredAsset[], string[]] = [[], []];
    for (const asset of assets) {
      const own = visits.get(asset.id) ?? [];
      const site = sharingHost.has(asset.id) ? siteOfTarget(asset.target) : undefined;
      const fresh = derive(asset, site, own, open.get(asset.id) ?? []);
      if (!isKept(asset) && !own.some(({ hasFound }) => hasFound)) gone.push(asset.id);
      else if (JSON.stringify(fresh) !== JSON.stringify(asset)) changed.push(fresh);
    }
    await saveAssets(trx, changed);
    if (gone.length > 0) await trx.deleteFrom('assets').where('id', 'in', gone).execute();
  });
}

function derive(
  asset: StoredAsset,
  site: AssetSite | undefined,
  visits: readonly Visit[],
  open: readonly OpenCount[],
): StoredAsset {
  const services = visits
    .reduce<OpenPort[]>(servicesAfter, [])
    .filter(({ port }) => site?.ports.includes(port) ?? true);
  const answered = visits.filter(hasAnswered);
  const scanned = answered.findLast(({ kind }) => kind !== 'retest');
  return {
    ...asset,
    type: asset.chosen_type ?? typeOf(services),
    os: asset.chosen_os ?? systemOf(visits, services),
    services: JSON.stringify(services),
    risk_rank: Math.min(open[0]?.rank ?? UNKNOWN, scanned || open.length > 0 ? LOW : UNKNOWN),
    open_findings: open.reduce((sum, { count }) => sum + count, 0),
    last_seen_at: answered.at(-1)?.at ?? null,
    last_scanned_at: scanned?.at ?? null,
  };
}
