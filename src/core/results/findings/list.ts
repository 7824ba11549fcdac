import { type Expression, type RawBuilder, type SelectQueryBuilder, type SqlBool, sql } from 'kysely';
import { contains, countOf, offsetOf, type Page, type Paging } from '../../platform/store/paging.js';
import type { Tables } from '../../platform/store/schema.js';
import { type Database, storable } from '../../platform/store/sql.js';
import { siteOf } from '../../scanner/places/location.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import { DAY_MS, dayOf } from '../../shared/catalogue/units.js';
import {
  type Finding,
  type FindingStatus,
  findingStatusSchema,
  OPEN_STATUSES,
  SEVERITIES,
} from '../../shared/contracts/finding.js';
import type { Project } from '../../shared/contracts/project.js';
import type { FindingFilter } from '../../shared/contracts/triage.js';
import { ParapetError } from '../../shared/support/errors.js';
import { plural } from '../../shared/support/text.js';
import { expireAcceptances } from './acceptances.js';
import { findingsOn } from './assets.js';
import { counts, IN_INVENTORY, RANK, SOURCE, UNSETTLED } from './inventory.js';
import { latestSighting } from './of-scan.js';
import { getFindings } from './queries.js';
import { sumOf, talliesOf } from './tallies.js';

type Query = SelectQueryBuilder<Tables, 'findings', { id: string }>;

// The index is used only if these expressions match its migration exactly.
const IS_CLOSED = sql`case when status in (${sql.join(OPEN_STATUSES.map((status) => sql.lit(status)))}) then 0 else 1 end`;
/** The order among open findings, the most pressing first. */
export const URGENCY = [
  RANK,
  sql`threat_rank`,
  sql`may_be_patched`,
  sql`substr(location, 1, 150)`,
  sql`substr(title, 1, 50)`,
];

// PostgreSQL reads no JSON that spells a NUL or half of a surrogate pair.
const DESCRIPTION = sql`(select json(replace(replace(flaw, ${'\\u0000'}, ${'\\ufffd'}), ${'\\ud'}, ${'\\uf'})) ->> 'description'
  from sightings where sightings.id = ${latestSighting('findings.id')})`;
const HEADLINE = sql`title || ' ' || location`;
const FULL_TEXT = sql`${HEADLINE} || ' ' || coalesce(asset, '') || ' ' || ${DESCRIPTION}`;

const SORTS: Record<NonNullable<FindingFilter['sort']>, RawBuilder<unknown>[]> = {
  priority: [IS_CLOSED, ...URGENCY],
  severity: [RANK],
  first_seen_at: [sql`first_seen_at`],
  title: [sql`lower(title)`],
  location: [sql`location`],
  status: [sql`status`, RANK],
};

/** A project's current findings. By default open ones come first, most urgent first. */
export async function listFindings(
  db: Database,
  project: Project,
  filter: FindingFilter = {},
): Promise<Finding[]> {
  await expireAcceptances(db);
  const query = select(db, project, filter);
  return findingsOf(db, filter.limit === undefined ? query : query.limit(filter.limit));
}

export async function pageOfFindings(
  db: Database,
  project: Project,
  filter: FindingFilter & Paging,
): Promise<Page<Finding>> {
  await expireAcceptances(db);
  const { page, limit } = filter;
  const query = select(db, project, filter);
  const items = await findingsOf(db, query.limit(limit).offset(offsetOf(filter)));
  const isWhole = page === 1 && items.length < limit;
  if (isWhole) return { items, total: items.length, page, limit };

  const isTallied = otherConditions(project, filter).length === 0;
  const total = isTallied ? sumOf(await talliesOf(db, project.id), filter) : await countOf(query);
  return { items, total, page, limit };
}

