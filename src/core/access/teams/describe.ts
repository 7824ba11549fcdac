import { type Database, now } from '../../platform/store/sql.js';
import { seatsOf } from '../../shared/catalogue/teams.js';
import type { Invitation, Team, TeamMember } from '../../shared/contracts/team.js';
import { nameOfUser } from '../accounts/actor.js';
import { seatedMembersOf } from '../projects/team-seats.js';
import { getTeam, membershipOf, type TieredTeam } from './membership.js';

/** A user's team, as far as they may see it. */
export async function describeTeamOf(db: Database, userId: string): Promise<Team | null> {
  const membership = await membershipOf(db, userId);
  const team = membership && (await getTeam(db, membership.team_id));
  if (!team) return null;
  const members = await membersOf(db, team);
  const you = members.find(({ id }) => id === userId);
  if (!you) return null;

  const invitations = await pendingInvitationsOf(db, team.id);
  const projects = db.selectFrom('projects').select(['id', 'name']).where('team_id', '=', team.id);
  return {
    id: team.id,
    name: team.name,
    tier: team.tier,
    seats: seatsOf(team.tier),
    seats_used: members.length + invitations.length,
    you,
    members: you.has_seat ? members : [],
    projects: you.has_seat ? await projects.orderBy('name_key').execute() : [],
    invitations: you.has_seat && you.role === 'admin' ? invitations : [],
  };
}

export function pendingInvitationsOf(db: Database, teamId: string): Promise<Invitation[]> {
  return db
    .selectFrom('team_invitations')
    .select(['id', 'email', 'role', 'expires_at'])
    .where('team_id', '=', teamId)
    .where('expires_at', '>', now())
    .orderBy('expires_at')
    .execute();
}

async function membersOf(db: Database, team: TieredTeam): Promise<TeamMember[]> {
  const seated = await seatedMembersOf(db, team.id);
  const rows = await db
    .selectFrom('team_members')
    .innerJoin('users', 'users.id', 'user_id')
    .select([
      'id',
      'full_name',
      'email',
      'team_members.role',
      'joined_at',
      'last_active_at',
      'last_sign_in_at',
    ])
    .where('team_id', '=', team.id)
    .orderBy('joined_at')
    .orderBy('user_id')
    .execute();
  return rows.map(({ last_sign_in_at: signedIn, ...row }) => ({
    ...row,
    email: nameOfUser(row),
    is_owner: row.id === team.owner_id,
    has_seat: seated.has(row.id),
    last_active_at: signedIn !== null && signedIn > row.last_active_at ? signedIn : row.last_active_at,
  }));
}
