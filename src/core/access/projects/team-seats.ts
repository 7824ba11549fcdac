import { type RawBuilder, type SqlBool, sql } from 'kysely';
import type { Database } from '../../platform/store/sql.js';
import { TEAM_TIER_SEATS, type TeamRole } from '../../shared/catalogue/teams.js';
import { higherTier, type Tier } from '../../shared/catalogue/tiers.js';
import type { Actor } from '../accounts/actor.js';

/** A member's place in a team whose tier has room for them. */
export interface Seat {
  teamId: string;
  role: TeamRole;
  tier: Tier;
}

const MEMBERS = sql`team_members as member
  join teams as team on team.id = member.team_id
  join users as holder on holder.id = team.owner_id`;

/** Computed from the owner's current tier, so that a downgrade applies at once and an upgrade restores every seat. */
const IS_SEATED = sql<SqlBool>`(member.user_id = team.owner_id or holder.tier = 'Enterprise' or (holder.tier = 'Team' and (
  select count(*) from team_members as elder
  where elder.team_id = team.id and elder.user_id <> team.owner_id
    and (elder.joined_at, elder.user_id) <= (member.joined_at, member.user_id)
) < ${sql.lit(TEAM_TIER_SEATS)}))`;

/** Selects the ids of the projects that a user has through their team. */
export function teamProjectsOf(userId: string, isToWrite: boolean): RawBuilder<unknown> {
  return sql`select shared.id from ${MEMBERS} join projects as shared on shared.team_id = team.id
    where member.user_id = ${userId} and ${IS_SEATED} ${isToWrite ? sql`and member.role <> 'auditor'` : sql``}`;
}

export async function seatOf(db: Database, userId: string): Promise<Seat | undefined> {
  const { rows } = await sql<Seat>`select team.id as "teamId", member.role, holder.tier from ${MEMBERS}
    where member.user_id = ${userId} and ${IS_SEATED}`.execute(db);
  return rows[0];
}

export async function seatedMembersOf(db: Database, teamId: string): Promise<Set<string>> {
  const { rows } = await sql<{ user_id: string }>`select member.user_id from ${MEMBERS}
    where team.id = ${teamId} and ${IS_SEATED}`.execute(db);
  return new Set(rows.map(({ user_id }) => user_id));
}

/** A user's tier in a project: their own, or in their team's projects the team's if that is higher. */
export async function tierIn(
  db: Database,
  user: Pick<Actor, 'id' | 'tier'>,
  projectId: string,
): Promise<Tier> {
  const seat = await seatOf(db, user.id);
  if (!seat) return user.tier;
  const project = db.selectFrom('projects').select('team_id').where('id', '=', projectId);
  return (await project.executeTakeFirst())?.team_id === seat.teamId
    ? higherTier(user.tier, seat.tier)
    : user.tier;
}

/** The highest tier that a user has in any project. */
export async function widestTierOf(db: Database, user: Pick<Actor, 'id' | 'tier'>): Promise<Tier> {
  return higherTier(user.tier, (await seatOf(db, user.id))?.tier ?? user.tier);
}
