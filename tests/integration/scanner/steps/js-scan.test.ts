import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { jsScan } from '../../../../src/core/scanner/steps/js-scan/step.js';
import type { RequestTemplate } from '../../../../src/core/scanner/web/requests/request-template.js';
import type { Report } from '../../../../src/core/shared/contracts/report.js';
import { type ScanOptions, scan } from '../../../../src/index.js';
import { noise } from '../../../labs/fake-credentials.js';
import { links, type MockResponse, type Site, site, typed } from '../../../labs/servers.js';
import { findingsOf, gapsIn } from '../../../support/reports.js';
import { scratchFolder } from '../../../support/resources.js';

const FLAWED = 'out.innerHTML = new URLSearchParams(location.search).get("name");';
const SECRET = noise(36);
const TOKEN = `${'gh'}p_${SECRET}`;

const script = (code: string): MockResponse => typed('text/javascript', code);
const loading = (...urls: string[]): string => urls.map((url) => `<script src="${url}"></script>`).join('');
const mapOf = (files: Record<string, string>): string =>
  JSON.stringify({
    version: 3,
    sources: Object.keys(files),
    sourcesContent: Object.values(files),
    mappings: 'AAAA',
  });

function scanned(lab: Site, options: Omit<ScanOptions, 'targets'> = {}): Promise<Report> {
  return scan(lab.origin, { steps: ['js_scan'], ...options });
}

function parametersOf(report: Report, check: string): (string | null)[] {
  return findingsOf(report, check)
    .map(({ parameter }) => parameter)
    .sort();
}

async function operationsOf(
  lab: Site,
  options: Omit<ScanOptions, 'targets'> = {},
): Promise<RequestTemplate[]> {
  const consumes = vi.spyOn(jsScan, 'consumes').mockReturnValue(['page', 'request_template']);
  const listener = vi.spyOn(jsScan, 'onLead');
  await scanned(lab, options);
  const operations = listener.mock.calls.flatMap(([lead]) =>
    lead.kind === 'request_template' ? [lead.data] : [],
  );
  listener.mockRestore();
  consumes.mockRestore();
  // The crawl shares each GET once more, when it has fetched it.
  return operations.filter(({ url }, index) => operations.findIndex((other) => other.url === url) === index);
}

describe('endpoints', () => {
  test('go to the crawl, unless they are dangerous or out of scope', async () => {
    const outside = await site({});
    const lab = await site({
      '/': loading('/app.js'),
      '/app.js': script(`const api = "/api", other = "http:" + "//${outside.endpoint}";
        fetch(api + "/" + "orders"); fetch(api + "/" + "log" + "out"); fetch(other + "/" + "data");`),
      '/api/orders': links('/behind'),
    });
    const report = await scanned(lab);
    expect(lab.paths()).toEqual(expect.arrayContaining(['/api/orders', '/behind']));
    expect(lab.paths()).not.toContain('/api/logout');
    expect(outside.connections).toBe(0);
    expect(JSON.stringify(report)).toContain(`${outside.origin}/data`);
    expect(report.scan.status).toBe('completed');
  });

  test('lie one link deeper than their script', async () => {
    const lab = await site({ '/': loading('/app.js'), '/app.js': script('fetch("/" + "deep")') });
    await scanned(lab, { depth: 1 });
    expect(lab.paths()).not.toContain('/deep');
    await scanned(lab, { depth: 2 });
    expect(lab.paths()).toContain('/deep');
  });

  test('are shared with their inputs, and nothing is posted', async () => {
    const lab = await site({
      '/': `<script>
        fetch("/users/" + id + "?tab=" + tab);
        axios.post("/notes", { text });
        $.post("/rpc", { action: "delete", id });
        axios.post("/account", { newPassword });
      </script>`,
    });
    expect(await operationsOf(lab, { allow_writes: true })).toMatchObject([
      { method: 'GET', url: `${lab.origin}/users/1?tab=test`, pathInputs: [{ name: 'id', segment: 2 }] },
      {
        method: 'POST',
        url: `${lab.origin}/notes`,
        body: { type: 'json', value: { text: 'test' } },
      },
    ]);
    const { withheld } = await scan(lab.origin, { steps: ['js_scan'] });
    expect(withheld.map(({ url, code }) => `${new URL(url).pathname} ${code}`)).toEqual([
      '/account credentials',
      '/notes post',
      '/rpc deletion',
    ]);
    expect((await operationsOf(lab, { forms: false })).map(({ method }) => method)).toEqual(['GET']);
    expect(lab.requests.filter(({ method }) => method !== 'GET')).toEqual([]);
  });
});

