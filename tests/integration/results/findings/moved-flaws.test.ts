import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { readBaseline } from '../../../../src/core/results/ci/baseline.js';
import { applyPolicy } from '../../../../src/core/results/ci/policy.js';
import { fingerprintOf } from '../../../../src/core/scanner/places/fingerprint.js';
import type { Report } from '../../../../src/index.js';
import { certificate } from '../../../labs/certificates.js';
import { dnsLab } from '../../../labs/dns.js';
import { noise } from '../../../labs/fake-credentials.js';
import {
  HARDENED,
  type Handler,
  links,
  type MockResponse,
  redirect,
  site,
  typed,
} from '../../../labs/servers.js';
import { engagement } from '../../../support/engagement.js';
import { lacks, programPath } from '../../../support/programs.js';
import { checksIn, findingsOf } from '../../../support/reports.js';

type Pages = Record<string, MockResponse | Handler>;

const script = (code: string) => typed('text/javascript', code);
const changesOf = (report: Report, check: string) => findingsOf(report, check).map(({ change }) => change);

function deploy(pages: Pages, next: Pages): void {
  for (const path of Object.keys(pages)) delete pages[path];
  Object.assign(pages, next);
}

describe('a new build', () => {
  const FLAWED = `const key = "ghp_${noise(36)}"; out.innerHTML = location.hash;`;
  const MAP = JSON.stringify({ version: 3, sources: ['a.js'], sourcesContent: ['let a'], mappings: '' });
  const build = (hash: string, code: string, map?: MockResponse): Pages => ({
    '/': `<script src="/index-${hash}.js"></script>`,
    [`/index-${hash}.js`]: script(code),
    ...(map ? { [`/index-${hash}.js.map`]: map } : {}),
  });

  test.for<[string, Pages]>([
    ['404', {}],
    ['the start page', { '*': '<!doctype html><p>App</p>' }],
  ])('whose old bundle answers with %s has the same findings, until the flaw is gone', async ([, rest]) => {
    const pages = { ...build('DiwrgTda', FLAWED, typed('application/json', MAP)), ...rest };
    const [app, { scan, verdicts }] = [await site(pages), await engagement()];
    const { findings } = await scan(app.origin, ['js_scan']);
    expect(findings).toHaveLength(3);

    deploy(pages, { ...build('B7x_q-9z', FLAWED, typed('application/json', MAP)), ...rest });
    expect(await verdicts(findings)).toEqual(findings.map(() => 'cannot_tell'));
    const changes = async () => (await scan(app.origin, ['js_scan'])).findings.map(({ change }) => change);
    expect(await changes()).toEqual(findings.map(() => 'unchanged'));

    deploy(pages, { ...build('0a1b2c3d', 'let a'), ...rest });
    expect(await changes()).toEqual(findings.map(() => 'resolved'));
  });

  test('that refuses its source map has fixed all that the map gave away', async () => {
    const pages = build(
      'DiwrgTda',
      'let a',
      typed('application/json', MAP.replace('let a', `k='ghp_${noise(36)}'`)),
    );
    const [app, { scan, verdicts }] = [await site(pages), await engagement()];
    const { findings } = await scan(app.origin, ['js_scan']);
    deploy(pages, build('DiwrgTda', 'let a', { status: 403 }));
    expect(await verdicts(findings)).toEqual(['fixed', 'fixed']);
  });

  test('is told from another script', () => {
    const prints = (...names: string[]) =>
      new Set(names.map((name) => fingerprintOf('flaw', `http://a.test/${name}`, null))).size;
    expect(prints('main.3f9a1c2e.chunk.js', 'main.77d0b415.chunk.js')).toBe(1);
    expect(prints('app-checkout.js', 'app-settings.js', 'app-3f9a1c2e.js', 'pay-3f9a1c2e.js')).toBe(4);
  });
});

