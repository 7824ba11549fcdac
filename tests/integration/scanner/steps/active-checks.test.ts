import { randomInt } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { text as bodyOf } from 'node:stream/consumers';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { type Report, scan } from '../../../../src/index.js';
import { ALPHANUMERIC, noise, webToken } from '../../../labs/fake-credentials.js';
import { type FlawedApp, flawedApp, score } from '../../../labs/flawed-app/index.js';
import { HARDENED, type Handler, links, type MockResponse, redirect, site } from '../../../labs/servers.js';
import { lacks } from '../../../support/programs.js';
import { checksIn, findingsOf, gapsIn } from '../../../support/reports.js';

const steps = ['xss_scan', 'vuln_scan', 'web_security_advanced'];

describe('the flawed application', () => {
  let app: FlawedApp;
  let report: Report;
  beforeAll(async () => {
    app = await flawedApp();
    report = await scan(app.origin, { steps, allow_writes: true });
  }, 240_000);

  test('every flaw is found, and no twin raises an alarm', () => {
    const { flawed, missed, onTwins } = score(app, report.findings);
    expect(flawed).toBeGreaterThanOrEqual(60);
    expect({ missed, onTwins, gaps: gapsIn(report) }).toEqual({ missed: [], onTwins: [], gaps: [] });
  });

  test('a record that shows only its name, or a count, is found without a pause, which SQLite lacks', () => {
    const paused = findingsOf(report, 'sql-injection').flatMap(({ location, evidence }) =>
      evidence.summary.includes('waits') ? app.twinAt(location)!.name : [],
    );
    expect(paused.filter((name) => !name.startsWith('timing'))).toEqual([]);
  });

  test('each finding holds its probe, a control and a repeat, and no more of a file than its proof', () => {
    const proven = report.findings.filter(({ severity }) => severity === 'critical' || severity === 'high');
    expect(
      proven.filter(
        ({ evidence }) => evidence.exchanges.length < 3 || !/(?:^|\| )curl /.test(evidence.command ?? ''),
      ),
    ).toEqual([]);
    expect(JSON.stringify(report)).not.toContain('/bin/');
  });

  test.skipIf(lacks('curl'))('the curl line shows the flaw again', async () => {
    const ofForm = findingsOf(report, 'template-injection').find(({ evidence }) =>
      evidence.command!.includes('--data-raw'),
    )!;
    const { stdout } = await execa('sh', ['-c', ofForm.evidence.command!], { env: { no_proxy: '*' } });
    expect(stdout).toContain(/ to (\d+)/.exec(ofForm.evidence.summary)![1]);
  });

  test.skipIf(lacks('curl'))('so does one that has to upload a picture', async () => {
    const { evidence } = findingsOf(report, 'sql-injection').find((one) =>
      one.evidence.command!.startsWith('printf'),
    )!;
    const { stdout } = await execa('sh', ['-c', evidence.command!], { env: { no_proxy: '*' } });
    expect(stdout).toContain('Query failed');
  });

  test('only harmless methods are sent, and what may have stored a marker is listed', () => {
    expect(
      [...new Set(app.requests.map(({ method }) => method))].filter((method) =>
        /PUT|PATCH|DELETE/.test(method),
      ),
    ).toEqual([]);
    const storing = app.twins
      .filter(({ stored }) => stored.length > 0)
      .map(({ path }) => `${app.origin}${path}/do.html`);
    expect(storing).toHaveLength(4);
    expect(report.cleanup.map(({ url }) => url)).toEqual(expect.arrayContaining(storing));
  });
});

describe('noise is no injection', () => {
  const words = ['sale', 'news', 'offer', 'event', 'job', 'help'];
  let turn = 0;

  test.concurrent.for<[string, Handler]>([
    [
      'random latency',
      (_url, _request, response) =>
        void setTimeout(() => response.end('ok'), randomInt(4) === 0 ? randomInt(1000, 2200) : 0),
    ],
    ['content that alternates', () => words[turn++ % 2]!],
    ['content at random', () => words.filter(() => randomInt(2)).join(' ')],
    ['a status at random', () => ({ status: randomInt(2) ? 200 : 500 })],
    [
      'a SQL error for any odd value',
      (url) =>
        /^\w+$/.test(url.searchParams.get('id')!) ? 'ok' : { status: 500, body: 'error in your SQL syntax' },
    ],
    ['an article about flaws', () => 'root:x:0:0:root, and near "x": syntax error'],
    [
      'a calculator',
      (url) =>
        String(
          /(\d+)\*(\d+)/
            .exec(url.searchParams.get('id')!)
            ?.slice(1)
            .map(Number)
            .reduce((a, b) => a * b),
        ),
    ],
  ])('%s', async ([, handler], { expect }) => {
    const lab = await site({ '/': links('/item?id=1'), '/item': handler });
    expect((await scan(lab.origin, { steps: ['vuln_scan'] })).findings).toEqual([]);
  });
});

