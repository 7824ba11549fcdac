import type { Database } from '../../platform/store/sql.js';
import { type FindingStatus, SEVERITIES, type Severity } from '../../shared/contracts/finding.js';
import { counts } from './inventory.js';

export interface Tally {
  status: FindingStatus;
  rank: number;
  count: number;
}

/** How many findings a project has of each status and severity, without reading them. */
export async function talliesOf(db: Database, projectId: string | undefined): Promise<Tally[]> {
  const rows = await db
    .selectFrom('finding_tallies')
    .select((eb) => ['status', 'rank', eb.fn.sum('count').as('count')])
    .$if(projectId !== undefined, (query) => query.where('project_id', '=', projectId ?? ''))
    .where(counts('finding_tallies.hinges_on'))
    .groupBy(['status', 'rank'])
    .execute();
  return rows.map((row) => ({ ...row, count: Number(row.count) }));
}

/** An empty or missing list takes all. */
export function sumOf(
  tallies: readonly Tally[],
  { status = [], severity = [] }: { status?: readonly FindingStatus[]; severity?: readonly Severity[] } = {},
): number {
  return tallies
    .filter((tally) => status.length === 0 || status.includes(tally.status))
    .filter(({ rank }) => severity.length === 0 || severity.some((one) => SEVERITIES[rank] === one))
    .reduce((sum, { count }) => sum + count, 0);
}

export function bySeverity(countOf: (severity: Severity, rank: number) => number): Record<Severity, number> {
  return Object.fromEntries(
    SEVERITIES.map((severity, rank) => [severity, countOf(severity, rank)]),
  ) as Record<Severity, number>;
}
