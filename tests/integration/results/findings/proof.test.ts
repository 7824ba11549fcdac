import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import type { Finding } from '../../../../src/index.js';
import { json } from '../../../labs/api.js';
import { escaped } from '../../../labs/flawed-app/case.js';
import { HARDENED, links, type MockResponse, redirect, site, typed } from '../../../labs/servers.js';
import { inLayout, type Store, store } from '../../../labs/store.js';
import { Cli } from '../../../support/cli.js';
import { engagement } from '../../../support/engagement.js';
import { findingsOf, gapsIn } from '../../../support/reports.js';

const STEPS = ['web_crawl', 'xss_scan', 'vuln_scan', 'web_security_advanced'];
const INJECTIONS = ['sql-injection', 'reflected-xss', 'open-redirect'];
const CHECKS = [
  ...INJECTIONS,
  'exposed-env-file',
  'directory-listing',
  'cors-misconfiguration',
  'missing-content-security-policy',
];

const hardened = (body: string, status = 200): MockResponse => ({ status, headers: HARDENED, body });
const isProbe = (url: URL) =>
  /['"<(]|\.invalid|\.env/.test(decodeURIComponent(url.href.replace('lab.invalid', '')));

/** A scanned store. With `isOld`, its findings are as the last release stored them. */
async function scanned({ isOld = false, missingRecord = 200 } = {}) {
  const [app, work] = [await store({ missingRecord }), await engagement()];
  const report = await work.scan(app.origin, STEPS);
  const findings = CHECKS.map((check) => findingsOf(report, check)[0]!);
  expect(findings.map((finding) => finding?.check)).toEqual(CHECKS);
  if (isOld) await work.db.updateTable('sighting_places').set({ control: null }).execute();

  const fixedOf = async (some: readonly Finding[] = findings) =>
    (await work.retest(some))
      .filter(({ retest }) => retest?.verdict === 'fixed')
      .map(({ check }) => check)
      .sort();
  const resolvedByRescan = async (rest = {}) =>
    (await work.scan(app.origin, STEPS, rest)).findings
      .filter(({ change }) => change === 'resolved')
      .map(({ check }) => check);
  return { app, findings, fixedOf, resolvedByRescan, ...work };
}

const FRONTS: [string, (app: Store) => Store['front']][] = [
  ['a maintenance page', () => () => hardened('<title>Maintenance</title><h1>Maintenance</h1>')],
  ['an apology', () => () => hardened("<h1>We'll be back shortly</h1>")],
  [
    'a notice in the layout',
    () => (url) => hardened(inLayout('<p>Sitzung abgelaufen</p>', url.searchParams.get('q') ?? '')),
  ],
  ['a rate limit that says 200', () => () => json({ error: 'Rate limit exceeded' })],
  ['a page with no text', () => () => hardened('<img src="/sorry.png">')],
  [
    "another server's welcome page",
    () => (url) =>
      url.pathname === '/'
        ? hardened('<h1>Welcome to nginx!</h1><p>It works.</p>')
        : { status: 404, body: 'Not Found' },
  ],
  [
    'a firewall in the layout',
    () => (url) =>
      isProbe(url) ? hardened(inLayout('<p class="error">Ihre Anfrage ging nicht.</p>')) : undefined,
  ],
  ['a firewall that redirects', () => (url) => (isProbe(url) ? redirect('/') : undefined)],
  [
    'a lost database',
    () => (url) =>
      /item|search/.test(url.pathname) ? hardened('Could not connect to the database') : undefined,
  ],
  [
    'a lost database, in the layout',
    () => (url) =>
      /item|search/.test(url.pathname)
        ? hardened(inLayout('<p class="error">数据库连接失败</p>', url.searchParams.get('q') ?? ''))
        : undefined,
  ],
  [
    'a move to another folder',
    (app) => (url, request) =>
      url.pathname.startsWith('/legacy/')
        ? app.answer(new URL(url.href.replace('/legacy', '')), request)
        : redirect(`/legacy${url.pathname}`),
  ],
];

describe.for([
  ['a finding', false],
  ['a finding of the last release', true],
] as const)('%s', ([, isOld]) => {
  describe('is not fixed by', () => {
    let lab: Awaited<ReturnType<typeof scanned>>;
    beforeAll(async () => {
      lab = await scanned({ isOld });
    });

    test.for(FRONTS)('%s', async ([name, frontOf]) => {
      // One that still shows gains a control.
      if (isOld) await lab.db.updateTable('sighting_places').set({ control: null }).execute();
      lab.app.front = frontOf(lab.app);
      expect(await lab.fixedOf()).toEqual([]);
      if (isOld) return;
      const { findings } = lab;
      const open = async (rest = {}) =>
        (await lab.resolvedByRescan(rest)).filter((check) => findings.some((one) => one.check === check));
      expect(await open()).toEqual([]);
      if (name.includes('move')) expect(await open({ exclude: ['/legacy'] })).toEqual([]);
      lab.app.front = undefined;
      await lab.scan(lab.app.origin, STEPS);
    });
  });

  test.for([200, 404])(
    'is not fixed by deleting its record, which then answers %i',
    async (missingRecord) => {
      const { app, findings, fixedOf, resolvedByRescan } = await scanned({ isOld, missingRecord });
      app.sql('delete from goods where id = 1');
      expect([await fixedOf(findings.slice(0, 1)), await resolvedByRescan()]).toEqual([[], []]);
    },
  );

  test('is fixed once the flaw is gone', async () => {
    const { app, fixedOf } = await scanned({ isOld });
    app.isFixed = true;
    // The evidence of a passive check holds no control response.
    const passive = isOld ? ['directory-listing', 'missing-content-security-policy'] : [];
    expect(await fixedOf()).toEqual(CHECKS.filter((check) => !passive.includes(check)).sort());
  });
});

test('a place that is gone is fixed while the rest of the site stands', async () => {
  const { app, findings, fixedOf } = await scanned();
  app.front = (url, request) =>
    /item|search/.test(url.pathname) ? app.answer(new URL('/gone', url), request) : undefined;
  expect(await fixedOf(findings.slice(0, 2))).toEqual(['reflected-xss', 'sql-injection']);
});

test('an echo alone does not show that a search has reached its database', async () => {
  let isDown = false;
  const lab = await site({
    '/': inLayout('<form action="/search"><input name="w"></form>'),
    '/search': (url) => {
      const word = url.searchParams.get('w') ?? '';
      const isBroken = word.split("'").length % 2 === 0 || word.includes('=,=');
      if (isBroken && !isDown) return { status: 500, body: 'SQLITE_ERROR' };
      const result = isDown
        ? 'The database is away'
        : word === ''
          ? 'Red brick'
          : 'Nothing matched your search';
      return inLayout(`<h1>Results for ${escaped(word)}</h1><p>${result}</p>`);
    },
  });
  const work = await engagement();
  const found = findingsOf(await work.scan(lab.origin, ['vuln_scan']), 'sql-injection');
  isDown = true;
  expect((await work.retest(found)).map(({ retest }) => retest?.verdict === 'fixed')).toEqual([false]);
});

test('a baseline alone shows a flaw resolved once it is gone, and behind no other page', {
  timeout: 120_000,
}, async () => {
  const [app, cli] = [await store(), new Cli()];
  const command = ['scan', app.origin, '--ephemeral', '--no-browser', '--steps', STEPS.join(), '-f', 'json'];
  await cli.run([...command, '-o', 'baseline.json']);
  const resolved = async () => {
    const { stdout, exitCode } = await cli.run([
      ...command,
      '--baseline',
      'baseline.json',
      '--fail-on',
      'high',
    ]);
    const gone = JSON.parse(stdout).findings.filter(({ change }) => change === 'resolved');
    return [
      exitCode,
      gone
        .map(({ check }) => check)
        .filter((check) => /sql|xss|env/.test(check))
        .sort(),
    ];
  };
  for (const [name, frontOf] of FRONTS.filter(([name]) => /database|welcome/.test(name))) {
    app.front = frontOf(app);
    expect(await resolved(), name).toEqual([3, []]);
  }
  Object.assign(app, { front: undefined, isFixed: true });
  expect(await resolved()).toEqual([0, ['exposed-env-file', 'reflected-xss', 'sql-injection']]);
});

test('no generated cover closes any class of finding', { timeout: 240_000 }, async () => {
  const { app, fixedOf } = await scanned();
  const alphabets = [
    'abcdefghilmnoprstu',
    'абвгдеиклмнопрст',
    'αβγδεηικλμνοπρστ',
    'あいうえお維護中稍後再試',
    'ابتجدرسعفقكلمن',
  ];
  const text = fc.constantFrom(...alphabets).chain((letters) =>
    fc.array(fc.string({ unit: fc.constantFrom(...letters), minLength: 2, maxLength: 9 }), {
      maxLength: 25,
    }),
  );
  const layouts: ((words: string, url: URL) => MockResponse)[] = [
    (words) => hardened(words),
    (words) => hardened(`<p>${words}</p>`),
    (words, url) =>
      hardened(
        `<html><title>${words}</title><h1>${words}</h1><code>${encodeURI(url.pathname + url.search)}</code>`,
      ),
    (words, url) => hardened(inLayout(`<div class="notice">${words}</div>`, url.searchParams.get('q') ?? '')),
    (words) => hardened(inLayout(`<h1>${words}</h1><p>${words}</p>`)),
    (words) => json({ message: words, retry: 30 }),
    (words) => typed('text/plain', words),
    () => redirect('/elsewhere'),
  ];
  const covers = fc.record({
    texts: fc.array(text, { minLength: 1, maxLength: 3 }),
    layout: fc.constantFrom(...layouts),
    status: fc.constantFrom(200, 200, 200, 200, 202, 400, 401, 403, 404, 410, 418, 500),
    reach: fc.constantFrom('everything', 'everything', 'inputs', 'probes'),
  });

  const closesNothing = fc.asyncProperty(covers, async ({ texts, layout, status, reach }) => {
    let turn = 0;
    app.front = (url) => {
      // To refuse only a file, or only a foreign URL, is how those are fixed.
      if (reach === 'inputs' && url.search === '') return undefined;
      if (reach === 'probes' && !/['"<(]/.test(decodeURIComponent(url.search))) return undefined;
      const response = layout(texts[turn++ % texts.length]!.join(' '), url) as Exclude<MockResponse, string>;
      return response.status === 302 ? response : { ...response, status };
    };
    expect(await fixedOf()).toEqual([]);
  });
  await fc.assert(closesNothing, {
    seed: Number(process.env.COVER_SEED ?? 20),
    numRuns: Number(process.env.COVER_RUNS ?? 60),
    endOnFailure: true,
  });
});

describe.concurrent('a scan is incomplete', () => {
  test.for<[string, Parameters<typeof site>[0], RegExp]>([
    [
      'of one page for every path',
      { '*': hardened(inLayout('<p>すぐに戻ります</p>')) },
      /Every path gets the same page/,
    ],
    [
      'of one page for every path but robots.txt',
      { '*': hardened('<h1>Wartung</h1>'), '/robots.txt': { status: 404 } },
      /Every path gets the same page/,
    ],
    [
      'of a shell with a link that leads nowhere',
      { '/': '<a href="#app">Skip</a><div id="app"></div><script></script>' },
      /empty shell/,
    ],
    ['of one page with no text', { '*': hardened('<img src="/a.png">') }, /Every path gets the same page/],
    [
      'of a redirect to one page',
      { '*': redirect('/soon'), '/soon': 'Bientôt' },
      /Every path gets the same page/,
    ],
    [
      'of a shell, without a browser',
      { '/': '<div id="app"></div><script src="/a.js"></script>', '/a.js': typed('text/javascript', '') },
      /empty shell.*Install Chromium/,
    ],
  ])('%s', async ([, pages, reason], { expect }) => {
    const report = await (await engagement()).scan((await site(pages)).origin, STEPS);
    expect([report.scan.status, report.scan.reason]).toEqual([
      'partial_success',
      expect.stringMatching(reason),
    ]);
  });

  test('when an input stops answering after its probes', async ({ expect }) => {
    let isBlocked = false;
    const lab = await site({
      '/': links('/item?id=1'),
      '/item': (url) => {
        isBlocked ||= url.search.includes('%27');
        return isBlocked ? '<div class="x">Zugriff gesperrt</div>' : '<h1>A brick</h1>';
      },
    });
    const report = await (await engagement()).scan(lab.origin, ['vuln_scan']);
    expect(gapsIn(report).map(({ reason }) => reason)).toEqual(
      Array(2).fill(expect.stringContaining('no longer succeeded')),
    );
  });
});

test.for<[string, MockResponse]>([
  ['404', { status: 404 }],
  ['the page for any missing path', '<p>Diese Seite gibt es nicht.</p>'],
])('an input whose every request gets %s is not called tested', async ([, response]) => {
  const lab = await site({ '/': links('/repos/test?sort=a'), '*': response });
  const { coverage } = await (await engagement()).scan(lab.origin, ['xss_scan', 'vuln_scan']);
  const outcomes = coverage.filter(({ place }) => place.endsWith('(sort)')).map(({ status }) => status);
  expect([...new Set(outcomes)]).toEqual(['skipped']);
});

test('an input whose probes a firewall answers is not called tested', async () => {
  const app = await store();
  app.front = (url) => (isProbe(url) ? hardened(inLayout('<p class="error">Nein.</p>')) : undefined);
  const { coverage } = await (await engagement()).scan(app.origin, ['xss_scan']);
  expect(coverage.find(({ place }) => place.endsWith('(q)'))).toMatchObject({
    status: 'skipped',
    reason: expect.stringContaining('filter'),
  });
});

test.for([
  ['wrong-password', 'failed'],
  ['right-password', 'completed'],
])('a sign-in with the %s, which ends on a plain page either way, has %s', async ([password, status]) => {
  const lab = await site({
    '/': `<p>Home</p>${links('/mine')}`,
    '/mine': (_, { headers }) => (headers.cookie?.includes('user=1') ? 'Your things' : 'Nothing here'),
    '/result': (url, { headers }) =>
      url.search === '?ok'
        ? 'That worked'
        : `That did not work${headers.cookie?.includes('user=0') ? '. Four tries are left' : ''}`,
    '/in': (_, request, response) => {
      if (request.method === 'GET')
        return {
          headers: { 'set-cookie': 'seen=1' },
          body: '<form method=post><input name=u><input name=p type=password></form>',
        };
      request.on('data', (body) => {
        const isRight = String(body).includes('right');
        response
          .writeHead(302, {
            location: `/result?${isRight ? 'ok' : 'no'}`,
            'set-cookie': `user=${Number(isRight)}`,
          })
          .end();
      });
      return undefined;
    },
  });
  const report = await (await engagement()).scan(lab.origin, ['web_crawl'], {
    login: { url: '/in', user: 'ann', password: password! },
  });
  expect(report.scan.status).toBe(status);
  expect(lab.requests.filter(({ method }) => method === 'POST')).toHaveLength(1);
});