/** @param maxMatches The count that the caller saw, so that findings added since are not triaged unseen. */
export async function idsToTriage(
  db: Database,
  project: Project,
  filter: FindingFilter,
  maxMatches = Number.POSITIVE_INFINITY,
): Promise<string[]> {
  await expireAcceptances(db);
  const max = LIMITS.findingsPerTriage;
  const rows = await select(db, project, filter)
    .clearOrderBy()
    .limit(max + 1)
    .execute();
  if (rows.length > max)
    throw new ParapetError(`At most ${plural(max, 'finding')} can be changed at once. Narrow the filter.`);
  if (rows.length > maxMatches) {
    throw new ParapetError(
      `The filter matches ${plural(rows.length, 'finding')} by now, so nothing was changed. Look at them again.`,
    );
  }
  return rows.map(({ id }) => id);
}

async function findingsOf(db: Database, query: Query): Promise<Finding[]> {
  return getFindings(
    db,
    (await query.execute()).map(({ id }) => id),
  );
}

function select(db: Database, project: Project, filter: FindingFilter): Query {
  const { sort = 'priority', order = 'asc', status, severity } = filter;
  let query = db.selectFrom('findings').select('id').where('project_id', '=', project.id).where(IN_INVENTORY);
  if (status?.length) query = query.where('status', 'in', status);
  if (severity?.length)
    query = query.where(
      RANK,
      'in',
      severity.map((one) => SEVERITIES.indexOf(one)),
    );
  for (const condition of otherConditions(project, filter)) query = query.where(condition);

  // The query can seek into the index only if it says whether the statuses are open or closed, and SQLite uses the
  // index's order only if constant sort keys are left out.
  const halves = new Set((status?.length ? status : findingStatusSchema.options).map(isClosed));
  if (sort === 'priority' && (halves.size === 1 || severity?.length))
    query = query.where(IS_CLOSED, 'in', [...halves]);
  const isFixed = (key: unknown): boolean =>
    (key === IS_CLOSED && halves.size === 1) || (key === RANK && severity?.length === 1);
  for (const key of SORTS[sort]) if (!isFixed(key)) query = query.orderBy(key, order);
  return query.orderBy('id', order);
}

function isClosed(status: FindingStatus): number {
  return OPEN_STATUSES.includes(status) ? 0 : 1;
}

/** All but status and severity. */
function otherConditions(project: Project, filter: FindingFilter): Expression<SqlBool>[] {
  const [assignee, check, source, host] = [filter.assignee, filter.check, filter.source, filter.host].map(
    (text) => text && storable(text),
  );
  const conditions = [
    assignee && sql<SqlBool>`lower(assignee) = lower(${assignee})`,
    check && sql<SqlBool>`lower(check_id) = lower(${check})`,
    host && sql<SqlBool>`(host = ${siteOf(host)?.host ?? host} or asset = ${host})`,
    filter.asset_id &&
      sql<SqlBool>`findings.id in (select id from ${findingsOn([storable(filter.asset_id)])} own)`,
    source &&
      sql<SqlBool>`exists (select 1 from sightings left join sighting_sources tools on tools.sighting_id = sightings.id
        where finding_id = findings.id and lower(${SOURCE}) = lower(${source}) and ${counts('sightings.scan_id')})`,
    filter.search && matches(project, filter.search, filter.full_text ? FULL_TEXT : HEADLINE),
    filter.unsettled && UNSETTLED,
    filter.overdue && isOverdue(project),
  ];
  return conditions.filter((condition) => typeof condition === 'object');
}

/** In the finding's own text, or in the name of its asset. */
function matches({ id }: Project, search: string, text: RawBuilder<unknown>): Expression<SqlBool> {
  const named = sql`select id from assets where project_id = ${id} and ${contains(sql`name`, search)}`;
  return sql`(${contains(text, search)} or findings.id in (select id from ${findingsOn(named)} own))`;
}

export function isOverdue({ due_days }: Project): Expression<SqlBool> {
  const cases = SEVERITIES.map((severity, rank) => {
    const days = due_days[severity];
    return days === null
      ? sql`1 = 0`
      : sql`(${RANK} = ${rank} and opened_at < ${dayOf(Date.now() - days * DAY_MS)})`;
  });
  return sql`(status in (${sql.join(OPEN_STATUSES)}) and (${sql.join(cases, sql` or `)}))`;
}
