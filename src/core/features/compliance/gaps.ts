// The findings that stand against requirements. They are counted in SQL, and only the worst few are read.

import { type Expression, type SelectQueryBuilder, type SqlBool, sql } from 'kysely';
import { countOf, offsetOf, type Page, type Paging } from '../../platform/store/paging.js';
import type { Tables } from '../../platform/store/schema.js';
import { type Database, inChunks } from '../../platform/store/sql.js';
import { expireAcceptances } from '../../results/findings/acceptances.js';
import { missedAt, sightedAt } from '../../results/findings/dates.js';
import { counts, IN_INVENTORY, RANK } from '../../results/findings/inventory.js';
import { isOverdue } from '../../results/findings/list.js';
import { topicMaskerFor } from '../../results/findings/topics.js';
import { maskOf, type Topic } from '../../shared/catalogue/topics.js';
import type { LinkedFinding } from '../../shared/contracts/compliance.js';
import { type FindingStatus, reportedFlawSchema, SEVERITIES } from '../../shared/contracts/finding.js';
import type { Project } from '../../shared/contracts/project.js';
import { groupBy } from '../../shared/support/group.js';
import { pluck } from '../../shared/support/objects.js';
import { truncate } from '../../shared/support/text.js';

type Query = SelectQueryBuilder<Tables, 'findings', object>;

const LOWEST_RANK = SEVERITIES.indexOf('medium');
const MAX_TEXT_LENGTH = 300;

/** A count of findings that an assessment treats alike. */
export interface GapTally {
  mask: number;
  status: FindingStatus;
  isOverdue: boolean;
  count: number;
  /** For findings resolved by hand that no check can retest: the latest resolution time. Otherwise null. */
  resolvedAt: string | null;
}

/** An accepted risk keeps its status when a scan shows it gone. */
const IS_SHOWN_GONE = sql`exists (select 1 from absences gone where gone.finding_id = findings.id
  and gone.change = 'resolved' and ${counts('gone.scan_id')} and not exists (select 1 from sightings later
    where later.finding_id = findings.id and (${sightedAt('later')}, later.seen_at) > (${missedAt('gone')}, gone.at)
      and ${counts('later.scan_id')}))`;

const CAN_BE_RETESTED = sql`exists (select 1 from sightings join sighting_places on sighting_id = sightings.id
  where sightings.finding_id = findings.id and task is not null and ${counts('sightings.scan_id')})`;

const lastStatusChange = (column: 'at' | 'actor'): Expression<string | null> =>
  sql`(select ${sql.ref(`said.${column}`)} from finding_history said where said.finding_id = findings.id
    and said.field = 'status' order by said.at desc, said.id desc limit 1)`;

/** The findings of medium severity or above that are neither verified as fixed nor false positives. */
function outstandingIn(db: Database, project: Project): Query {
  return db
    .selectFrom('findings')
    .where('project_id', '=', project.id)
    .where(IN_INVENTORY)
    .where(RANK, '<=', LOWEST_RANK)
    .where(
      sql<SqlBool>`case status when 'false_positive' then false when 'resolved' then verified = 0
        when 'accepted' then not ${IS_SHOWN_GONE} else true end`,
    );
}

/** Call it before reading the gaps. */
export async function bringUpToDate(db: Database, project: Project): Promise<void> {
  await expireAcceptances(db);
  const unclassified = await db
    .selectFrom('findings')
    .select('id')
    .where('project_id', '=', project.id)
    .where('topics', 'is', null)
    .execute();
  await inChunks(pluck(unclassified, 'id'), (ids) => classify(db, ids));
}

