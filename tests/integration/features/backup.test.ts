import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { Kysely, sql } from 'kysely';
import { beforeAll, describe, expect, test } from 'vitest';
import { openStore } from '../../../src/core/api/open-store.js';
import { backUp } from '../../../src/core/features/backup/back-up.js';
import { readBackupFile } from '../../../src/core/features/backup/file.js';
import { restore } from '../../../src/core/features/backup/restore.js';
import { withSnapshot } from '../../../src/core/features/backup/snapshot.js';
import { migrate, versionOf } from '../../../src/core/platform/store/migrate.js';
import { MIGRATIONS } from '../../../src/core/platform/store/migrations/index.js';
import { sqliteDialect } from '../../../src/core/platform/store/sqlite.js';
import type { StoreOptions } from '../../../src/core/platform/store/store.js';
import { tablesOfFormat } from '../../../src/core/platform/store/table-names.js';
import { Vault } from '../../../src/core/platform/store/vault.js';
import { loadPlan } from '../../../src/core/results/scans/lifecycle.js';
import { Cli } from '../../support/cli.js';
import { everyRow, fillEstate } from '../../support/estate.js';
import { atEnd, scratchFolder } from '../../support/resources.js';
import { clientOf, DATABASES, finished, testServer, textOf } from '../../support/server.js';

const SITE = '{"pages":{}}';

const newFile = () => join(scratchFolder(), 'all.backup');

async function emptyStore(options: StoreOptions = {}) {
  const store = await openStore({ home: scratchFolder(), ...options });
  atEnd(store.close);
  return store;
}

/** A restore adds to these, and a running server to the last two. */
function lasting({ audit_log, duties, settings, ...rest }: Record<string, string[]>) {
  return rest;
}

function edited(source: string, edit: (lines: string[]) => string[]): string {
  const file = newFile();
  const lines = gunzipSync(readFileSync(source)).toString().trimEnd().split('\n');
  writeFileSync(file, gzipSync(`${edit(lines).join('\n')}\n`));
  return file;
}

let source: Awaited<ReturnType<typeof testServer>>;
let estate: Awaited<ReturnType<typeof fillEstate>>;
let rows: Record<string, string[]>;
const file = newFile();

beforeAll(async () => {
  source = await testServer();
  estate = await fillEstate(source);
  await source.close();
  writeFileSync(join(source.home, 'site.json'), SITE);
  await backUp(source.store, file);
  rows = await everyRow(source.db);
});

describe.for(DATABASES)('a backup restored into $engine', ({ isMissing, url }) => {
  const it = test.skipIf(isMissing());
  let server: Awaited<ReturnType<typeof testServer>>;
  beforeAll(async () => {
    if (!isMissing()) server = await testServer({ databaseUrl: await url() });
  });

  it('replaces data only when told to, and keeps what it replaces', async () => {
    await sql`create table someone_elses (name text)`.execute(server.db);
    await sql`insert into someone_elses values ('kept')`.execute(server.db);
    await server.folder.call('addFinding', { title: 'Before', severity: 'low', location: 'a.test' });
    await expect(restore(server.store, file)).rejects.toThrow(/holds data.*--force/);

    const { replaced, unreadable_secrets } = await restore(server.store, file, { force: true });
    expect(unreadable_secrets).toBe(0);
    expect(gunzipSync(readFileSync(replaced!)).toString()).toContain('Before');
    expect((await sql`select name from someone_elses`.execute(server.db)).rows).toEqual([{ name: 'kept' }]);
    expect(readFileSync(join(server.home, 'site.json'), 'utf8')).toBe(SITE);
  });

  it('is whole, and so is its own backup, restored into a new folder', async () => {
    const [again, store] = [newFile(), await emptyStore()];
    await backUp(server.store, again);
    await restore(store, again);
    const restored = await everyRow(store.db);
    for (const table of [
      'findings',
      'sightings',
      'finding_history',
      'attachments',
      'events',
      'users',
      'reports',
    ]) {
      expect(restored[table]!.length, table).toBeGreaterThan(0);
      expect(restored[table], table).toEqual(rows[table]);
    }
    expect(restored.audit_log).toEqual(expect.arrayContaining(rows.audit_log!));
    expect(await loadPlan(store, estate.scanId)).toEqual(await loadPlan(source.store, estate.scanId));
  });

  it('works under the running server: tokens, evidence, tallies, settings, and stored credentials', async () => {
    const client = clientOf(server.url, estate.token);
    const finding = await client.call('getFinding', { id: estate.findingId });
    expect(finding.status).toBe('investigating');
    expect(await textOf(await client.call('getAttachment', { id: finding.attachments[0]!.id }))).toHaveLength(
      4,
    );
    expect(await client.call('getStatistics', {})).toMatchObject({ total_findings: 63 });

    estate.lab.intercept = (_, { headers }) => (headers.authorization ? undefined : { status: 401 });
    estate.lab.flaws.delete('search');
    const { scans } = await client.call('startRetest', { findings: [finding.id] });
    await finished(client, scans[0]!);
    expect((await client.call('getFinding', { id: finding.id })).status).toBe('resolved');
  });

  it('is of one moment, while writers go on', async () => {
    const before = (await everyRow(server.db)).finding_history!.length;
    const seen = await withSnapshot(server.store, async ({ batches }) => {
      await server.folder.call('addFinding', { title: 'Meanwhile', severity: 'low', location: 'a.test' });
      let count = 0;
      for await (const { table, rows } of batches()) if (table === 'finding_history') count += rows.length;
      return count;
    });
    expect(seen).toBe(before);
    expect((await everyRow(server.db)).finding_history!.length).toBeGreaterThan(before);
  });

  it('changes nothing if the file is damaged, cut short, foreign or newer', async () => {
    const bytes = readFileSync(file);
    const saved = (content: Buffer | string) => {
      const path = newFile();
      writeFileSync(path, content);
      return path;
    };
    const flipped = Buffer.from(bytes);
    flipped[flipped.length - 6]! ^= 1;
    const withoutUsers = (lines: string[]) => {
      const count = JSON.parse(lines.at(-1)!).total_rows - rows.users!.length;
      const kept = lines.slice(0, -1).filter((line) => !line.startsWith('{"table":"users"'));
      return [...kept, JSON.stringify({ total_rows: count })];
    };
    const before = lasting(await everyRow(server.db)).findings;
    for (const [path, problem] of [
      [saved(bytes.subarray(0, bytes.length - 200)), /damaged or cut short/],
      [saved(flipped), /damaged/],
      [edited(file, (lines) => lines.toSpliced(2, 1)), /damaged or cut short/],
      [edited(file, withoutUsers), /foreign key/i],
      [
        edited(file, (lines) => lines.map((line) => line.replace('"table":"users"', '"table":"migrations"'))),
        /do not belong/,
      ],
      [
        edited(file, (lines) => lines.map((line) => line.replace(/^(.{19},"format":)\d+/, '$1999'))),
        /newer Parapet/,
      ],
      [saved('host,port\n'), /not a backup/],
      [saved(''), /not a backup/],
      [join(scratchFolder(), 'none'), /no such file/],
    ] as const) {
      await expect(restore(server.store, path, { force: true })).rejects.toThrow(problem);
    }
    expect((await everyRow(server.db)).findings).toEqual(before);
  });
});

