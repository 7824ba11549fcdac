import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { withStore } from '../../../../src/core/api/open-store.js';
import { applyPolicy } from '../../../../src/core/results/ci/policy.js';
import { fingerprintOf, withRoute } from '../../../../src/core/scanner/places/fingerprint.js';
import { namedRouteOf, pairsInUrl } from '../../../../src/core/scanner/places/route.js';
import type { Finding } from '../../../../src/core/shared/contracts/finding.js';
import type { Report } from '../../../../src/index.js';
import { escaped } from '../../../labs/flawed-app/case.js';
import { links, site } from '../../../labs/servers.js';
import { zapJson } from '../../../labs/tool-reports.js';
import { Cli } from '../../../support/cli.js';
import { madeFinding, madeReport } from '../../../support/made-reports.js';

const XSS = ['--steps', 'xss_scan'];

/** One script with two pages, chosen by `key`. An unknown name leads to the first. */
async function frontController(key: string, flawed: string[]) {
  const pages = new Set(flawed);
  const show = (values: URLSearchParams) => {
    const [page, q] = [values.get(key) === 'admin' ? 'admin' : 'search', values.get('q') ?? ''];
    return `<h1>${page === 'admin' ? 'Verwaltung' : 'Suche'}</h1><p>${pages.has(page) ? q : escaped(q)}</p>`;
  };
  const form = (page: string) =>
    `<form method=post action=/index.php><input type=hidden name=${key} value=${page}><input name=q></form>`;
  const lab = await site({
    '/': links(`/index.php?${key}=search&q=a`, `/index.php?${key}=admin&q=a`),
    '/forms': form('search') + form('admin'),
    '/index.php': (url, request, response) => {
      if (request.method === 'GET') return show(url.searchParams);
      void text(request).then((body) =>
        response.setHeader('content-type', 'text/html').end(show(new URLSearchParams(body))),
      );
      return undefined;
    },
  });
  return { origin: lab.origin, pages };
}

const changesIn = ({ findings }: Report) =>
  findings
    .filter(({ check }) => check === 'reflected-xss')
    .map(({ location, change, status }) => `${/search|admin/.exec(location)} ${change} ${status}`)
    .sort();

/** As it was stored before findings had routes. */
function withoutRoute({ route: _, ...flaw }: Finding): Finding {
  return { ...flaw, fingerprint: fingerprintOf(flaw.check, flaw.location, flaw.parameter, flaw.asset) };
}

describe('a flaw on another page of one path', () => {
  test.for(['page', 'seite'])(
    'chosen by "%s" is new to a baseline and to triage, and is fixed on its own',
    async (key) => {
      const [cli, app] = [new Cli(), await frontController(key, ['search'])];
      const first = await cli.scan([app.origin, ...XSS, '-o', 'baseline.json']);
      await cli.run(['findings', 'set', first.findings[0]!.id, '--status', 'false_positive']);
      app.pages.add('admin');

      const gate = ['--baseline', join(cli.cwd, 'baseline.json'), '--fail-on', 'high'];
      const preview = await new Cli().scan([app.origin, ...XSS, ...gate]);
      expect([changesIn(preview), preview.gate!.failing.length]).toEqual([
        ['admin new open', 'search unchanged open'],
        1,
      ]);
      const second = await cli.scan([app.origin, ...XSS]);
      expect(changesIn(second)).toEqual(['admin new open', 'search unchanged false_positive']);

      const admin = second.findings.find(({ route }) => route === `${key}=admin`)!;
      expect((await cli.run(['retest', admin.id])).exitCode).toBe(2);
      app.pages.delete('admin');
      expect(changesIn(await cli.scan([app.origin, ...XSS]))).toEqual([
        'admin resolved resolved',
        'search unchanged false_positive',
      ]);
    },
  );

  test.for([['/'], ['/forms', '--allow-writes']])(
    'is new beside a finding and a baseline without routes, from %s',
    async ([path, ...flags]) => {
      const [cli, app] = [new Cli(), await frontController('page', ['search'])];
      const args = [app.origin + path, ...XSS, ...flags];
      const first = await cli.scan(args);
      const old = withoutRoute(first.findings.find(({ check }) => check === 'reflected-xss')!);
      writeFileSync(join(cli.cwd, 'old.json'), JSON.stringify({ ...first, findings: [old] }));
      await withStore(
        async ({ db }) => {
          await db
            .updateTable('findings')
            .set({ fingerprint: old.fingerprint, status: 'false_positive' })
            .where('id', '=', old.id)
            .execute();
          await db
            .updateTable('sightings')
            .set({ flaw: JSON.stringify(old) })
            .where('finding_id', '=', old.id)
            .execute();
        },
        { home: cli.home },
      );
      app.pages.add('admin');

      const routesIn = ({ findings }: Report) =>
        Object.fromEntries(
          findings.filter(({ check }) => check === 'reflected-xss').map((one) => [one.route, one]),
        );
      const changes = {
        'page=admin': { change: 'new', status: 'open' },
        'page=search': { change: 'unchanged' },
      };
      const stored = routesIn(await cli.scan(args));
      expect(stored).toMatchObject(changes);
      expect(stored['page=search']).toMatchObject({
        id: old.id,
        fingerprint: old.fingerprint,
        status: 'false_positive',
      });
      const preview = routesIn(await new Cli().scan([...args, '--baseline', join(cli.cwd, 'old.json')]));
      expect([preview, Object.keys(preview).length]).toMatchObject([changes, 2]);
    },
  );

  test('is a finding of its own when another tool reports it', async () => {
    const cli = new Cli();
    const report = (...queries: string[]) => {
      const instances = queries.map((query) => ({
        uri: `https://a.test/index.php?${query}`,
        param: 'q',
        attack: '<b>',
      }));
      return cli.json(['import', '-'], { input: zapJson('https://a.test', [{ instances }]) });
    };
    await report('page=search&id=1&q=a');
    expect((await report('page=search&id=2&q=b', 'page=admin&q=a')).findings).toMatchObject([
      { route: 'page=admin', change: 'new' },
      { route: 'page=search', change: 'unchanged' },
    ]);
  });
});

