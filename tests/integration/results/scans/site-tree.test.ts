import { beforeAll, expect, test } from 'vitest';
import type { Survey } from '../../../../src/core/results/site-tree/gather.js';
import { siteTreeOf } from '../../../../src/core/results/site-tree/site-tree.js';
import { type SitePlace, sitePlaceSchema } from '../../../../src/core/shared/contracts/site-tree.js';
import { links, type Site, site } from '../../../labs/servers.js';
import { Cli } from '../../../support/cli.js';

const cli = new Cli();
const records = Array.from({ length: 6 }, (_, at) => `/shop/item?id=${at + 1}`);
let app: Site;
let places: SitePlace[];

const at = (path: string) => places.find(({ url }) => url === app.origin + path);

beforeAll(async () => {
  const others = [
    '/about',
    '/contact',
    '/admin/',
    '/private/pay',
    '/gone',
    '/fault',
    'https://other.invalid/',
  ];
  app = await site({
    '/': links('/search?q=stone', ...records, ...others),
    '/search': (url) => `<p>Results for ${url.searchParams.get('q')}</p>`,
    '/shop/item': '<h1>An item</h1>',
    '/about': { headers: { 'content-type': 'text/plain' }, body: 'About us' },
    '/contact': '<form method="post" action="/contact/send"><textarea name="message"></textarea></form>',
    '/admin/': { status: 403 },
    '/fault': { status: 500 },
  });
  await cli.scan([app.origin, '--steps', 'web_crawl,xss_scan', '--no-browser', '--exclude', '/private']);
  places = sitePlaceSchema.array().parse(await cli.json(['scans', 'tree']));
});

test('each place has the status of what the server really received there', () => {
  const paths = ['/search?q=stone', '/about', '/contact/send', '/admin/', '/private/pay', '/fault'];
  expect(paths.map((path) => at(path)?.status)).toEqual([
    'tested',
    'read',
    'withheld',
    'not_reached',
    'not_reached',
    'not_reached',
  ]);
  expect(at('/search?q=stone')).toMatchObject({
    probed: expect.arrayContaining(['GET q']),
    checks: expect.arrayContaining(['reflected-xss']),
    findings: [{ severity: 'high', parameter: 'q' }],
  });
  expect(at('/contact/send')?.withheld).toMatchObject([{ method: 'POST' }]);
  expect(at('/private/pay')?.untested[0]?.reason).toMatch(/exclude/i);
  expect(places.filter(({ url }) => /gone|other\.invalid|robots/.test(url))).toEqual([]);
});

test('a place where a check was left out is only partly tested', () => {
  const reason = 'DOM XSS was not tested: there is no browser';
  const url = 'http://shop.test/?q=1';
  const row = { step: 'xss_scan' as const, status: 'completed' as const, reason: null };
  const probed = { ...row, place: `GET ${url} (q)`, checks: ['reflected-xss'] };
  const left = { ...row, place: url, checks: ['dom-xss'], status: 'skipped' as const, reason };
  const statusWith = (...coverage: Survey['coverage']) =>
    siteTreeOf({ urls: [], withheld: [], refused: [], findings: [], coverage }).places.at(-1)?.status;
  expect([statusWith(probed), statusWith(probed, left)]).toEqual(['tested', 'partly_tested']);
});

test('a page that stands behind one like it is not shown as tested', () => {
  const probed = records.filter((path) => at(path)?.probed.includes('GET id'));
  expect(probed).toHaveLength(1);
  for (const path of records.filter((one) => !probed.includes(one)))
    expect(at(path)).toMatchObject({ status: 'read', untested: [{ inputs: ['GET id'] }] });
  expect(at('/shop/item')).toMatchObject({ name: 'shop/item', status: null, total: { places: { read: 5 } } });
});

test('the terminal draws it, narrowed by status or by level', async () => {
  const { stdout, stderr } = await cli.run(['scans', 'tree', '--status', 'withheld']);
  expect(stdout.split('\n').filter((line) => !/\[(?:low|info|medium)\]/.test(line))).toEqual([
    expect.stringContaining(`${app.origin}/`),
    expect.stringMatching(/└ contact\b/),
    expect.stringMatching(/^Withheld +└ \/send$/),
    expect.stringMatching(/^ +POST withheld: /),
  ]);
  expect(stderr).toMatch(/\d+ tested, .*1 withheld, 3 not reached/);
  expect((await cli.run(['scans', 'tree', '--levels', 1])).stdout).toMatch(
    /shop\/item {2}\(1 tested, 5 only read\)/,
  );
  expect((await cli.run(['scans', 'tree', '--status', 'clean'])).stderr).toContain('Invalid --status');
});
