import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Kysely, sql } from 'kysely';
import { beforeAll, describe, expect, test } from 'vitest';
import { createOwnerLink } from '../../../../src/core/access/accounts/links.js';
import { withStore } from '../../../../src/core/api/open-store.js';
import { readBackupFile } from '../../../../src/core/features/backup/file.js';
import { replaceRows } from '../../../../src/core/features/backup/load.js';
import { migrate } from '../../../../src/core/platform/store/migrate.js';
import { MIGRATIONS } from '../../../../src/core/platform/store/migrations/index.js';
import { postgresDialect } from '../../../../src/core/platform/store/postgres.js';
import { sqliteDialect } from '../../../../src/core/platform/store/sqlite.js';
import { tablesOfFormat } from '../../../../src/core/platform/store/table-names.js';
import { Vault } from '../../../../src/core/platform/store/vault.js';
import { readBaseline } from '../../../../src/core/results/ci/baseline.js';
import { loadPlan } from '../../../../src/core/results/scans/lifecycle.js';
import { isBinaryFormat, REPORT_FORMATS } from '../../../../src/core/shared/catalogue/formats.js';
import { scan as scanNow } from '../../../../src/index.js';
import { CANARY, KEYS, keyedSite, storeSecrets } from '../../../labs/keyed-site.js';
import type { Site } from '../../../labs/servers.js';
import { atEnd, scratchFolder, waitFor } from '../../../support/resources.js';
import {
  clientOf,
  DATABASES,
  fileOf,
  finished,
  installation,
  type TestServer,
  testServer,
  textOf,
  tokenOf,
} from '../../../support/server.js';

/** What `storeSecrets` left in data format 11, with the lab on this port. */
const [OLD_DATA, PORT] = ['tests/fixtures/secrets-in-clear.backup', 18_431];

let lab: Site;
beforeAll(async () => {
  lab = await keyedSite(PORT);
});

async function ownerOf(server: TestServer) {
  const { link } = await createOwnerLink(server.db, server.url);
  return clientOf(
    server.url,
    (await server.anonymous.call('redeemLink', { token: tokenOf(link) })).access_token!,
  );
}

function filesIn(home: string): string {
  const names = readdirSync(home).filter((name) => name.startsWith('parapet.db'));
  return names.map((name) => readFileSync(join(home, name), 'latin1')).join();
}

async function oldStore(databaseUrl: string) {
  const home = scratchFolder();
  const { header, batches } = await readBackupFile(OLD_DATA);
  writeFileSync(join(home, 'secret.key'), header.key!);
  const engine = databaseUrl ? 'postgres' : 'sqlite';
  const dialect = await (databaseUrl
    ? postgresDialect(databaseUrl)
    : sqliteDialect(join(home, 'parapet.db')));
  const db = new Kysely<any>({ dialect });
  atEnd(() => db.destroy());
  await migrate(db, engine, {
    vault: new Vault(join(home, 'secret.key')),
    migrations: MIGRATIONS.slice(0, 11),
  });
  await db.transaction().execute((trx) => replaceRows(trx, engine, 11, batches()));
  // More than a page of rows, of which some are deleted and leave their text in free pages.
  const entries = Array.from({ length: 1500 }, (_, index) => ({
    ...{ id: `${index}`, at: header.created_at, actor: 'owner', action: 'scan.start', source: null },
    ...{ subject: index % 2 ? 'kept' : 'deleted', detail: `http://a.test/?key=Canary${index}` },
  }));
  await db.insertInto('audit_log').values(entries).execute();
  await db.deleteFrom('audit_log').where('subject', '=', 'deleted').execute();
  return { home, db };
}

