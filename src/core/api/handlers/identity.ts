import { isAtFolder } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { redeemLink } from '../../access/accounts/links.js';
import { changeUser } from '../../access/accounts/manage-users.js';
import { usageOf } from '../../access/accounts/quota.js';
import { securityStateOf } from '../../access/accounts/rate-limits.js';
import {
  changeOwnAccount,
  requestRecovery,
  type SignUpContext,
  signUp,
} from '../../access/accounts/self-service.js';
import { endSessions, listSessions, refreshSession, revokeSession } from '../../access/accounts/sessions.js';
import { confirmIdentity, signIn } from '../../access/accounts/sign-in.js';
import { createToken, listTokens, revokeToken } from '../../access/accounts/tokens.js';
import {
  assertOwnFactor,
  enrolFactor,
  renewRecoveryCodes,
  turnOffFactor,
  turnOnFactor,
} from '../../access/accounts/two-factor.js';
import { describeUser, getUser } from '../../access/accounts/users.js';
import { siteOf } from '../../features/content/site.js';
import { type Account, securityChecksOf } from '../../shared/contracts/account.js';
import { ForbiddenError } from '../../shared/support/errors.js';
import { assertOpenTo } from '../availability.js';
import type { Context, Handlers, UserContext } from '../context.js';

export const handlers: Handlers<'identity'> = {
  async signUp(context, application) {
    await assertOpenTo(context.store.db, undefined);
    if (!(await siteOf(context)).allowsSignUp) {
      throw new ForbiddenError('Sign-up is off on this server. Ask an admin for an account.');
    }
    return { confirm_by_mail: await signUp(context.store, application, await signUpContextOf(context)) };
  },

  signIn: (context, input) =>
    input.grant_type === 'password'
      ? signIn(context.store, input, context)
      : refreshSession(context.store.db, input.refresh_token ?? context.refreshToken ?? '', context),

  redeemLink: (context, input) => redeemLink(context.store, input, context),

  recover: async (context, { email }) =>
    requestRecovery(context.store, email, await signUpContextOf(context)),

  async signOut({ store, actor }, { scope }) {
    await endSessions(store.db, actor, scope);
    await audit(store.db, actor, 'session.sign_out', actor.name, scope);
  },

  getAccount: accountOf,

  async updateAccount(context, changes) {
    await changeOwnAccount(context.store, context.actor, changes);
    return accountOf(context);
  },

  async changeTier(context, { tier }) {
    const { store, actor } = context;
    if (actor.role !== 'admin' && !(await siteOf(context)).allowsTierChanges) {
      throw new ForbiddenError('On this server an admin changes tiers. Ask one.');
    }
    await changeUser(store.db, actor, actor.id, { tier });
    return accountOf(context);
  },

  async getSecurity({ store, actor }) {
    const state = await securityStateOf(store.db, actor);
    return { ...state, checks: securityChecksOf(state) };
  },

  listSessions: async ({ store, actor }) => ({ sessions: await listSessions(store.db, actor) }),

  revokeSession: ({ store, actor }, { id }) => revokeSession(store.db, actor, id),

  async enrolFactor(context, { password }) {
    const { store, actor } = context;
    await confirmIdentity(store, actor, { password });
    return enrolFactor(store, actor, (await siteOf(context)).name);
  },

  verifyFactor: async ({ store, actor }, { id, code }) => ({
    recovery_codes: await turnOnFactor(store, actor, id, code),
  }),

  async renewRecoveryCodes({ store, actor }, { id, ...secrets }) {
    await assertOwnFactor(store.db, actor, id);
    await confirmIdentity(store, actor, secrets);
    return { recovery_codes: await renewRecoveryCodes(store.db, actor) };
  },

  async removeFactor({ store, actor }, { id, ...secrets }) {
    await assertOwnFactor(store.db, actor, id);
    await confirmIdentity(store, actor, secrets);
    await turnOffFactor(store.db, actor);
  },

  listTokens: async ({ store, actor }) => ({ tokens: await listTokens(store.db, actor) }),

  createToken: ({ store, actor }, wanted) => createToken(store.db, actor, wanted),

  revokeToken: ({ store, actor }, { id }) => revokeToken(store.db, actor, id),
};

async function accountOf({ store: { db }, actor }: UserContext): Promise<Account> {
  const stored = await getUser(db, actor.id);
  const user = isAtFolder(actor) ? { ...stored, role: actor.role, tier: actor.tier } : stored;
  return { ...(await describeUser(db, user)), usage: await usageOf(db, user) };
}

async function signUpContextOf(context: Context): Promise<SignUpContext> {
  const { name, url } = await siteOf(context);
  return { siteName: name, siteUrl: url, source: context.source, defer: context.defer };
}
