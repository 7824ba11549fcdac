import type { ReplyOf } from '../contracts/api/index.js';
import { OPEN_STATUSES, SEVERITIES, type Severity } from '../contracts/finding.js';
import { expireAcceptances } from '../findings/acceptances.js';
import { IN_INVENTORY, RANK } from '../findings/inventory.js';
import { bySeverity, sumOf, talliesOf } from '../findings/tallies.js';
import type { Database } from '../store/sql.js';
import { countHosts } from './figures.js';

const MOST_LISTED = 10;

export async function threatOverview(db: Database, projectId: string): Promise<ReplyOf<'getThreatOverview'>> {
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
    .limit(MOST_LISTED)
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

export async function assetOverview(db: Database, projectId: string): Promise<ReplyOf<'getAssetOverview'>> {
  await expireAcceptances(db);
  const hosts = await openFindings(db, projectId)
    .select((eb) => ['host', eb.fn.min(RANK).as('rank'), eb.fn.countAll().as('count')])
    .where('host', 'is not', null)
    .groupBy('host')
    .orderBy('rank')
    .orderBy('count', 'desc')
    .orderBy('host')
    .execute();
  return {
    total_assets: await countHosts(db, projectId),
    by_worst_severity: bySeverity((_, rank) => hosts.filter((host) => host.rank === rank).length),
    most_at_risk: hosts.slice(0, MOST_LISTED).map(({ host, rank, count }) => ({
      hostname: host ?? '',
      severity: severityAt(rank),
      count: Number(count),
    })),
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
