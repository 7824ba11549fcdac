import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { type ScanOptions, scan } from '../../../../src/index.js';
import {
  BOOKSHOP,
  fileOf,
  graphqlService,
  json,
  openApi,
  requiringToken,
  SIGNED_IN,
  TOKEN,
} from '../../../labs/api.js';
import { type Handler, type MockResponse, redirect, site, typed, wordPaths } from '../../../labs/servers.js';
import { checksIn, findingsOf } from '../../../support/reports.js';

const steps = ['api_security'];
const CHECK = 'api-missing-authentication';
const USERS = json([{ id: 1, email: 'ann@private.example' }]);
const LIST = { '/users': { get: {} } };

async function examine(
  pages: Parameters<typeof site>[0],
  paths: object = LIST,
  options: Omit<ScanOptions, 'targets'> = {},
) {
  const api = await site(pages);
  const report = await scan(api.origin, { steps, openapi: [fileOf(openApi(paths))], ...options });
  const coverage = report.coverage.filter(({ checks }) => checks.includes(CHECK));
  return { api, report, coverage, findings: findingsOf(report, CHECK) };
}

describe.concurrent('declared authentication', () => {
  test('what was posted is listed for clean-up', async () => {
    const { api, report } = await examine(
      { '/notes': json({ id: 1 }, 201) },
      { '/notes': { post: {}, put: {} } },
      { submit: ['/notes'] },
    );
    const sent = api.requests.filter(({ method, path }) => method !== 'GET' && !path.includes('graphql'));
    expect(sent).toHaveLength(3);
    expect(report.cleanup.map(({ method, url }) => `${method} ${url}`)).toEqual(
      sent.map(({ path }) => `POST ${api.origin}${path}`),
    );
  });

  test('an open operation is confirmed, with probe and control and none of its data', async () => {
    const pages = {
      '/': { headers: { 'set-cookie': 'visit=1' } },
      '/users': USERS,
      '/orders': requiringToken(USERS),
    };
    const { api, findings, report } = await examine(
      pages,
      { ...LIST, '/orders': { get: {} } },
      { headers: SIGNED_IN },
    );

    expect(findings).toMatchObject([
      { location: `${api.origin}/users`, parameter: 'GET', severity: 'high', confidence: 'confirmed' },
    ]);
    const [probe, control] = findings[0]!.evidence.exchanges;
    expect(probe?.response).toContain('"email": <string>');
    expect(control?.response).toContain('404');
    expect(findings[0]!.evidence.command).not.toMatch(/authorization/i);
    expect(JSON.stringify(report)).not.toMatch(new RegExp(`ann@|${TOKEN}`));
    const anonymous = api.requests.filter(
      ({ path, headers }) => path === '/users' && !headers.authorization && !headers.cookie,
    );
    expect(anonymous).toHaveLength(2);
    expect(report.urls).toContainEqual(expect.objectContaining({ url: `${api.origin}/users`, status: 200 }));
    expect(report.scan.status).toBe('completed');
  });

  test.for<[string, Record<string, MockResponse | Handler>]>([
    ['behind a catch-all page', { '/users': USERS, '*': '<html><div id="app"></div></html>' }],
    ['where all else answers 401', { '/users': USERS, '*': json({}, 401) }],
    [
      'in an envelope',
      {
        '/users': json({ code: 0, error: null, data: [{ id: 1 }] }),
        '*': json({ code: 0, error: null, data: null }),
      },
    ],
    [
      'whose data speaks of errors',
      { '/users': json({ result: [{ note: 'Unauthorized access', status: 401 }] }) },
    ],
    ['as XML', { '/users': typed('application/xml', '<users><user id="1">Ann</user></users>') }],
  ])('an open operation is confirmed %s', async ([, pages]) => {
    expect((await examine(pages)).findings).toMatchObject([{ confidence: 'confirmed' }]);
  });

  test.for<[string, MockResponse]>([
    ['401', json({}, 401)],
    ['403', json({}, 403)],
    ['a redirect to a sign-in', redirect('/login')],
    ['a sign-in page', '<html><form><input type=password name=p></form></html>'],
    ['a status in the body', json({ code: 401, msg: '未登录' })],
    ['a flag', json({ authenticated: false, version: 3 })],
  ])('%s is a refusal', async ([, refusal]) => {
    const { findings, coverage } = await examine({ '/users': refusal });
    expect(findings).toEqual([]);
    expect(coverage).toMatchObject([{ status: 'completed' }]);
  });

  test.for<MockResponse>([json({ error: 'Missing bearer token' }), typed('text/plain', 'Please log in')])(
    'a 200 that only says so in words is no finding, and not clean either (%#)',
    async (refusal) => {
      const { findings, coverage } = await examine({ '/users': refusal });
      expect([findings, coverage]).toMatchObject([[], [{ status: 'skipped' }]]);
    },
  );

  test.for<[string, Record<string, MockResponse | Handler>]>([
    ['a catch-all in JSON', { '*': (url) => json({ path: url.pathname, id: randomUUID() }) }],
    ['a catch-all page', { '*': (url) => `<html><h1>Our shop</h1>${url.pathname} at ${Date.now()}</html>` }],
    ['a failure with status 200', { '/users': json({ success: false, hint: 'Later' }) }],
    ['an empty list', { '/users': json({ items: [], total: 0 }) }],
    ['a page of the front end', { '/users': '<html><div id="app"></div></html>' }],
    ['a 404', {}],
    ['a 500', { '/users': json({ trace: 'x' }, 500) }],
  ])('%s is neither a finding nor clean', async ([, pages]) => {
    const { findings, coverage } = await examine(pages);
    expect(findings).toEqual([]);
    expect(coverage).toMatchObject([{ status: 'skipped', reason: expect.stringContaining('Cannot tell') }]);
  });

  test("a refusal in unknown words is only likely, and is cleared by the user's own answer", async () => {
    const pages = { '/users': requiringToken(USERS, json({ message: 'Bitte anmelden' })) };
    expect((await examine(pages)).findings).toMatchObject([{ confidence: 'likely' }]);
    const signedIn = await examine(pages, LIST, { headers: SIGNED_IN });
    expect(signedIn.findings).toEqual([]);
    expect(signedIn.coverage).toMatchObject([{ status: 'completed' }]);
  });

  test('a description that fits nothing on the target leaves the scan incomplete', async () => {
    const { report } = await examine({}, { ...LIST, '/a': { get: {} }, '/b': { get: {} } });
    expect(report.scan.steps).toMatchObject([
      { status: 'failed', reason: expect.stringContaining('base path') },
    ]);
  });

  test('what does not repeat is not confirmed', async () => {
    let calls = 0;
    const { findings } = await examine({ '/users': () => (calls++ === 0 ? USERS : json({}, 401)) });
    expect(findings).toMatchObject([{ confidence: 'likely' }]);
  });

  test('where a large description declares it for all, what lies under a published record is public', async () => {
    const commits = json([{ id: 1, author: 'ann@private.example' }]);
    const pages = {
      '/repos': json([{ name: 'walls', url: '/walls' }]),
      '/walls': '<h1>Walls</h1>',
      '/repos/walls': json({ id: 1, name: 'walls', url: '/walls' }),
      '/repos/walls/commits': commits,
      '/repos/walls/hooks': json([{ id: 1, secret: 'made-up' }]),
      '/vaults': json([{ name: 'gold', url: '/gold', owner: { url: '/walls' }, id: 2 }]),
      '/vaults/gold': json({ id: 2, name: 'gold', url: '/gold' }),
      '/vaults/gold/commits': commits,
    };
    const paths = [
      ...['', '/{name}', '/{name}/commits', '/{name}/hooks'].flatMap((rest) => [
        `/repos${rest}`,
        `/vaults${rest}`,
      ]),
      ...wordPaths(50),
    ];
    const { api, findings } = await examine(
      pages,
      Object.fromEntries(paths.map((path) => [path, { get: {} }])),
    );
    const high = findings.filter(({ severity }) => severity === 'high');
    expect(high.map(({ location }) => location.slice(api.origin.length)).sort()).toEqual([
      '/repos/walls/hooks',
      '/vaults/gold',
      '/vaults/gold/commits',
    ]);
  });

  test('public and optional operations are not judged', async () => {
    const paths = {
      '/a': { get: { security: [] } },
      '/b': { get: { security: [{ bearer: [] }, {}] } },
      ...LIST,
    };
    const { coverage, api, findings } = await examine({ '/a': USERS, '/b': USERS, '/users': USERS }, paths);
    expect(findings.map(({ location }) => location)).toEqual([`${api.origin}/users`]);
    expect(coverage).toHaveLength(1);
  });

  const writes = {
    '/users': { get: {}, post: {}, put: {}, patch: {}, delete: { summary: 'Deletes all users' } },
  };
  test.for<[Omit<ScanOptions, 'targets'>, string[]]>([
    [{}, ['GET']],
    [{ submit: ['/users'] }, ['GET', 'POST']],
    [{ submit: ['/users'], forms: false }, ['GET']],
    [{ allow_writes: true }, ['GET', 'PATCH', 'POST', 'PUT']],
  ])('with %j only %j are sent, each a finding of its own', async ([options, methods]) => {
    const { api, findings, report } = await examine({ '/users': USERS }, writes, options);
    const sent = api.requests.filter(({ path }) => path === '/users').map(({ method }) => method);
    expect([...new Set(sent)].sort()).toEqual(methods);
    expect(findings.map(({ parameter }) => parameter).sort()).toEqual(methods);
    expect(report.withheld).toHaveLength(5 - methods.length);
  });
});

describe.concurrent('what an API tells about itself', () => {
  test.for<[object | null, string[]]>([
    [BOOKSHOP, ['graphql-introspection']],
    [null, []],
  ])('introspection is reported only where it answers (%#)', async ([schema, checks]) => {
    const api = await site({ '/graphql': graphqlService(schema) });
    const report = await scan(api.origin, { steps });
    expect(checksIn(report)).toEqual(checks);
    expect(report.coverage).toContainEqual(
      expect.objectContaining({ checks: ['graphql-introspection'], status: 'completed' }),
    );
  });

  const description = json(openApi({ '/a': { get: { security: [] } } }));
  test.for<[string, MockResponse | Handler, string[]]>([
    ['to anyone', description, ['api-description-public']],
    ['to the user alone', requiringToken(description), []],
  ])('a description served %s', async ([, page, checks]) => {
    const api = await site({ '/openapi.json': page });
    const report = await scan(api.origin, { steps, headers: SIGNED_IN });
    expect(report.urls.map(({ url }) => url)).toContain(`${api.origin}/a`);
    expect(checksIn(report)).toEqual(checks);
  });
});
