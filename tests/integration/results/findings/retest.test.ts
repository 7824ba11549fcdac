import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { reportSchema } from '../../../../src/index.js';
import { type FlawedApp, flawedApp } from '../../../labs/flawed-app/index.js';
import { HARDENED, type Handler, links, redirect, site } from '../../../labs/servers.js';
import { type Shop, shop } from '../../../labs/shop.js';
import { Cli } from '../../../support/cli.js';
import { findingsOf } from '../../../support/reports.js';

const STEPS = ['--steps', 'web_crawl,xss_scan,vuln_scan,web_security_advanced'];

async function retest(cli: Cli, args: string[], env?: Record<string, string>) {
  const { stdout, stderr, exitCode } = await cli.run(['retest', ...args, '-f', 'json'], { env });
  if (stdout === '') throw new Error(stderr);
  const results: any[] = JSON.parse(stdout);
  return { exitCode, results, verdicts: [...new Set(results.map(({ verdict }) => verdict))].sort() };
}

describe('every flaw of the lab', () => {
  const cli = new Cli();
  let app: FlawedApp;
  let ids: string[];
  const namesOf = (results: any[], verdict: string) =>
    results
      .filter((one) => one.verdict !== verdict)
      .map((one) => `${one.check} ${app.twinAt(one.location)?.name}: ${one.retest.reason}`);

  beforeAll(async () => {
    app = await flawedApp();
    const { findings } = await cli.scan([
      app.origin,
      '--steps',
      'xss_scan,vuln_scan,web_security_advanced',
      '--allow-writes',
    ]);
    ids = findings.filter(({ check, location }) => app.twinAt(location)?.check === check).map(({ id }) => id);
  }, 240_000);

  test('is still there while it is, and fixed once it is gone', { timeout: 240_000 }, async () => {
    expect(ids.length).toBeGreaterThanOrEqual(60);
    expect(namesOf((await retest(cli, ids)).results, 'still_there')).toEqual([]);

    for (const twin of app.twins) Object.assign(twin, { isSafe: true, stored: [] });
    const { results, exitCode } = await retest(cli, ids);
    expect(namesOf(results, 'fixed')).toEqual([]);
    expect(exitCode).toBe(0);
  });

  test('is fixed also when the fixed pages say something else', { timeout: 240_000 }, async () => {
    const news = [
      ['You asked for', 'Vous avez demandé'],
      ['For ', 'Matches of '],
      ['found', 'in stock'],
      ['Thank you.', 'Thank you. We will be in touch.'],
      ['Queued.', 'Your job is waiting.'],
      ['Saved', 'Stored'],
      ['<p>Hello</p>', '<p>Good day</p>'],
      ['Be kind.', 'New terms apply from May.'],
    ] as const;
    app.reword = (body) => news.reduce((text, [before, after]) => text.replace(before, after), body);
    const doubted = namesOf((await retest(cli, ids)).results, 'fixed');
    expect(doubted.length / ids.length, doubted.join('\n')).toBeLessThanOrEqual(0.05);
  });
});

