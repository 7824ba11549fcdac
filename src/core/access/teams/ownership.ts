import type { UserRow } from '../../platform/store/account-tables.js';
import type { Database } from '../../platform/store/sql.js';
import type { TeamRow } from '../../platform/store/team-tables.js';
import { TEAM_ROLES } from '../../shared/catalogue/teams.js';
import { higherTier } from '../../shared/catalogue/tiers.js';
import { type Actor, nameOfUser } from '../accounts/actor.js';
import { audit } from '../accounts/audit.js';
import { changeUser } from '../accounts/manage-users.js';
import { lockTeam, membershipOf } from './membership.js';

/** The projects go with the team. Its tier is the new owner's from now on. */
export async function passTeam(
  trx: Database,
  actor: Actor,
  team: TeamRow,
  heir: Pick<UserRow, 'id' | 'email'>,
): Promise<void> {
  await trx.updateTable('teams').set({ owner_id: heir.id }).where('id', '=', team.id).execute();
  await trx.updateTable('team_members').set({ role: 'admin' }).where('user_id', '=', heir.id).execute();
  await trx.updateTable('projects').set({ owner_id: heir.id }).where('team_id', '=', team.id).execute();
  await audit(trx, actor, 'team.owner', team.name, `to ${nameOfUser(heir)}`);
}

/**
 * Before an account is deleted: its team passes to the longest-serving member of the highest role, or is deleted too.
 * The heir gets the leaver's tier if that is higher, since the members' seats depend on it.
 */
export async function handOverTeam(trx: Database, actor: Actor, leaver: UserRow): Promise<void> {
  const membership = await membershipOf(trx, leaver.id);
  const team = membership && (await lockTeam(trx, membership.team_id));
  if (team?.owner_id !== leaver.id) return;
  const others = await trx
    .selectFrom('team_members')
    .innerJoin('users', 'users.id', 'user_id')
    .select(['id', 'email', 'tier', 'team_members.role'])
    .where('team_id', '=', team.id)
    .where('user_id', '<>', leaver.id)
    .orderBy('joined_at')
    .execute();
  const [heir] = TEAM_ROLES.flatMap((role) => others.filter((member) => member.role === role));
  if (!heir) return;
  await changeUser(trx, actor, heir.id, { tier: higherTier(heir.tier, team.tier) });
  await passTeam(trx, actor, team, heir);
  // A provider is reached with the rights of whoever saved it, and the members may have no other way to sign in.
  if (leaver.role === 'admin')
    await trx
      .updateTable('sso_providers')
      .set({ saved_by: actor.id })
      .where('saved_by', '=', leaver.id)
      .execute();
}
