import type { UserRow } from '../../platform/store/account-tables.js';
import type { Store } from '../../platform/store/store.js';
import type { Grant } from '../../shared/contracts/account.js';
import { emailSchema } from '../../shared/contracts/account.js';
import { isErrorOfKind, ParapetError } from '../../shared/support/errors.js';
import { type Actor, isAtFolder, nameOfUser } from './actor.js';
import { audit } from './audit.js';
import { isPassword } from './passwords.js';
import { countAttempt } from './rate-limits.js';
import { type ClientInfo, openSession } from './sessions.js';
import { hasTwoFactor, spendCode, WRONG_CODE } from './two-factor.js';
import { findUserByEmail, getUser, normalEmail } from './users.js';

export const NO_CREDENTIALS = 'You must provide an email and a password';

interface Secrets {
  email?: string;
  password?: string;
  code?: string;
}

export async function signIn(
  store: Store,
  { email, password, code }: Secrets,
  client: ClientInfo,
): Promise<Grant> {
  if (!email?.trim() || !password) throw new ParapetError(NO_CREDENTIALS);
  const user = await attempt(store, normalEmail(email), client.source, async () => {
    const found = await findUserByEmail(store.db, email);
    if (!(await isPassword(found?.password_hash, password)) || !found) {
      throw new ParapetError('Invalid login credentials', 'unauthenticated');
    }
    await checkSecondFactor(store, found, code);
    return found;
  });
  return store.db.transaction().execute(async (trx) => {
    // The password may have been changed during the check, precisely to lock this caller out.
    const current = await getUser(trx, user.id);
    if (current.password_hash !== user.password_hash)
      throw new ParapetError('Invalid login credentials', 'unauthenticated');
    return openSession(trx, current, client, 'password');
  });
}

export async function checkSecondFactor(
  store: Store,
  user: UserRow,
  code: string | undefined,
): Promise<void> {
  if (!(await hasTwoFactor(store.db, user.id))) return;
  if (!code?.trim())
    throw new ParapetError('Enter the code of your authenticator, or a recovery code.', 'code_required');
  if (!(await spendCode(store, user.id, code))) throw new ParapetError(WRONG_CODE, 'unauthenticated');
}

/** Asks a signed-in user for their secrets again, before a change that would outlast a stolen session. */
export async function confirmIdentity(
  store: Store,
  actor: Actor,
  { password = '', code }: Secrets,
): Promise<void> {
  if (isAtFolder(actor)) return;
  const user = await getUser(store.db, actor.id);
  await attempt(store, nameOfUser(user), actor.source ?? '', async () => {
    if (user.password_hash !== null && !(await isPassword(user.password_hash, password))) {
      throw new ParapetError('The current password is wrong.');
    }
    if (code !== undefined && !(await spendCode(store, user.id, code))) throw new ParapetError(WRONG_CODE);
  });
}

/** Runs a check of an account's secrets under the limit on failures. */
export async function attempt<Result>(
  { db }: Store,
  account: string,
  source: string,
  check: () => Promise<Result>,
): Promise<Result> {
  const takeBack = await countAttempt(db, account, source);
  try {
    const result = await check();
    await takeBack();
    return result;
  } catch (error) {
    // Text that is not an address may be a password typed into the wrong field.
    const name = emailSchema.safeParse(account).data ?? 'unknown';
    if (isErrorOfKind(error, 'code_required') || !(error instanceof ParapetError)) await takeBack();
    else await audit(db, { name, source }, 'session.sign_in_failed', name, error.message);
    throw error;
  }
}