describe('a retest', () => {
  const cli = new Cli();
  let app: Shop;
  let xss: string;
  beforeAll(async () => {
    app = await shop(['search', 'redirect', 'env', 'csp', 'listing']);
    xss = findingsOf(await cli.scan([app.origin, ...STEPS]), 'reflected-xss')[0]!.id;
  });

  test('runs just the check, at its place', async () => {
    app.requests.length = 0;
    expect(await retest(cli, [xss.slice(0, 6)])).toMatchObject({ exitCode: 2, verdicts: ['still_there'] });
    expect(new Set(app.paths().map((path) => path.split('?')[0]))).toEqual(new Set(['/search']));
    expect(app.requests.length).toBeLessThan(10);
  });

  const page = (status: number, body: string) => () => ({ status, body });
  test.for<[string, Shop['intercept']]>([
    ['a bare 403', page(403, '')],
    ['a block page', page(403, '<h1>Your request has been blocked</h1>')],
    ['a block page that says 200', page(200, '<title>Just a moment...</title>')],
    ['a maintenance page', page(200, '<h1>Down for maintenance</h1>')],
    ['a broken gateway', page(502, 'Bad gateway')],
    ['a crash', page(500, 'Oops')],
    ['a demand for a password', page(401, '')],
    [
      'a redirect to sign in',
      (url) => (url.pathname === '/login' ? '<input type=password>' : redirect('/login')),
    ],
    ['a redirect to a holding page', (url) => (url.pathname === '/soon' ? '<p>Soon</p>' : redirect('/soon'))],
    ['a move to another site', () => redirect('https://elsewhere.invalid/')],
  ])('cannot tell behind %s, and closes nothing', async ([, intercept]) => {
    app.intercept = intercept;
    const { results, exitCode } = await retest(cli, ['--all']).finally(() => (app.intercept = undefined));
    expect(results).toHaveLength(5);
    expect(
      results
        .filter(({ verdict, status }) => verdict !== 'cannot_tell' || status !== 'open')
        .map(({ check }) => check),
    ).toEqual([]);
    expect(exitCode).toBe(3);
  });

  test('cannot tell when a firewall lets the page through and stops the probes', async () => {
    app.intercept = (url) => (url.searchParams.get('q')?.includes('<') ? { status: 403 } : undefined);
    const { results } = await retest(cli, [xss]).finally(() => (app.intercept = undefined));
    expect(results).toMatchObject([
      { verdict: 'cannot_tell', retest: { reason: expect.stringContaining('403') } },
    ]);
  });

  test('a header that is fixed on one page only is still there', async () => {
    app.intercept = (url) => (url.pathname === '/' ? { headers: HARDENED, body: '<p>Fixed</p>' } : undefined);
    const [{ id }] = await cli.json(['findings', 'list', '--check', 'missing-content-security-policy']);
    const { results } = await retest(cli, [id]).finally(() => (app.intercept = undefined));
    expect(results[0].verdict).toBe('still_there');
    expect(results[0].places).not.toContain(`${app.origin}/`);
  });

  test('verifies fixes, writes the before and after, and reopens what comes back', async () => {
    app.flaws.clear();
    const { results, exitCode } = await retest(cli, ['--all', '-o', 'retest.json']);
    expect(
      results.filter(({ verdict }) => verdict !== 'fixed').map(({ check, retest }) => [check, retest.reason]),
    ).toEqual([]);
    expect([results.length, exitCode]).toEqual([5, 0]);
    const report = reportSchema.parse(JSON.parse(readFileSync(join(cli.cwd, 'retest.json'), 'utf8')));
    const { before, after } = findingsOf(report, 'reflected-xss')[0]!.retest!;
    expect(before.exchanges[0]!.response).toContain('<parapet');
    expect(after!.exchanges[0]!.request).toContain('GET /search?q=');
    const history = (await cli.json(['findings', 'show', xss])).history;
    expect(history.at(-1)).toMatchObject({ value: 'resolved', scan_id: report.scan.id });
    expect((await retest(cli, ['--all'])).results).toEqual([]);

    app.flaws.add('search');
    expect((await retest(cli, [xss])).results).toMatchObject([
      { verdict: 'still_there', change: 'reopened', status: 'open' },
    ]);
  });

  test('cannot tell of a host that is down, or of what a person recorded', async () => {
    const other = await site({ '*': 'Hello' });
    const manual = await cli.json([
      'findings',
      'add',
      '--title',
      'Weak logic',
      '--severity',
      'low',
      '--location',
      other.origin,
    ]);
    app.stop();
    expect(await retest(cli, [xss, manual.id])).toMatchObject({
      exitCode: 3,
      verdicts: ['cannot_tell'],
      results: { length: 2 },
    });
    expect(other.connections).toBe(0);
  });
});

