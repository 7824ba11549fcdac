import { type RawBuilder, sql } from 'kysely';
import type { Criticality } from '../contracts/asset.js';
import { OPEN_STATUSES } from '../contracts/finding.js';
import { IN_INVENTORY } from '../findings/inventory.js';
import type { FindingRow } from '../store/schema.js';
import type { Database } from '../store/sql.js';
import { identityOfLabel } from './identity.js';

// An index serves this only while it is spelled just as in its migration.
const LABEL = sql`case when asset like '%:%' then rtrim(rtrim(asset, '0123456789'), ':') else asset end`;

const COLUMNS = sql`known.asset_id, findings.id, coalesce(chosen_rank, reported_rank) as rank, status, hinges_on`;

/**
 * A table `(asset_id, id, rank, status, hinges_on)` of some assets' findings. A finding belongs to the asset of its
 * `--asset` name, or else to that of its host. The cross joins hold SQLite to this order.
 */
export function findingsOn(assetIds: readonly string[]): RawBuilder<unknown> {
  const from = sql`from asset_identities known cross join findings
    where known.asset_id in (${sql.join(['', ...assetIds])}) and findings.project_id = known.project_id`;
  return sql`(select ${COLUMNS} ${from} and findings.host = known.identity
      and (asset is null or not exists (select 1 from asset_identities labels
        where labels.project_id = findings.project_id and labels.identity = '@' || ${LABEL}))
    union all select ${COLUMNS} ${from} and known.identity like '@%'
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

/** The worst open findings of the assets that count more than others, as the risk model may put them first. */
export async function worstOnWeightedAssets(
  db: Database,
  projectId: string,
  most: number,
): Promise<string[]> {
  const assets = await db
    .selectFrom('assets')
    .select('id')
    .where('project_id', '=', projectId)
    .where(sql<boolean>`criticality in ('critical', 'high')`)
    .orderBy('risk_rank')
    .orderBy('criticality')
    .limit(most)
    .execute();
  if (assets.length === 0) return [];
  const { rows } = await sql<{ id: string }>`select id from ${findingsOn(assets.map(({ id }) => id))} findings
    where status in (${sql.join(OPEN_STATUSES)}) and ${IN_INVENTORY} order by rank, id limit ${most}`.execute(
    db,
  );
  return rows.map(({ id }) => id);
}

type Placed = Pick<FindingRow, 'project_id' | 'host' | 'asset'>;

export interface AssetOfFinding {
  id: string;
  owner: string | null;
  criticality: Criticality;
}

/** Tells the asset of each of a few hundred findings, as far as the inventory has taken them in. */
export async function assetsOfFindings(
  db: Database,
  findings: readonly Placed[],
): Promise<(finding: Placed) => AssetOfFinding | undefined> {
  const identitiesOf = ({ host, asset }: Placed): string[] =>
    [asset && identityOfLabel(asset), host].filter((identity) => identity !== null);
  const rows = await db
    .selectFrom('asset_identities as known')
    .innerJoin('assets', 'assets.id', 'asset_id')
    .select(['known.project_id', 'identity', 'id', 'owner', 'criticality'])
    .where('known.project_id', 'in', [...new Set(['', ...findings.map(({ project_id }) => project_id)])])
    .where('identity', 'in', [...new Set(['', ...findings.flatMap(identitiesOf)])])
    .execute();
  const known = new Map(rows.map((row) => [`${row.project_id} ${row.identity}`, row]));
  if (known.size === 0) return () => undefined;
  return (finding) =>
    identitiesOf(finding)
      .map((identity) => known.get(`${finding.project_id} ${identity}`))
      .find(Boolean);
}
