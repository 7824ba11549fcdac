import { type Database, inChunks } from '../../platform/store/sql.js';
import { expireAcceptances } from '../../results/findings/acceptances.js';
import { openCountsOf } from '../../results/findings/assets.js';
import { IN_INVENTORY, RANK } from '../../results/findings/inventory.js';
import { bySeverity, sumOf, talliesOf } from '../../results/findings/tallies.js';
import type { ResponseOf } from '../../shared/contracts/api/index.js';
import { OPEN_STATUSES, SEVERITIES, type Severity } from '../../shared/contracts/finding.js';
import { pluck } from '../../shared/support/objects.js';
import { syncAssets } from '../assets/sync.js';
import { countAssets } from '../assets/tallies.js';

const MAX_LISTED = 10;

export async function threatOverview(
  db: Database,
  projectId: string,
): Promise<ResponseOf<'getThreatOverview'>> {
  await expireAcceptances(db);
  const tallies = await talliesOf(db, projectId);
  const checks = await openFindings(db, projectId)
    .select((eb) => [
      'check_id',
      eb.fn.min('title').as('title'),
      eb.fn.min(RANK).as('rank'),
      eb.fn.countAll().as('count'),
    ])
    .groupBy('check_id')
    .orderBy('count', 'desc')
    .orderBy('rank')
    .orderBy('check_id')
    .limit(MAX_LISTED)
    .execute();
  return {
    open_by_severity: bySeverity((severity) =>
      sumOf(tallies, { status: OPEN_STATUSES, severity: [severity] }),
    ),
    top_checks: checks.map(({ check_id, title, rank, count }) => ({
      check: check_id,
      title,
      severity: severityAt(rank),
      count: Number(count),
    })),
  };
}

export async function assetOverview(
  db: Database,
  projectId: string,
): Promise<ResponseOf<'getAssetOverview'>> {
  await syncAssets(db, projectId);
  const rows = await db
    .selectFrom('assets')
    .select(['id', 'host', 'open_findings'])
    .where('project_id', '=', projectId)
    .where('open_findings', '>', 0)
    .orderBy('name_key')
    .execute();
  const ranks = new Map<string, number>();
  await inChunks(rows, async (chunk) => {
    const open = await openCountsOf(db, pluck(chunk, 'id'));
    for (const { asset_id, rank } of open.reverse()) ranks.set(asset_id, rank);
  });
  const assets = rows
    .map(({ id, host, open_findings }) => ({
      asset_id: id,
      hostname: host,
      rank: ranks.get(id) ?? SEVERITIES.length,
      count: open_findings,
    }))
    .sort((a, b) => a.rank - b.rank || b.count - a.count);
  return {
    total_assets: await countAssets(db, projectId),
    by_worst_severity: bySeverity((_, rank) => assets.filter((asset) => asset.rank === rank).length),
    most_at_risk: assets
      .slice(0, MAX_LISTED)
      .map(({ rank, ...asset }) => ({ ...asset, severity: severityAt(rank) })),
  };
}

export function openFindings(db: Database, projectId: string) {
  return db
    .selectFrom('findings')
    .where('project_id', '=', projectId)
    .where(IN_INVENTORY)
    .where('status', 'in', OPEN_STATUSES);
}

function severityAt(rank: number): Severity {
  return SEVERITIES[rank] ?? 'info';
}
