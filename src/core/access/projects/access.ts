import { type Expression, type SqlBool, sql } from 'kysely';
import { type Database, storable } from '../../platform/store/sql.js';
import { lineOf, tierMessage } from '../../shared/catalogue/messages.js';
import { DEFAULT_PROJECT, OWNER_ID } from '../../shared/catalogue/projects.js';
import { isModerator } from '../../shared/catalogue/roles.js';
import { tierAllows } from '../../shared/catalogue/tiers.js';
import type { Project } from '../../shared/contracts/project.js';
import { ForbiddenError, ParapetError, TierError } from '../../shared/support/errors.js';
import type { Actor } from '../accounts/actor.js';
import { assertConfirmed } from '../accounts/confirmation.js';
import { getUser } from '../accounts/users.js';
import { ensureProject, findProject, isNamed, noSuchProject, projectOf } from './projects.js';
import { teamProjectsOf, tierIn } from './team-seats.js';

/**
 * `read` includes a moderator's triage. `change` is anything that sends traffic, adds results or hides them. With
 * either, a call that writes never finds a project that its caller only audits.
 */
export type AccessLevel = 'read' | 'change';

type MemberActor = Pick<Actor, 'id' | 'call'>;

export function isMember({ id, call }: MemberActor, projectIdColumn: string): Expression<SqlBool> {
  const ofTeam = teamProjectsOf(id, call?.writes ?? false);
  if (call?.teamTier) return sql`${sql.ref(projectIdColumn)} in (${ofTeam})`;
  return sql`${sql.ref(projectIdColumn)} in (select id from projects where owner_id = ${id}
    union all select project_id from project_members where user_id = ${id} union all ${ofTeam})`;
}

/** Filters every query made for a caller, so that a hidden project looks like one that does not exist. */
export function isVisible(actor: Actor, projectIdColumn: string): Expression<SqlBool> {
  return isModerator(actor.role) && !actor.call?.teamTier ? sql`1 = 1` : isMember(actor, projectIdColumn);
}

export async function canChange(
  db: Database,
  { id, role }: Pick<Actor, 'id' | 'role'>,
  projectId: string,
): Promise<boolean> {
  return role === 'admin' || isAmong(db, projectId, isMember({ id, call: { writes: true } }, 'projects.id'));
}

export async function assertCanChange(
  db: Database,
  actor: Pick<Actor, 'id' | 'role'>,
  projectId: string,
): Promise<void> {
  if (await canChange(db, actor, projectId)) return;
  const isAuditor = await isAmong(db, projectId, isMember({ id: actor.id }, 'projects.id'));
  throw new ForbiddenError(
    isAuditor
      ? "An Auditor reads the team's projects, and changes nothing in them."
      : 'Only its members can do that in this project. A moderator reads and triages.',
  );
}

async function isAmong(db: Database, projectId: string, projects: Expression<SqlBool>): Promise<boolean> {
  const project = db.selectFrom('projects').select('id').where('id', '=', projectId).where(projects);
  return (await project.executeTakeFirst()) !== undefined;
}

/**
 * The project that a caller means: their own by its name, or another by its id, as `owner/name`, or by a name that
 * only one of those shared with them has. A mistyped name must not start a new project, which would have no rules.
 */
export async function chooseProject(
  db: Database,
  actor: Actor,
  given: string | undefined,
  need: AccessLevel,
): Promise<Project> {
  const reference = given ?? DEFAULT_PROJECT;
  // Searches every project that the caller can see, so that a refusal can give its reason.
  const { call, ...viewer } = actor;
  const project = isNamed({ name: DEFAULT_PROJECT }, reference)
    ? await ensureProject(db, DEFAULT_PROJECT, actor.id)
    : ((await findProject(db, reference, actor.id)) ??
      (await findOthers(db, viewer, storable(reference), need)));
  if (!project) throw noSuchProject(reference);
  if (call?.teamTier && !tierAllows(await tierIn(db, actor, project.id), call.teamTier))
    throw new TierError(lineOf(tierMessage(call.teamTier)));
  if (need === 'change' || (call?.writes && !isModerator(actor.role)))
    await assertCanChange(db, actor, project.id);
  return project;
}

async function findOthers(
  db: Database,
  actor: Actor,
  reference: string,
  need: AccessLevel,
): Promise<Project | undefined> {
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
  // Results sent to a colleague's project by e-mail address must not reach someone who only claimed that address.
  if (named && need === 'change' && !(await isAmong(db, named.id, isMember(actor, 'projects.id'))))
    assertConfirmed(await getUser(db, named.owner_id));
  return named && projectOf(named);
}