describe('a weakness of a whole origin', () => {
  test('is not fixed by moving the pages, or by moving to HTTPS', async () => {
    const pages: Pages = { '/': '<form method=post><input type=password name=pw></form>' };
    const [app, { scan, verdicts }] = [await site(pages), await engagement()];
    const report = await scan(app.origin, ['web_crawl']);
    const csp = report.findings.filter(({ check }) => /content-security/.test(check));

    deploy(pages, { '/': redirect('/en/'), '/en/': '<p>Home</p>' });
    expect(await verdicts(csp)).toEqual(['cannot_tell']);
    deploy(pages, { '*': redirect('https://127.0.0.1/') });
    expect(await verdicts(csp)).toEqual(['cannot_tell']);
  });

  test('is not fixed when its only page is gone, until a scan has looked elsewhere', async () => {
    const cookie = { headers: { ...HARDENED, 'set-cookie': 'cart=1; SameSite=Lax' }, body: 'Cart' };
    const pages: Pages = { '/': links('/cart'), '/cart': cookie };
    const [app, { scan, verdicts }] = [await site(pages), await engagement()];
    const found = findingsOf(await scan(app.origin, ['web_crawl']), 'cookie-without-httponly');

    deploy(pages, { '/': links('/basket'), '/basket': cookie });
    expect(await verdicts(found)).toEqual(['cannot_tell']);
    const shallow = await scan(app.origin, ['web_crawl'], { depth: 0 });
    expect(changesOf(shallow, 'cookie-without-httponly')).toEqual(['not_retested']);
    pages['/basket'] = 'Cart';
    expect(changesOf(await scan(app.origin, ['web_crawl']), 'cookie-without-httponly')).toEqual(['resolved']);
  });

  test('a cookie is not fixed because the session has it already', async () => {
    let [flags, setsAtSignIn] = ['', false];
    const app = await site({
      '/login': (_, { method }) =>
        method === 'POST'
          ? redirect('/', { 'set-cookie': ['sid=1; HttpOnly', ...(setsAtSignIn ? [`cart=1${flags}`] : [])] })
          : '<form method=post><input name=user><input name=pw type=password></form>',
      '/': (_, { headers }) => (headers.cookie?.includes('sid') ? links('/cart') : redirect('/login')),
      '/cart': (_, { headers }) =>
        headers.cookie?.includes('cart')
          ? 'Cart'
          : { headers: { 'set-cookie': `cart=1${flags}` }, body: 'Cart' },
    });
    const { scan, verdicts } = await engagement();
    const login = { url: '/login', user: 'editor', password: 'a-long-password' };
    const found = findingsOf(await scan(app.origin, ['web_crawl'], { login }), 'cookie-without-httponly');

    expect(await verdicts(found)).toEqual(['still_there']);
    setsAtSignIn = true;
    expect(await verdicts(found)).toEqual(['cannot_tell']);
    [flags, setsAtSignIn] = ['; HttpOnly', false];
    expect(await verdicts(found)).toEqual(['fixed']);
  });

  test('a weak policy is not fixed by sending none', async () => {
    const withPolicy = (policy: string) => ({
      headers: { 'content-security-policy': policy },
      body: '<p>Home</p>',
    });
    const pages: Pages = { '/': withPolicy('script-src *') };
    const [app, { scan, verdicts }] = [await site(pages), await engagement()];
    const found = findingsOf(
      await scan(app.origin, ['web_security_advanced']),
      'weak-content-security-policy',
    );

    pages['/'] = '<p>Home</p>';
    expect(await verdicts(found)).toEqual(['cannot_tell']);
    pages['/'] = withPolicy("script-src 'self'");
    expect(await verdicts(found)).toEqual(['fixed']);
  });
});

test('a certificate that was about to expire is fixed by renewing it, and not by expiring', async () => {
  const { scan, verdicts } = await engagement();
  let app = await site({ '/': 'Home' }, { tls: await certificate({ valid: [-360, 5] }) });
  const found = findingsOf(await scan(app.origin, ['ssl_analysis']), 'tls-certificate-expiring');
  const withCertificate = async (valid: [number, number]) => {
    app.stop();
    app = await site({ '/': 'Home' }, { port: app.port, tls: await certificate({ valid }) });
    return verdicts(found);
  };

  expect(await verdicts(found)).toEqual(['still_there']);
  expect(await withCertificate([-360, -1])).toEqual(['cannot_tell']);
  expect(await withCertificate([-1, 90])).toEqual(['fixed']);
  app.stop();
  expect(await verdicts(found)).toEqual(['cannot_tell']);
});

