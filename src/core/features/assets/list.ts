import { type RawBuilder, sql } from 'kysely';
import { contains, countOf, offsetOf, type Page, type Paging } from '../../platform/store/paging.js';
import { type Database, fromNow, storable } from '../../platform/store/sql.js';
import { ASSET_RISKS } from '../../shared/catalogue/assets.js';
import { DAY_MS } from '../../shared/catalogue/units.js';
import type { Asset, AssetFilter, AssetRisk, AssetStats, AssetStatus } from '../../shared/contracts/asset.js';
import { UNRESOLVED } from '../../shared/contracts/warning.js';
import { compareNaturally } from '../../shared/support/text.js';
import { describeAssets } from './describe.js';
import { lastSeen, liveStatus } from './live-state.js';
import { syncAssets } from './sync.js';
import { assetTalliesOf, totalOf } from './tallies.js';

const BY_NAME = [sql`name_key`, sql`id`];

/** Ascending is the worst, or the longest unseen, first. */
const SORTS: Record<NonNullable<AssetFilter['sort']>, RawBuilder<unknown>[]> = {
  risk: [sql`risk_rank`, ...BY_NAME],
  name: BY_NAME,
  vulnerabilities: [sql`-open_findings`, ...BY_NAME],
  last_seen_at: [sql`coalesce(${lastSeen()}, '')`, ...BY_NAME],
};

export async function listAssets(
  db: Database,
  projectId: string,
  { page, limit, ...filter }: AssetFilter & Paging,
): Promise<Page<Asset> & { stats: AssetStats }> {
  await syncAssets(db, projectId);
  const query = selectAssets(db, projectId, filter);
  const rows = await query.limit(limit).offset(offsetOf({ page, limit })).execute();
  const tallies = await assetTalliesOf(db, projectId);

  const { type, risk_level: risk, sort: _, order: __, ...others } = filter;
  const tallied = tallies.filter(
    (tally) => (!type || tally.type === type) && (!risk || ASSET_RISKS[tally.risk_rank] === risk),
  );
  const isTallied = Object.values(others).every((value) => value === undefined || value === '');
  const isWhole = page === 1 && rows.length < limit;
  const countAt = (level: AssetRisk): number =>
    totalOf(tallies.filter(({ risk_rank }) => ASSET_RISKS[risk_rank] === level));
  const stats: AssetStats = {
    total: totalOf(tallies),
    ...(await liveCountsOf(db, projectId)),
    critical_risk: countAt('critical'),
    not_scanned: countAt('unknown'),
    types: [...new Set(tallies.map((tally) => tally.type))].sort(compareNaturally),
  };
  const total = isWhole ? rows.length : isTallied ? totalOf(tallied) : await countOf(query);
  return { items: await describeAssets(db, rows), total, page, limit, stats };
}

export function selectAssets(db: Database, projectId: string, filter: AssetFilter) {
  const { search, status, type, risk_level, criticality, tag, owner, unscanned_days: days } = filter;
  let query = db.selectFrom('assets').selectAll().where('project_id', '=', projectId);
  if (status) query = query.where(liveStatus(), '=', status);
  if (type) query = query.where('type', '=', storable(type));
  if (risk_level) query = query.where('risk_rank', '=', ASSET_RISKS.indexOf(risk_level));
  if (criticality) query = query.where('criticality', '=', criticality);
  if (owner) query = query.where(sql`lower(owner)`, '=', sql`lower(${storable(owner)})`);
  if (tag) query = query.where('id', 'in', taggedIn(db, projectId, [tag]));
  if (days !== undefined)
    query = query.where(sql`coalesce(last_scanned_at, '')`, '<', fromNow(-days * DAY_MS));
  if (search) {
    const text = sql`name || ' ' || host || ' ' || coalesce(ip, '') || ' ' || type || ' ' || coalesce(os, '')`;
    query = query.where(contains(text, search.trim()));
  }
  return SORTS[filter.sort ?? 'risk'].reduce(
    (sorted, key) => sorted.orderBy(key, filter.order ?? 'asc'),
    query,
  );
}

/** The ids of the assets that have any of the tags. */
export function taggedIn(db: Database, projectId: string, tags: readonly string[]) {
  return db
    .selectFrom('asset_tags')
    .select('asset_id')
    .where('asset_tags.project_id', '=', projectId)
    .where('tag', 'in', ['', ...tags.map((tag) => storable(tag.trim().toLowerCase()))]);
}

export async function listTags(db: Database, projectId: string): Promise<{ tag: string; count: number }[]> {
  const rows = await db
    .selectFrom('asset_tags')
    .select((eb) => ['tag', eb.fn.countAll().as('count')])
    .where('project_id', '=', projectId)
    .groupBy('tag')
    .execute();
  return rows
    .map(({ tag, count }) => ({ tag, count: Number(count) }))
    .sort((a, b) => compareNaturally(a.tag, b.tag));
}

/** Only a monitor or a connector gives a status, so the other assets are not read. */
async function liveCountsOf(
  db: Database,
  projectId: string,
): Promise<Pick<AssetStats, 'online' | 'offline' | 'warning' | 'security_alerts'>> {
  const { rows } = await sql<{ status: string; count: number }>`select status, count(*) as count from (
      select ${liveStatus()} as status from (
        select asset_id as id from monitors where project_id = ${projectId}
        union select asset_id from connectors where project_id = ${projectId}
      ) as assets
    ) as watched group by status`.execute(db);
  const counted = (status: AssetStatus): number =>
    Number(rows.find((row) => row.status === status)?.count ?? 0);
  const warnings = db
    .selectFrom('warnings')
    .where('project_id', '=', projectId)
    .where('status', 'in', UNRESOLVED)
    .where('asset_id', 'is not', null);
  return {
    online: counted('online'),
    offline: counted('offline'),
    warning: counted('warning'),
    security_alerts: await countOf(warnings),
  };
}
