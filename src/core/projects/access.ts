import { type Expression, type SqlBool, sql } from 'kysely';
import { type Actor, OWNER_ID } from '../accounts/actor.js';
import { DEFAULT_PROJECT } from '../catalogue/projects.js';
import { isModerator } from '../catalogue/roles.js';
import type { Project } from '../contracts/project.js';
import { type Database, storable } from '../store/sql.js';
import { ParapetError } from '../support/errors.js';
import { ensureProject, findProject, isNamed, noSuchProject, projectOf } from './projects.js';

/** `read` covers triage. `change` is all that sends traffic, adds results or hides them. */
export type Need = 'read' | 'change';

export function isMember({ id }: Pick<Actor, 'id'>, projectIdColumn: string): Expression<SqlBool> {
  return sql`${sql.ref(projectIdColumn)} in (select id from projects where owner_id = ${id}
    union all select project_id from project_members where user_id = ${id})`;
}

/** Every query on a caller's behalf is narrowed by this, so that what they cannot see does not seem to exist. */
export function isVisible(actor: Actor, projectIdColumn: string): Expression<SqlBool> {
  return isModerator(actor.role) ? sql`1 = 1` : isMember(actor, projectIdColumn);
}

export async function canChange(db: Database, actor: Actor, projectId: string): Promise<boolean> {
  if (actor.role === 'admin') return true;
  const project = db
    .selectFrom('projects')
    .select('id')
    .where('id', '=', projectId)
    .where(isMember(actor, 'projects.id'));
  return (await project.executeTakeFirst()) !== undefined;
}

export async function assertCanChange(db: Database, actor: Actor, projectId: string): Promise<void> {
  if (await canChange(db, actor, projectId)) return;
  throw new ParapetError(
    'Only its members can do that in this project. A moderator reads and triages.',
    'forbidden',
  );
}

/**
 * The project that a caller means: their own by its name, or another by its id, as `owner/name`, or by a name that
 * only one of those shared with them has. A mistyped name must not start a new project, which would have no rules.
 */
export async function chooseProject(
  db: Database,
  actor: Actor,
  given: string | undefined,
  need: Need,
): Promise<Project> {
  const reference = given ?? DEFAULT_PROJECT;
  if (isNamed({ name: DEFAULT_PROJECT }, reference)) return ensureProject(db, DEFAULT_PROJECT, actor.id);
  const project =
    (await findProject(db, reference, actor.id)) ?? (await findOthers(db, actor, storable(reference)));
  if (!project) throw noSuchProject(reference);
  if (need === 'change') await assertCanChange(db, actor, project.id);
  return project;
}

async function findOthers(db: Database, actor: Actor, reference: string): Promise<Project | undefined> {
  const visible = db.selectFrom('projects').selectAll().where(isVisible(actor, 'projects.id'));
  const byId = await visible.where('id', '=', reference).executeTakeFirst();
  if (byId) return projectOf(byId);

  const shared = (await visible.where(isMember(actor, 'projects.id')).execute()).filter((row) =>
    isNamed(row, reference),
  );
  if (shared.length > 1)
    throw new ParapetError(`More than one project is called "${reference}". Give it as OWNER/NAME.`);
  if (shared[0]) return projectOf(shared[0]);

  const [, owner, name = ''] = /^([^/]+)\/(.+)$/s.exec(reference) ?? [];
  if (owner === undefined) return undefined;
  const owners = db
    .selectFrom('users')
    .select('id')
    .where(owner === OWNER_ID ? 'id' : 'email', '=', owner.toLowerCase());
  const named = (await visible.where('owner_id', 'in', owners).execute()).find((row) => isNamed(row, name));
  return named && projectOf(named);
}
