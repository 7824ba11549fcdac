import { sql } from 'kysely';
import type { Database } from '../../platform/store/sql.js';
import { expireAcceptances } from '../../results/findings/acceptances.js';
import { counts, IN_INVENTORY, RANK } from '../../results/findings/inventory.js';
import { URGENCY } from '../../results/findings/list.js';
import { getFindings } from '../../results/findings/queries.js';
import { bySeverity } from '../../results/findings/tallies.js';
import { asOpen } from '../../scanner/analysis/score.js';
import { DAY_MS, dayOf } from '../../shared/catalogue/units.js';
import type { ResponseOf } from '../../shared/contracts/api/index.js';
import { OPEN_STATUSES } from '../../shared/contracts/finding.js';
import { FINDINGS_SCORED, riskOf, scoreInProject } from './risk.js';

/** A finding was open at the end of each day from `since` to the one before `until`. */
interface Span {
  id: string;
  rank: number;
  since: string;
  until: string | null;
}

interface Day {
  date: string;
  /** By rank. */
  open: number[];
  mostUrgent: string[];
}

/** The histories say what was open on each day. Those findings are scored as the dashboard's figure is. */
export async function riskTrends(
  db: Database,
  projectId: string,
  length: number,
): Promise<ResponseOf<'getRiskTrends'>> {
  await expireAcceptances(db);
  const start = Date.now() - (length - 1) * DAY_MS;
  const days = Array.from({ length }, (_, index): Day => {
    return { date: dayOf(start + index * DAY_MS), open: [], mostUrgent: [] };
  });
  const indexOf = (date: string): number =>
    Math.max((Date.parse(date) - Date.parse(dayOf(start))) / DAY_MS, 0);
  for (const { id, rank, since, until } of await spansOf(db, projectId, dayOf(start))) {
    for (const { open, mostUrgent } of days.slice(indexOf(since), until ? indexOf(until) : length)) {
      open[rank] = (open[rank] ?? 0) + 1;
      if (mostUrgent.length < FINDINGS_SCORED) mostUrgent.push(id);
    }
  }

  const findings = await getFindings(db, [...new Set(days.flatMap(({ mostUrgent }) => mostUrgent))]);
  const scored = await scoreInProject(db, projectId, findings.map(asOpen));
  const ratings = new Map(scored.map((rating) => [rating.finding.id, rating]));
  const firstDay = await firstKnownDay(db, projectId);
  const trends = days.map(({ date, open, mostUrgent }) => ({
    date,
    open: open.reduce((sum, count) => sum + count, 0),
    by_severity: bySeverity((_, rank) => open[rank] ?? 0),
    ...riskOf(firstDay && firstDay <= date ? mostUrgent.flatMap((id) => ratings.get(id) ?? []) : null),
  }));
  return { trends };
}

/** The open periods that end on or after this day, most urgent findings first. */
function spansOf(db: Database, projectId: string, day: string): Promise<Span[]> {
  const since = sql<string>`substr(at, 1, 10)`;
  const until = sql<
    string | null
  >`lead(${since}) over (partition by finding_id order by at, finding_history.id)`;
  const statuses = db
    .selectFrom('finding_history')
    .innerJoin('findings', 'findings.id', 'finding_id')
    .select(['finding_id', 'value', since.as('since'), until.as('until')])
    .where((eb) => eb.and({ project_id: projectId, field: 'status' }))
    .where(IN_INVENTORY);
  const spans = db
    .selectFrom(statuses.as('statuses'))
    .innerJoin('findings', 'findings.id', 'finding_id')
    .select(['id', RANK.as('rank'), 'since', 'until'])
    .where('value', 'in', OPEN_STATUSES)
    .where((eb) => eb.or([eb('until', 'is', null), eb('until', '>', day)]));
  return URGENCY.reduce((query, key) => query.orderBy(key), spans)
    .orderBy('id')
    .execute();
}

/** Before a host answered or anything was found, a score of 0 would read as clean. */
async function firstKnownDay(db: Database, projectId: string): Promise<string | undefined> {
  const found = await db
    .selectFrom('findings')
    .select((eb) => eb.fn.min<string | null>('first_seen_at').as('at'))
    .where('project_id', '=', projectId)
    .where(IN_INVENTORY)
    .executeTakeFirst();
  const answered = await db
    .selectFrom('seen_hosts')
    .innerJoin('scans', 'scans.id', 'scan_id')
    .select((eb) => eb.fn.min<string | null>('created_at').as('at'))
    .where('seen_hosts.project_id', '=', projectId)
    .where(counts('seen_hosts.scan_id'))
    .executeTakeFirst();
  return [found?.at, answered?.at].filter(Boolean).sort()[0]?.slice(0, 10);
}
