import * as oidc from 'openid-client';
import * as z from 'zod';
import { quote } from '../../platform/external/describe-failure.js';
import { ExternalError } from '../../platform/external/errors.js';
import type { Store } from '../../platform/store/store.js';
import type { ProviderRow } from '../../platform/store/team-tables.js';
import { emailSchema } from '../../shared/contracts/account.js';
import { nameSchema } from '../../shared/contracts/common.js';
import { Redactor } from '../../shared/redaction/redact.js';
import { messageOf } from '../../shared/support/errors.js';
import { fetchFor } from './transport.js';

const TIMEOUT_SECONDS = 15;

export const checksSchema = z.object({ state: z.string(), nonce: z.string(), verifier: z.string() });

export type Checks = z.infer<typeof checksSchema>;

const plain = (max: number) =>
  z
    .string()
    .min(1)
    .max(max)
    .regex(/^\P{Cc}*$/u);

/** Some providers write it as text. */
const isTrue = z
  .unknown()
  .optional()
  .transform((value) => [true, 'true', '1'].includes(value as string));

const claimsSchema = z.object({
  iss: plain(500),
  sub: plain(255),
  email: emailSchema.optional().catch(undefined),
  email_verified: isTrue,
  name: nameSchema.catch(''),
});

/** The identity that a provider asserts. */
export type Claims = z.infer<typeof claimsSchema>;

export function checkProvider(store: Store, provider: ProviderRow): Promise<void> {
  return withProvider(store, provider, async (config) => {
    const { authorization_endpoint, token_endpoint, jwks_uri } = config.serverMetadata();
    if (!authorization_endpoint || !token_endpoint || !jwks_uri)
      throw new Error('It does not offer the authorization code flow with signed ID tokens');
  });
}

/** The URL to send the browser to, and the values to check the provider's response against. */
export function requestAuthorization(
  store: Store,
  provider: ProviderRow,
  redirectUri: string,
): Promise<{ url: string; checks: Checks }> {
  return withProvider(store, provider, async (config) => {
    const checks = {
      state: oidc.randomState(),
      nonce: oidc.randomNonce(),
      verifier: oidc.randomPKCECodeVerifier(),
    };
    const url = oidc.buildAuthorizationUrl(config, {
      redirect_uri: redirectUri,
      scope: 'openid email profile',
      state: checks.state,
      nonce: checks.nonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(checks.verifier),
      code_challenge_method: 'S256',
    });
    return { url: url.href, checks };
  });
}

/** Exchanges the authorization code. The tokens are used here and not stored. */
export function redeemAuthorization(
  store: Store,
  provider: ProviderRow,
  answer: URL,
  checks: Checks,
): Promise<Claims> {
  return withProvider(store, provider, async (config, authentication) => {
    const grant = (): ReturnType<typeof oidc.authorizationCodeGrant> =>
      oidc.authorizationCodeGrant(config, answer, {
        expectedState: checks.state,
        expectedNonce: checks.nonce,
        pkceCodeVerifier: checks.verifier,
        idTokenExpected: true,
      });
    // A provider may offer both methods and hold each client to one. A refused client has not spent the code.
    const tokens = await grant().catch((error: unknown) => {
      if (!isClientRefused(error) || !offers(config.serverMetadata(), 'post', 'basic')) throw error;
      authentication.prefersPost = false;
      return grant();
    });

    const token = tokens.claims();
    // Entra ID has no `email_verified`, and says with `xms_edov` that the owner of the address's domain is verified.
    const verdict = token?.email_verified ?? token?.xms_edov;
    const claims = claimsSchema.parse({ ...token, email_verified: verdict });
    const isWhole = claims.email !== undefined && verdict !== undefined;
    if (isWhole || !config.serverMetadata().userinfo_endpoint) return claims;

    // Okta says only here whether the address is verified. A linked identity signs in without knowing that.
    const profile = await oidc
      .fetchUserInfo(config, tokens.access_token, claims.sub)
      .catch((error: unknown) => {
        if (claims.email === undefined) throw error;
      });
    // The address and its verdict come from the same source.
    return profile?.email ? claimsSchema.parse({ name: claims.name, ...profile, iss: claims.iss }) : claims;
  });
}

interface Authentication {
  prefersPost: boolean;
}

async function withProvider<Result>(
  store: Store,
  provider: ProviderRow,
  work: (config: oidc.Configuration, authentication: Authentication) => Promise<Result>,
): Promise<Result> {
  const secret = store.vault.open(provider.client_secret);
  const issuer = new URL(provider.issuer);
  const options = {
    [oidc.customFetch]: await fetchFor(store.db, provider, secret),
    timeout: TIMEOUT_SECONDS,
    // Safe because the transport allows plain HTTP to private addresses only.
    execute: [
      oidc.enableNonRepudiationChecks,
      ...(issuer.protocol === 'http:' ? [oidc.allowInsecureRequests] : []),
    ],
  };
  try {
    const authentication = { prefersPost: true };
    const method = authenticationBy(secret, authentication);
    return await work(
      await oidc.discovery(issuer, provider.client_id, undefined, method, options),
      authentication,
    );
  } catch (error) {
    const problem = quote(problemOf(error), new Redactor([secret]));
    throw new ExternalError(`${provider.label} at ${issuer.origin} could not be used: ${problem}`);
  }
}

/** The form comes first: HTTP Basic needs the ID and secret percent-encoded, and Google does not decode them. */
function authenticationBy(secret: string, authentication: Authentication): oidc.ClientAuth {
  return (server, ...request) => {
    const usesPost = !offers(server, 'basic') || (authentication.prefersPost && offers(server, 'post'));
    (usesPost ? oidc.ClientSecretPost : oidc.ClientSecretBasic)(secret)(server, ...request);
  };
}

/** HTTP Basic is the standard's default. */
function offers(server: oidc.ServerMetadata, ...methods: ('basic' | 'post')[]): boolean {
  const offered = server.token_endpoint_auth_methods_supported ?? ['client_secret_basic'];
  return methods.every((method) => offered.includes(`client_secret_${method}`));
}

function isClientRefused(error: unknown): boolean {
  return (
    error instanceof oidc.WWWAuthenticateChallengeError ||
    (error instanceof oidc.ResponseBodyError &&
      ['invalid_client', 'unauthorized_client'].includes(error.error))
  );
}

/** The library wraps the real cause in a generic error. */
function problemOf(error: unknown): string {
  if (error instanceof oidc.AuthorizationResponseError || error instanceof oidc.ResponseBodyError)
    return `It answered ${[error.error, error.error_description].filter(Boolean).join(': ')}`;
  if (error instanceof oidc.WWWAuthenticateChallengeError)
    return 'It refused the client ID or the client secret';
  if (error instanceof z.ZodError) return 'Its ID token names no usable subject';
  if (!(error instanceof oidc.ClientError)) return messageOf(error);
  if (error.cause instanceof Response) return `${error.message} (HTTP ${error.cause.status})`;
  return error.cause instanceof Error ? problemOf(error.cause) : error.message;
}