test("a record's id, a search word and a sort order make no new finding", async () => {
  let values = 'id=17&ref=A7f3k&term=tea&order=price';
  const lab = await site({
    '/': () => links(`/list?${values}&note=a`),
    '/list': ({ searchParams }) => {
      const term = searchParams.get('term') ?? '';
      // With no match there is no table, and so no flaw.
      const table = /^(?:tea|coffee|)$/.test(term)
        ? `<table><tr><td>${searchParams.get('note')}</table>`
        : '';
      return `<p>Results for ${escaped(term)}</p>${table}`;
    },
  });
  const cli = new Cli();
  await cli.scan([lab.origin, ...XSS]);
  values = 'id=18&ref=Z9q2m&term=coffee&order=name';
  expect((await cli.scan([lab.origin, ...XSS])).findings).toMatchObject([{ change: 'unchanged', route: '' }]);
});

test.for([
  ['?page=2&q=a', ''],
  ['?route=/product/1234/reviews&q=a', 'route=/product/{}/reviews'],
  ['?view=b&option=com_a&sort=up', 'option=com_a&view=b'],
  ['?page=step2', 'page=step2'],
  ['#/orders/7?q=a', '#=/orders/{}'],
])('the named route of %s is "%s"', ([rest, route]) => {
  expect(namedRouteOf(pairsInUrl(`https://a.test/${rest}`), 'q')).toBe(route);
});

describe('in a pipeline', () => {
  const on = (page: string, fields: Partial<Finding> = {}): Finding => {
    const [location, route] = [`https://shop.example.com/index.php?page=${page}&q=a`, `page=${page}`];
    const fingerprint = withRoute(fingerprintOf('xss', location, 'q'), route);
    return madeFinding({
      id: page,
      check: 'xss',
      step: 'xss_scan',
      severity: 'high',
      location,
      places: [location],
      parameter: 'q',
      route,
      fingerprint,
      ...fields,
    });
  };
  const urls = [
    {
      url: on('search').location,
      method: 'GET',
      status: 200,
      content_type: null,
      parameters: [],
      found_on: null,
      sketch: 'html aaaa bbbb',
    },
  ];
  const baselineOf = (...findings: Finding[]) => ({
    scanId: 'old',
    asset: null,
    identities: [],
    urls,
    findings: findings.map((whole) => ({ ...whole, whole })),
  });
  const plain = withoutRoute(on('search')).fingerprint;

  test.for([
    [{ fingerprint: plain }, ['admin'], 1],
    [{ fingerprint: on('search').fingerprint }, ['admin'], 0],
    [{ location: '/index.php' }, ['admin'], 1],
    [{ location: '/index.php?page=search' }, ['admin'], 0],
    [{ location: '/index.php*' }, [], 0],
  ] as const)('the suppression %j leaves %j', ([selector, failing, told]) => {
    const policy = {
      failOn: 'high',
      suppressions: [{ ...selector, reason: 'Known', expires: '2999-01-01' }],
    } as const;
    const search = on('search', { first_seen_at: '2000-01-01T00:00:00.000Z' });
    expect(applyPolicy(madeReport([on('search')]), policy).report.gate!.failing).toEqual([]);
    const { report, notices } = applyPolicy(madeReport([on('admin'), search]), policy);
    expect([report.gate!.failing, notices.length]).toEqual([failing, told]);
  });

  test('a test of another route does not resolve a finding of the baseline', () => {
    const after = (page: string) => {
      const coverage = [
        {
          step: 'xss_scan' as const,
          checks: ['xss'],
          place: `GET ${on(page).location} (q)`,
          status: 'completed' as const,
          reason: null,
        },
      ];
      return applyPolicy(madeReport([], { coverage, urls }), {
        baseline: baselineOf(withoutRoute(on('search'))),
      }).report.findings[0]!.change;
    };
    expect([after('admin'), after('search')]).toEqual(['not_retested', 'resolved']);
  });

  test('a stored finding on two routes is new to a baseline that has one', () => {
    const both = on('search', { fingerprint: plain, places: [on('search').location, on('admin').location] });
    const changesAgainst = (...findings: Finding[]) =>
      applyPolicy(madeReport([both]), { baseline: baselineOf(...findings) }).report.findings.map(
        ({ change }) => change,
      );
    expect(changesAgainst(withoutRoute(on('search')))).toEqual(['new']);
    expect(changesAgainst(on('search'), on('admin'))).toEqual(['unchanged']);
  });

  test("the project's finding that was not retested counts although the baseline lacks it", () => {
    const report = madeReport([on('admin', { change: 'not_retested' })]);
    expect(applyPolicy(report, { failOn: 'high', baseline: baselineOf() }).report.gate!.untested).toEqual([
      'admin',
    ]);
  });
});
