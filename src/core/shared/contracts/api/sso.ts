import * as z from 'zod';
import { grantSchema, passwordSchema } from '../account.js';
import { labelSchema, timestampSchema } from '../common.js';
import { ssoProviderSchema, ssoSettingsSchema } from '../team.js';
import { idSchema, route } from './endpoint.js';

const credential = z
  .string()
  .trim()
  .regex(/^[\x20-\x7e]{1,1000}$/, 'expected up to 1,000 plain characters');

const connection = {
  /** For the button, as in "Continue with Okta". */
  label: labelSchema,
  issuer: z.string().max(500),
  client_id: credential,
  /** Left out, the stored one is kept, unless the issuer or the client changes. */
  client_secret: credential.optional(),
};

const domain = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z\d][a-z\d.-]{0,252}$/, 'expected a domain such as example.com');

/** The browser goes to `url`, and keeps `secret` until it is back. */
const departure = z.object({ url: z.string(), secret: z.string() });

const arrival = {
  provider: idSchema,
  secret: z.string().max(200),
  /** As the provider put it on the redirect URI. */
  query: z.string().max(16_000),
};

export const SSO = {
  listSsoProviders: route('GET', '/auth/v1/sso', {
    isAlwaysOpen: true,
    summary: "The server's single sign-on provider, and that of the team whose id is given",
    access: 'public',
    follows: ['site'],
    input: z.strictObject({ team: idSchema.optional() }),
    response: z.object({ providers: z.array(ssoProviderSchema) }),
  }),
  startSso: route('POST', '/auth/v1/sso', {
    isAlwaysOpen: true,
    summary: 'Begin to sign in at a provider',
    access: 'public',
    // A whole office may come from one address.
    action: 'api-call',
    input: z.strictObject({ provider: idSchema }),
    response: departure,
  }),
  finishSso: route('POST', '/auth/v1/sso/callback', {
    isAlwaysOpen: true,
    summary: "Sign in with the provider's answer. Where a code is asked for, repeat the call with it",
    access: 'public',
    action: null,
    input: z.strictObject({
      ...arrival,
      code: z.string().max(100).optional(),
      cookies: z.boolean().optional(),
    }),
    response: grantSchema,
  }),
  listIdentities: route('GET', '/auth/v1/identities', {
    summary: 'The providers that the caller can sign in with, and which of them are linked',
    access: 'session',
    follows: ['site', 'account'],
    response: z.object({
      providers: z.array(
        ssoProviderSchema.extend({
          sign_in_url: z.string(),
          identity: z.object({ email: z.string().nullable(), linked_at: timestampSchema }).nullable(),
        }),
      ),
    }),
  }),
  startIdentityLink: route('POST', '/auth/v1/identities', {
    summary: "Begin to link an identity at a provider to the caller's account",
    access: 'session',
    action: 'other',
    input: z.strictObject({ provider: idSchema, password: passwordSchema.optional() }),
    response: departure,
  }),
  finishIdentityLink: route('POST', '/auth/v1/identities/callback', {
    summary: "Link the identity in the provider's answer",
    access: 'session',
    action: null,
    input: z.strictObject(arrival),
  }),
  unlinkIdentity: route('DELETE', '/auth/v1/identities/:provider', {
    summary: "Unlink the caller's identity at a provider",
    access: 'session',
    action: null,
    input: z.strictObject({ provider: idSchema }),
  }),
  getServerSso: route('GET', '/api/v1/admin/sso', {
    summary: "The server's provider",
    access: 'admin',
    follows: ['site', 'admin'],
    response: ssoSettingsSchema,
  }),
  saveServerSso: route('PUT', '/api/v1/admin/sso', {
    summary: "Set the server's provider, once it has answered. A new issuer or client unlinks all identities",
    access: 'admin',
    input: z.strictObject({
      ...connection,
      /** A first sign-in makes a Free account, even where sign-up is off. */
      creates_accounts: z.boolean().default(false),
      /** The e-mail domains whose users get an account. Empty allows any. */
      domains: z.array(domain).max(100).default([]),
    }),
    response: ssoSettingsSchema,
  }),
  removeServerSso: route('DELETE', '/api/v1/admin/sso', {
    summary: "Remove the server's provider, with its identities",
    access: 'admin',
  }),
  getTeamSso: route('GET', '/api/v1/team/sso', {
    summary: "The team's provider, for its Admins",
    access: 'session',
    follows: ['site', 'team'],
    response: ssoSettingsSchema,
  }),
  saveTeamSso: route('PUT', '/api/v1/team/sso', {
    summary: "Set the team's provider, once it has answered. A new issuer or client unlinks all identities",
    access: 'session',
    tier: 'Team',
    input: z.strictObject(connection),
    response: ssoSettingsSchema,
  }),
  removeTeamSso: route('DELETE', '/api/v1/team/sso', {
    summary: "Remove the team's provider, with its identities",
    access: 'session',
  }),
};
