import type { UserRow } from '../../platform/store/account-tables.js';
import type { Database } from '../../platform/store/sql.js';
import { ParapetError } from '../../shared/support/errors.js';
import { nameOfUser } from './actor.js';

/** Without mail, anyone can sign up with a colleague's address, so an unconfirmed account is granted nothing by its address. */
export function assertConfirmed(user: Pick<UserRow, 'email' | 'is_confirmed'>): void {
  if (user.is_confirmed) return;
  const name = nameOfUser(user);
  throw new ParapetError(
    `Nobody has confirmed that the account ${name} belongs to that address. Ask its holder whether they made it. ` +
      `If so, use "parapet users set ${name} --confirm-email". If not, delete it and use "parapet users add".`,
  );
}

export async function confirmAddress(trx: Database, userId: string): Promise<void> {
  await trx.updateTable('users').set({ is_confirmed: 1 }).where('id', '=', userId).execute();
}
