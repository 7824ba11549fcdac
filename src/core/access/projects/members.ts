import type { UserRow } from '../../platform/store/account-tables.js';
import type { Database } from '../../platform/store/sql.js';
import { nameOfUser } from '../accounts/actor.js';
import { assertConfirmed } from '../accounts/confirmation.js';
import { getUser } from '../accounts/users.js';
import { handOverTeam } from '../teams/ownership.js';
import { moveProject } from './move.js';

export async function listMembers(db: Database, projectId: string): Promise<Pick<UserRow, 'id' | 'email'>[]> {
  return db
    .selectFrom('project_members')
    .innerJoin('users', 'users.id', 'user_id')
    .select(['id', 'email'])
    .where('project_id', '=', projectId)
    .orderBy('created_at')
    .execute();
}

export async function setMembers(
  trx: Database,
  projectId: string,
  references: readonly string[],
): Promise<void> {
  const before = await trx
    .deleteFrom('project_members')
    .where('project_id', '=', projectId)
    .returning('user_id')
    .execute();
  for (const reference of references) {
    const user = await getUser(trx, reference);
    if (!before.some(({ user_id }) => user_id === user.id)) assertConfirmed(user);
    await trx
      .insertInto('project_members')
      .values({ project_id: projectId, user_id: user.id })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

/** Before an account is deleted: each of its projects goes to the member of longest standing, or with it. */
export async function handOverProjects(trx: Database, leaver: UserRow): Promise<void> {
  await handOverTeam(trx, leaver);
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
