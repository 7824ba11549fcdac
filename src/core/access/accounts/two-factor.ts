import type { Database } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import { NotFoundError, ParapetError } from '../../shared/support/errors.js';
import { newId } from '../../shared/support/text.js';
import type { Actor } from './actor.js';
import { audit } from './audit.js';
import { hashOf } from './secrets.js';

const PERIOD_SECONDS = 30;
const RECOVERY_CODES = 10;

export const WRONG_CODE = 'The code is wrong, or has been used already.';

export async function hasTwoFactor(db: Database, userId: string): Promise<boolean> {
  return typeof (await factorOf(db, userId))?.last_step === 'number';
}

/** The factor counts only once `turnOnFactor` has seen a code of it. */
export async function enrolFactor(
  { db, vault }: Store,
  actor: Actor,
  siteName: string,
): Promise<{ id: string; secret: string; uri: string }> {
  const { TOTP } = await import('otpauth');
  // In the key's URI, a colon ends the issuer.
  const totp = new TOTP({ issuer: siteName.replaceAll(':', ''), label: actor.name, period: PERIOD_SECONDS });
  const factor = { id: newId(), secret: vault.seal(totp.secret.base32) };
  const enrolled = await db
    .insertInto('factors')
    .values({ user_id: actor.id, ...factor })
    .onConflict((conflict) =>
      conflict.column('user_id').doUpdateSet(factor).where('factors.last_step', 'is', null),
    )
    .returning('id')
    .executeTakeFirst();
  if (!enrolled) throw new ParapetError('Two-factor sign-in is on already. Turn it off first.');
  return { id: factor.id, secret: totp.secret.base32, uri: totp.toString() };
}

/** Returns the recovery codes, which are shown only once. */
export async function turnOnFactor(store: Store, actor: Actor, id: string, code: string): Promise<string[]> {
  const factor = await factorOf(store.db, actor.id);
  if (factor?.id !== id || factor.last_step !== null) throw noSuchFactor();
  const step = await stepOf(store.vault.open(factor.secret), code);
  if (step === undefined) throw new ParapetError(WRONG_CODE);

  return store.db.transaction().execute(async (trx) => {
    const turned = trx
      .updateTable('factors')
      .set({ last_step: step })
      .where('id', '=', id)
      .where('last_step', 'is', null);
    if (!(await turned.returning('id').executeTakeFirst())) throw noSuchFactor();
    await audit(trx, actor, 'user.two_factor', actor.name, 'on');
    return replaceRecoveryCodes(trx, actor.id);
  });
}

/** Returns the new codes, which are shown only once. */
export function renewRecoveryCodes(db: Database, actor: Actor): Promise<string[]> {
  return db.transaction().execute(async (trx) => {
    // The write locks the factor, so that two renewals cannot leave two sets of codes.
    const locked = trx
      .updateTable('factors')
      .set({ user_id: actor.id })
      .where('user_id', '=', actor.id)
      .where('last_step', 'is not', null);
    if (!(await locked.returning('id').executeTakeFirst())) throw noSuchFactor();
    await audit(trx, actor, 'user.two_factor', actor.name, 'new recovery codes');
    return replaceRecoveryCodes(trx, actor.id);
  });
}

async function replaceRecoveryCodes(trx: Database, user_id: string): Promise<string[]> {
  const codes = Array.from({ length: RECOVERY_CODES }, () =>
    (newId() + newId()).slice(0, 20).replace(/.{5}(?=.)/g, '$&-'),
  );
  await trx.deleteFrom('recovery_codes').where('user_id', '=', user_id).execute();
  const rows = codes.map((code) => ({ user_id, hash: hashOf(bare(code)) }));
  await trx.insertInto('recovery_codes').values(rows).execute();
  return codes;
}

export async function assertOwnFactor(db: Database, actor: Actor, id: string): Promise<void> {
  if ((await factorOf(db, actor.id))?.id !== id) throw noSuchFactor();
}

export function turnOffFactor(db: Database, actor: Actor): Promise<void> {
  return db.transaction().execute(async (trx) => {
    await trx.deleteFrom('factors').where('user_id', '=', actor.id).execute();
    await audit(trx, actor, 'user.two_factor', actor.name, 'off');
  });
}

/** Whether this is a code of the user's authenticator, or a recovery code. Each is good once. */
export async function spendCode({ db, vault }: Store, userId: string, code: string): Promise<boolean> {
  const factor = await factorOf(db, userId);
  const step = factor && (await stepOf(vault.open(factor.secret), code));
  const spending =
    step === undefined
      ? db
          .deleteFrom('recovery_codes')
          .where('user_id', '=', userId)
          .where('hash', '=', hashOf(bare(code)))
          .returning('user_id')
      : db
          .updateTable('factors')
          .set({ last_step: step })
          .where('user_id', '=', userId)
          .where('last_step', '<', step)
          .returning('user_id');
  return (await spending.executeTakeFirst()) !== undefined;
}

function factorOf(db: Database, userId: string) {
  return db.selectFrom('factors').selectAll().where('user_id', '=', userId).executeTakeFirst();
}

/** The TOTP period of a code: the current one or, allowing for clock skew, an adjacent one. */
async function stepOf(secret: string, code: string): Promise<number | undefined> {
  const token = bare(code);
  if (!/^\d{6}$/.test(token)) return undefined;
  const { TOTP } = await import('otpauth');
  const totp = new TOTP({ secret, period: PERIOD_SECONDS });
  const timestamp = Date.now();
  const drift = totp.validate({ token, timestamp, window: 1 });
  return drift === null ? undefined : totp.counter({ timestamp }) + drift;
}

function bare(code: string): string {
  return code.toLowerCase().replace(/[\s-]/g, '');
}

function noSuchFactor(): ParapetError {
  return new NotFoundError('There is no such authenticator. Begin its set-up again.');
}
