import { nameOfUser } from '../accounts/actor.js';
import { getUser } from '../accounts/users.js';
import { DEFAULT_PROJECT } from '../catalogue/projects.js';
import type { UserRow } from '../store/account-tables.js';
import type { Database } from '../store/sql.js';
import { truncate } from '../support/text.js';
import { findProject, isNamed, keyOfName } from './projects.js';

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
  await trx.deleteFrom('project_members').where('project_id', '=', projectId).execute();
  for (const reference of references) {
    await trx
      .insertInto('project_members')
      .values({ project_id: projectId, user_id: (await getUser(trx, reference)).id })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

/** Before an account is deleted: each of its projects goes to the member of longest standing, or with it. */
export async function handOverProjects(trx: Database, leaver: UserRow): Promise<void> {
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
    const isTaken = isNamed(project, DEFAULT_PROJECT) || (await findProject(trx, project.name, heir.id));
    const name = isTaken
      ? `${truncate(`${project.name} of ${nameOfUser(leaver)}`, 80)} (${project.id})`
      : project.name;
    await trx
      .updateTable('projects')
      .set({ owner_id: heir.id, name, name_key: keyOfName(name, heir.id) })
      .where('id', '=', project.id)
      .execute();
    await trx
      .deleteFrom('project_members')
      .where((eb) => eb.and({ project_id: project.id, user_id: heir.id }))
      .execute();
  }
}
