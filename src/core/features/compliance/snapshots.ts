import { createHash } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import { type Selectable, sql } from 'kysely';
import { type Actor, nameOfUser } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { isVisible } from '../../access/projects/access.js';
import { countOf, type Page, type Paging, pageOf } from '../../platform/store/paging.js';
import type { Tables } from '../../platform/store/schema.js';
import { type Database, fromNow, storable } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import { toJson } from '../../results/formats/export/json.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import { DAY_MS } from '../../shared/catalogue/units.js';
import {
  type Assessment,
  assessmentSchema,
  type FrameworkId,
  type Snapshot,
  snapshotSchema,
} from '../../shared/contracts/compliance.js';
import { OWN_SOURCE } from '../../shared/contracts/finding.js';
import { NotFoundError, ParapetError } from '../../shared/support/errors.js';
import { newId, truncate } from '../../shared/support/text.js';
import { filesCitedIn, keepFiles } from './cited-files.js';

type Row = Omit<Selectable<Tables['compliance_snapshots']>, 'content'>;

export interface OpenedSnapshot {
  snapshot: Snapshot;
  assessment: Assessment;
  /** The exact text that the digest covers. */
  json: string;
}

const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex');

/**
 * Stores the enabled frameworks of an assessment as a snapshot, with their evidence files.
 * @param actor Null for the schedule.
 */
export async function keepSnapshot(
  trx: Database,
  actor: Actor | null,
  projectId: string,
  assessment: Assessment,
): Promise<Snapshot> {
  const today = headsOf(trx).where('project_id', '=', projectId).where('taken_at', '>', fromNow(-DAY_MS));
  if (actor && (await countOf(today)) >= LIMITS.snapshotsPerDay)
    throw new ParapetError(
      `A project takes at most ${LIMITS.snapshotsPerDay} snapshots a day. Use the latest, or try again tomorrow.`,
      'quota',
    );

  const owner = await trx
    .selectFrom('projects')
    .innerJoin('users', 'users.id', 'owner_id')
    .select('email')
    .where('projects.id', '=', projectId)
    .executeTakeFirstOrThrow();
  const frameworks = assessment.frameworks.filter(({ is_enabled }) => is_enabled);
  const json = toJson({ ...assessment, frameworks });
  const snapshot: Snapshot = {
    id: newId(),
    project_id: projectId,
    project: assessment.project,
    owner: nameOfUser(owner),
    taken_at: assessment.at,
    taken_by: actor?.name ?? null,
    score: assessment.score,
    frameworks: frameworks.map(({ id }) => id),
    sha256: digestOf(json),
  };
  await keepFiles(trx, filesCitedIn({ frameworks }));
  const content = gzipSync(json).toString('base64');
  await trx
    .insertInto('compliance_snapshots')
    .values({ ...snapshot, frameworks: JSON.stringify(snapshot.frameworks), content })
    .execute();
  const by = actor ?? { name: OWN_SOURCE, source: null };
  await audit(trx, by, 'compliance.snapshot', snapshot.project, `${snapshot.id} (${snapshot.sha256})`);
  return snapshot;
}

/** Newest first. @param projectId Null for those of projects that are gone. */
export async function listSnapshots(
  db: Database,
  projectId: string | null,
  paging: Paging,
): Promise<Page<Snapshot>> {
  const query =
    projectId === null
      ? headsOf(db).where('project_id', 'not in', db.selectFrom('projects').select('id'))
      : headsOf(db).where('project_id', '=', projectId);
  const page = await pageOf(query, paging);
  return { ...page, items: page.items.map(snapshotOf) };
}

export async function snapshotsBetween(
  db: Database,
  projectId: string,
  { start, end }: { start: string; end: string },
): Promise<Snapshot[]> {
  const query = headsOf(db).where('project_id', '=', projectId);
  return (await query.where('taken_at', '>=', start).where('taken_at', '<=', end).execute()).map(snapshotOf);
}

/** When each framework was last in a snapshot. */
export async function lastAssessments(db: Database, projectId: string): Promise<Map<FrameworkId, string>> {
  const rows = await db
    .selectFrom('compliance_snapshots')
    .select((eb) => ['frameworks', eb.fn.max('taken_at').as('at')])
    .where('project_id', '=', projectId)
    .groupBy('frameworks')
    .orderBy('at')
    .execute();
  return new Map(
    rows.flatMap(({ frameworks, at }) => frameworksIn(frameworks).map((id) => [id, at] as const)),
  );
}

/** Only an admin can open a snapshot whose project was deleted. */
export async function openSnapshot({ db, vault }: Store, actor: Actor, id: string): Promise<OpenedSnapshot> {
  const visible = db.selectFrom('projects').select('id').where(isVisible(actor, 'projects.id'));
  const row = await headsOf(db)
    .select('content')
    .where('id', '=', storable(id))
    .where((eb) => (actor.role === 'admin' ? sql<boolean>`1 = 1` : eb('project_id', 'in', visible)))
    .executeTakeFirst();
  if (!row)
    throw new NotFoundError(
      `There is no snapshot "${truncate(id, 40)}". See "parapet compliance snapshots".`,
    );

  const json = gunzipSync(Buffer.from(vault.open(row.content), 'base64')).toString();
  if (digestOf(json) !== row.sha256)
    throw new ParapetError(
      `Snapshot ${row.id} no longer matches its digest: the database was altered. Take it from a backup.`,
    );
  return { snapshot: snapshotOf(row), assessment: assessmentSchema.parse(JSON.parse(json)), json };
}

function headsOf(db: Database) {
  return db
    .selectFrom('compliance_snapshots')
    .select(['id', 'project_id', 'project', 'owner', 'taken_at', 'taken_by', 'score', 'frameworks', 'sha256'])
    .orderBy('taken_at', 'desc')
    .orderBy('id');
}

function frameworksIn(json: string): FrameworkId[] {
  return snapshotSchema.shape.frameworks.parse(JSON.parse(json));
}

function snapshotOf(row: Row): Snapshot {
  return snapshotSchema.parse({ ...row, frameworks: frameworksIn(row.frameworks) });
}
