import type { Actor } from '../accounts/actor.js';
import type { TeamRole } from '../catalogue/teams.js';
import type { Tier } from '../catalogue/tiers.js';
import { type Database, now } from '../store/sql.js';
import type { TeamRow } from '../store/team-tables.js';
import { ParapetError } from '../support/errors.js';
import { seatOf } from './seats.js';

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

/** The caller's team, locked. No call names a team, so none can reach another's. */
export async function ownTeam(trx: Database, actor: Actor): Promise<TieredTeam> {
  const membership = await membershipOf(trx, actor.id);
  const team = membership && (await lockTeam(trx, membership.team_id));
  if (!team) throw new ParapetError('You are in no team.', 'not_found');
  return team;
}

export async function teamToManage(trx: Database, actor: Actor): Promise<TieredTeam> {
  const team = await ownTeam(trx, actor);
  const seat = await seatOf(trx, actor.id);
  if (seat?.teamId === team.id && seat.role === 'admin') return team;
  throw new ParapetError('Only an Admin of the team can do that.', 'forbidden');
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

export function inTeamAlready(): ParapetError {
  return new ParapetError('You are in a team already, and an account is in one at most. Leave it first.');
}
