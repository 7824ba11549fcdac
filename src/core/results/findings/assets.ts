import { type RawBuilder, sql } from 'kysely';
import type { FindingRow } from '../../platform/store/schema.js';
import type { Database } from '../../platform/store/sql.js';
import type { Criticality } from '../../shared/contracts/asset.js';
import { type InventoryLink, OPEN_STATUSES } from '../../shared/contracts/finding.js';
import { groupBy } from '../../shared/support/group.js';
import { IN_INVENTORY } from './inventory.js';

// The index is used only if this expression matches its migration exactly.
const LABEL = sql`case when asset like '%:%' then rtrim(rtrim(asset, '0123456789'), ':') else asset end`;

// The SQL equivalent of `asFolder`.
const FOLDER = sql`(replace(findings.location, '?', '/') || '/')`;

/** Whether a finding lies under a site of its host whose prefix is longer than this. */
const isUnderSite = (
  length: RawBuilder<unknown>,
): RawBuilder<unknown> => sql`exists (select 1 from asset_sites other
  where other.project_id = findings.project_id and other.host = findings.host
    and length(other.prefix) > ${length} and substr(${FOLDER}, 1, length(other.prefix)) = other.prefix)`;

const IS_UNLABELLED = sql`(asset is null or not exists (select 1 from asset_identities labels
  where labels.project_id = findings.project_id and labels.identity = '@' || ${LABEL}))`;

const COLUMNS = sql`known.asset_id, findings.id, coalesce(chosen_rank, reported_rank) as rank, status, hinges_on`;

/**
 * A table `(asset_id, id, rank, status, hinges_on)` of some assets' findings. A finding belongs to the asset of its
 * `--asset` name, or else to that of its site, or of its host. The cross joins hold SQLite to this order.
 */
export function findingsOn(assetIds: readonly string[] | RawBuilder<unknown>): RawBuilder<unknown> {
  const ids = 'length' in assetIds ? sql.join(['', ...assetIds]) : assetIds;
  const from = (table: 'asset_identities' | 'asset_sites'): RawBuilder<unknown> =>
    sql`from ${sql.table(table)} known cross join findings
    where known.asset_id in (${ids}) and findings.project_id = known.project_id`;
  return sql`(select ${COLUMNS} ${from('asset_identities')} and findings.host = known.identity
      and ${IS_UNLABELLED} and not ${isUnderSite(sql`0`)}
    union all select ${COLUMNS} ${from('asset_sites')} and findings.host = known.host
      and substr(${FOLDER}, 1, length(known.prefix)) = known.prefix
      and ${IS_UNLABELLED} and not ${isUnderSite(sql`length(known.prefix)`)}
    union all select ${COLUMNS} ${from('asset_identities')} and known.identity like '@%'
      and asset is not null and ${LABEL} = substr(known.identity, 2))`;
}

export interface OpenCount {
  asset_id: string;
  rank: number;
  count: number;
}

/** By asset and severity, the worst first. */
export async function openCountsOf(db: Database, assetIds: readonly string[]): Promise<OpenCount[]> {
  const { rows } =
    await sql<OpenCount>`select asset_id, rank, count(*) as count from ${findingsOn(assetIds)} findings
    where status in (${sql.join(OPEN_STATUSES)}) and ${IN_INVENTORY} group by 1, 2 order by 2`.execute(db);
  return rows.map((row) => ({ ...row, count: Number(row.count) }));
}

/** The worst open findings on high-criticality assets, which the risk model may rank first. */
export async function worstOnWeightedAssets(db: Database, projectId: string, max: number): Promise<string[]> {
  const assets = await db
    .selectFrom('assets')
    .select('id')
    .where('project_id', '=', projectId)
    .where(sql<boolean>`criticality in ('critical', 'high')`)
    .orderBy('risk_rank')
    .orderBy('criticality')
    .limit(max)
    .execute();
  if (assets.length === 0) return [];
  const { rows } = await sql<{ id: string }>`select id from ${findingsOn(assets.map(({ id }) => id))} findings
    where status in (${sql.join(OPEN_STATUSES)}) and ${IN_INVENTORY} order by rank, id limit ${max}`.execute(
    db,
  );
  return rows.map(({ id }) => id);
}