test('a backup holds every row of every table but those that triggers fill', async () => {
  const store = await emptyStore();
  await restore(store, file);
  expect(lasting(await everyRow(store.db))).toEqual(lasting(rows));
  const all = await sql<{ name: string }>`select name from sqlite_master where type = 'table'`.execute(
    store.db,
  );
  const others = all.rows
    .map(({ name }) => name)
    .filter((name) => !tablesOfFormat(MIGRATIONS.length).includes(name));
  for (const table of others.filter((name) => name !== 'migrations' && name !== 'changes')) {
    const read = async (db: typeof store.db) =>
      (await sql`select * from ${sql.table(table)}`.execute(db)).rows;
    expect(await read(store.db), table).toEqual(await read(source.db));
  }
});

test('the commands: a private file, no key if asked, and a warning where none opens it', async () => {
  const [from, into, path] = [new Cli(), new Cli(), newFile()];
  const env = { PARAPET_HOME: source.home };
  expect(await from.json(['backup', path, '--no-key'], { env })).toMatchObject({ has_key: false });
  expect(statSync(path).mode & 0o777).toBe(0o600);
  const text = gunzipSync(readFileSync(path)).toString();
  expect(text).not.toContain(source.store.vault.exportKey());
  expect(text).not.toContain('made-up-secret');
  expect((await from.run(['backup', path], { env })).stderr).toMatch(/exists. Add --force/);
  expect(await into.run(['restore', path])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(/Restored [\d,]+ rows.*\n.*no key here opens/),
  });
});

test('older data is backed up before it is migrated, and that backup restores', async () => {
  async function olderFolder() {
    const home = scratchFolder();
    const db = new Kysely<any>({ dialect: await sqliteDialect(join(home, 'parapet.db')) });
    atEnd(() => db.destroy());
    await migrate(db, 'sqlite', {
      vault: new Vault(join(home, 'secret.key')),
      migrations: MIGRATIONS.slice(0, 3),
    });
    await db.insertInto('settings').values({ key: 'session_timeout', value: '7' }).execute();
    return { home, db };
  }
  const { home } = await olderFolder();
  await Promise.all([emptyStore({ home }), emptyStore({ home })]);
  const [name, ...more] = readdirSync(join(home, 'backups'));
  expect(more).toEqual([]);
  const path = join(home, 'backups', name!);
  expect((await readBackupFile(path)).header.format).toBe(3);

  const store = await emptyStore();
  await restore(store, path);
  expect(await versionOf(store.db)).toBe(MIGRATIONS.length);
  expect((await everyRow(store.db)).settings!.join()).toContain('value=7');

  const blocked = await olderFolder();
  writeFileSync(join(blocked.home, 'backups'), '');
  await expect(openStore({ home: blocked.home })).rejects.toThrow(/backups/);
  expect(await versionOf(blocked.db)).toBe(3);
});

test('a damaged database says what to do', async () => {
  const home = join(scratchFolder(), 'data');
  mkdirSync(home);
  writeFileSync(join(home, 'parapet.db'), 'x'.repeat(5000));
  await expect(openStore({ home })).rejects.toThrow(/is damaged.*parapet restore/);
});
