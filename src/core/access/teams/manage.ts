import { type Database, now, storable } from '../../platform/store/sql.js';
import type { TeamRow } from '../../platform/store/team-tables.js';
import { tierAllows } from '../../shared/catalogue/tiers.js';
import { plural } from '../../shared/catalogue/units.js';
import { ForbiddenError, NotFoundError, ParapetError } from '../../shared/support/errors.js';
import { newId } from '../../shared/support/text.js';
import { type Actor, nameOfUser } from '../accounts/actor.js';
import { audit } from '../accounts/audit.js';
import { getUser } from '../accounts/users.js';
import { chooseProject } from '../projects/access.js';
import { setMembers } from '../projects/members.js';
import { moveProject } from '../projects/move.js';
import { createProject } from '../projects/projects.js';
import { seatedMembersOf } from '../projects/team-seats.js';
import { memberOf } from './members.js';
import { addMember, inTeamAlready, teamToManage } from './membership.js';
import { passTeam } from './ownership.js';

export function createTeam(db: Database, actor: Actor, name: string): Promise<void> {
  return db.transaction().execute(async (trx) => {
    const team = await trx
      .insertInto('teams')
      .values({ id: newId(), name, owner_id: actor.id, created_at: now() })
      .onConflict((conflict) => conflict.doNothing())
      .returning('id')
      .executeTakeFirst();
    if (!team) throw inTeamAlready();
    await addMember(trx, team.id, actor.id, 'admin');
    await createProject(trx, name, {}, actor.id, team.id);
    await audit(trx, actor, 'team.create', name);
  });
}

export function changeTeam(
  db: Database,
  actor: Actor,
  { name, owner }: { name?: string; owner?: string },
): Promise<void> {
  return db.transaction().execute(async (trx) => {
    const team = await teamToManage(trx, actor);
    if (name !== undefined && name !== team.name) {
      await trx.updateTable('teams').set({ name }).where('id', '=', team.id).execute();
      await audit(trx, actor, 'team.change', team.name, `renamed to ${name}`);
    }
    if (owner === undefined || owner === team.owner_id) return;
    assertOwns(actor, team);
    const heir = await memberOf(trx, team, owner);
    if (heir.role !== 'admin' || !tierAllows((await getUser(trx, heir.id)).tier, 'Team')) {
      throw new ParapetError(
        "A team has its owner's tier, so it can go only to one of its Admins who is on the Team or Enterprise tier.",
      );
    }
    const seats = (await seatedMembersOf(trx, team.id)).size;
    await passTeam(trx, actor, team, heir);
    const lost = seats - (await seatedMembersOf(trx, team.id)).size;
    if (lost > 0)
      throw new ParapetError(
        `${plural(lost, 'member')} would lose their seat on the tier of ${nameOfUser(heir)}. Raise that tier, or remove members first.`,
      );
  });
}

export function deleteTeam(db: Database, actor: Actor): Promise<void> {
  return db.transaction().execute(async (trx) => {
    const team = await teamToManage(trx, actor);
    assertOwns(actor, team);
    for (const project of await projectsOf(trx, team).execute())
      await moveProject(trx, project, { owner_id: actor.id, team_id: null }, team.name);
    await trx.deleteFrom('teams').where('id', '=', team.id).execute();
    await audit(trx, actor, 'team.delete', team.name);
  });
}

/** From then on the team alone decides who sees the project, and keeps it if the sharer leaves. */
export function shareProject(
  db: Database,
  actor: Actor,
  reference: string,
  name?: string,
): Promise<{ name: string }> {
  return db.transaction().execute(async (trx) => {
    const team = await teamToManage(trx, actor);
    const { id } = await chooseProject(trx, actor, reference, 'change');
    const project = await trx
      .selectFrom('projects')
      .selectAll()
      .where('id', '=', id)
      .executeTakeFirstOrThrow();
    if (project.team_id === team.id) return { name: project.name };
    if (project.owner_id !== actor.id)
      throw new ForbiddenError('Only its owner can give a project to a team.');
    await setMembers(trx, id, []);
    const moved = await moveProject(
      trx,
      project,
      { owner_id: team.owner_id, team_id: team.id },
      actor.name,
      name,
    );
    await audit(trx, actor, 'project.members', project.name, `the team ${team.name}`);
    return { name: moved };
  });
}

export function unshareProject(
  db: Database,
  actor: Actor,
  id: string,
  name?: string,
): Promise<{ name: string }> {
  return db.transaction().execute(async (trx) => {
    const team = await teamToManage(trx, actor);
    const project = await projectsOf(trx, team).where('id', '=', storable(id)).executeTakeFirst();
    if (!project) throw new NotFoundError('The team has no such project.');
    assertOwns(actor, team);
    const moved = await moveProject(trx, project, { owner_id: actor.id, team_id: null }, team.name, name);
    await audit(trx, actor, 'project.members', project.name, 'none');
    return { name: moved };
  });
}

function projectsOf(db: Database, team: TeamRow) {
  return db.selectFrom('projects').select(['id', 'name']).where('team_id', '=', team.id);
}

function assertOwns(actor: Actor, team: TeamRow): void {
  if (team.owner_id !== actor.id) throw new ForbiddenError("Only the team's owner can do that.");
}