test('an inline script on many pages is examined once', async () => {
  const page = `${links('/a', '/b', '/c')}<script>${FLAWED}</script><script type="text/template">eval(location.hash)</script>`;
  const lab = await site({
    '/': page,
    '/a': page,
    '/b': page,
    '/c': `${page}<script>eval(window.name)</script>`,
  });
  const report = await scanned(lab);
  const found = findingsOf(report, 'js-unsafe-sink');
  expect(
    found.map(({ location, parameter, confidence }) => [location, parameter, confidence]).sort(),
  ).toEqual([
    [`${lab.origin}/`, 'location.search → innerHTML', 'likely'],
    [`${lab.origin}/c`, 'window.name → eval', 'likely'],
  ]);
  expect(lab.paths().filter((path) => path === '/a' || path === '/b')).toHaveLength(2);
});

test('a credential is neither stored nor sent', async () => {
  const lab = await site({
    '/': `${loading('/app.js')}<script type="application/json">{"key": "${TOKEN}"}</script>`,
    '/app.js': script(`const k = "${TOKEN}"; fetch("/me?k=" + k); eval(window.name + "${TOKEN}")`),
  });
  const home = scratchFolder();
  const report = await scanned(lab, { home, js_files: [{ name: 'own.js', content: `k = "${TOKEN}"` }] });

  const found = findingsOf(report, 'js-exposed-credential');
  expect(found.map(({ places }) => places.toSorted()).sort()).toEqual([
    [`${lab.origin}/`, `${lab.origin}/app.js`],
    ['own.js'],
  ]);
  expect(findingsOf(report, 'js-unsafe-sink')).toHaveLength(1);
  const stored = readdirSync(home).map((file) => readFileSync(join(home, file), 'latin1'));
  expect(
    [JSON.stringify([report, lab.requests]), ...stored].some((text) => text.includes(SECRET.slice(4, 16))),
  ).toBe(false);
});

test('the crawl leaves alone a URL that holds a credential', async () => {
  const lab = await site({
    '/': loading('/app.js'),
    '/app.js': script(`fetch("/me?k=${TOKEN}"); fetch("https://hooks.lab.invalid/${TOKEN}")`),
  });
  const report = await scanned(lab);
  expect(findingsOf(report, 'js-exposed-credential')).toHaveLength(1);
  expect(JSON.stringify([report, lab.paths()])).not.toContain(SECRET);
});

describe('source maps', () => {
  test('are recognised by their content, and their sources examined', async () => {
    const lab = await site({
      '/': loading('/named.js', '/bare.js', '/embedded.js', '/none.js', '/json.js'),
      '/named.js': script(`${FLAWED}\n//# sourceMappingURL=maps/1`),
      '/maps/1': typed(
        'application/octet-stream',
        mapOf({ 'a.js': FLAWED, 'b.ts': `let a: B; // ${TOKEN}` }),
      ),
      '/bare.js': script('a()'),
      '/bare.js.map': typed('application/json', mapOf({ 'node_modules/a/index.js': 'a()' })),
      '/embedded.js': script(
        `a()\n//# sourceMappingURL=data:application/json;base64,${btoa(mapOf({ 'c.js': 'a()' }))}`,
      ),
      '/none.js': script('a()\n//# sourceMappingURL=none.js.map'),
      '/json.js': script('a()'),
      '/json.js.map': typed('application/json', '{"version": 3, "error": "not found"}'),
      '*': '<html>The same page for every path</html>',
    });
    const report = await scanned(lab);
    const maps = findingsOf(report, 'js-source-map');
    expect(maps.map(({ location, severity }) => `${new URL(location).pathname} ${severity}`).sort()).toEqual([
      '/bare.js.map info',
      '/embedded.js low',
      '/maps/1 low',
    ]);
    expect(findingsOf(report, 'js-exposed-credential')[0]?.evidence.summary).toContain('of b.ts');
    expect(findingsOf(report, 'js-unsafe-sink')).toHaveLength(1);
    expect(gapsIn(report)).toEqual([]);
  });
});

