import { type Actor, nameOfUser } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { assertIsNotLastAdmin } from '../../access/accounts/manage-users.js';
import { getUser } from '../../access/accounts/users.js';
import { listMembers } from '../../access/projects/members.js';
import { moveProject } from '../../access/projects/move.js';
import { handOverTeam } from '../../access/teams/ownership.js';
import type { UserRow } from '../../platform/store/account-tables.js';
import type { Database } from '../../platform/store/sql.js';
import { cancelScan } from '../../results/scans/lifecycle.js';
import { OWNER_ID } from '../../shared/catalogue/projects.js';
import { ACTIVE_STATUSES } from '../../shared/contracts/scan.js';
import { ParapetError } from '../../shared/support/errors.js';

export async function deleteUser(db: Database, actor: Actor, reference: string): Promise<void> {
  const user = await getUser(db, reference);
  await db.transaction().execute((trx) => assertIsNotLastAdmin(trx, user));
  if (user.id === OWNER_ID) throw new ParapetError("The owner's account cannot be deleted.");

  const active = db.selectFrom('scans').select('id').where('status', 'in', ACTIVE_STATUSES);
  for (const { id } of await active.where('started_by', '=', user.id).execute()) await cancelScan(db, id);
  await db.transaction().execute(async (trx) => {
    await assertIsNotLastAdmin(trx, user);
    await handOverTeam(trx, actor, user);
    await handOverProjects(trx, user);
    await trx.deleteFrom('counters').where('key', 'like', `% by ${user.id}`).execute();
    await trx.deleteFrom('users').where('id', '=', user.id).execute();
    await audit(trx, actor, 'user.delete', nameOfUser(user));
  });
}

/** Before an account is deleted: each of its projects passes to the longest-serving member, or is deleted too. */
async function handOverProjects(trx: Database, leaver: UserRow): Promise<void> {
  const owned = await trx
    .selectFrom('projects')
    .select(['id', 'name'])
    .where('owner_id', '=', leaver.id)
    .execute();
  for (const project of owned) {
    const heir = (await listMembers(trx, project.id)).find(({ id }) => id !== leaver.id);
    if (!heir) {
      await trx.deleteFrom('projects').where('id', '=', project.id).execute();
      continue;
    }
    await moveProject(trx, project, { owner_id: heir.id, team_id: null }, nameOfUser(leaver));
    await trx
      .deleteFrom('project_members')
      .where((eb) => eb.and({ project_id: project.id, user_id: heir.id }))
      .execute();
  }
}
