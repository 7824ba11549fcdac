import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { folderOwner } from '../../../../src/core/access/accounts/actor.js';
import { loadPlan } from '../../../../src/core/results/scans/lifecycle.js';
import { renewPlan } from '../../../../src/core/results/scans/renew-plan.js';
import { resumeScan } from '../../../../src/core/results/scans/reopen.js';
import { serviceFor } from '../../../../src/core/scanner/steps/github-recon/code-search.js';
import { type ScanRequest, wasSeen } from '../../../../src/index.js';
import { noise } from '../../../labs/fake-credentials.js';
import { scriptedDns } from '../../../labs/name-servers.js';
import { type MockResponse, type Site, site } from '../../../labs/servers.js';
import { Cli } from '../../../support/cli.js';
import { engagement } from '../../../support/engagement.js';

const TOKEN = noise(40, undefined, 'token');
const KEY = `sk_live_${noise(24)}`;
const PASSWORD = `w9${noise(10)}`;

const json = (value: object, status = 200, headers = {}): MockResponse => ({
  status,
  headers: { 'content-type': 'application/json', ...headers },
  body: JSON.stringify(value),
});
const file = (path: string, fragment: string, repository = {}) => ({
  path,
  html_url: `https://github.test/dev/notes/blob/1/${path}`,
  repository: { full_name: 'dev/notes', private: false, ...repository },
  text_matches: [{ fragment }],
});
const LEAK = file('.env', `API=https://api.shop.test/\nSTRIPE=${KEY}\nDB_PASSWORD=${PASSWORD}\n`);
const mentions = (count: number) =>
  Array.from({ length: count }, (_, index) => file(`${index}.md`, 'See shop.test.'));

let github: Site;
let work: Awaited<ReturnType<typeof engagement>>;
let resolver: string;
let files: ReturnType<typeof file>[];
/** What comes in place of the next responses. */
let mishaps: (MockResponse | undefined)[];

beforeAll(async () => {
  github = await site({
    '/search/code': ({ searchParams }, { headers }) => {
      if (headers.authorization !== `Bearer ${TOKEN}`)
        return json({ message: `Bad ${headers.authorization}` }, 401);
      const [page, size] = [Number(searchParams.get('page')), Number(searchParams.get('per_page'))];
      const word = new RegExp(searchParams.get('q')!.split(' ')[1] ?? '', 'i');
      const hits = files.filter(({ text_matches }) => word.test(text_matches[0]!.fragment));
      const items = hits.slice((page - 1) * size, page * size);
      const quoted = headers.accept?.includes('text-match')
        ? items
        : items.map(({ text_matches, ...rest }) => rest);
      const link =
        page * size < Math.min(hits.length, 1000) ? { link: '<http://elsewhere.invalid/>; rel="next"' } : {};
      return (
        mishaps.shift() ??
        json({ total_count: hits.length, incomplete_results: false, items: quoted }, 200, link)
      );
    },
  });
  ({ resolver } = await scriptedDns(() => 'NXDOMAIN'));
});

beforeEach(async () => {
  vi.stubEnv('PARAPET_GITHUB_BASE_URL', github.origin);
  work = await engagement();
  [files, mishaps, github.requests.length] = [[], [], 0];
});

const search = (rest: Partial<ScanRequest> = {}, target: string | string[] = 'https://www.shop.test') =>
  work.scan(target, ['github_recon'], { github_token: TOKEN, resolver, ...rest });
const queries = () =>
  github
    .paths()
    .map((path) => new URLSearchParams(path.split('?')[1]))
    .map((query) => `${query.get('q')} ${query.get('page')}`);

test('it reads every page, and reports what is public, names the domain and is no placeholder', async () => {
  files = [
    ...mentions(230),
    LEAK,
    file('private.env', `shop.test ${KEY}`, { private: true }),
    file('other.env', `myshop.test shop.test.io shop test ${KEY}`),
    file(
      'sample.env',
      `HOST=shop.test\nDB_PASSWORD=changeme123\nA_SECRET=$SECRET_2\npassword = read_v2(name)\n`,
    ),
  ];
  const report = await search({}, ['https://www.shop.test', 'api.shop.test']);
  expect(report.scan).toMatchObject({ status: 'completed', requests: 0 });
  expect(queries().map((query) => query.replace('"shop.test" ', ''))).toEqual([
    '1',
    '2',
    '3',
    'password 1',
    'secret 1',
    'token 1',
  ]);
  expect(
    report.findings.map(({ severity, confidence, evidence }) => [severity, confidence, evidence.summary]),
  ).toEqual([
    ['critical', 'likely', expect.stringContaining('Stripe secret key in dev/notes/.env: sk_live_…')],
    ['medium', 'possible', expect.stringContaining('DB_PASSWORD=[redacted]')],
    ['info', 'confirmed', 'Named in 232 files in 1 repository: api.shop.test, shop.test'],
  ]);
  for (const secret of [KEY, PASSWORD, TOKEN]) expect(JSON.stringify(report)).not.toContain(secret);
});

