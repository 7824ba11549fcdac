import { createHash, generateKeyPairSync, randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { text as bodyOf } from 'node:stream/consumers';
import OidcProvider from 'oidc-provider';
import { type Handler, links, type MockResponse, redirect, site, typed } from './servers.js';

export const ANN = { user: 'ann', password: 'correct-horse-7' };

export const json = (value: unknown, status = 200): MockResponse => ({
  status,
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(value),
});

/** A handler that waits for the request's body. */
export function withBody(
  handle: (body: string, request: IncomingMessage, url: URL) => MockResponse | Promise<MockResponse>,
): Handler {
  return (url, request, response) => {
    bodyOf(request)
      .then((body) => handle(body, request, url))
      .then((answer) => {
        const {
          status = 200,
          headers = {},
          body = '',
        } = typeof answer === 'string' ? { body: answer } : answer;
        response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(body);
      }, response.destroy.bind(response));
    return undefined;
  };
}

/**
 * A single-page application whose one page is the same for everyone. `script` draws its sign-in with `show(html)`, and
 * calls `enter(fields)`. The token lies in `area` of the storage, and ends after `uses` requests.
 */
export async function tokenApp(
  script: string,
  {
    uses = Infinity,
    area = 'localStorage',
    accepts = (_: Record<string, string>): boolean | 'code' => true,
  } = {},
) {
  const tokens = new Map<string, number>();
  const seen = { attempts: [] as Record<string, string>[], served: [] as string[] };
  const lab = await site({
    '/': typed(
      'text/html; charset=utf-8',
      `<!doctype html><body><main id="app"></main><script>
        const show = (html) => (app.innerHTML = html);
        const $ = (selector) => document.querySelector(selector);
        const home = async () => {
          const response = await fetch('/api/notes', { headers: { authorization: 'Bearer ' + JSON.parse(${area}.auth).token } });
          show(response.ok ? (await response.json()).map((path) => '<a href="' + path + '">A note</a>').join('') : 'Signed out');
          fetch('/api/layout', { method: 'PUT' });
        };
        const enter = async (fields) => {
          const response = await fetch('/api/session', { method: 'POST', body: JSON.stringify(fields) });
          const answer = await response.json();
          if (!response.ok) return answer.error;
          ${area}.auth = JSON.stringify(answer);
          home();
        };
        if (${area}.auth) home(); else { ${script} }
      </script>`,
    ),
    '/api/session': withBody((body) => {
      const fields = JSON.parse(body || '{}');
      seen.attempts.push(fields);
      const verdict = fields.user === ANN.user && fields.password === ANN.password && accepts(fields);
      if (verdict !== true) return json({ error: verdict || 'wrong' }, 401);
      const token = randomBytes(16).toString('hex');
      tokens.set(token, uses);
      return json({ token });
    }),
    '*'({ pathname, searchParams }, { headers: { authorization = '' } }) {
      if (!/^\/(api|notes)\//.test(pathname)) return { status: 404 };
      const token = authorization.slice('Bearer '.length);
      const left = tokens.get(token) ?? 0;
      if (left === 0) return json({ error: 'signed out' }, 401);
      tokens.set(token, left - 1);
      seen.served.push(pathname);
      if (pathname === '/api/notes') return json(['/notes/find?q=walls']);
      return `<p>Nothing on ${searchParams.get('q')} for ${token}`;
    },
  });
  return { ...lab, seen, tokens };
}

/**
 * An application behind a real OpenID provider, which asks for the name, the password and consent on a page each. The
 * provider also gives tokens to the client `robot`, which the application's API accepts.
 */
export async function appBehindProvider() {
  let handle: (request: IncomingMessage, response: ServerResponse) => unknown;
  const provider = await site({ '*': (_, request, response) => void handle(request, response) });
  const client = { client_id: 'app', client_secret: 'secret-of-the-app' };
  const robot = { client_id: 'robot', client_secret: 'secret of/the+robot' };
  const [verifiers, sessions, passwords] = [
    new Map<string, string>(),
    new Map<string, string>(),
    [] as string[],
  ];
  const post = (path: string, fields: Record<string, string>): Promise<any> =>
    fetch(provider.origin + path, {
      method: 'POST',
      headers: { authorization: `Basic ${btoa(`${client.client_id}:${client.client_secret}`)}` },
      body: new URLSearchParams(fields),
    }).then((response) => response.json());

  const app = await site({
    '/back': withBody(async (_, __, { searchParams }) => {
      const { id_token } = await post('/token', {
        grant_type: 'authorization_code',
        code: searchParams.get('code') ?? '',
        code_verifier: verifiers.get(searchParams.get('state') ?? '') ?? '',
        redirect_uri: `${app.origin}/back`,
      });
      if (!id_token) return { status: 400 };
      const id = randomBytes(16).toString('hex');
      sessions.set(id, JSON.parse(Buffer.from(id_token.split('.')[1], 'base64url').toString()).sub);
      return redirect('/', { 'set-cookie': `app=${id}; Path=/; HttpOnly` });
    }),
    '/api/stock': withBody(async (_, { headers: { authorization = '' } }) => {
      const { active } = await post('/token/introspection', {
        token: authorization.slice('Bearer '.length) || 'none',
      });
      return active ? json({ bricks: 400 }) : json({ error: 'signed out' }, 401);
    }),
    '*'({ pathname }, { headers: { cookie = '' } }) {
      const user = sessions.get(/\bapp=(\w+)/.exec(cookie)?.[1] ?? '');
      if (user && pathname === '/')
        return `<h1>Hello ${user}</h1>${links('/wages', `${provider.origin}/account`)}`;
      if (user) return pathname === '/wages' ? '<h1>Wages</h1>' : { status: 404 };
      const [state, verifier] = [randomBytes(8).toString('hex'), randomBytes(32).toString('hex')];
      verifiers.set(state, verifier);
      const query = new URLSearchParams({
        client_id: client.client_id,
        redirect_uri: `${app.origin}/back`,
        response_type: 'code',
        scope: 'openid',
        state,
        code_challenge: createHash('sha256').update(verifier).digest('base64url'),
        code_challenge_method: 'S256',
      });
      return redirect(`${provider.origin}/auth?${query}`);
    },
  });

  const oidc = new OidcProvider(provider.origin, {
    clients: [
      { ...client, redirect_uris: [`${app.origin}/back`] },
      { ...robot, grant_types: ['client_credentials'], redirect_uris: [], response_types: [] },
    ],
    jwks: {
      keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })],
    },
    cookies: { keys: ['for-tests'] },
    ttl: Object.fromEntries(
      ['Interaction', 'Session', 'Grant', 'AccessToken', 'IdToken', 'ClientCredentials'].map((name) => [
        name,
        600,
      ]),
    ),
    features: {
      devInteractions: { enabled: false },
      clientCredentials: { enabled: true },
      introspection: { enabled: true, allowedPolicy: () => true },
    },
    findAccount: (_: unknown, sub: string) => ({ accountId: sub, claims: () => ({ sub }) }),
  });

  // In Hungarian, with names that say nothing.
  async function interact(request: IncomingMessage, response: ServerResponse) {
    const fields = new URLSearchParams(await bodyOf(request));
    const { prompt, session } = await oidc.interactionDetails(request, response);
    const ask = (form: string) =>
      response
        .setHeader('content-type', 'text/html; charset=utf-8')
        .end(`<form method="post">${form}<button>Tovább</button></form>`);
    if (prompt.name === 'consent') {
      if (request.method !== 'POST') return ask('<p>Engedélyezi?');
      const grant = new oidc.Grant({ accountId: session!.accountId, clientId: client.client_id });
      grant.addOIDCScope('openid');
      return oidc.interactionFinished(request, response, { consent: { grantId: await grant.save() } });
    }
    const [name, password] = [fields.get('a'), fields.get('b')];
    if (password !== null) passwords.push(password);
    if (name === ANN.user && password === ANN.password)
      return oidc.interactionFinished(request, response, { login: { accountId: name } });
    if (name !== ANN.user) return ask('<input name="a">');
    return ask(
      `${password ? '<p role="alert">Hibás jelszó</p>' : ''}<input type="hidden" name="a" value="${name}"><input type="password" name="b">`,
    );
  }
  const answer = oidc.callback();
  handle = (request, response) =>
    (request.url!.startsWith('/interaction/') ? interact : answer)(request, response);
  return { app, provider, sessions, passwords, robot: { ...robot, token_url: `${provider.origin}/token` } };
}
