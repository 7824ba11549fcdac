import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test, vi } from 'vitest';
import { updateNvd } from '../../../../src/core/features/feeds/update-nvd.js';
import { nvdAdvisoriesOf } from '../../../../src/core/scanner/intel/nvd-store.js';
import { entriesOf } from '../../../../src/core/scanner/intel/stored.js';
import { postgres } from '../../../labs/daemons.js';
import {
  epssOf,
  feed,
  feedSources,
  filesOf,
  kevOf,
  nvdPage,
  nvdRecord,
  RECOG,
  vendorRecord,
} from '../../../labs/feeds.js';
import type { MockResponse } from '../../../labs/servers.js';
import { Cli } from '../../../support/cli.js';
import { lacks } from '../../../support/programs.js';
import { installation, testServer } from '../../../support/server.js';

const ERROR_PAGE = '<!DOCTYPE html><html><title>Maintenance</title></html>';
const signal = new AbortController().signal;

describe.for(['SQLite', 'PostgreSQL'])('on %s', async (engine) => {
  if (engine === 'PostgreSQL' && lacks('postgres')) return test.skip('needs PostgreSQL', () => {});
  const sources = await feedSources();
  const databaseUrl = engine === 'SQLite' ? undefined : (await postgres()).url();
  const { db, folder } = await installation({ databaseUrl, settings: sources.settings });
  const update = async (id: any) => (await folder.call('updateFeed', { feed: id })).feed;
  const nginxIds = async () =>
    (await nvdAdvisoriesOf(db, ['f5:nginx'])).map(({ id }) => id.slice(-1)).join('');
  const asked = () =>
    sources.lab.requests.splice(0).map(({ path }) => new URL(path, sources.lab.origin).searchParams);

  test('KEV and EPSS that arrive later mark and reorder imported findings', async () => {
    const results = [1, 2, 3].map((n) => ({
      check: `CVE-2099-000${n}`,
      cve: [`CVE-2099-000${n}`],
      title: `Flaw ${n}`,
      severity: 'high',
      location: `192.0.2.${n}:443`,
      fingerprint: '',
    }));
    const { scan } = await folder.call('importResults', {}, { files: filesOf(results) });
    const listed = async () => (await folder.call('listFindings', {})).findings;
    const risk = async () => (await folder.call('getStatistics', {})).risk_level;
    expect([(await listed()).map(({ title }) => title), await risk()]).toEqual([
      ['Flaw 1', 'Flaw 2', 'Flaw 3'],
      'HIGH',
    ]);

    await feed(db, kevOf('CVE-2099-0003'), gzipSync(epssOf({ 'CVE-2099-0002': 0.6, 'CVE-2099-0001': 0.01 })));
    expect(await listed()).toMatchObject([
      {
        title: 'Flaw 3',
        exploit_available: true,
        threat: { kev_added: '2024-02-03', ransomware: true, epss: null },
      },
      { title: 'Flaw 2', exploit_available: true, threat: { kev_added: null, epss: 0.6 } },
      { title: 'Flaw 1', exploit_available: false, threat: { epss: 0.01 } },
    ]);
    expect(await risk()).toBe('CRITICAL');
    const report = await folder.call('getResults', { id: scan.id });
    expect(report.advisories.map(({ name }) => name)).toEqual(['CISA KEV', 'FIRST EPSS']);

    await feed(db, kevOf('CVE-2099-0001'));
    expect((await listed()).map(({ title }) => title)).toEqual(['Flaw 1', 'Flaw 2', 'Flaw 3']);
  });

  test('the whole feeds are fetched, after a 429 too, and replace the old ones', async () => {
    let throttled = 0;
    sources.interfere = () =>
      throttled++ === 0 ? { status: 429, headers: { 'retry-after': '0' } } : undefined;
    const feeds = [
      await update('kev'),
      await update('epss'),
      await update('retire'),
      await update('endoflife'),
    ];
    expect(feeds.map(({ state, entries, error }) => [state, entries, error])).toEqual([
      ['current', 3, null],
      ['stale', 1, null],
      ['current', 1, null],
      ['current', 1, null],
    ]);
    expect(await db.selectFrom('feed_entries').select('key').execute()).toHaveLength(6);
  });

  test.for<[MockResponse, RegExp]>([
    [ERROR_PAGE, /it is a web page/],
    ['', /it is empty/],
    ['{}', /it is not data of/],
    [JSON.stringify(kevOf()), /no entry/],
    [JSON.stringify(kevOf('CVE-2099-0009')), /1 entry where 3 are stored/],
    [JSON.stringify(kevOf('CVE-2099-0008', 'CVE-2099-0009')).slice(0, -30), /cut short/],
    [epssOf({ 'CVE-2099-0001': 0.1 }), /it is data of FIRST EPSS/],
    [{ status: 404, body: ERROR_PAGE }, /404/],
    [{ status: 429, headers: { 'retry-after': '3600' } }, /wait of 3600 s/],
  ])('a failed update keeps the old data (%#)', async ([response, error]) => {
    sources.interfere = () => response;
    expect(await update('kev')).toMatchObject({
      entries: 3,
      state: 'current',
      error: expect.stringMatching(error),
    });
    expect((await entriesOf(db, 'kev', ['CVE-2099-0002', 'CVE-2099-0009'])).size).toBe(1);
  });

  test('NVD is paged, waits when throttled, and goes on where it failed', async () => {
    sources.interfere = undefined;
    expect(await update('nvd')).toMatchObject({ state: 'missing', error: 'NVD gave no CVE for any product' });

    vi.stubEnv('PARAPET_NVD_API_KEY', 'a-key-of-the-test');
    sources.records = [1, 2, 3, 4, 5].map((n) => nvdRecord(`CVE-2099-000${n}`, 'f5:nginx'));
    const trouble: MockResponse[] = [
      { status: 403 },
      { status: 429 },
      ERROR_PAGE,
      JSON.stringify(nvdPage([], 5)),
    ];
    sources.interfere = ({ searchParams }) =>
      searchParams.get('startIndex') === '2' ? trouble.shift() : undefined;
    expect(await update('nvd')).toMatchObject({
      state: 'partial',
      entries: 2,
      error: expect.stringMatching(/web page/),
    });
    expect(await update('nvd')).toMatchObject({
      entries: 2,
      error: expect.stringMatching(/without the records/),
    });
    expect(sources.lab.requests.at(-1)!.headers.apikey).toBe('a-key-of-the-test');
    vi.unstubAllEnvs();

    asked();
    expect(await updateNvd(db, { isOffline: false, signal }, 0)).toMatch(/^\d+ products$/);
    expect(await update('nvd')).toMatchObject({ state: 'current', entries: 5, error: null });
    const ofNginx = asked().filter((query) => query.get('virtualMatchString') === 'cpe:2.3:a:f5:nginx');
    expect(ofNginx.map((query) => query.get('startIndex'))).toEqual(['2', '4']);
  });

  test('then only changes are fetched, in windows that NVD allows, and none is lost as pages shift', async () => {
    const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();
    const { progress } = await db
      .selectFrom('feeds')
      .select('progress')
      .where('id', '=', 'nvd')
      .executeTakeFirstOrThrow();
    await db
      .updateTable('feeds')
      .set({ progress: JSON.stringify({ ...JSON.parse(progress!), since: daysAgo(150) }) })
      .where('id', '=', 'nvd')
      .execute();
    const changed = (n: number, cpe: string, rest = {}) =>
      nvdRecord(`CVE-2099-000${n}`, cpe, undefined, { lastModified: daysAgo(140), ...rest });
    sources.records = [
      changed(1, 'f5:nginx', { vulnStatus: 'Rejected' }),
      changed(2, 'other:product'),
      changed(6, 'f5:nginx'),
      changed(7, 'f5:nginx'),
    ];
    sources.interfere = ({ searchParams }) => {
      if (searchParams.get('startIndex') === '2') sources.records[0]!.lastModified = daysAgo(1);
      return undefined;
    };
    expect(await update('nvd')).toMatchObject({ state: 'current', age_days: 0, error: null });
    expect(await nginxIds()).toBe('34567');
    expect(asked().filter((query) => query.has('virtualMatchString'))).toEqual([]);

    await feed(db, nvdPage([nvdRecord('CVE-2099-0006', 'other:product')]));
    expect(await nginxIds()).toBe('34567');
    await feed(db, RECOG);
    await update('nvd');
    expect(asked().flatMap((query) => query.get('virtualMatchString') ?? [])).toEqual([
      'cpe:2.3:a:lab:ferry',
    ]);
  });

  test.for<[string | Buffer, RegExp]>([
    [gzipSync(epssOf({ 'CVE-2099-0001': 0.1 })).subarray(0, -12), /gzip data is damaged/],
    [`${epssOf({})}CVE-2099-0001,7,0.5\n`, /line 3/],
    ['<!DOCTYPE x [<!ENTITY a "b">]><fingerprints/>', /entities/],
    [RECOG.replace('ftp.banner', 'snmp.sys_description'), /are for "snmp/],
    [Buffer.from('fd377a585a00', 'hex'), /xz/],
  ])('one bad file, and none is imported (%#)', async ([content, error]) => {
    await expect(feed(db, kevOf('CVE-2099-0009'), content)).rejects.toThrow(error);
    expect((await entriesOf(db, 'kev', ['CVE-2099-0009'])).size).toBe(0);
  });
});

describe('NVD as it is today', async () => {
  const sources = await feedSources();
  const { db, folder } = await installation({ settings: sources.settings });
  const update = async () => (await folder.call('updateFeed', { feed: 'nvd' })).feed;
  const asked = (name: string) =>
    sources.lab.requests
      .splice(0)
      .flatMap(({ path }) => new URL(path, 'http://a').searchParams.get(name) ?? []);
  const unanalysed = (n: number, published: string, vendor = 'F5', product = 'NGINX Open Source') =>
    vendorRecord(
      `CVE-2099-000${n}`,
      { vendor, product, versions: [{ version: '< 2.0', status: 'affected' }] },
      { published },
    );
  const idsOf = async (cpe: string) =>
    (await nvdAdvisoriesOf(db, [cpe])).map(({ id }) => id.slice(-1)).join('');

  test('a bad key is named, though NVD says only 404', async () => {
    sources.interfere = () => ({ status: 404, headers: { message: 'Invalid apiKey.' } });
    expect((await update()).error).toMatch(/HTTP 404 Not Found: Invalid apiKey\.$/);
  });

  test('a page that is too slow is asked for again, smaller, also in the next turn', async () => {
    sources.records = [nvdRecord('CVE-2099-0001', 'f5:nginx')];
    sources.interfere = ({ searchParams }) =>
      Number(searchParams.get('resultsPerPage')) > 200 ? { status: 524, body: 'error code: 524' } : undefined;
    asked('');
    for (const _ of [1, 2]) await updateNvd(db, { isOffline: false, signal }, 0);
    expect(asked('resultsPerPage')).toEqual(['2000', '500', '125', '125']);

    sources.interfere = () => ({ status: 522 });
    expect((await update()).error).toMatch(/after 4 attempts. HTTP 522/);
    sources.interfere = undefined;
    expect(await update()).toMatchObject({ state: 'current', error: null });
    asked('');
    await update();
    expect(asked('resultsPerPage')).toEqual(['2000']);
  });

  test('data that an earlier release fetched is partial until the CVEs without a CPE are filled in', async () => {
    const row = db.selectFrom('feeds').select('progress').where('id', '=', 'nvd');
    const { backfill: _, ...before } = JSON.parse((await row.executeTakeFirstOrThrow()).progress!);
    await db
      .updateTable('feeds')
      .set({ progress: JSON.stringify(before) })
      .where('id', '=', 'nvd')
      .execute();
    expect((await folder.call('listFeeds', {})).feeds).toContainEqual(
      expect.objectContaining({ id: 'nvd', state: 'partial' }),
    );

    const dates = ['2024-03-01', '2024-03-02', '2024-03-03', new Date(Date.now() - 86_400_000).toISOString()];
    sources.records.push(
      ...dates.map((date, index) => unanalysed(index + 2, date)),
      unanalysed(6, '2025-01-01', 'Lab', 'Ferry'),
    );
    expect(await update()).toMatchObject({ state: 'current', error: null });
    expect(await idsOf('f5:nginx')).toBe('12345');
    asked('');
    await update();
    expect(asked('pubStartDate')).toEqual([]);

    await feed(db, RECOG);
    await update();
    expect(await idsOf('lab:ferry')).toBe('6');
  });
});

test('on a server anyone sees the feeds, only admins change them, and that is audited', async () => {
  const sources = await feedSources();
  const server = await testServer({ settings: sources.settings });
  const [user, admin] = [await server.user(), await server.user({ role: 'admin' })];
  await expect(user.call('updateFeed', { feed: 'kev' })).rejects.toThrow(/Access Denied/);
  await expect(user.call('importFeeds', {}, { files: filesOf(RECOG) })).rejects.toThrow(/Access Denied/);
  expect(sources.lab.requests).toEqual([]);

  await admin.call('updateFeed', { feed: 'kev' });
  const { files } = await admin.call('importFeeds', {}, { files: filesOf(gzipSync(RECOG)) });
  expect(files).toEqual([{ name: 'file1', feed: 'recog', entries: 2, skipped: 1 }]);
  const { feeds } = await user.call('listFeeds', {});
  expect(feeds.filter(({ state }) => state === 'current').map(({ id }) => id)).toEqual(['kev', 'recog']);
  const log = await server.db
    .selectFrom('audit_log')
    .select('action')
    .where('actor', '=', admin.email)
    .where('action', 'like', 'feed.%')
    .orderBy('at')
    .execute();
  expect(log).toEqual([{ action: 'feed.update' }, { action: 'feed.import' }]);
});

test('the commands import, update and show the age, and --offline reaches only a mirror', async () => {
  const [cli, { lab }] = [new Cli(), await feedSources()];
  writeFileSync(join(cli.cwd, 'scores'), gzipSync(epssOf({ 'CVE-2099-0001': 0.2 })));
  expect(await cli.json(['feeds', 'import', 'scores'])).toMatchObject([{ feed: 'epss', entries: 1 }]);

  const updated = await cli.run(['feeds', 'update', 'kev', 'epss', '--offline'], {
    env: { PARAPET_KEV_BASE_URL: lab.origin },
  });
  expect(updated).toMatchObject({ exitCode: 3, stderr: expect.stringMatching(/EPSS is a public source/) });
  expect(updated.stdout).toMatch(/kev\s+CISA KEV\s+current\s+3/);
  expect((await cli.json(['doctor'])).find(({ check }: any) => check === 'Vulnerability data')).toMatchObject(
    {
      status: 'warning',
      detail: expect.stringMatching(/CISA KEV \(0 days old\).*nvd missing, epss stale/),
    },
  );
});