test('a leak is still there, cannot be told among too many results, and is then gone', async () => {
  files = [LEAK];
  const [leak] = (await search()).findings;
  expect(await work.verdicts([leak!])).toEqual(['still_there']);
  files = mentions(1001);
  expect((await work.retest([leak!]))[0]!.retest).toMatchObject({
    verdict: 'cannot_tell',
    reason: 'Only the first 1,000 of 1,001 results were read',
  });
  files = [];
  expect(await work.verdicts([leak!])).toEqual(['fixed']);
  const rescan = await search();
  expect([rescan.scan.status, rescan.findings.map(({ change }) => change)]).toEqual([
    'completed',
    ['resolved', 'resolved'],
  ]);
});

test('it waits as long as GitHub asks, by whichever header', async () => {
  const now = 1_700_000_000;
  const spent = {
    date: new Date(now * 1000).toUTCString(),
    'x-ratelimit-remaining': '0',
    'x-ratelimit-reset': `${now + 1}`,
  };
  const lastCall = json({ total_count: 101, incomplete_results: false, items: [] }, 200, {
    ...spent,
    link: '<a>; rel="next"',
  });
  mishaps = [json({}, 403, spent), json({}, 429, { 'retry-after': '1' }), lastCall];
  expect((await search()).scan.status).toBe('completed');
  const times = github.requests.map(({ at }) => at);
  expect(times.slice(1).map((at, index) => at - times[index]! > 950)).toEqual([true, true, true]);

  const body = Buffer.from('{"message":"You have exceeded a secondary rate limit"}');
  expect(serviceFor(TOKEN).pauseAfter!({ url: new URL(github.origin), status: 403, headers: {}, body })).toBe(
    60_000,
  );
});

test.each([
  ['a refusal', [json({ message: 'Resource not accessible' }, 403)], 'failed', 'Resource not accessible'],
  ['a long wait', [json({}, 429, { 'retry-after': '3600' })], 'failed', 'a wait of 3600 s'],
  ["a proxy's page", ['<h1>Sign in to the Wi-Fi</h1>'], 'failed', 'other than search results'],
  ['an empty body', [''], 'failed', 'other than search results'],
  ['a time-out', [json({ total_count: 0, incomplete_results: true, items: [] })], 'partial', 'timed out'],
  ['an error on page 2', [undefined, { status: 400, body: '<h1>Whoa</h1>' }], 'partial', 'HTTP 400'],
])('%s is never shown as clean, and is resumed', async (_, responses, status, reason) => {
  [files, mishaps] = [[...mentions(100), LEAK], responses];
  const { scan } = await search();
  expect(scan.steps).toMatchObject([{ status, reason: expect.stringContaining(reason) }]);
  await resumeScan(work.store, scan.id);
  const resumed = await work.run(scan.id);
  expect([resumed.scan.status, resumed.findings.filter(wasSeen).length]).toEqual(['completed', 3]);
});

test('nothing is sent without a token, nor of a private name or an address', async () => {
  const reasonOf = async (...args: Parameters<typeof search>) => (await search(...args)).scan.steps[0];
  expect([
    await reasonOf({ github_token: undefined }),
    await reasonOf({}, 'wiki.corp'),
    await reasonOf({}, '127.0.0.1'),
  ]).toMatchObject([
    { status: 'skipped', reason: expect.stringContaining('PARAPET_GITHUB_TOKEN') },
    { status: 'skipped', reason: expect.stringContaining('Private names') },
    { status: 'skipped', reason: 'No target is a domain name' },
  ]);
  expect(github.requests).toEqual([]);
});

test("a user's token is not used for another", async () => {
  const plan = await loadPlan(work.store, (await search()).scan.id);
  const other = { ...folderOwner(), id: 'another' };
  expect((await renewPlan(work.db, plan, {}, other)).github).toBeNull();
  const theirs = await renewPlan(work.db, plan, { github_token: 'their-token' }, other);
  expect(theirs.github!.token).toBe('their-token');
  expect((await renewPlan(work.db, theirs, {}, folderOwner())).github).toBeNull();
});

test('the command line takes the token from its variable, and it shows nowhere', async () => {
  const [cli, wrong] = [new Cli(), noise(40, undefined, 'wrong')];
  const args = ['scan', 'shop.test', '--steps', 'github_recon', '--resolver', resolver, '-f', 'json'];
  const { stdout, stderr, exitCode } = await cli.run(args, { env: { PARAPET_GITHUB_TOKEN: wrong } });
  expect([exitCode, github.requests[0]!.headers.authorization]).toEqual([3, `Bearer ${wrong}`]);
  expect(stdout).toContain('HTTP 401');
  const stored = readdirSync(cli.home).map((name) => readFileSync(join(cli.home, name), 'latin1'));
  expect([stdout, stderr, stored].join()).not.toContain(wrong);
});