test('an input that turns every request away is not called clean', async () => {
  const lab = await site({
    '/': '<form method="post" action="/save"><input name="a"></form>',
    '/save': { status: 403 },
  });
  const { coverage } = await scan(lab.origin, { steps, submit: ['/save'] });
  const outcomes = coverage
    .filter(({ place }) => place.endsWith('(a)'))
    .map(({ status, reason }) => `${status}: ${reason}`);
  expect([...new Set(outcomes)]).toEqual(['skipped: Access denied: the server answered 403 (see -H)']);
});

describe('cookies and headers', () => {
  const pages = ['/a', '/b', '/c'];
  const cookieOf = ({ headers }: IncomingMessage, name: string) =>
    new RegExp(`${name}=([^;]*)`).exec(headers.cookie ?? '')?.[1] ?? '';

  test('a flaw that every page has is one finding, and the session is never varied', async () => {
    const lab = await site({
      '*': (_url, request) => `${links(...pages)}<p>Sorted by ${cookieOf(request, 'sort')}</p>`,
    });
    const headers = ['Cookie: uid=4f9c2d7e81b3a605; sort=name', 'User-Agent: allowed'];
    const report = await scan(lab.origin, { steps: ['xss_scan'], headers });
    expect(findingsOf(report, 'reflected-xss')).toMatchObject([
      { location: `${lab.origin}/`, parameter: 'cookie sort', severity: 'low' },
    ]);
    expect(findingsOf(report, 'reflected-xss')[0]!.evidence.command).toMatch(/cookie: sort=.*parapet/);
    const sent = lab.requests.map(
      (request) => `${request.headers['user-agent']} ${/uid=[^;]*/.exec(request.headers.cookie!)}`,
    );
    expect([...new Set(sent)]).toEqual(['allowed uid=4f9c2d7e81b3a605']);
    expect(JSON.stringify(report)).not.toContain('4f9c2d7e81b3a605');
  });

  test('cost one request for a page that reads none, whatever the number of steps', async () => {
    const lab = await site({
      '/': { headers: { 'set-cookie': 'sort=name' }, body: links(...pages) },
      '/b': 'Hello',
    });
    await scan(lab.origin, { steps: ['xss_scan', 'vuln_scan'] });
    expect(lab.requests.filter(({ path }) => path === '/b')).toHaveLength(2);
  });
});

test('a GET form that saves is forgeable unless its token is checked', async () => {
  const form = (action: string) =>
    `<form action="${action}"><textarea name="bio"></textarea><input type="hidden" name="csrf" value="a1"><button>Save</button></form>`;
  const lab = await site({
    '/': { headers: { 'set-cookie': 'session=lab; SameSite=None' }, body: form('/one') + form('/two') },
    '/one': 'Saved.',
    '/two': (url) => (url.searchParams.get('csrf') === 'a1' ? 'Saved.' : 'Try again.'),
  });
  const report = await scan(lab.origin, { steps: ['web_security_advanced'], allow_writes: true });
  expect(findingsOf(report, 'csrf').map(({ location }) => new URL(location).pathname)).toEqual(['/one']);
});

test('a sign-in form is known by a name in camel case, unless that names a change', async () => {
  const form = (action: string) =>
    `<form method="post" action="${action}"><input name="u"><input type="password" name="p"></form>`;
  const lab = await site({ '/': form('/userLogin') + form('/updateLogin'), '/userLogin': 'Try again.' });
  await scan(lab.origin, { steps: ['xss_scan'] });
  const posted = lab.requests.filter(({ method }) => method === 'POST').map(({ path }) => path);
  expect([...new Set(posted)].filter((path) => path.endsWith('Login'))).toEqual(['/userLogin']);
});

