import { formatEndpoint } from '../../platform/net/host.js';
import type { SiteRow } from '../../platform/store/asset-tables.js';
import { type Database, inChunks } from '../../platform/store/sql.js';
import { siteAt } from '../../results/findings/assets.js';
import { ASSET_LIMITS } from '../../shared/catalogue/assets.js';
import type { Observation } from '../../shared/contracts/observations.js';
import { ParapetError } from '../../shared/support/errors.js';
import { groupBy } from '../../shared/support/group.js';
import { plural } from '../../shared/support/text.js';
import type { StoredAsset } from './rows.js';
import { prefixesOf, siteOfTarget } from './site.js';

// One asset holds a host's name, and with it whatever is found there. Where other assets are sites of the same host,
// `asset_sites` gives each site what lies under its URL.

/** By host. A host with one asset has none. */
export async function sitesOn(
  db: Database,
  projectId: string,
  hosts: readonly string[],
): Promise<Map<string, SiteRow[]>> {
  const rows = await db
    .selectFrom('asset_sites')
    .selectAll()
    .where('project_id', '=', projectId)
    .where('host', 'in', ['', ...new Set(hosts)])
    .execute();
  return groupBy(rows, ({ host }) => host);
}

export function assertFewSites(host: string, count: number): void {
  if (count > ASSET_LIMITS.sitesPerHost)
    throw new ParapetError(
      `A host holds at most ${plural(ASSET_LIMITS.sitesPerHost, 'site')}. Add ${host} as one asset instead.`,
    );
}

/** Divides each host again among the assets that are on it. */
export async function divideHosts(
  trx: Database,
  projectId: string,
  assetsByHost: ReadonlyMap<string, readonly StoredAsset[]>,
): Promise<void> {
  await inChunks([...assetsByHost.keys()], (hosts) =>
    trx.deleteFrom('asset_sites').where('project_id', '=', projectId).where('host', 'in', hosts).execute(),
  );
  const rows = [...assetsByHost].flatMap(([host, assets]) => {
    if (assets.length < 2) return [];
    const owners = assets.flatMap(({ id, target }) => {
      const site = siteOfTarget(target);
      return site?.host === host ? [{ id, site }] : [];
    });
    assertFewSites(host, owners.length);
    return prefixesOf(owners).map(([{ id }, prefix]) => ({
      project_id: projectId,
      host,
      prefix,
      asset_id: id,
    }));
  });
  await inChunks(rows, (chunk) => trx.insertInto('asset_sites').values(chunk).execute());
}

/** The sites of a host where a scan found a start page, an open port or a finding. */
export async function sitesReachedBy(
  db: Database,
  scanId: string,
  host: string,
  sites: readonly SiteRow[],
): Promise<Set<string>> {
  const observations = await db
    .selectFrom('observations')
    .select(['kind', 'data'])
    .where((eb) => eb.and({ scan_id: scanId, host }))
    .execute();
  const findings = await db
    .selectFrom('sightings')
    .innerJoin('findings', 'findings.id', 'finding_id')
    .select('location')
    .where((eb) => eb.and({ scan_id: scanId, host }))
    .execute();
  const places = [
    ...observations.flatMap(({ kind, data }) => placeOf({ kind, data: JSON.parse(data) } as Observation)),
    ...findings.map(({ location }) => location),
  ];
  return new Set(places.flatMap((place) => siteAt(sites, place)?.asset_id ?? []));
}

function placeOf({ kind, data }: Observation): string[] {
  if (kind === 'url') return [data.url];
  return kind === 'port' || kind === 'tls' ? [formatEndpoint(data)] : [];
}
