import * as z from 'zod';
import type { LinkRow, UserRow } from '../../platform/store/account-tables.js';
import { type Database, fromNow, now } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import { OWNER_ID } from '../../shared/catalogue/projects.js';
import { HOUR_MS } from '../../shared/catalogue/units.js';
import type { Grant } from '../../shared/contracts/account.js';
import { ParapetError } from '../../shared/support/errors.js';
import { nameOfUser } from './actor.js';
import { audit } from './audit.js';
import { hashNewPassword } from './passwords.js';
import { clearAttempts } from './rate-limits.js';
import { endOtherAccess } from './recovery.js';
import { hashOf, newSecret } from './secrets.js';
import { type ClientInfo, openSession } from './sessions.js';
import { attempt, checkSecondFactor } from './sign-in.js';
import { getUser, insertUser } from './users.js';

export const LINK_HOURS = { owner: 24, mailedRecovery: 1, issuedRecovery: 72, confirmation: 24 } as const;

const applicantSchema = z.object({
  email: z.string(),
  full_name: z.string().optional(),
  password_hash: z.string(),
});

export type Applicant = z.infer<typeof applicantSchema>;

export interface SignInLink {
  link: string;
  expires_at: string;
}

interface LinkAnswers {
  password?: string;
  code?: string;
  unlink_sso?: boolean;
}

interface NewLink {
  kind: LinkRow['kind'];
  hours: number;
  userId?: string;
  applicant?: Applicant;
  /** A path of the dashboard to go on to. */
  next?: string;
}

/** The secret is in the fragment, which reaches no log and no Referer. A user's earlier link stops working. */
export async function createLink(db: Database, siteUrl: string, wanted: NewLink): Promise<SignInLink> {
  const { kind, hours, userId = null, applicant, next } = wanted;
  const token = newSecret('link');
  const expires_at = fromNow(hours * HOUR_MS);
  await db.deleteFrom('links').where('user_id', '=', userId).where('kind', '=', kind).execute();
  await db
    .insertInto('links')
    .values({
      hash: hashOf(token),
      kind,
      user_id: userId,
      applicant: applicant ? JSON.stringify(applicant) : null,
      expires_at,
    })
    .execute();

  const fragment = new URLSearchParams({ [kind === 'recovery' ? 'recover' : 'link']: token });
  if (next !== undefined && /^\/(?![/\\])[\x21-\x7e]*$/.test(next)) fragment.set('next', next);
  return { link: `${siteUrl.replace(/\/+$/, '')}/auth#${fragment}`, expires_at };
}

export function createOwnerLink(db: Database, siteUrl: string, next?: string): Promise<SignInLink> {
  return createLink(db, siteUrl, { kind: 'owner', hours: LINK_HOURS.owner, userId: OWNER_ID, next });
}

/** A weak password or a wrong code does not use up the link. */
export async function redeemLink(
  store: Store,
  { token, ...answers }: LinkAnswers & { token: string },
  client: ClientInfo,
): Promise<Grant> {
  const { db } = store;
  const hash = hashOf(token);
  const link = await db
    .selectFrom('links')
    .selectAll()
    .where('hash', '=', hash)
    .where('expires_at', '>', now())
    .executeTakeFirst();
  if (!link) throw usedLink();
  const useLink = await LINK_ACTIONS[link.kind](store, link, answers, client);

  return db.transaction().execute(async (trx) => {
    if (!(await trx.deleteFrom('links').where('hash', '=', hash).returning('hash').executeTakeFirst()))
      throw usedLink();
    const { notices, ...user } = await useLink(trx);
    return { ...(await openSession(trx, user, client, `${link.kind} link`)), notices };
  });
}

/** Does the slow checks, and returns the work for the transaction that uses up the link. */
type LinkAction = (
  store: Store,
  link: LinkRow,
  answers: LinkAnswers,
  client: ClientInfo,
) => Promise<(trx: Database) => Promise<UserRow & Pick<Grant, 'notices'>>>;

const LINK_ACTIONS: Record<LinkRow['kind'], LinkAction> = {
  // Whoever could print this link can open the data folder, and so is an admin whatever the account's role.
  owner:
    async (_store, _link, _answers, { source }) =>
    async (trx) => {
      const owner = await getUser(trx, OWNER_ID);
      const name = nameOfUser(owner);
      if (owner.role !== 'admin')
        await audit(trx, { name, source }, 'user.role', name, `${owner.role} to admin`);
      await trx.updateTable('users').set({ role: 'admin' }).where('id', '=', OWNER_ID).execute();
      return { ...owner, role: 'admin' };
    },

  confirmation:
    async (_store, link, _answers, { source }) =>
    async (trx) => {
      const applicant = applicantSchema.parse(JSON.parse(link.applicant ?? ''));
      const user = await insertUser(trx, applicant, { isConfirmed: true });
      if (!user) throw usedLink();
      await audit(trx, { name: applicant.email, source }, 'user.create', applicant.email, 'signed up');
      return user;
    },

  async recovery(store, link, { password, code, unlink_sso = false }, { source }) {
    if (!password) throw new ParapetError('This link sets a new password. Give one.');
    const user = await getUser(store.db, link.user_id ?? '');
    const name = nameOfUser(user);
    const password_hash = await hashNewPassword(store.db, password);
    // Counted apart from the account's sign-ins, since the link may be meant to end a lockout. Sign-in keys are in
    // lower case, so the capital letter prevents a collision.
    await attempt(store, `Recovery of ${name}`, source, () => checkSecondFactor(store, user, code));

    return async (trx) => {
      // The link came by mail or from an admin, so whoever held the account before loses access here.
      await trx
        .updateTable('users')
        .set({ password_hash, is_confirmed: 1 })
        .where('id', '=', user.id)
        .execute();
      // Whoever signed up with an address that nobody confirmed may have linked an identity of their own.
      const unlinksSso = unlink_sso || !user.is_confirmed;
      const notices = await endOtherAccess(trx, { id: user.id, name, source }, unlinksSso);
      await clearAttempts(trx, name);
      await audit(trx, { name, source }, 'user.password', name, 'set through a link');
      return { ...user, password_hash, is_confirmed: 1, notices };
    };
  },
};

function usedLink(): ParapetError {
  return new ParapetError('This link has been used or has expired. Ask for a new one.', 'unauthenticated');
}
