import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { eraseScan } from '../../../../src/core/results/findings/inventory.js';
import { STEP_CATALOGUE } from '../../../../src/core/shared/catalogue/steps.js';
import { scan } from '../../../../src/index.js';
import { certificate } from '../../../labs/certificates.js';
import { links, redirect, type Site, site, typed, wordPaths } from '../../../labs/servers.js';
import { Cli } from '../../../support/cli.js';
import { parseHar, requestsIn } from '../../../support/har.js';
import { lacks, programPath } from '../../../support/programs.js';
import { scratchFolder, waitFor } from '../../../support/resources.js';
import { DATABASES, finished, statusOf, testServer, textOf } from '../../../support/server.js';

const QUICK = ['--steps', 'web_crawl', '--no-browser'];

const received = ({ requests }: Site) => requests.map(({ method, path }) => `${method} ${path}`).sort();
const harAt = (...path: string[]) => parseHar(readFileSync(join(...path), 'utf8'));

test('the file lists exactly what the server received, and who sent it', async () => {
  const app = await site({
    '/': links('/search?q=stone', '/old', '/broken'),
    '/search': (url) => `<p>Results for ${url.searchParams.get('q')}</p>`,
    '/old': redirect('/new'),
    '/new': '<p>New</p>',
    '/broken': (_, request) => void request.socket.destroy(),
  });
  const [home, har] = [scratchFolder(), join(scratchFolder(), 'sent.har')];
  const steps = ['web_crawl', 'xss_scan', 'vuln_scan', 'advanced_recon'];
  await scan(app.origin, { home, har, steps, browser: false, offline: true });

  const log = harAt(har);
  // A few signatures name a file by a query that looks like a key.
  const plain = (requests: string[]) => requests.map((one) => one.replace(/(key|token)=[^&]*/gi, '')).sort();
  expect(plain(requestsIn(log))).toEqual(plain(received(app)));
  const at = (path: string) => log.entries.find(({ request }) => request.url === app.origin + path);
  expect(at('/old')).toMatchObject({ _step: 'web_crawl', response: { status: 302, redirectURL: '/new' } });
  expect(at('/new')?.response.content).toEqual({ size: 10, mimeType: 'text/html', text: '<p>New</p>' });
  expect(at('/broken')?.response).toMatchObject({ status: 0, _error: expect.stringMatching(/connection/i) });
  expect(at('/.git/HEAD')?._check).toBe('exposed-git');
  expect(log.entries.map(({ _step, _check }) => `${_step} ${_check}`)).toEqual(
    expect.arrayContaining([
      'xss_scan reflected-xss',
      'vuln_scan sql-injection',
      'advanced_recon hidden-virtual-host',
    ]),
  );
  expect(log.entries.filter(({ _step }) => !(_step in STEP_CATALOGUE))).toEqual([]);
  expect(log._omitted.filter(({ code }) => !['unread', 'leak'].includes(code))).toEqual([]);
  expect(statSync(har).mode & 0o777).toBe(0o600);
});

test.skipIf(lacks('chromium'))(
  "it has the sign-in and a page's own requests over HTTP/2, no secret, and a browser replays it",
  async () => {
    const [password, session] = ['made up&pass"word', 'c2Vzc2lvbi1vZi1hbm4tMTIzNDU2'];
    const form =
      '<form method="post" action="/login"><input name="user"><input name="word" type="password"><button>Sign in</button></form>';
    const app = await site(
      {
        '/login': (_, { method }) =>
          method === 'POST' ? redirect('/', { 'set-cookie': `visit=${session}; Path=/` }) : form,
        '/': (_, { headers: { cookie = '' } }) =>
          cookie.includes(session)
            ? `<h1>Account</h1><a href="/logout">Sign out</a><pre>${cookie} ${encodeURIComponent(password)}</pre><p id="stock"></p>
             <script>fetch('/' + 'stock'.toUpperCase()).then((got) => got.json()).then(({ name }) => { stock.textContent = name })</script>`
            : redirect('/login'),
        '/STOCK': typed('application/json', '{"name":"Granite","access_token":"made-up-77-token"}'),
      },
      { tls: await certificate(), http2: 'alone' },
    );
    const cli = new Cli();
    const flags = ['--steps', 'web_crawl', '--login-user', 'ann', '--har', 'sent.har'];
    await cli.scan([app.origin, ...flags], {
      env: { PARAPET_LOGIN_PASSWORD: password, PARAPET_CHROMIUM: programPath('chromium')! },
    });

    const log = harAt(cli.cwd, 'sent.har');
    expect(requestsIn(log)).toEqual(received(app));
    expect(readFileSync(join(cli.cwd, 'sent.har'), 'utf8')).not.toMatch(
      new RegExp(`made.{1,3}up|${session}`),
    );
    expect(log.entries.find(({ request }) => request.method === 'POST')).toMatchObject({
      _step: 'sign_in',
      request: { httpVersion: 'HTTP/2', postData: { text: 'user=[redacted]&word=[redacted]' } },
      response: { cookies: [{ name: 'visit', value: '[redacted]' }] },
    });

    app.stop();
    const whole = JSON.parse(readFileSync(join(cli.cwd, 'sent.har'), 'utf8'));
    whole.log.entries = whole.log.entries.filter(({ _step }: { _step: string }) => _step === 'web_crawl');
    writeFileSync(join(cli.cwd, 'crawl.har'), JSON.stringify(whole));
    const browser = await chromium.launch({ executablePath: programPath('chromium') });
    try {
      const page = await browser.newPage();
      await page.routeFromHAR(join(cli.cwd, 'crawl.har'));
      await page.goto(app.origin);
      expect(await page.getByText('Granite').innerText()).toBe('Granite');
    } finally {
      await browser.close();
    }
  },
);