async function expectHiddenYetUsable(server: TestServer) {
  const user = await ownerOf(server);
  const { findings } = await user.call('listFindings', { search: 'cross-site' });
  const commands = Object.fromEntries(
    findings.map(({ parameter, evidence }) => [parameter, evidence.command]),
  );
  expect(commands).toEqual({
    q: expect.stringMatching(/'api_secret=\[redacted\]&q=\S*parapet/),
    name: expect.stringMatching(/\?key=\[redacted\]&name=\S*parapet/),
    code: expect.stringMatching(/\?code=\S*parapet/),
  });
  expect(findings.map(({ location }) => location)).toContain(`${lab.origin}/country?code=DE`);

  const [scan] = (await user.call('listScans', {})).scans;
  const { project_id: project, ...retest } = await user.call('startRetest', { scan: scan!.id });
  const scans = await Promise.all(retest.scans.map(async (one) => (await finished(user, one)).id));
  const report = await user.call('getRetestReport', { project, findings: retest.findings, scans });
  const verdicts = report.findings
    .filter(({ check }) => check === 'reflected-xss')
    .map(({ retest }) => retest?.verdict);
  expect(verdicts).toEqual(['still_there', 'still_there', 'still_there']);

  // What is shown is sent back, as a form does.
  const [channel] = (await user.call('listChannels', {})).channels;
  expect(channel!.settings.url).toBe(`${lab.origin}/hooks/[redacted]`);
  lab.requests.length = 0;
  await user.call('updateChannel', { id: channel!.id, settings: channel!.settings });
  await user.call('testDestination', { id: channel!.id });
  expect(lab.paths()).toContain(`/hooks/${KEYS.hook}`);
  const asset = await user.call('getAsset', { id: '127.0.0.1' });
  await user.call('updateAsset', { id: asset.id, target: asset.target, owner: 'Web' });
  const [{ id, targets }] = (await user.call('listSchedules', {})).schedules as [any];
  const moved = user.call('updateSchedule', { id, targets: [targets[0].replace('/?', '/other?')] });
  await expect(moved).rejects.toThrow('lacks its secret');
  const profile = await user.call('createProfile', {
    name: 'Crawl',
    options: { steps: ['web_crawl'], browser: false },
  });
  await user.call('updateSchedule', { id, targets, paused: false, profile_id: profile.id });
  await user.call('runSchedule', { id });
  const run = await waitFor(
    'the run',
    async () => (await user.call('listSchedules', {})).schedules[0]!.last_scan_id ?? undefined,
  );
  expect((await loadPlan(server.store, run)).targets).toEqual([
    `${lab.origin}/?token=${KEYS.schedule}`,
    `${lab.origin}/?code=${KEYS.asset}`,
  ]);
  await finished(user, { id: run });

  for (const { id, format } of (await user.call('listReports', {})).reports) {
    const kept = await textOf(await user.call('getStoredReport', { id }));
    expect(kept.includes(format === 'pdf' ? '%PDF' : '[redacted]'), format).toBe(true);
    // One that was kept in clear can only be sealed.
    if (format !== 'pdf') expect(kept.match(/.{0,80}canary.{0,20}/gi), format).toBeNull();
    if (format === 'json') expect(JSON.parse(kept).findings.length).toBeGreaterThanOrEqual(3);
  }
  for (const format of REPORT_FORMATS.filter((format) => !isBinaryFormat(format))) {
    const { id } = await user.call('generateReport', { scan_id: scan!.id, format });
    expect(await textOf(await user.call('getStoredReport', { id }))).not.toMatch(CANARY);
  }
  const [snapshot] = (await user.call('listSnapshots', {})).snapshots;
  expect(await textOf(await user.call('downloadSnapshot', { id: snapshot!.id, format: 'csv' }))).not.toBe('');

  for (const table of tablesOfFormat(MIGRATIONS.length)) {
    const { rows } = await sql`select * from ${sql.table(table)}`.execute(server.db);
    expect(
      rows.filter((row) => CANARY.test(JSON.stringify(row))),
      table,
    ).toEqual([]);
  }
  expect(filesIn(server.home).match(/.{0,80}canary.{0,20}/gi)).toBeNull();
}

test('secrets in URLs and forms are stored and shown nowhere, and still used', async () => {
  const server = await testServer();
  await storeSecrets(await ownerOf(server), lab);
  await expectHiddenYetUsable(server);
});

describe.for(DATABASES)('on $engine', ({ isMissing, url }) => {
  test.skipIf(isMissing())(
    'what was stored in clear is redacted, and findings stay who they are',
    async () => {
      const databaseUrl = await url();
      const { home, db } = await oldStore(databaseUrl);
      const identities = db.selectFrom('findings').select(['id', 'fingerprint', 'status']).orderBy('id');
      const before = await identities.execute();
      expect(JSON.stringify(await db.selectFrom('sightings').selectAll().execute())).toContain(KEYS.form);

      const server = await testServer({ home, databaseUrl });
      await expectHiddenYetUsable(server);
      expect(
        await identities
          .where(
            'id',
            'in',
            before.map(({ id }) => id),
          )
          .execute(),
      ).toEqual(before);
      expect(
        await db.selectFrom('audit_log').select('id').where('subject', '=', 'kept').execute(),
      ).toHaveLength(750);
    },
  );
});

test('a compaction that a reader held up is made up for at the next start', async () => {
  const { home, db } = await oldStore('');
  await sql`begin`.execute(db);
  await sql`select count(*) from findings`.execute(db);
  await withStore(async () => {}, { home, databaseUrl: '' });
  await sql`commit`.execute(db);
  expect(CANARY.test(filesIn(home))).toBe(true);
  await withStore(async () => {}, { home, databaseUrl: '' });
  expect(CANARY.test(filesIn(home))).toBe(false);
});

test('a store whose key is lost opens, and is redacted once the key is back', async () => {
  const { home } = await oldStore('');
  const [key, aside] = [join(home, 'secret.key'), join(home, 'aside')];
  renameSync(key, aside);
  expect(await withStore(async ({ vault }) => vault.isLost, { home, databaseUrl: '' })).toBe(true);
  renameSync(aside, key);
  await withStore(async () => {}, { home, databaseUrl: '' });
  expect(CANARY.test(filesIn(home))).toBe(false);
});

test('an older report brings no secret back, as a baseline or an import', async () => {
  const { db } = await oldStore('');
  const kept = await db.selectFrom('reports').select('content').where('format', '=', 'json').execute();
  const content = gunzipSync(Buffer.from(kept[0]!.content, 'base64')).toString();
  expect(content).toContain(KEYS.form);

  const { findings } = readBaseline({ name: 'old.json', content });
  expect(JSON.stringify(findings)).toContain('api_secret=[redacted]');
  expect(JSON.stringify(findings).match(CANARY)).toBeNull();
  const { folder, home } = await installation();
  await folder.call('importResults', {}, fileOf(content, 'old.json'));
  const imported = (await folder.call('listFindings', {})).findings;
  expect(imported.map(({ fingerprint }) => fingerprint).sort()).toEqual(
    findings.map(({ fingerprint }) => fingerprint).sort(),
  );
  expect(filesIn(home).match(/.{0,80}canary.{0,20}/gi)).toBeNull();
});

test('an asset that a scan made is scanned again with the key in its URL', async () => {
  const { folder, store } = await installation();
  const target = `${lab.origin}/?key=${KEYS.target}`;
  await scanNow(target, { steps: ['web_crawl'], browser: false, asset: 'shop', home: store.home });
  const [asset] = (await folder.call('listAssets', {})).assets;
  expect(asset!.target).toBe(`${lab.origin}/?key=[redacted]`);
  const { id } = await folder.call('scanAsset', { id: asset!.id });
  expect((await loadPlan(store, id)).targets).toEqual([target]);
});
