import { generateKeyPairSync, sign } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import OidcProvider from 'oidc-provider';
import { type Site, site } from './servers.js';
import { service } from './siems.js';

/** A real OpenID provider that insists on PKCE. Whoever signs in as NAME is `NAME@corp.test`, or for `NAME+x` another subject with that address. */
export async function oidcLab(...redirectUris: string[]) {
  let handle: (request: IncomingMessage, response: ServerResponse) => unknown;
  const lab = await site({ '*': (_, request, response) => void handle(request, response) });
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
  const client = { client_id: 'parapet', client_secret: 'the-client-secret' };
  const provider = new OidcProvider(lab.origin, {
    clients: [{ ...client, redirect_uris: redirectUris }],
    pkce: { required: () => true },
    jwks: { keys: [key] },
    cookies: { keys: ['for-tests'] },
    ttl: Object.fromEntries(
      ['Interaction', 'Session', 'Grant', 'AccessToken', 'IdToken'].map((name) => [name, 600]),
    ),
    claims: { email: ['email', 'email_verified'], profile: ['name'] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_: unknown, sub: string) => ({
      accountId: sub,
      claims: () => ({ sub, email: `${sub.split('+')[0]}@corp.test`, email_verified: true }),
    }),
  });

  // Its own sign-in page loads a font from the internet.
  async function interact(request: IncomingMessage, response: ServerResponse) {
    const accountId = new URL(request.url!, lab.origin).searchParams.get('name');
    if (!accountId)
      return response
        .setHeader('content-type', 'text/html')
        .end(
          '<link rel="icon" href="data:,"><form><input name="name" aria-label="Who"><button>Vouch</button></form>',
        );
    const grant = new provider.Grant({ accountId, clientId: client.client_id });
    grant.addOIDCScope('openid email profile');
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }
  const answer = provider.callback();
  handle = (request, response) =>
    (request.url!.startsWith('/interaction/') ? interact : answer)(request, response);
  return { ...lab, settings: { label: 'Corp ID', issuer: lab.origin, ...client } };
}

export interface Vendor {
  /** Whether the token endpoint takes the client's ID and secret as they were sent. */
  accepts(method: 'basic' | 'post'): boolean;
  token: object;
  /** Undefined where it cannot be reached. */
  userinfo?: object;
}

/** A mock of a hosted provider, which advertises both ways to authenticate a client. Each code works once. */
export async function hostedProvider({ accepts, token, userinfo }: Vendor) {
  const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const client = { client_id: '12-ab.apps.test', client_secret: 'SECRET-of_the.client' };
  const spent = new Set<string>();
  const encoded = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url');
  const lab: Site = await service(({ path, headers, body }) => {
    const { origin } = lab;
    if (path === '/keys') return [200, { keys: [publicKey.export({ format: 'jwk' })] }];
    if (path === '/userinfo') return userinfo ? [200, { sub: 'subject', ...userinfo }] : [503];
    if (path !== '/token') {
      const endpoints = ['authorization', 'token', 'userinfo'].map((name) => [
        `${name}_endpoint`,
        `${origin}/${name}`,
      ]);
      return [
        200,
        {
          ...Object.fromEntries(endpoints),
          issuer: origin,
          jwks_uri: `${origin}/keys`,
          id_token_signing_alg_values_supported: ['ES256'],
          token_endpoint_auth_methods_supported: ['client_secret_post', 'client_secret_basic'],
        },
      ];
    }

    const form = new URLSearchParams(body);
    const sent = headers.authorization
      ? atob(headers.authorization.slice('Basic '.length)).split(':').map(decodeURIComponent)
      : [form.get('client_id'), form.get('client_secret')];
    if (!accepts(headers.authorization ? 'basic' : 'post') || sent.join() !== Object.values(client).join())
      return [401, { error: 'invalid_client', error_description: 'The OAuth client was not found.' }];
    const code = form.get('code')!;
    if (spent.has(code)) return [400, { error: 'invalid_grant' }];
    spent.add(code);

    const iat = Math.floor(Date.now() / 1000);
    const claims = {
      iss: origin,
      sub: 'subject',
      aud: client.client_id,
      iat,
      exp: iat + 600,
      nonce: code,
      ...token,
    };
    const signed = `${encoded({ alg: 'ES256' })}.${encoded(claims)}`;
    const signature = sign('sha256', Buffer.from(signed), { key: privateKey, dsaEncoding: 'ieee-p1363' });
    return [
      200,
      {
        access_token: 'access',
        token_type: 'Bearer',
        id_token: `${signed}.${signature.toString('base64url')}`,
      },
    ];
  });
  return { ...lab, settings: { label: 'Hosted', issuer: lab.origin, ...client } };
}
