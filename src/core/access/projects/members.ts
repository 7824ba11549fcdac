import type { UserRow } from '../../platform/store/account-tables.js';
import type { Database } from '../../platform/store/sql.js';
import { assertConfirmed } from '../accounts/confirmation.js';
import { getUser } from '../accounts/users.js';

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
