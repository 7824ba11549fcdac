import { parseScopeRule } from '../../platform/net/rules.js';
import type { ProjectRow } from '../../platform/store/schema.js';
import { type Database, inTransaction, now, storable } from '../../platform/store/sql.js';
import { DEFAULT_PROJECT, OWNER_ID } from '../../shared/catalogue/projects.js';
import {
  DEFAULT_DUE_DAYS,
  type DueDays,
  dueDaysSchema,
  type Project,
  type ProjectRules,
  projectNameSchema,
  projectRulesSchema,
} from '../../shared/contracts/project.js';
import { DEFAULT_LABEL } from '../../shared/contracts/worker.js';
import { NotFoundError, ParapetError } from '../../shared/support/errors.js';
import { isId, newId, shellQuote, truncate } from '../../shared/support/text.js';
import { validate } from '../../shared/support/validate.js';
import { clockOf, parseWindow } from './hours.js';

const NO_RULES: ProjectRules = { allow: [], hours: [], timezone: 'UTC' };

/** Fields that are left out keep their values. */
export interface ProjectChanges extends Partial<ProjectRules> {
  name?: string;
  description?: string;
  due_days?: Partial<DueDays>;
}

/** Who owns a project. A team's project names are separate from its owner's. */
export type ProjectOwner = Pick<ProjectRow, 'owner_id' | 'team_id'>;

export function noSuchProject(name: string): ParapetError {
  const shown = truncate(name, 100);
  // Whether it exists is not said, and a new project of that name is not what was meant.
  if (isId(name) || /^(?:owner|[^/]+@[^/]+)\//.test(name))
    return new NotFoundError(
      `There is no project "${shown}" that you can open. It may have been purged, or no longer be shared with you.`,
    );
  return new NotFoundError(
    `There is no project "${shown}". Create it with: parapet projects create ${shellQuote(shown)}`,
  );
}

export async function getProjectById(db: Database, id: string): Promise<Project> {
  return projectOf(
    await db.selectFrom('projects').selectAll().where('id', '=', id).executeTakeFirstOrThrow(),
  );
}

export async function ensureProject(db: Database, name: string, ownerId: string): Promise<Project> {
  return (
    (await findProject(db, name, ownerId)) ??
    (await insertProject(db, name, {}, { owner_id: ownerId, team_id: null })) ??
    ensureProject(db, name, ownerId)
  );
}

export async function createProject(
  db: Database,
  name: string,
  changes: ProjectChanges = {},
  ownerId: string = OWNER_ID,
  teamId: string | null = null,
): Promise<Project> {
  await ensureProject(db, DEFAULT_PROJECT, ownerId);
  const project = await insertProject(db, name, changes, { owner_id: ownerId, team_id: teamId });
  if (!project) throw nameTaken(name);
  return project;
}

export function updateProject(db: Database, id: string, changes: ProjectChanges): Promise<Project> {
  return inTransaction(db, async (trx) => {
    const before = await trx
      .selectFrom('projects')
      .selectAll()
      .where('id', '=', id)
      .executeTakeFirstOrThrow();
    const row = rowOf(projectOf(before), changes, before);
    if (row.name_key !== before.name_key && (await isNameTaken(trx, row.name, row)))
      throw nameTaken(row.name);
    await trx.updateTable('projects').set(row).where('id', '=', id).execute();
    return projectOf(row);
  });
}

/** Names are scoped to their owner, so that no error reveals another user's projects. */
export async function findProject(db: Database, name: string, ownerId: string): Promise<Project | undefined> {
  const row = await db
    .selectFrom('projects')
    .selectAll()
    .where('name_key', '=', keyOfName(name, ownerId))
    .where('owner_id', '=', ownerId)
    .executeTakeFirst();
  return row && projectOf(row);
}

async function insertProject(
  db: Database,
  name: string,
  changes: ProjectChanges,
  holder: ProjectOwner,
): Promise<Project | undefined> {
  const blank = {
    id: newId(),
    name,
    description: '',
    rules: NO_RULES,
    due_days: DEFAULT_DUE_DAYS,
    created_at: now(),
  };
  const row = await db
    .insertInto('projects')
    .values({ ...rowOf(blank, changes, holder), engagement: '{}' })
    .onConflict((conflict) => conflict.column('name_key').doNothing())
    .returningAll()
    .executeTakeFirst();
  return row && projectOf(row);
}

function rowOf(
  project: Project,
  changes: ProjectChanges,
  holder: ProjectOwner,
): Omit<ProjectRow, 'engagement'> {
  const name = validate(projectNameSchema, changes.name ?? project.name, 'project name');
  const {
    allow = project.rules.allow,
    hours = project.rules.hours,
    timezone = project.rules.timezone,
    worker = project.rules.worker,
  } = changes;
  for (const entry of allow) parseScopeRule(entry);
  for (const window of hours) parseWindow(window);
  if (changes.timezone !== undefined) clockOf(timezone);

  return {
    id: project.id,
    ...namedColumns(name, holder),
    description: storable(changes.description ?? project.description),
    rules: JSON.stringify({ allow, hours, timezone, worker: worker === DEFAULT_LABEL ? undefined : worker }),
    due_days: JSON.stringify(
      validate(dueDaysSchema, { ...project.due_days, ...changes.due_days }, 'due dates'),
    ),
    created_at: project.created_at,
  };
}

export function projectOf({
  id,
  name,
  description,
  rules,
  due_days,
  created_at,
}: Omit<ProjectRow, 'engagement' | 'name_key' | keyof ProjectOwner>): Project {
  return {
    id,
    name,
    description,
    rules: projectRulesSchema.parse(JSON.parse(rules)),
    due_days: dueDaysSchema.parse(JSON.parse(due_days)),
    created_at,
  };
}

export function isNamed(project: { name: string }, name: string): boolean {
  return keyOfName(project.name, OWNER_ID) === keyOfName(name, OWNER_ID);
}

export function namedColumns(
  name: string,
  { owner_id, team_id }: ProjectOwner,
): ProjectOwner & Pick<ProjectRow, 'name' | 'name_key'> {
  return { name, owner_id, team_id, name_key: keyOfName(name, team_id ?? owner_id) };
}

export async function isNameTaken(db: Database, name: string, holder: ProjectOwner): Promise<boolean> {
  const { name_key } = namedColumns(name, holder);
  return (
    (await db.selectFrom('projects').select('id').where('name_key', '=', name_key).executeTakeFirst()) !==
    undefined
  );
}

/** A tab separates the parts, since no name contains one. */
function keyOfName(name: string, ownerId: string): string {
  const key = storable(name.trim().normalize('NFC').toLowerCase());
  return ownerId === OWNER_ID ? key : `${ownerId}\t${key}`;
}

export function nameTaken(name: string): ParapetError {
  return new ParapetError(`There is a project "${name.trim()}" already. Choose another name.`);
}

/** Lets one transaction at a time change a project's asset identities or its draft. Scans do not wait for this lock. */
export async function lockProject(trx: Database, projectId: string): Promise<void> {
  await trx
    .updateTable('projects')
    .set((eb) => ({ description: eb.ref('description') }))
    .where('id', '=', projectId)
    .execute();
}