describe('bundles', () => {
  test('a library that only the licence file names is reported with that evidence', async () => {
    const lab = await site({
      '/': loading('/js/main.js'),
      '/js/main.js': script('/*! For license information please see main.js.LICENSE.txt */\n(()=>{})()'),
      '/js/main.js.LICENSE.txt': typed(
        'text/plain',
        '/*!\n * jQuery JavaScript Library v1.12.4\n * MIT\n */',
      ),
    });
    const [found, ...others] = findingsOf(await scanned(lab), 'js-library');
    expect(others).toEqual([]);
    expect(found).toMatchObject({
      parameter: 'jquery@1.12.4',
      location: `${lab.origin}/js/main.js.LICENSE.txt`,
    });
    expect(found?.evidence.exchanges[0]?.response).toContain('jQuery JavaScript Library v1.12.4');
  });

  test('a version is not taken from a neighbour with the same minified name', async () => {
    const lab = await site({
      '/': loading('/main.js'),
      '/main.js': script(
        '!function(){function r(){}r.version="2.10.3",r.use=u}(),function(){function r(){}r.version="2.29.4",r.isMoment=i,r.duration=d}()',
      ),
    });
    expect(parametersOf(await scanned(lab), 'js-library')).toEqual(['moment@2.29.4']);
  });

  test("a page's own broken script is searched and listed, and leaves the scan complete", async () => {
    const lab = await site({ '/': `<p>Walls</p><script>var every = ; function f(){${FLAWED}}</script>` });
    const report = await scanned(lab);
    expect([report.scan.status, report.findings.map(({ check }) => check)]).toEqual([
      'completed',
      ['js-unsafe-sink'],
    ]);
    expect(report.coverage).toContainEqual(
      expect.objectContaining({ status: 'skipped', reason: expect.stringContaining('syntax error') }),
    );
  });

  test('a 10 MB line is searched as far as it can be, and coverage says so', async () => {
    const lab = await site({
      '/': loading('/huge.js'),
      '/huge.js': script(`${'a=1;'.repeat(2_500_000)}k="${TOKEN}";function f(){${FLAWED}}`),
    });
    const report = await scanned(lab);
    expect(report.findings.map(({ check }) => check).sort()).toEqual([
      'js-exposed-credential',
      'js-unsafe-sink',
    ]);
    expect(gapsIn(report)).toEqual([]);
    expect(report.coverage).toContainEqual(
      expect.objectContaining({ status: 'skipped', reason: expect.stringContaining('too large') }),
    );
  });
});

describe("the user's files", () => {
  test('a list may hold URLs and sources', async () => {
    const outside = await site({});
    const lab = await site({ '/': 'Hello', '/unlinked.js': script(FLAWED) });
    const content = JSON.stringify({
      title: 'Our scripts',
      scripts: [
        '/unlinked.js',
        `${outside.origin}/a.js`,
        '/gone.js',
        { name: 'b.js', content: 'eval(window.name)' },
      ],
      extra: 'fetch("/" + "hidden")',
    });
    const report = await scanned(lab, { js_files: [{ name: 'list.json', content }] });
    expect(
      findingsOf(report, 'js-unsafe-sink')
        .map(({ location }) => location)
        .sort(),
    ).toEqual([`${lab.origin}/unlinked.js`, 'list.json#b.js']);
    expect(lab.paths()).toContain('/hidden');
    expect(outside.connections).toBe(0);
    expect(gapsIn(report).map(({ place }) => place)).toEqual([`${lab.origin}/gone.js`]);
  });

  test.each([
    ['[1, ', 'Invalid JSON'],
    ['"a.js"', 'must contain a JSON object or array'],
    ['[1, 2]', 'neither the URL nor the source'],
    [' ', 'empty'],
  ])('%j is refused before anything is sent', async (content, message) => {
    const lab = await site({});
    await expect(scanned(lab, { js_files: [{ name: 'list.json', content }] })).rejects.toThrow(message);
    expect(lab.connections).toBe(0);
  });
});