describe('signed in', () => {
  test('a lost sign-in cannot tell, and fresh credentials can', async () => {
    const [cli, app] = [new Cli(), await shop(['search'])];
    let token = 'first-token-of-the-session';
    app.intercept = (_, { headers }) =>
      headers.authorization === `Bearer ${token}` ? undefined : { status: 401 };
    await cli.scan([app.origin, '--steps', 'xss_scan', '-H', `Authorization: Bearer ${token}`]);
    expect((await retest(cli, ['--all'])).verdicts).toEqual(['still_there']);

    token = 'second-token-of-the-session';
    app.flaws.clear();
    expect((await retest(cli, ['--all'])).results[0].retest.reason).toContain('fresh credentials');
    const fresh = await retest(cli, ['--all', '-H', `Authorization: Bearer ${token}`]);
    expect(fresh.verdicts).toEqual(['fixed']);
    expect(JSON.stringify(fresh.results)).not.toContain(token);
  });

  test('only the identity that found a flaw can close it', async () => {
    const [cli, app] = [new Cli(), await shop(['search'])];
    const as = (user: string) => ['-H', `Authorization: Basic ${btoa(`${user}:a-long-password`)}`];
    await cli.scan([app.origin, '--steps', 'xss_scan', ...as('editor')]);
    app.flaws.clear();

    for (const other of [[], as('reader')]) {
      const { findings } = await cli.scan([app.origin, '--steps', 'xss_scan', ...other]);
      expect(findings).toMatchObject([
        { change: 'not_retested', status: 'open', change_reason: expect.stringContaining('editor') },
      ]);
    }
    expect((await cli.scan([app.origin, '--steps', 'xss_scan', ...as('editor')])).findings).toMatchObject([
      { change: 'resolved' },
    ]);
  });

  test('a refused password cannot tell', async () => {
    const [cli, app] = [new Cli(), await shop(['search'])];
    const form = '<form method=post action=/login><input name=user><input name=pw type=password></form>';
    let isAccepted = true;
    app.intercept = ({ pathname }, { method, headers }) => {
      if (pathname !== '/login') return headers.cookie === 'sid=1' ? undefined : redirect('/login');
      return method === 'POST' && isAccepted ? redirect('/', { 'set-cookie': 'sid=1' }) : form;
    };
    const login = ['--login-url', '/login', '--login-user', 'editor'];
    await cli.scan([app.origin, '--steps', 'xss_scan', ...login], {
      env: { PARAPET_LOGIN_PASSWORD: 'a-long-password' },
    });
    app.flaws.clear();

    isAccepted = false;
    expect(await retest(cli, ['--all'])).toMatchObject({
      exitCode: 3,
      results: [{ retest: { reason: expect.stringContaining('sign-in failed') } }],
    });
    isAccepted = true;
    expect((await retest(cli, ['--all'])).verdicts).toEqual(['fixed']);
  });

  test('fresh credentials are never sent to the targets of another scan', async () => {
    const [cli, one, two] = [new Cli(), await shop(['csp']), await shop(['csp'])];
    for (const { origin } of [one, two]) await cli.scan([origin, '--steps', 'web_crawl']);
    const before = one.connections + two.connections;

    const { exitCode, stderr } = await cli.run(['retest', '--all', '-H', 'Cookie: session=for-one-only']);
    expect([exitCode, one.connections + two.connections]).toEqual([1, before]);
    expect(stderr).toContain('different targets');
    expect(await retest(cli, ['--all'])).toMatchObject({ exitCode: 2, results: { length: 2 } });
  });
});

test("a retest keeps to today's rules of engagement", async () => {
  const [cli, app] = [new Cli(), await shop(['csp'])];
  await cli.scan([app.origin, '--steps', 'web_crawl']);
  await cli.run(['projects', 'set', '--allow', '127.0.0.9']);
  const before = app.connections;

  expect((await retest(cli, ['--all'])).results[0].retest.reason).toContain('allow-list');
  expect(app.connections).toBe(before);
});

test('a cookie that is set only once is still seen by each of its findings', async () => {
  const setsOnce: Handler = (_, { headers }) => ({
    headers: { ...HARDENED, ...(headers.cookie ? {} : { 'set-cookie': 'session=abc' }) },
    body: links('/next'),
  });
  const [cli, app] = [new Cli(), await site({ '/': setsOnce, '/next': setsOnce })];
  const { findings } = await cli.scan([app.origin, '--steps', 'web_crawl']);
  expect(findings.length).toBeGreaterThanOrEqual(2);
  expect((await retest(cli, ['--all'])).verdicts).toEqual(['still_there']);
});

test('a script file is retested by giving it again, and never from the stored copy', async () => {
  const [cli, app] = [new Cli(), await shop([])];
  const scanFile = (code: string) => {
    writeFileSync(join(cli.cwd, 'app.js'), code);
    return cli.scan([app.origin, '--steps', 'js_scan', '--js-file', 'app.js']);
  };
  expect((await scanFile('document.body.innerHTML = location.hash;')).findings).toHaveLength(1);
  expect((await retest(cli, ['--all'])).verdicts).toEqual(['cannot_tell']);
  expect((await scanFile('document.body.textContent = location.hash;')).findings).toMatchObject([
    { change: 'resolved' },
  ]);
});
