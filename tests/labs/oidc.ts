import { generateKeyPairSync } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import OidcProvider from 'oidc-provider';
import { site } from './servers.js';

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
