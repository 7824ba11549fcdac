import * as z from 'zod';
import { TOKEN_SCOPES } from '../../catalogue/roles.js';
import {
  accountSchema,
  apiTokenSchema,
  emailSchema,
  grantSchema,
  hourlyLimitsSchema,
  passwordSchema,
  securityCheckSchema,
  securityStateSchema,
  sessionSchema,
  tierSchema,
} from '../account.js';
import { labelSchema, nameSchema } from '../common.js';
import { idSchema, route } from './endpoint.js';

const secret = z.string().max(200);

/** From an authenticator, or a recovery code. */
const code = z.string().max(100);

/** Puts the session into HttpOnly cookies, and not into the response. They work only with `SESSION_KEY_HEADER`. */
const cookies = z.boolean().optional();

export const IDENTITY = {
  signUp: route('POST', '/auth/v1/signup', {
    summary: 'Ask for an account. The response is the same whether or not the address has one',
    access: 'public',
    action: 'other',
    input: z.strictObject({
      email: z.string().max(254).default(''),
      password: passwordSchema.default(''),
      full_name: nameSchema.optional(),
      /** A path of the dashboard, for the link in the confirmation mail to lead on to. */
      redirect_to: z.string().max(2000).optional(),
    }),
    response: z.object({ confirm_by_mail: z.boolean() }),
  }),
  signIn: route('POST', '/auth/v1/token', {
    summary: 'Sign in with a password, or exchange a refresh token for a new pair',
    access: 'public',
    action: null,
    input: z.strictObject({
      grant_type: z.enum(['password', 'refresh_token']).default('password'),
      email: z.string().max(254).optional(),
      password: passwordSchema.optional(),
      code: code.optional(),
      /** By default, the one in the cookie. */
      refresh_token: secret.optional(),
      cookies,
    }),
    response: grantSchema,
  }),
  redeemLink: route('POST', '/auth/v1/verify', {
    summary: "Use a one-time link: the owner's, a confirmation, or a recovery with its new password",
    access: 'public',
    action: 'other',
    input: z.strictObject({
      token: secret,
      password: passwordSchema.optional(),
      code: code.optional(),
      /** For a recovery, if someone else may have had the account: its single sign-on identities are unlinked too. */
      unlink_sso: z.boolean().optional(),
      cookies,
    }),
    response: grantSchema,
  }),
  recover: route('POST', '/auth/v1/recover', {
    summary:
      'Have a recovery link mailed. The response is the same whether or not the address has an account',
    access: 'public',
    action: 'other',
    input: z.strictObject({ email: emailSchema }),
  }),
  signOut: route('POST', '/auth/v1/logout', {
    summary: 'End this session, the others, or all',
    access: 'session',
    isAlwaysOpen: true,
    action: null,
    input: z.strictObject({ scope: z.enum(['local', 'others', 'global']).default('local') }),
  }),
  getAccount: route('GET', '/auth/v1/user', {
    summary: "The caller's account, role, tier and usage",
    access: 'user',
    follows: ['account', 'team'],
    isAlwaysOpen: true,
    response: accountSchema,
  }),
  updateAccount: route('PUT', '/auth/v1/user', {
    summary:
      'Change the name or the password. Only an admin can change the e-mail address, which a password needs',
    access: 'session',
    action: 'other',
    input: z.strictObject({
      full_name: nameSchema.optional(),
      email: emailSchema.optional(),
      password: passwordSchema.optional(),
      /** Needed for a new password or address, unless the account has no password yet. */
      current_password: passwordSchema.optional(),
    }),
    response: accountSchema,
  }),
  changeTier: route('PUT', '/api/v1/subscription', {
    summary: 'Change tier, where the server allows it',
    access: 'session',
    action: 'other',
    endsAccess: true,
    input: z.strictObject({ tier: tierSchema }),
    response: accountSchema,
  }),
  getSecurity: route('GET', '/api/v1/security', {
    summary: 'The three checks of a session, and the hourly counters',
    access: 'user',
    follows: ['account', 'site', 'time'],
    isAlwaysOpen: true,
    response: securityStateSchema.extend({ checks: z.array(securityCheckSchema) }),
  }),
  listSessions: route('GET', '/auth/v1/sessions', {
    summary: "The caller's sessions",
    access: 'session',
    follows: ['account'],
    response: z.object({ sessions: z.array(sessionSchema) }),
  }),
  revokeSession: route('DELETE', '/auth/v1/sessions/:id', {
    summary: 'End a session',
    access: 'session',
    action: null,
    input: z.strictObject({ id: idSchema }),
  }),
  enrolFactor: route('POST', '/auth/v1/factors', {
    summary: 'Begin to set up an authenticator',
    access: 'session',
    isAlwaysOpen: true,
    action: 'other',
    input: z.strictObject({ password: passwordSchema }),
    response: z.object({ id: z.string(), secret: z.string(), uri: z.string() }),
  }),
  verifyFactor: route('POST', '/auth/v1/factors/:id/verify', {
    summary: "Turn two-factor sign-in on with the authenticator's first code",
    access: 'session',
    isAlwaysOpen: true,
    action: 'other',
    input: z.strictObject({ id: idSchema, code }),
    response: z.object({ recovery_codes: z.array(z.string()) }),
  }),
  renewRecoveryCodes: route('POST', '/auth/v1/factors/:id/recovery-codes', {
    summary: 'Make new recovery codes. The earlier ones stop working',
    access: 'session',
    action: 'other',
    input: z.strictObject({ id: idSchema, password: passwordSchema, code }),
    response: z.object({ recovery_codes: z.array(z.string()) }),
  }),
  removeFactor: route('DELETE', '/auth/v1/factors/:id', {
    summary: 'Turn two-factor sign-in off',
    access: 'session',
    action: 'other',
    input: z.strictObject({ id: idSchema, password: passwordSchema, code }),
  }),
  listTokens: route('GET', '/api/v1/tokens', {
    summary: "The caller's API tokens",
    access: 'user',
    follows: ['account'],
    response: z.object({ tokens: z.array(apiTokenSchema) }),
  }),
  createToken: route('POST', '/api/v1/tokens', {
    summary: 'Make an API token. It is shown this once',
    access: 'session',
    action: 'other',
    input: z.strictObject({
      name: labelSchema,
      scope: z.enum(TOKEN_SCOPES).default('write'),
      /** Null never expires. */
      expires_in_days: z.int().min(1).max(3650).nullable().default(90),
      limits: hourlyLimitsSchema.optional(),
    }),
    response: apiTokenSchema.extend({ token: z.string() }),
  }),
  revokeToken: route('DELETE', '/api/v1/tokens/:id', {
    summary: 'Revoke an API token',
    access: 'session',
    action: null,
    input: z.strictObject({ id: idSchema }),
  }),
};
