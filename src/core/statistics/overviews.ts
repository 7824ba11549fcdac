import { sql } from 'kysely';
import type { ReplyOf } from '../contracts/api/index.js';
import { OPEN_STATUSES, SEVERITIES, type Severity } from '../contracts/finding.js';
import { expireAcceptances } from '../findings/acceptances.js';
import { DAY_MS, dayOf } from '../findings/dates.js';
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

/** From the findings' histories: each change of status opens one, closes one, or does neither. */
export async function riskTrends(
  db: Database,
  projectId: string,
  days: number,
): Promise<ReplyOf<'getRiskTrends'>> {
  await expireAcceptances(db);
  const isOpen = sql<number>`case when value in (${sql.join(OPEN_STATUSES)}) then 1 else 0 end`;
  const wasOpen = sql<number>`lag(${isOpen}, 1, 0) over (partition by finding_id order by at, finding_history.id)`;
  const changes = db
    .selectFrom('finding_history')
    .innerJoin('findings', 'findings.id', 'finding_id')
    .select([
      sql<string>`substr(at, 1, 10)`.as('day'),
      RANK.as('rank'),
      sql<number>`${isOpen} - ${wasOpen}`.as('change'),
    ])
    .where((eb) => eb.and({ project_id: projectId, field: 'status' }))
    .where(IN_INVENTORY);
  const rows = await db
    .selectFrom(changes.as('changes'))
    .select((eb) => ['day', 'rank', eb.fn.sum('change').as('change')])
    .groupBy(['day', 'rank'])
    .execute();

  const trends = Array.from({ length: days }, (_, index) => {
    const date = dayOf(Date.now() - (days - 1 - index) * DAY_MS);
    const until = rows.filter(({ day }) => day <= date);
    const sum = (some: typeof rows): number => some.reduce((total, { change }) => total + Number(change), 0);
    return {
      date,
      open: sum(until),
      by_severity: bySeverity((_, rank) => sum(until.filter((row) => row.rank === rank))),
    };
  });
  return { trends };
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
