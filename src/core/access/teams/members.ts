import { type Database, storable } from '../../platform/store/sql.js';
import type { TeamRow } from '../../platform/store/team-tables.js';
import type { TeamRole } from '../../shared/catalogue/teams.js';
import { NotFoundError, ParapetError } from '../../shared/support/errors.js';
import { type Actor, nameOfUser } from '../accounts/actor.js';
import { audit } from '../accounts/audit.js';
import { ownTeam, teamToManage } from './membership.js';

interface Member {
  id: string;
  email: string | null;
  role: TeamRole;
}

export async function memberOf(db: Database, team: TeamRow, userId: string): Promise<Member> {
  const member = await db
    .selectFrom('team_members')
    .innerJoin('users', 'users.id', 'user_id')
    .select(['id', 'email', 'team_members.role'])
    .where('team_id', '=', team.id)
    .where('user_id', '=', storable(userId))
    .executeTakeFirst();
  if (!member) throw new NotFoundError('The team has no such member.');
  return member;
}

export function setMemberRole(db: Database, actor: Actor, userId: string, role: TeamRole): Promise<void> {
  return db.transaction().execute(async (trx) => {
    const team = await teamToManage(trx, actor);
    const member = await memberOf(trx, team, userId);
    if (member.role === role) return;
    if (member.id === team.owner_id) throw new ParapetError("The team's owner is always an Admin.");
    await trx.updateTable('team_members').set({ role }).where('user_id', '=', member.id).execute();
    await withdrawInvitationsOf(trx, member.id);
    await audit(trx, actor, 'team.role', team.name, `${nameOfUser(member)}: ${member.role} to ${role}`);
  });
}

export function removeMember(db: Database, actor: Actor, userId: string): Promise<void> {
  return db.transaction().execute(async (trx) => {
    const team = await teamToManage(trx, actor);
    const member = await memberOf(trx, team, userId);
    await endMembership(trx, team, member.id);
    await audit(trx, actor, 'team.remove', team.name, nameOfUser(member));
  });
}

export function leaveTeam(db: Database, actor: Actor): Promise<void> {
  return db.transaction().execute(async (trx) => {
    const team = await ownTeam(trx, actor);
    await endMembership(trx, team, actor.id);
    await audit(trx, actor, 'team.leave', team.name);
  });
}

async function endMembership(trx: Database, team: TeamRow, userId: string): Promise<void> {
  if (userId === team.owner_id)
    throw new ParapetError("A team's owner stays in it, until they hand it over or delete it.");
  await trx.deleteFrom('team_members').where('user_id', '=', userId).execute();
  await withdrawInvitationsOf(trx, userId);
  await trx
    .deleteFrom('sso_identities')
    .where((eb) => eb.and({ user_id: userId, provider_id: team.id }))
    .execute();
}

/** A former Admin could otherwise rejoin with an invitation link that they kept. */
async function withdrawInvitationsOf(trx: Database, userId: string): Promise<void> {
  await trx.deleteFrom('team_invitations').where('invited_by', '=', userId).execute();
}