test("a user's template is retested, and a site that is all 404 has fixed nothing", async () => {
  const content = `id: staff-list
info: { name: Staff list, author: test, severity: medium }
http:
  - method: GET
    path: ['{{BaseURL}}/staff.txt', '{{BaseURL}}/team.txt']
    matchers: [{ type: word, words: [salary] }]`;
  const pages: Pages = { '/': 'Home', '/staff.txt': typed('text/plain', 'salary'), '/team.txt': 'Us' };
  const [app, { scan, verdicts }] = [await site(pages), await engagement()];
  const { findings } = await scan(app.origin, ['vuln_scan'], {
    templates: [{ name: 'staff.yaml', content }],
  });

  expect(await verdicts(findings)).toEqual(['still_there']);
  pages['/staff.txt'] = { status: 500 };
  expect(await verdicts(findings)).toEqual(['cannot_tell']);
  deploy(pages, {});
  expect(await verdicts(findings)).toEqual(['cannot_tell']);
  pages['/'] = 'Home';
  expect((await scan(app.origin, ['vuln_scan'])).findings).toMatchObject([{ change: 'not_retested' }]);
  expect(await verdicts(findings)).toEqual(['fixed']);
});

test('the findings of an API without a root are fixed by closing it to anonymous users', async () => {
  const description = {
    openapi: '3.0.0',
    info: { title: 'Orders', version: '1' },
    components: { securitySchemes: { key: { type: 'http', scheme: 'bearer' } } },
    paths: { '/orders': { get: { security: [{ key: [] }], responses: {} } } },
  };
  const pages: Pages = {
    '/openapi.json': typed('application/json', JSON.stringify(description)),
    '/orders': typed('application/json', '[{"id":1,"total":20}]'),
  };
  const [app, { scan, verdicts }] = [await site(pages), await engagement()];
  const { findings } = await scan(app.origin, ['api_security']);

  expect(await verdicts(findings)).toEqual(['still_there', 'still_there']);
  deploy(pages, { '/orders': { status: 401 } });
  expect(await verdicts(findings)).toEqual(['fixed', 'fixed']);
});

test.skipIf(lacks('chromium'))(
  'DOM XSS is not fixed by a script that fails to load',
  { timeout: 120_000 },
  async () => {
    const writing = (property: string) => script(`out.${property} = decodeURIComponent(location.hash)`);
    const pages: Pages = {
      '/': '<p id=out></p><script src=/app.js></script>',
      '/app.js': writing('innerHTML'),
    };
    const [app, { scan, verdicts }] = [await site(pages), await engagement()];
    process.env.PARAPET_CHROMIUM = programPath('chromium');
    try {
      const found = findingsOf(await scan(app.origin, ['xss_scan']), 'dom-xss');
      pages['/app.js'] = { status: 500 };
      expect(await verdicts(found)).toEqual(['cannot_tell']);
      pages['/app.js'] = writing('textContent');
      expect(await verdicts(found)).toEqual(['fixed']);
    } finally {
      process.env.PARAPET_CHROMIUM = '/nonexistent';
    }
  },
);

test('an asset keeps its findings over HTTPS on another host and port, and is retested there', async () => {
  const { scan } = await engagement();
  const preview = async (host: string, isFixed = false) => {
    const tls = await certificate({ names: [host], valid: isFixed ? [-1, 90] : [-90, -1] });
    const page: Handler = (_, { headers }) =>
      `<script>out.innerHTML = location.hash</script>${isFixed ? '' : `<img src="http://${headers.host}/a.png">`}`;
    const app = await site({ '/': page }, { host, tls });
    const report = await scan(app.origin, ['web_crawl', 'js_scan', 'ssl_analysis'], { asset: 'shop' });
    app.stop();
    return report;
  };
  const checksThat = (change: string, report: Report) =>
    checksIn({ ...report, findings: report.findings.filter((finding) => finding.change === change) });

  const first = await preview('127.0.0.2');
  expect(checksThat('unchanged', await preview('127.0.0.3'))).toEqual(checksIn(first));
  expect(checksThat('resolved', await preview('127.0.0.4', true))).toEqual([
    'mixed-passive-content',
    'tls-certificate-expired',
  ]);
});