async function classify(db: Database, ids: readonly string[]): Promise<void> {
  const rows = await db
    .selectFrom('findings')
    .select('id')
    .select(
      sql<string>`(select flaw from sightings where finding_id = findings.id order by seen_at limit 1)`.as(
        'flaw',
      ),
    )
    .where('id', 'in', ids)
    .execute();
  const findings = rows.map(({ id, flaw }) => ({
    id,
    flaw: flaw ? reportedFlawSchema.parse(JSON.parse(flaw)) : null,
  }));
  const topicMaskOf = await topicMaskerFor(findings.flatMap(({ flaw }) => flaw ?? []));
  const byMask = groupBy(findings, ({ flaw }) => (flaw ? topicMaskOf(flaw) : maskOf(['other'])));
  for (const [topics, alike] of byMask) {
    const alikeIds = alike.map(({ id }) => id);
    await db.updateTable('findings').set({ topics }).where('id', 'in', alikeIds).execute();
  }
}

export async function tallyGaps(db: Database, project: Project): Promise<GapTally[]> {
  const each = outstandingIn(db, project).select([
    'topics',
    'status',
    sql<number>`case when ${isOverdue(project)} then 1 else 0 end`.as('overdue'),
    sql<string | null>`case when status <> 'resolved' then null when ${CAN_BE_RETESTED} then null
      else ${lastStatusChange('at')} end`.as('resolved_at'),
  ]);
  const rows = await db
    .selectFrom(each.as('gaps'))
    .select((eb) => [
      'topics',
      'status',
      'overdue',
      eb.fn.countAll().as('count'),
      eb.fn.max('resolved_at').as('resolvedAt'),
    ])
    .groupBy(['topics', 'status', 'overdue', sql`resolved_at is null`])
    .execute();
  return rows.map(({ topics, status, overdue, count, resolvedAt }) => ({
    mask: topics ?? maskOf(['other']),
    status,
    isOverdue: overdue === 1,
    count: Number(count),
    resolvedAt,
  }));
}

export function talliesAgainst(tallies: readonly GapTally[], topics: readonly Topic[]): GapTally[] {
  const mask = maskOf(topics);
  return tallies.filter(
    (one) => (one.mask & mask) !== 0 || (one.isOverdue && topics.includes('remediation')),
  );
}

export function totalOf(tallies: readonly GapTally[]): number {
  return tallies.reduce((sum, { count }) => sum + count, 0);
}

function against(db: Database, project: Project, topics: readonly Topic[]): Query {
  const late = topics.includes('remediation') ? isOverdue(project) : sql`false`;
  return outstandingIn(db, project).where(
    sql<SqlBool>`((topics & ${sql.lit(maskOf(topics))}) <> 0 or ${late})`,
  );
}

export function worstGaps(
  db: Database,
  project: Project,
  topic: Topic,
  max: number,
): Promise<LinkedFinding[]> {
  return read(against(db, project, [topic]).limit(max));
}

export async function pageOfGaps(
  db: Database,
  project: Project,
  topics: readonly Topic[],
  paging: Paging,
): Promise<Page<LinkedFinding>> {
  await bringUpToDate(db, project);
  const query = against(db, project, topics);
  const items = await read(query.limit(paging.limit).offset(offsetOf(paging)));
  return { items, total: await countOf(query), ...paging };
}

export function worstExceptions(db: Database, project: Project, max: number): Promise<LinkedFinding[]> {
  return read(outstandingIn(db, project).where('status', '=', 'accepted').limit(max));
}

async function read(query: Query): Promise<LinkedFinding[]> {
  const rows = await query
    .select(['id', 'title', 'location', 'status', 'accepted_until', 'status_reason', RANK.as('rank')])
    .select(sql<string | null>`case status when 'accepted' then ${lastStatusChange('actor')} end`.as('by'))
    .orderBy(RANK)
    .orderBy('id')
    .execute();
  return rows.map(({ id, title, location, status, rank, by, accepted_until, status_reason }) => ({
    id,
    title,
    severity: SEVERITIES[rank] ?? 'medium',
    status,
    location: truncate(location, MAX_TEXT_LENGTH),
    accepted_by: by,
    accepted_until,
    status_reason: status === 'accepted' || status === 'resolved' ? status_reason : null,
  }));
}