test('a GET form that sets a password is forgeable without a token or the old one, and is never sent', async () => {
  const form = (action: string, method: string, first: string, second: string, extra = '') =>
    `<form action="${action}" ${method}><input type="password" name="${first}"><input type="password" name="${second}">${extra}</form>`;
  const lab = await site({
    '/':
      form('/open', 'method="get"', 'new', 'again') +
      form('/scripted', '', 'new', 'again') +
      form('/old', 'method="get"', 'old', 'new') +
      form('/token', 'method="get"', 'new', 'again', '<input type="hidden" name="csrf" value="a1">'),
  });
  const report = await scan(lab.origin, {
    steps: ['web_security_advanced'],
    headers: ['Cookie: sid=4f9c2d7e'],
    allow_writes: true,
  });
  expect(findingsOf(report, 'csrf').map(({ evidence }) => /\/\w+/.exec(evidence.summary)?.[0])).toEqual([
    '/open',
  ]);
  expect(report.coverage.filter(({ checks }) => checks.includes('csrf') && checks.length === 1)).toHaveLength(
    1,
  );
  expect(lab.paths().filter((path) => path.includes('new='))).toEqual([]);
});

test('a redirect to a public file is no path traversal', async () => {
  const lab = await site({
    '/': links('/app/go?to=help.html'),
    '/app/go': (url) => redirect(encodeURI(url.searchParams.get('to') ?? '/')),
    '/app/help.html': 'How can we help?',
    '/robots.txt': '# Crawlers are welcome everywhere on this site',
  });
  expect(findingsOf(await scan(lab.origin, { steps: ['vuln_scan'] }), 'path-traversal')).toEqual([]);
  expect(lab.paths().some((path) => path.includes('to=..%2Frobots.txt'))).toBe(true);
});

test('a credential beside a finding is masked, even where the excerpt cuts through it', async () => {
  const keys = ['before', 'after'].map((seed) => `ghp_${noise(36, ALPHANUMERIC, seed)}`);
  const lab = await site({
    '/': links('/find?q=a'),
    '/find': (url) => `${keys[0]} ${'.'.repeat(75)} ${url.searchParams.get('q')} ${keys[1]}`,
  });
  const report = await scan(lab.origin, { steps: ['xss_scan'] });
  expect(findingsOf(report, 'reflected-xss')).toHaveLength(1);
  for (const key of keys) expect(JSON.stringify(report)).not.toContain(key.slice(-12));
});

test("a weak token of the user's own is reported, and not shown", async () => {
  const token = webToken({ sub: 'someone' });
  const report = await scan((await site({ '/': 'Hello' })).origin, {
    steps: ['web_security_advanced'],
    headers: [`Authorization: Bearer ${token}`],
  });
  expect(findingsOf(report, 'weak-jwt')).toMatchObject([{ parameter: 'never expires' }]);
  expect(JSON.stringify(report)).not.toContain(token.slice(-20));
});

describe('forms that must not be sent', () => {
  const page = `${links('/about')}
    <form method="post" action="/a"><input name="id"><button>Delete account</button></form>
    <form method="post" action="/b"><input type="password" name="p"><input type="password" name="again"></form>
    <form method="post" action="/c"><input type="hidden" name="_method" value="delete"></form>
    <form method="post" action="/comment"><input name="text"></form>`;
  const postsTo = (lab: Awaited<ReturnType<typeof site>>) => [
    ...new Set(lab.requests.filter(({ method }) => method === 'POST').map(({ path }) => path)),
  ];

  test('are skipped, and coverage says why', async () => {
    const lab = await site({ '/': page });
    const report = await scan(lab.origin, { steps, allow_writes: true });
    expect(postsTo(lab).filter((path) => !path.includes('graphql') && !path.includes('gql'))).toEqual([
      '/comment',
    ]);
    expect(report.coverage).toContainEqual(
      expect.objectContaining({
        status: 'skipped',
        reason: 'Withheld: It looks as if it sets or changes credentials',
      }),
    );
    expect(report.scan.status).toBe('completed');
  });

  test('--no-forms submits none', async () => {
    const lab = await site({ '/': page });
    expect((await scan(lab.origin, { steps, forms: false, allow_writes: true })).cleanup).toEqual([]);
    expect(postsTo(lab).filter((path) => !path.includes('graphql') && !path.includes('gql'))).toEqual([]);
  });
});

