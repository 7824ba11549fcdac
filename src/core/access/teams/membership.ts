import { type Database, now } from '../../platform/store/sql.js';
import type { TeamRow } from '../../platform/store/team-tables.js';
import type { TeamRole } from '../../shared/catalogue/teams.js';
import type { Tier } from '../../shared/catalogue/tiers.js';
import { ForbiddenError, NotFoundError, ParapetError } from '../../shared/support/errors.js';
import type { Actor } from '../accounts/actor.js';
import { seatOf } from '../projects/team-seats.js';

export interface TieredTeam extends TeamRow {
  tier: Tier;
}

export function getTeam(db: Database, id: string): Promise<TieredTeam | undefined> {
  return db
    .selectFrom('teams')
    .innerJoin('users', 'users.id', 'owner_id')
    .selectAll('teams')
    .select('tier')
    .where('teams.id', '=', id)
    .executeTakeFirst();
}

export function membershipOf(
  db: Database,
  userId: string,
): Promise<{ team_id: string; role: TeamRole } | undefined> {
  return db
    .selectFrom('team_members')
    .select(['team_id', 'role'])
    .where('user_id', '=', userId)
    .executeTakeFirst();
}

/** The write locks the team's row, so that parallel changes count its seats one after the other. */
export async function lockTeam(trx: Database, id: string): Promise<TieredTeam | undefined> {
  await trx
    .updateTable('teams')
    .set((eb) => ({ name: eb.ref('name') }))
    .where('id', '=', id)
    .execute();
  return getTeam(trx, id);
}

/** The id of the caller's team. No call names a team, so none can reach another's. */
export async function teamOfMember(db: Database, actor: Actor): Promise<string> {
  const membership = await membershipOf(db, actor.id);
  if (!membership) throw inNoTeam();
  return membership.team_id;
}

export async function assertManages(db: Database, actor: Actor, teamId: string): Promise<void> {
  const seat = await seatOf(db, actor.id);
  if (seat?.teamId !== teamId || seat.role !== 'admin')
    throw new ForbiddenError('Only an Admin of the team can do that.');
}

/** The caller's team, locked. */
export async function ownTeam(trx: Database, actor: Actor): Promise<TieredTeam> {
  const team = await lockTeam(trx, await teamOfMember(trx, actor));
  if (!team) throw inNoTeam();
  return team;
}

export async function teamToManage(trx: Database, actor: Actor): Promise<TieredTeam> {
  const team = await ownTeam(trx, actor);
  await assertManages(trx, actor, team.id);
  return team;
}

export async function addMember(
  trx: Database,
  teamId: string,
  userId: string,
  role: TeamRole,
): Promise<void> {
  const added = await trx
    .insertInto('team_members')
    .values({ user_id: userId, team_id: teamId, role, joined_at: now(), last_active_at: now() })
    .onConflict((conflict) => conflict.doNothing())
    .returning('user_id')
    .executeTakeFirst();
  if (!added) throw inTeamAlready();
}

function inNoTeam(): ParapetError {
  return new NotFoundError('You are in no team. Create one, or ask for an invitation.');
}

export function inTeamAlready(): ParapetError {
  return new ParapetError('You are in a team already, and an account is in one at most. Leave it first.');
}