test('a scan that did not ask keeps no response bodies, until it is resumed with --har', async () => {
  const paths = wordPaths(12);
  const app = await site({ '/': links(...paths), '*': (url) => `<h1>${url.pathname}</h1>` });
  const cli = new Cli();
  const { scan: first } = await cli.scan([
    app.origin,
    ...QUICK,
    '--rate',
    20,
    '--concurrency',
    1,
    '--max-time',
    0.4,
  ]);
  await cli.run(['scans', 'show', '--har', 'first.har']);
  const before = harAt(cli.cwd, 'first.har');
  expect(before.entries.filter(({ response }) => response.content.text)).toEqual([]);
  expect(before.comment).toMatch(/\d+ requests?: no response body: the scan was run without --har/);

  await cli.run(['scans', 'resume', first.id, '--har', 'all.har']);
  const { entries } = harAt(cli.cwd, 'all.har');
  expect(entries.slice(0, before.entries.length)).toEqual(before.entries);
  expect(entries.slice(before.entries.length).some(({ response }) => response.content.text)).toBe(true);
  expect(entries).toHaveLength((await cli.json(['scans', 'show'])).scan.requests);
});

test('a file that cannot or must not be written stops the scan before it starts', async () => {
  const [app, cli] = [await site({ '/': 'Home' }), new Cli()];
  const inFolder = (name: string) => join(cli.cwd, name);
  mkdirSync(inFolder('folder'));
  writeFileSync(inFolder('mine.har'), '\ufeff{\n  "log": {"entries": []}}');
  for (const [flags, message] of [
    [['missing/a.har'], /cannot be written: there is no such file or folder/],
    [['mine.har/a.har'], /cannot be written: a part of its path is no folder/],
    [['folder'], /it is a folder/],
    [['mine.har'], /did not write.*--openapi/],
    [['a.json', '-o', 'a.json'], /a file of its own/],
  ] as const) {
    expect(await cli.run(['scan', app.origin, '--har', ...flags])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(message),
    });
  }
  expect(app.connections).toBe(0);
});

test('a parapet.yaml that was merely found names only a HAR file in its folder', async () => {
  const [app, cli, kept] = [await site({ '/': 'Home' }), new Cli(), join(scratchFolder(), 'kept.har')];
  writeFileSync(kept, 'kept');
  symlinkSync(kept, join(cli.cwd, 'link.har'));
  const run = (har: string, ...flags: string[]) => {
    writeFileSync(join(cli.cwd, 'parapet.yaml'), `har: ${har}`);
    return cli.run(['scan', app.origin, ...QUICK, ...flags]);
  };
  for (const har of [kept, 'link.har', '.bashrc']) expect((await run(har)).stderr).toContain('Ignored "har"');
  expect([readFileSync(kept, 'utf8'), existsSync(join(cli.cwd, '.bashrc'))]).toEqual(['kept', false]);
  await run('own.har');
  await run(kept, '--config', 'parapet.yaml');
  for (const path of [join(cli.cwd, 'own.har'), kept]) expect(requestsIn(harAt(path))).toContain('GET /');
});

test.for(['the data folder', 'a server'])(
  'a detached scan on %s leaves its file when it ends',
  async (where) => {
    const [app, cli, env] = [await site({ '/': 'Home' }), new Cli(), {}];
    if (where === 'a server') {
      const server = await testServer({ settings: { allow_list: '127.0.0.1' } });
      const { token } = await (await server.user()).call('createToken', { name: 'ci' });
      Object.assign(env, { PARAPET_SERVER: server.url, PARAPET_TOKEN: token });
    }
    app.delayMs = 200;
    await cli.run(['scan', app.origin, ...QUICK, '--detach', '--har', 'later.har'], { env });
    await waitFor('the file', () => existsSync(join(cli.cwd, 'later.har')) || undefined);
    const log = harAt(cli.cwd, 'later.har');
    expect(requestsIn(log)).toEqual(received(app));
    expect(log.entries.map(({ response }) => response.content.text)).toContain('Home');
  },
);

describe.for(DATABASES)('on $engine', ({ isMissing, url }) => {
  test.skipIf(isMissing())("the record is for the scan's readers alone, and goes with the scan", async () => {
    const server = await testServer({ databaseUrl: await url(), settings: { allow_list: '127.0.0.1' } });
    const [app, owner, stranger] = await Promise.all([site({ '/': 'Home' }), server.user(), server.user()]);
    const order = { target: app.origin, steps: ['web_crawl'], browser: false };
    const { id } = await finished(owner, await owner.call('startScan', order));
    expect(requestsIn(parseHar(await textOf(await owner.call('getScanHar', { id }))))).toEqual(received(app));
    expect(await statusOf(stranger.call('getScanHar', { id }))).toBe(404);

    await server.db.deleteFrom('traffic_tallies').execute();
    await expect(owner.call('getScanHar', { id })).rejects.toThrow('before Parapet kept a record');
    await owner.call('deleteScan', { id });
    await eraseScan(server.db, id);
    expect(await server.db.selectFrom('traffic').selectAll().execute()).toEqual([]);
  });
});