test("a baseline's finding is not resolved by a scan that is not signed in", async () => {
  const app = await site({
    '/': ({ searchParams }, { headers }) =>
      `<p>${headers.authorization ? searchParams.get('q') : 'Members only'}</p>`,
  });
  const scanAnew = async (headers: string[]) =>
    (await engagement()).scan(`${app.origin}/?q=a`, ['xss_scan'], { headers });
  const content = JSON.stringify(await scanAnew([`Authorization: Bearer ${noise(20)}`]));
  const { report } = applyPolicy(await scanAnew([]), {
    baseline: readBaseline({ name: 'baseline.json', content }),
  });
  expect(changesOf(report, 'reflected-xss')).toEqual(['not_retested']);
});

test('a form that has gained a token is sent with it: its CSRF is fixed, and its XSS is not', async () => {
  let [wantsToken, showsToken] = [false, true];
  const app = await site({
    '/': () => ({
      headers: { 'set-cookie': 'sid=1' },
      body: `<form method=post action=/save><input name=note>${wantsToken && showsToken ? '<input type=hidden name=_token value=t0>' : ''}</form>`,
    }),
    '/save': (_, request, response) =>
      void text(request).then((body) => {
        const fields = new URLSearchParams(body);
        const isRefused = wantsToken && fields.get('_token') !== 't0';
        response.writeHead(isRefused ? 419 : 200, { 'content-type': 'text/html' });
        response.end(isRefused ? 'Page expired' : `<p>Saved ${fields.get('note')}`);
      }),
  });
  const { scan, verdicts } = await engagement();
  const report = await scan(app.origin, ['xss_scan', 'web_security_advanced'], { submit: ['/save'] });
  const found = ['reflected-xss', 'csrf'].flatMap((check) => findingsOf(report, check));

  [wantsToken, showsToken] = [true, false];
  expect(await verdicts(found)).toEqual(['cannot_tell', 'cannot_tell']);
  showsToken = true;
  expect(await verdicts(found)).toEqual(['still_there', 'fixed']);
});

test('a flaw that has moved to www. is resolved once it is gone there', async () => {
  let [hasMoved, isFixed] = [false, false];
  const app = await site({
    '/': ({ search, searchParams }, { headers: { host } }) =>
      hasMoved && !host?.startsWith('www.')
        ? redirect(`http://www.${host}/${search}`)
        : `<p>${isFixed ? '' : searchParams.get('q')}`,
  });
  const { resolver } = await dnsLab(() => '127.0.0.1');
  const { scan } = await engagement();
  const changes = async () =>
    changesOf(
      await scan(`http://shop.test:${app.port}/?q=a`, ['xss_scan'], { resolver }),
      'reflected-xss',
    ).sort();

  expect(await changes()).toEqual(['new']);
  hasMoved = true;
  expect(await changes()).toEqual(['new', 'not_retested']);
  isFixed = true;
  expect(await changes()).toEqual(['resolved', 'resolved']);
});

test('a flaw that only time shows is not called fixed when the server has become uneven', async () => {
  let [isUneven, controls] = [false, 0];
  const lab = await site({
    '/': links('/ping?host=a'),
    '/ping': (url, _request, response) => {
      const asked = /;sleep (\d)/.exec(url.searchParams.get('host') ?? '')?.[1];
      const noise = isUneven && asked === '0' && controls++ % 2 === 0 ? 600 : 0;
      setTimeout(() => response.writeHead(200, HARDENED).end('Queued.'), 1000 * Number(asked ?? 0) + noise);
      return undefined;
    },
  });
  const { scan, verdicts } = await engagement();
  const found = (await scan(lab.origin, ['vuln_scan'])).findings.filter(
    ({ check }) => check === 'command-injection',
  );
  isUneven = true;
  expect(await verdicts(found)).toEqual(['cannot_tell']);
});
