import { type Actor, isAtFolder } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { chooseProject, isMember, isVisible } from '../../access/projects/access.js';
import { amended, engagementOf, saveEngagement } from '../../access/projects/engagement.js';
import { setMembers } from '../../access/projects/members.js';
import { createProject, ensureProject, updateProject } from '../../access/projects/projects.js';
import { seatOf } from '../../access/projects/team-seats.js';
import { teamToManage } from '../../access/teams/membership.js';
import { describeProject } from '../../features/projects/describe.js';
import { countOf } from '../../platform/store/paging.js';
import type { Database } from '../../platform/store/sql.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import { DEFAULT_PROJECT } from '../../shared/catalogue/projects.js';
import type { InputOf, ProjectEntry } from '../../shared/contracts/api/index.js';
import { ForbiddenError, ParapetError } from '../../shared/support/errors.js';
import { compareNaturally } from '../../shared/support/text.js';
import type { Handlers } from '../context.js';

export const handlers: Handlers<'projects'> = {
  async listProjects({ store: { db }, actor }, { all }) {
    await ensureProject(db, DEFAULT_PROJECT, actor.id);
    const rows = await db
      .selectFrom('projects')
      .select('id')
      .where((all ? isVisible : isMember)(actor, 'projects.id'))
      .execute();
    const projects: ProjectEntry[] = [];
    for (const { id } of rows) projects.push(await describeProject(db, actor, id));
    projects.sort(
      (a, b) =>
        Number(b.is_own) - Number(a.is_own) ||
        compareNaturally(a.owner, b.owner) ||
        compareNaturally(a.name, b.name),
    );
    return { projects };
  },

  getProject: async ({ store: { db }, actor }, { project }) =>
    describeProject(db, actor, (await chooseProject(db, actor, project, 'read')).id),

  createProject: ({ store, actor }, { name, team: isForTeam, ...changes }) =>
    store.db.transaction().execute(async (trx) => {
      const team = isForTeam ? await teamToManage(trx, actor) : undefined;
      const ownerId = team?.owner_id ?? actor.id;
      const owned = trx.selectFrom('projects').where('owner_id', '=', ownerId);
      if (!isAtFolder(actor) && (await countOf(owned)) >= LIMITS.projectsPerUser) {
        throw new ParapetError(
          `An account holds at most ${LIMITS.projectsPerUser} projects. Purge one first.`,
          'quota',
        );
      }
      const project = await createProject(trx, name, changes, ownerId, team?.id);
      await audit(trx, actor, 'project.create', project.name, JSON.stringify(project.rules));
      return saveDetails(trx, actor, project.id, changes);
    }),

  updateProject: ({ store, actor }, { id, ...changes }) =>
    store.db.transaction().execute(async (trx) => {
      const before = await chooseToManage(trx, actor, id);
      const project = await updateProject(trx, before.id, changes);
      await audit(trx, actor, 'project.change', project.name, JSON.stringify(project.rules));
      return saveDetails(trx, actor, project.id, changes);
    }),

  async exportProject({ store: { db }, actor }, { id }) {
    const project = await chooseProject(db, actor, id, 'read');
    return (await import('../../features/projects/export.js')).exportProject(db, actor, project);
  },

  async purgeProject({ store, actor }, { id }) {
    const project = await chooseToManage(store.db, actor, id);
    await (await import('../../features/projects/purge.js')).purgeProject(store, actor, project);
  },
};

async function chooseToManage(trx: Database, actor: Actor, id: string): Promise<ProjectEntry> {
  const project = await describeProject(trx, actor, (await chooseProject(trx, actor, id, 'change')).id);
  const managesTeam = project.team !== null && (await seatOf(trx, actor.id))?.role === 'admin';
  if (!project.is_own && !managesTeam && actor.role !== 'admin') {
    throw new ForbiddenError(
      `Only ${project.team === null ? project.owner : `an Admin of ${project.team}`} or an admin can change this project and its rules.`,
    );
  }
  return project;
}

async function saveDetails(
  trx: Database,
  actor: Actor,
  id: string,
  { engagement = {}, members }: Pick<InputOf<'createProject'>, 'engagement' | 'members'>,
): Promise<ProjectEntry> {
  await saveEngagement(trx, id, await amended(await engagementOf(trx, id), engagement));
  if (members === undefined) return describeProject(trx, actor, id);
  if (actor.role !== 'admin') throw new ForbiddenError("Ask an admin to change a project's members.");
  if (actor.credential.kind === 'token' && actor.credential.scope !== 'admin')
    throw new ForbiddenError("Changing a project's members needs a token with the admin scope.");
  await setMembers(trx, id, members);
  const entry = await describeProject(trx, actor, id);
  if (entry.team !== null && members.length > 0)
    throw new ParapetError(
      `This project is shared by the team ${entry.team}. Invite people to the team instead.`,
    );
  await audit(trx, actor, 'project.members', entry.name, entry.members.join(', ') || 'none');
  return entry;
}
