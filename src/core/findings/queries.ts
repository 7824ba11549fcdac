import { type SelectQueryBuilder, type SqlBool, sql } from 'kysely';
import { type Finding, type FindingDetail, OPEN_STATUSES, SEVERITIES } from '../contracts/finding.js';
import type { Project } from '../contracts/project.js';
import type { FindingFilter } from '../contracts/triage.js';
import type { Tables } from '../store/schema.js';
import { type Database, inChunks } from '../store/sql.js';
import { ParapetError } from '../support/errors.js';
import { truncate } from '../support/text.js';
import { expireAcceptances } from './acceptances.js';
import { DAY_MS, dayOf } from './dates.js';
import { describeFindings, type Shown } from './describe.js';
import { historyOf } from './history.js';
import { counts, IN_INVENTORY, SOURCE, UNSETTLED } from './inventory.js';
import { siteOf } from './location.js';
import { latestSighting } from './of-scan.js';

const RANK = sql<number>`coalesce(findings.chosen_rank, findings.reported_rank)`;

type Query = SelectQueryBuilder<Tables, 'findings', { id: string }>;

/** A project's findings as they stand: those that want work first, and the worst of them first. */
export async function listFindings(
  db: Database,
  project: Project,
  filter: FindingFilter = {},
): Promise<Finding[]> {
  await expireAcceptances(db);
  const all = db.selectFrom('findings').select('id').where('project_id', '=', project.id).where(IN_INVENTORY);
  const rows = await filtered(all, project, filter)
    .orderBy(sql`case when status in (${sql.join(OPEN_STATUSES)}) then 0 else 1 end`)
    .orderBy(RANK)
    .orderBy('location')
    .orderBy('title')
    .orderBy('id')
    .$if(filter.limit !== undefined, (query) => query.limit(filter.limit ?? 0))
    .execute();
  return getFindings(
    db,
    rows.map(({ id }) => id),
  );
}

/** Each as last seen, with the `change` of the last scan that had something to say of it. In the order given. */
export async function getFindings(db: Database, ids: readonly string[]): Promise<Finding[]> {
  const shown: Shown[] = [];
  await inChunks(ids, async (chunk) => {
    const sightings = await db
      .selectFrom('findings')
      .innerJoin('sightings', (join) => join.on('sightings.id', '=', latestSighting('findings.id')))
      .select(['findings.id', 'status', 'sightings.id as sightingId', 'seen_at'])
      .where('findings.id', 'in', chunk)
      .execute();
    const absences = await db
      .selectFrom('absences')
      .select(['finding_id', 'change', 'reason', 'at'])
      .where('finding_id', 'in', chunk)
      .where(counts('absences.scan_id'))
      .orderBy('at')
      .execute();
    const lastSighting = new Map(sightings.map((row) => [row.id, row]));
    const lastAbsence = new Map(absences.map((row) => [row.finding_id, row]));
    for (const id of chunk) {
      const [sighting, absence] = [lastSighting.get(id), lastAbsence.get(id)];
      if (!sighting) continue;
      // A person, or the end of an acceptance, may have opened it since.
      const isOverruled =
        absence?.change === 'resolved' && OPEN_STATUSES.some((open) => open === sighting.status);
      const last = absence && absence.at > sighting.seen_at && !isOverruled ? absence : undefined;
      shown.push({ sightingId: sighting.sightingId, change: last?.change, reason: last?.reason });
    }
  });
  return describeFindings(db, shown);
}

export async function getFindingDetail(db: Database, id: string): Promise<FindingDetail> {
  await expireAcceptances(db);
  const [finding] = await getFindings(db, [id]);
  if (!finding) throw noSuchFinding(id);
  const project = await projectNameOf(db, id);
  const sightings = await db
    .selectFrom('sightings')
    .leftJoin('sighting_sources as tools', 'tools.sighting_id', 'sightings.id')
    .select(['seen_at as at', SOURCE.as('source'), 'scan_id'])
    .distinct()
    .where('finding_id', '=', id)
    .where(counts('sightings.scan_id'))
    .orderBy('seen_at')
    .execute();
  return { ...finding, project, history: await historyOf(db, id), sightings };
}

export async function projectNameOf(db: Database, findingId: string): Promise<string> {
  const { name } = await db
    .selectFrom('findings')
    .innerJoin('projects', 'projects.id', 'findings.project_id')
    .select('projects.name')
    .where('findings.id', '=', findingId)
    .executeTakeFirstOrThrow();
  return name;
}

/** The finding that a user means by its id, the start of its id, or its fingerprint. */
export async function resolveFindingId(db: Database, text: string, projectId?: string): Promise<string> {
  const given = text.trim().toLowerCase();
  if (!/^(?:v\d+:)?[a-z\d]+$/.test(given)) throw noSuchFinding(text);
  const rows = await db
    .selectFrom('findings')
    .select((eb) => ['id', eb.parens(IN_INVENTORY).as('isListed')])
    .where((eb) => (given.includes(':') ? eb('fingerprint', '=', given) : eb('id', 'like', `${given}%`)))
    .$if(projectId !== undefined, (query) => query.where('project_id', '=', projectId ?? ''))
    .limit(10)
    .execute();
  const [first, second] = rows.filter(({ isListed }) => isListed);
  if (second) throw new ParapetError(`More than one finding fits "${given}". Give its whole id.`);
  if (first) return first.id;
  if (!rows[0]) throw noSuchFinding(text);
  throw new ParapetError(
    `Finding ${rows[0].id} is not in the project: only ephemeral or deleted scans have seen it.`,
  );
}

function noSuchFinding(text: string): ParapetError {
  return new ParapetError(`There is no finding "${truncate(text, 40)}". See "parapet findings list".`);
}

function filtered(query: Query, project: Project, filter: FindingFilter): Query {
  const { status, severity, assignee, check, source, host, search, overdue, unsettled } = filter;
  const ranks = severity?.map((one) => SEVERITIES.indexOf(one));
  const pattern = search === undefined ? undefined : `%${search.replace(/[!%_]/g, '!$&')}%`;
  const conditions = [
    status?.length && sql<SqlBool>`status in (${sql.join(status)})`,
    ranks?.length && sql<SqlBool>`${RANK} in (${sql.join(ranks)})`,
    assignee && sql<SqlBool>`lower(assignee) = lower(${assignee})`,
    check && sql<SqlBool>`lower(check_id) = lower(${check})`,
    host && sql<SqlBool>`(host = ${siteOf(host)?.host ?? host} or asset = ${host})`,
    source &&
      sql<SqlBool>`exists (select 1 from sightings left join sighting_sources tools on tools.sighting_id = sightings.id
        where finding_id = findings.id and lower(${SOURCE}) = lower(${source}) and ${counts('sightings.scan_id')})`,
    pattern && sql<SqlBool>`lower(title || ' ' || location) like lower(${pattern}) escape '!'`,
    unsettled && UNSETTLED,
    overdue && isOverdue(project),
  ];
  return conditions.reduce(
    (narrowed: Query, condition) => (condition ? narrowed.where(condition) : narrowed),
    query,
  );
}

function isOverdue({ due_days }: Project): typeof UNSETTLED {
  const cases = SEVERITIES.map((severity, rank) => {
    const days = due_days[severity];
    return days === null
      ? sql`1 = 0`
      : sql`(${RANK} = ${rank} and opened_at < ${dayOf(Date.now() - days * DAY_MS)})`;
  });
  return sql`(status in (${sql.join(OPEN_STATUSES)}) and (${sql.join(cases, sql` or `)}))`;
}
