import type { UserRow } from '../../platform/store/account-tables.js';
import { type Database, inTransaction } from '../../platform/store/sql.js';
import { OWNER_ID } from '../../shared/catalogue/projects.js';
import type { Role } from '../../shared/catalogue/roles.js';
import type { Tier } from '../../shared/catalogue/tiers.js';
import { ForbiddenError, ParapetError } from '../../shared/support/errors.js';
import { type Actor, isAtFolder, nameOfUser } from './actor.js';
import { audit } from './audit.js';
import { assertConfirmed, confirmAddress } from './confirmation.js';
import { findUserByEmail, getUser, insertUser, type NewUser } from './users.js';

export interface UserChanges {
  email?: string;
  full_name?: string;
  role?: Role;
  tier?: Tier;
  reset_two_factor?: boolean;
  confirm_email?: boolean;
}

export function createUser(db: Database, actor: Actor, wanted: NewUser): Promise<UserRow> {
  return inTransaction(db, async (trx) => {
    const user = await insertUser(trx, wanted, { isConfirmed: true });
    if (!user) {
      assertConfirmed(await getUser(trx, wanted.email));
      throw emailTaken(wanted.email);
    }
    await audit(trx, actor, 'user.create', wanted.email, `${user.role}, ${user.tier}`);
    return user;
  });
}

export function changeUser(
  db: Database,
  actor: Actor,
  reference: string,
  changes: UserChanges,
): Promise<UserRow> {
  return inTransaction(db, async (trx) => {
    const before = await getUser(trx, reference);
    const {
      email = before.email,
      full_name = before.full_name,
      role = before.role,
      tier = before.tier,
    } = changes;
    const subject = nameOfUser(before);
    if (email !== before.email || changes.reset_two_factor) assertMayTakeOver(actor, before);
    if (role !== 'admin') await assertIsNotLastAdmin(trx, before);

    if (email !== null && email !== before.email) {
      if (await findUserByEmail(trx, email)) throw emailTaken(email);
      await trx.deleteFrom('links').where('user_id', '=', before.id).execute();
      await audit(trx, actor, 'user.email', subject, `to ${email}`);
    }
    if (changes.confirm_email && !before.is_confirmed) {
      await confirmAddress(trx, before.id);
      await audit(trx, actor, 'user.email', subject, 'confirmed');
    } else if (role !== before.role && role !== 'user') assertConfirmed(before);
    if (role !== before.role) await audit(trx, actor, 'user.role', subject, `${before.role} to ${role}`);
    if (tier !== before.tier) await audit(trx, actor, 'user.tier', subject, `${before.tier} to ${tier}`);
    if (changes.reset_two_factor) {
      await trx.deleteFrom('factors').where('user_id', '=', before.id).execute();
      await audit(trx, actor, 'user.two_factor', subject, 'reset');
    }
    await trx
      .updateTable('users')
      .set({ email, full_name, role, tier })
      .where('id', '=', before.id)
      .execute();
    return getUser(trx, before.id);
  });
}

/** Only the owner changes how the owner signs in, and no API token changes how its own account does. */
export function assertMayTakeOver(actor: Actor, user: UserRow): void {
  if (user.id === actor.id && actor.credential.kind === 'token') {
    throw new ForbiddenError(
      'An API token cannot change how its own account signs in. Sign in with a password first.',
    );
  }
  if (user.id === OWNER_ID && actor.id !== OWNER_ID && !isAtFolder(actor)) {
    throw new ForbiddenError('Only the owner can change how the owner signs in.');
  }
}

export async function assertIsNotLastAdmin(trx: Database, user: UserRow): Promise<void> {
  // The write locks the admins' rows, so that two cannot each remove the other.
  const admins = await trx
    .updateTable('users')
    .set({ role: 'admin' })
    .where('role', '=', 'admin')
    .returning('id')
    .execute();
  if (admins.length === 1 && admins[0]?.id === user.id) {
    throw new ParapetError('The last admin cannot be removed. Make someone else an admin first.');
  }
}

function emailTaken(email: string): ParapetError {
  return new ParapetError(`${email} has an account already. Use that one, or another address.`);
}
