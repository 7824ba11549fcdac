import { setImmediate as breathe } from 'node:timers/promises';
import { lockProject } from '../../access/projects/projects.js';
import { type Database, inChunks, inTransaction } from '../../platform/store/sql.js';
import { upsertAll } from '../../platform/store/upsert.js';
import { expireAcceptances } from '../../results/findings/acceptances.js';
import { OWN_SOURCE } from '../../shared/contracts/finding.js';
import { AssetMatcher } from './matcher.js';
import { refreshAssets } from './refresh.js';
import { type AssetEdit, addChanges } from './rows.js';
import { sitesOn, sitesReachedBy } from './shared-hosts.js';
import { type HostSighting, sightingsOf } from './sightings.js';

interface Placed {
  id: string;
  sighting: HostSighting;
}

/** Hosts in one transaction: few enough that other writers and a server's other callers wait only briefly. */
const HOSTS_AT_ONCE = 200;

/**
 * Brings a project's assets up to date with its scans, imports and findings. Whatever reads the inventory calls it
 * first, and with nothing queued it takes no write lock.
 */
export async function syncAssets(db: Database, projectId: string): Promise<void> {
  if (!db.isTransaction) await expireAcceptances(db);
  const next = (from: Database, max: number) =>
    from
      .selectFrom('asset_queue')
      .select('identity')
      .distinct()
      .where('project_id', '=', projectId)
      .orderBy('identity')
      .limit(max);

  while (await next(db, 1).executeTakeFirst()) {
    await inTransaction(db, async (trx) => {
      await lockProject(trx, projectId);
      const identities = (await next(trx, HOSTS_AT_ONCE).execute()).map(({ identity }) => identity);
      if (identities.length > 0) await syncHosts(trx, projectId, identities);
    });
    await breathe();
  }
}

async function syncHosts(trx: Database, projectId: string, identities: string[]): Promise<void> {
  const queued = await trx
    .deleteFrom('asset_queue')
    .where('project_id', '=', projectId)
    .where('identity', 'in', identities)
    .returning(['identity', 'scan_id'])
    .execute();
  const touched = new Set<string>();
  await inChunks(await sightingsOf(trx, projectId, queued), async (sightings) => {
    for (const id of await placeSightings(trx, projectId, sightings)) touched.add(id);
  });
  const holders = await trx
    .selectFrom('asset_identities')
    .select('asset_id')
    .where('project_id', '=', projectId)
    .where('identity', 'in', identities)
    .execute();
  const sites = [...(await sitesOn(trx, projectId, identities)).values()].flat();
  for (const { asset_id } of [...holders, ...sites]) touched.add(asset_id);
  await refreshAssets(trx, [...touched]);
}

async function placeSightings(
  trx: Database,
  projectId: string,
  sightings: HostSighting[],
): Promise<string[]> {
  const matcher = await AssetMatcher.open(trx, projectId, sightings);
  const placed: Placed[] = [];
  const changes: AssetEdit[] = [];
  for (const sighting of sightings) {
    const known = matcher.find(sighting);
    if (!known && !sighting.hasAnswered) continue;
    // An old scan that is restored or resumed must not overwrite the asset's current address.
    const isOutdated = known?.ip && sighting.at < (known.last_scanned_at ?? '');
    const before = known?.ip;
    const asset =
      isOutdated && sighting.label
        ? known
        : matcher.place(isOutdated ? { host: sighting.host } : sighting, sighting.source, known);
    if (matcher.isNew(asset) && sighting.at)
      asset.created_at = [asset.created_at, sighting.at].sort()[0] ?? '';
    if (sighting.target && !isOutdated && sighting.target !== asset.target)
      Object.assign(asset, { target: sighting.target, sealed_target: null });
    if (sighting.scanId === null) asset.is_kept = 1;
    if (before && before !== asset.ip)
      changes.push({ asset_id: asset.id, actor: OWN_SOURCE, field: 'ip', value: asset.ip });
    placed.push({ id: asset.id, sighting });
  }
  await matcher.save(trx);
  await addChanges(trx, changes);

  const links = (await withSites(trx, projectId, placed)).flatMap(
    ({ id, sighting: { scanId, host, hasAnswered } }) =>
      scanId === null
        ? []
        : ({
            asset_id: matcher.survivorOf(id),
            scan_id: scanId,
            host,
            has_answered: hasAnswered ? 1 : 0,
          } as const),
  );
  await upsertAll(trx, 'asset_scans', links, ['asset_id', 'scan_id', 'host'], ['has_answered']);
  return placed.map(({ id }) => matcher.survivorOf(id));
}

/** On a shared host, a scan counts for the sites that it reached, and for the asset of the whole host. */
async function withSites(trx: Database, projectId: string, placed: readonly Placed[]): Promise<Placed[]> {
  const sitesByHost = await sitesOn(
    trx,
    projectId,
    placed.map(({ sighting }) => sighting.host),
  );
  const all: Placed[] = [];
  for (const { id, sighting } of placed) {
    const { host, scanId, label } = sighting;
    const sites = sitesByHost.get(host) ?? [];
    const isShared = sites.length > 0 && scanId !== null && !label;
    const ids = isShared ? await sitesReachedBy(trx, scanId, host, sites) : new Set<string>();
    if (!isShared || !sites.some(({ asset_id }) => asset_id === id)) ids.add(id);
    for (const reached of ids) all.push({ id: reached, sighting });
  }
  return all;
}