type Placed = Pick<FindingRow, 'project_id' | 'host' | 'asset' | 'location'>;

export interface AssetOfFinding {
  id: string;
  name: string;
  owner: string | null;
  criticality: Criticality;
}

/** Returns a lookup of the asset of each of a few hundred findings, as far as the inventory is up to date. */
export async function assetsOfFindings(
  db: Database,
  findings: readonly Placed[],
): Promise<(finding: Placed) => AssetOfFinding | undefined> {
  const identitiesOf = ({ host, asset }: Placed): string[] =>
    [asset && identityOfLabel(asset), host].filter((identity) => identity !== null);
  const projectIds = [...new Set(['', ...findings.map(({ project_id }) => project_id)])];
  const rows = await db
    .selectFrom('asset_identities as known')
    .innerJoin('assets', 'assets.id', 'asset_id')
    .select(['known.project_id', 'identity', 'id', 'name', 'owner', 'criticality'])
    .where('known.project_id', 'in', projectIds)
    .where('identity', 'in', [...new Set(['', ...findings.flatMap(identitiesOf)])])
    .execute();
  const known = new Map(rows.map((row) => [`${row.project_id} ${row.identity}`, row]));
  if (known.size === 0) return () => undefined;

  const sites = await db
    .selectFrom('asset_sites as sites')
    .innerJoin('assets', 'assets.id', 'asset_id')
    .select(['sites.project_id', 'sites.host', 'prefix', 'id', 'name', 'owner', 'criticality'])
    .where('sites.project_id', 'in', projectIds)
    .where('sites.host', 'in', [...new Set(['', ...findings.flatMap(({ host }) => host ?? [])])])
    .execute();
  const sitesByHost = groupBy(sites, ({ project_id, host }) => `${project_id} ${host}`);
  return ({ project_id, host, asset, location }) =>
    (asset ? known.get(`${project_id} ${identityOfLabel(asset)}`) : undefined) ??
    siteAt(sitesByHost.get(`${project_id} ${host}`) ?? [], location) ??
    (host ? known.get(`${project_id} ${host}`) : undefined);
}

/** Adds to each of a page of findings the asset that it belongs to, as far as the inventory is up to date. */
export async function withAssets<Item extends { id: string }>(
  db: Database,
  findings: readonly Item[],
): Promise<(Item & InventoryLink)[]> {
  const rows = await db
    .selectFrom('findings')
    .select(['id', 'project_id', 'host', 'asset', 'location'])
    .where('id', 'in', ['', ...findings.map(({ id }) => id)])
    .execute();
  const assetOf = await assetsOfFindings(db, rows);
  const assets = new Map(rows.map((row) => [row.id, assetOf(row)]));
  return findings.map((finding) => {
    const asset = assets.get(finding.id);
    return asset ? { ...finding, asset_id: asset.id, asset_name: asset.name } : finding;
  });
}

export function identityOfLabel(label: string): string {
  return `@${label.replace(/:\d+$/, '')}`;
}

/** A location or a path as it is compared with prefixes. The queries of findings spell the same in SQL. */
export function asFolder(location: string): string {
  return `${location.replaceAll('?', '/').replace(/\/$/, '')}/`;
}

/** The row with the longest prefix of the location. */
export function siteAt<Row extends { prefix: string }>(
  rows: readonly Row[],
  location: string,
): Row | undefined {
  const folder = asFolder(location);
  return rows
    .filter(({ prefix }) => folder.startsWith(prefix))
    .sort((a, b) => b.prefix.length - a.prefix.length)[0];
}
