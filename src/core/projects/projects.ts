import {
  DEFAULT_DUE_DAYS,
  type DueDays,
  dueDaysSchema,
  type Project,
  type ProjectRules,
  projectNameSchema,
  projectRulesSchema,
} from '../contracts/project.js';
import { IN_INVENTORY } from '../findings/inventory.js';
import { parseScopeRule } from '../net/rules.js';
import type { ProjectRow } from '../store/schema.js';
import { type Database, inTransaction, now, storable } from '../store/sql.js';
import { ParapetError } from '../support/errors.js';
import { compareNaturally, newId, shellQuote } from '../support/text.js';
import { validate } from '../support/validate.js';
import { clockOf, parseWindow } from './hours.js';

export const DEFAULT_PROJECT = 'default';

/** Keeps the practice site's findings apart from real ones. */
export const DEMO_PROJECT = 'demo';

const NO_RULES: ProjectRules = { allow: [], hours: [], timezone: 'UTC' };

/** What is left out stays as it is. */
export interface ProjectChanges extends Partial<ProjectRules> {
  name?: string;
  description?: string;
  due_days?: Partial<DueDays>;
}

export async function listProjects(db: Database): Promise<Project[]> {
  await ensureProject(db, DEFAULT_PROJECT);
  const rows = await db.selectFrom('projects').selectAll().execute();
  return rows.map(projectOf).sort((a, b) => compareNaturally(a.name, b.name));
}

/** A mistyped name must not start a new project, which would have none of the intended one's rules. */
export async function getProject(db: Database, name: string = DEFAULT_PROJECT): Promise<Project> {
  if (keyOfName(name) === DEFAULT_PROJECT) return ensureProject(db, DEFAULT_PROJECT);
  const project = await findProject(db, name);
  if (project) return project;
  throw new ParapetError(
    `There is no project "${name}". Create it with: parapet projects create ${shellQuote(name)}`,
  );
}

export async function getProjectById(db: Database, id: string): Promise<Project> {
  return projectOf(
    await db.selectFrom('projects').selectAll().where('id', '=', id).executeTakeFirstOrThrow(),
  );
}

/** It has neither a finding nor a scan to show. */
export async function isUnused(db: Database, id: string): Promise<boolean> {
  const scans = db
    .selectFrom('scans')
    .select('id')
    .where('project_id', '=', id)
    .where('deleted_at', 'is', null)
    .where((eb) => eb.or([eb('kind', '<>', 'import'), eb('in_inventory', '=', 1)]));
  const findings = db.selectFrom('findings').select('id').where('project_id', '=', id).where(IN_INVENTORY);
  return !(await scans.limit(1).executeTakeFirst()) && !(await findings.limit(1).executeTakeFirst());
}

export async function ensureProject(db: Database, name: string): Promise<Project> {
  return (await findProject(db, name)) ?? (await insertProject(db, name, {})) ?? getProject(db, name);
}

export async function createProject(
  db: Database,
  name: string,
  changes: ProjectChanges = {},
): Promise<Project> {
  await ensureProject(db, DEFAULT_PROJECT);
  const project = await insertProject(db, name, changes);
  if (!project) throw nameTaken(name);
  return project;
}

export function updateProject(db: Database, name: string, changes: ProjectChanges): Promise<Project> {
  return inTransaction(db, async (trx) => {
    const before = await getProject(trx, name);
    const row = rowOf(before, changes);
    if (row.name_key !== keyOfName(before.name) && (await findProject(trx, row.name)))
      throw nameTaken(row.name);
    await trx.updateTable('projects').set(row).where('id', '=', row.id).execute();
    return projectOf(row);
  });
}

export async function findProject(db: Database, name: string): Promise<Project | undefined> {
  const row = await db
    .selectFrom('projects')
    .selectAll()
    .where('name_key', '=', keyOfName(name))
    .executeTakeFirst();
  return row && projectOf(row);
}

async function insertProject(
  db: Database,
  name: string,
  changes: ProjectChanges,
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
    .values({ ...rowOf(blank, changes), engagement: '{}' })
    .onConflict((conflict) => conflict.column('name_key').doNothing())
    .returningAll()
    .executeTakeFirst();
  return row && projectOf(row);
}

function rowOf(project: Project, changes: ProjectChanges): Omit<ProjectRow, 'engagement'> {
  const name = validate(projectNameSchema, changes.name ?? project.name, 'project name');
  const {
    allow = project.rules.allow,
    hours = project.rules.hours,
    timezone = project.rules.timezone,
  } = changes;
  for (const entry of allow) parseScopeRule(entry);
  for (const window of hours) parseWindow(window);
  if (changes.timezone !== undefined) clockOf(timezone);

  return {
    id: project.id,
    name,
    name_key: keyOfName(name),
    description: storable(changes.description ?? project.description),
    rules: JSON.stringify({ allow, hours, timezone }),
    due_days: JSON.stringify(
      validate(dueDaysSchema, { ...project.due_days, ...changes.due_days }, 'due dates'),
    ),
    created_at: project.created_at,
  };
}

function projectOf({
  id,
  name,
  description,
  rules,
  due_days,
  created_at,
}: Omit<ProjectRow, 'engagement'>): Project {
  return {
    id,
    name,
    description,
    rules: projectRulesSchema.parse(JSON.parse(rules)),
    due_days: dueDaysSchema.parse(JSON.parse(due_days)),
    created_at,
  };
}

function keyOfName(name: string): string {
  return storable(name.trim().normalize('NFC').toLowerCase());
}

function nameTaken(name: string): ParapetError {
  return new ParapetError(`There is a project "${name.trim()}" already.`);
}