describe.concurrent('weaknesses of a whole site', () => {
  const token = (header: object, claims: object) =>
    `${[header, claims].map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.')}.`;
  const soon = Math.floor(Date.now() / 1000) + 600;
  const withHeaders = (headers: object, body = 'Hello'): MockResponse => ({
    headers: { ...HARDENED, ...headers },
    body,
  });
  const policy = (scripts: string) =>
    withHeaders({ 'content-security-policy': `frame-ancestors 'none'; script-src ${scripts}` });
  const form = '<form method="post" action="/search"><input name="q"></form>';

  test.for<[string, (isSafe: boolean) => MockResponse | Handler]>([
    [
      'weak-content-security-policy',
      (isSafe) => policy(`'self' 'unsafe-inline' ${isSafe ? "'nonce-abc'" : ''}`),
    ],
    [
      'clickjacking',
      (isSafe) => withHeaders(isSafe ? {} : { 'content-security-policy': "default-src 'self'" }, form),
    ],
    [
      'weak-jwt',
      (isSafe) =>
        withHeaders({ 'x-issued': token({ alg: isSafe ? 'ES256' : 'none' }, { sub: 'someone', exp: soon }) }),
    ],
    [
      'host-header-injection',
      (isSafe) =>
        (_, { headers }) =>
          withHeaders({}, isSafe ? `Served by ${headers.host}` : links(`http://${headers.host}/`)),
    ],
    [
      'trace-method',
      (isSafe) =>
        (_, { method, rawHeaders }) =>
          withHeaders(
            {},
            method === 'TRACE' && !isSafe ? `TRACE / HTTP/1.1\n${rawHeaders.join('\n')}` : 'Hello',
          ),
    ],
    ['write-methods-offered', (isSafe) => withHeaders({ allow: isSafe ? 'GET, HEAD' : 'GET, PUT, DELETE' })],
    [
      'cacheable-private-page',
      (isSafe) =>
        (_, { headers }) =>
          headers.authorization
            ? withHeaders({ 'cache-control': isSafe ? 'no-store' : 'public' })
            : redirect('/login'),
    ],
  ])('%s, and not its twin', async ([check, pageFor], { expect }) => {
    const found = async (isSafe: boolean) =>
      checksIn(
        await scan((await site({ '/': pageFor(isSafe) })).origin, {
          steps: ['web_security_advanced'],
          headers: ['Authorization: Bearer abcdef123456'],
        }),
      );
    expect([await found(false), await found(true)]).toEqual([[check], []]);
  });

  test('a form that only shows something is not called forgeable', async ({ expect }) => {
    const comparing =
      '<form method="post"><input type="hidden" name="do" value="diff"><input name="with"></form>';
    const lab = await site({ '/': withHeaders({ 'set-cookie': 'id=1' }, comparing) });
    expect(checksIn(await scan(lab.origin, { steps: ['web_security_advanced'], submit: ['/'] }))).toEqual([]);
  });

  test('a token that is checked stops forgery; one that is only there does not', async ({ expect }) => {
    const found = async (isChecked: boolean) => {
      const lab = await site({
        '/': withHeaders(
          { 'set-cookie': 'id=1' },
          '<form method="post" action="/save"><input type="hidden" name="csrf" value="abc"><input name="a"></form>',
        ),
        '/save': (_, request, response) =>
          void bodyOf(request).then((body) =>
            response.end(isChecked && !body.includes('csrf=abc') ? 'Invalid token' : 'All is saved.'),
          ),
      });
      return checksIn(await scan(lab.origin, { steps: ['web_security_advanced'], submit: ['/save'] }));
    };
    expect([await found(false), await found(true)]).toEqual([['csrf'], []]);
  });
});

test('stored XSS is found on a page that was empty when the crawl read it', async () => {
  const entries: string[] = [];
  let reads = 0;
  const lab = await site({
    '/': '<a href="/entries">Entries</a><form method="post" action="/sign"><input name="text"></form>',
    '/entries': () => (reads++ === 0 ? '' : entries.join('<hr>')),
    '/sign': async (_url, request) => {
      entries.push(new URLSearchParams(await bodyOf(request)).get('text') ?? '');
      return 'Saved.';
    },
  });
  const report = await scan(lab.origin, { steps: ['xss_scan'], browser: false, submit: ['/sign'] });
  expect(findingsOf(report, 'stored-xss')).toMatchObject([{ parameter: 'text' }]);
});
