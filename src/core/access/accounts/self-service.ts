import { canSendMail, type Mail, sendMail } from '../../platform/external/mail.js';
import { fromNow, keyOf } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import { HOUR_MS } from '../../shared/catalogue/units.js';
import { emailSchema } from '../../shared/contracts/account.js';
import { ForbiddenError, ParapetError } from '../../shared/support/errors.js';
import { validate } from '../../shared/support/validate.js';
import type { Actor } from './actor.js';
import { audit } from './audit.js';
import { spend } from './counters.js';
import { createLink, LINK_HOURS } from './links.js';
import { changeUser } from './manage-users.js';
import { hashNewPassword } from './passwords.js';
import { endSessions } from './sessions.js';
import { confirmIdentity, NO_CREDENTIALS } from './sign-in.js';
import { findUserByEmail, getUser, insertUser } from './users.js';

const MAX_MAILS_PER_HOUR = 3;

/** What an anonymous user's request needs from the server. */
export interface SignUpContext {
  siteName: string;
  siteUrl: string;
  source: string;
  /** Runs work after the response, whose time would otherwise tell whether the address has an account. */
  defer(work: () => Promise<void>): void;
}

interface SignUpRequest {
  email: string;
  password: string;
  full_name?: string;
  redirect_to?: string;
  /** The applicant came by a link that was mailed to the address. */
  isAddressProven?: boolean;
}

/** @returns Whether the account waits for a link in a mail. */
export async function signUp(
  store: Store,
  application: SignUpRequest,
  context: SignUpContext,
): Promise<boolean> {
  const { db } = store;
  if (!application.email.trim() || !application.password) throw new ParapetError(NO_CREDENTIALS);
  const email = validate(emailSchema, application.email, 'email');
  const applicant = {
    email,
    full_name: application.full_name,
    password_hash: await hashNewPassword(db, application.password),
  };

  if (application.isAddressProven || !(await canSendMail(db))) {
    await db.transaction().execute(async (trx) => {
      const user = await insertUser(trx, applicant, { isConfirmed: application.isAddressProven === true });
      if (user) await audit(trx, { name: email, source: context.source }, 'user.create', email, 'signed up');
    });
    return false;
  }
  mailLater(store, email, context, async () => {
    if (await findUserByEmail(db, email)) {
      const text = `Someone asked for an account with this address, which has one. Sign in, or recover your password, at:\n\n${context.siteUrl}/auth`;
      return { subject: `You have an account at ${context.siteName}`, text };
    }
    const wanted = {
      kind: 'confirmation',
      hours: LINK_HOURS.confirmation,
      applicant,
      next: application.redirect_to,
    } as const;
    const { link } = await createLink(db, context.siteUrl, wanted);
    return {
      subject: `Confirm your ${context.siteName} account`,
      text: `If you asked for an account, open this link within a day. If you did not, do not open it.\n\n${link}`,
    };
  });
  return true;
}

export async function requestRecovery(store: Store, email: string, context: SignUpContext): Promise<void> {
  const { db } = store;
  if (!(await canSendMail(db)))
    throw new ParapetError('This server sends no mail. Ask an admin for a recovery link.');
  mailLater(store, email, context, async () => {
    const user = await findUserByEmail(db, email);
    if (!user) return undefined;
    const wanted = { kind: 'recovery', hours: LINK_HOURS.mailedRecovery, userId: user.id } as const;
    const { link } = await createLink(db, context.siteUrl, wanted);
    return {
      subject: `Set a new ${context.siteName} password`,
      text: `This link sets a new password, once and within an hour. If you did not ask for it, ignore it.\n\n${link}`,
    };
  });
}

/** A new password ends the account's other sessions. */
export async function changeOwnAccount(
  store: Store,
  actor: Actor,
  changes: { full_name?: string; email?: string; password?: string; current_password?: string },
): Promise<void> {
  const { full_name, password } = changes;
  const email = changes.email === actor.name ? undefined : changes.email;
  // Refusing a taken address would tell a non-admin that it has an account.
  if (email !== undefined && actor.role !== 'admin') {
    throw new ForbiddenError('Ask an admin to change your e-mail address.');
  }
  if (password !== undefined && (email ?? (await getUser(store.db, actor.id)).email) === null)
    throw new ParapetError('You sign in with an e-mail address and a password. Set an address too.');
  const password_hash = password === undefined ? undefined : await hashNewPassword(store.db, password);
  if (email ?? password_hash) await confirmIdentity(store, actor, { password: changes.current_password });

  await store.db.transaction().execute(async (trx) => {
    await changeUser(trx, actor, actor.id, { email, full_name });
    if (password_hash === undefined) return;
    await trx.updateTable('users').set({ password_hash }).where('id', '=', actor.id).execute();
    await trx.deleteFrom('links').where('user_id', '=', actor.id).execute();
    await endSessions(trx, actor, 'others');
    await audit(trx, actor, 'user.password', email ?? actor.name, 'changed');
  });
}

/** Mails to one address are limited by the hour, whoever triggers them. */
function mailLater(
  store: Store,
  to: string,
  { defer, siteName }: SignUpContext,
  compose: () => Promise<Pick<Mail, 'subject' | 'text'> | undefined>,
): void {
  defer(async () => {
    if (
      !(await spend(store.db, {
        key: `mail to ${keyOf(to)}`,
        limit: MAX_MAILS_PER_HOUR,
        resetsAt: fromNow(HOUR_MS),
      }))
    )
      return;
    const mail = await compose();
    if (mail) await sendMail(store, { sender: siteName, to, ...mail });
  });
}
