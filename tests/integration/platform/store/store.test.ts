import { statSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import pg from 'pg';
import { beforeAll, describe, expect, test } from 'vitest';
import * as z from 'zod';
import { folderOwner } from '../../../../src/core/access/accounts/actor.js';
import {
  listAuthorizations,
  recordAuthorizations,
} from '../../../../src/core/access/projects/authorizations.js';
import { createProject, updateProject } from '../../../../src/core/access/projects/projects.js';
import { localApi } from '../../../../src/core/api/local.js';
import { openStore } from '../../../../src/core/api/open-store.js';
import { migrate, versionOf } from '../../../../src/core/platform/store/migrate.js';
import { MIGRATIONS } from '../../../../src/core/platform/store/migrations/index.js';
import type { Store, StoreOptions } from '../../../../src/core/platform/store/store.js';
import { executeScan } from '../../../../src/core/results/scans/execute.js';
import {
  cancelScan,
  createScan,
  deleteScan,
  loadPlan,
  purgeDeletedScans,
  restoreScan,
} from '../../../../src/core/results/scans/lifecycle.js';
import { chooseScan } from '../../../../src/core/results/scans/list.js';
import { planScan } from '../../../../src/core/results/scans/plan-scan.js';
import { getScan, listScans } from '../../../../src/core/results/scans/queries.js';
import { buildReport } from '../../../../src/core/results/scans/report.js';
import { runScan } from '../../../../src/core/results/scans/run-scan.js';
import { watchScan } from '../../../../src/core/results/scans/watch.js';
import type { Check } from '../../../../src/core/scanner/engine/check.js';
import type { Step, Task, Unit } from '../../../../src/core/scanner/engine/step.js';
import type { ScanUpdate } from '../../../../src/core/shared/contracts/events.js';
import { sleep } from '../../../../src/core/shared/support/abort.js';
import { newId } from '../../../../src/core/shared/support/text.js';
import { postgres } from '../../../labs/daemons.js';
import { links, site } from '../../../labs/servers.js';
import { lacks } from '../../../support/programs.js';
import { getProject } from '../../../support/projects.js';
import { atEnd, scratchFolder, waitFor } from '../../../support/resources.js';

const flaw: Check<string> = {
  id: 'flaw',
  title: 'A flaw',
  description: 'Made up for this test.',
  severity: 'high',
  cwe: [1],
  remediation: 'None.',
  judge: (location) => [
    { location, evidence: { summary: `Seen at ${location}`, exchanges: [], command: null } },
  ],
};

/** Runs a scan whose only step does `work` on each of its inputs, beginning with "first". It sends nothing. */
async function scripted(
  store: Store,
  work: (input: string, unit: Unit, task: Task<string>) => unknown,
  project?: string,
) {
  const task: Task<string> = {
    id: 'scripted',
    step: 'port_scan',
    input: z.string(),
    checks: [flaw.id],
    concurrency: { total: 1, perHost: 1 },
    describe: (place) => ({ host: 'a.test', place }),
    run: async (input, unit) => void (await work(input, unit, task)),
  };
  const step: Step = {
    id: 'port_scan',
    tasks: [task],
    needs: [],
    nothingToDo: '',
    start: (_, at) => at.enqueue(task, 'first'),
  };
  const plan = await planScan(store.db, { targets: ['a.test'], steps: ['port_scan'], project });
  const id = await createScan(store, plan);
  return { id, done: executeScan(store, id, plan, [step]).then(() => buildReport(store.db, id)) };
}

async function finding(store: Store, locations: string[], project?: string) {
  return (
    await scripted(store, (_, unit) => locations.map((location) => unit.judge([flaw], location)), project)
  ).done;
}

async function collect(updates: AsyncIterable<ScanUpdate>) {
  const events = [];
  for await (const update of updates) if (update.type !== 'progress') events.push(update);
  return events;
}

describe.for(['SQLite', 'PostgreSQL'])('the store on %s', (engine) => {
  const isMissing = engine === 'PostgreSQL' && lacks('postgres');
  const it = test.skipIf(isMissing);
  let server: Awaited<ReturnType<typeof postgres>> | undefined;
  beforeAll(async () => {
    if (engine === 'PostgreSQL' && !isMissing) server = await postgres();
  });

  async function freshPlace(): Promise<StoreOptions> {
    if (!server) return { home: join(scratchFolder(), 'new') };
    const [admin, name] = [new pg.Client(server.url()), `test_${newId()}`];
    await admin.connect();
    await admin.query(`create database ${name}`).finally(() => admin.end());
    return { home: join(scratchFolder(), 'new'), databaseUrl: server.url(name) };
  }

  async function open(place?: StoreOptions): Promise<Store> {
    const store = await openStore(place ?? (await freshPlace()));
    atEnd(store.close);
    return store;
  }

  it('is created once when several open it at the same moment', async () => {
    const place = await freshPlace();
    const stores = await Promise.all([1, 2, 3, 4].map(() => open(place)));
    const defaults = await Promise.all(stores.map(({ db }) => getProject(db)));

    expect(await versionOf(stores[0]!.db)).toBe(MIGRATIONS.length);
    expect(new Set(defaults.map(({ id }) => id)).size).toBe(1);
    expect(statSync(place.home!).mode & 0o777).toBe(0o700);
  });

  it('migrates all or nothing, keeps its data, and refuses a newer format', async () => {
    const place = await freshPlace();
    const { db, engine: kind, vault } = await open(place);
    await createProject(db, 'kept');
    const addColumn = 'alter table projects add column colour text';

    await expect(
      migrate(db, kind, {
        vault,
        migrations: [...MIGRATIONS, { name: 'broken', statements: [addColumn, 'nonsense'] }],
      }),
    ).rejects.toThrow();
    expect(await versionOf(db)).toBe(MIGRATIONS.length);
    await migrate(db, kind, {
      vault,
      migrations: [...MIGRATIONS, { name: 'colour', statements: [addColumn] }],
    });
    expect((await sql`select name, colour from projects where name = 'kept'`.execute(db)).rows).toEqual([
      { name: 'kept', colour: null },
    ]);
    await expect(openStore(place)).rejects.toThrow('newer Parapet');
  });

  it('keeps projects, their rules and their confirmations', async () => {
    const store = await open();
    const { db } = store;
    const { id } = await createProject(db, "O'Brien; Zürich", { allow: ['10.0.0.0/24'] });
    await updateProject(db, (await getProject(db, "o'brien; zürich")).id, { hours: ['Mon-Fri 09:00-17:00'] });
    await recordAuthorizations(db, id, ['a.test'], 'first');
    await recordAuthorizations(db, id, ['a.test'], 'second');

    expect((await (await localApi(store)).call('listProjects', {})).projects).toMatchObject([
      { name: 'default' },
      { id, rules: { allow: ['10.0.0.0/24'], hours: ['Mon-Fri 09:00-17:00'] } },
    ]);
    expect(await listAuthorizations(db, id)).toMatchObject([{ subject: 'a.test', confirmed_by: 'first' }]);
    await expect(createProject(db, "O'BRIEN; ZÜRICH")).rejects.toThrow('already');
    await expect(updateProject(db, id, { allow: ['not a host'] })).rejects.toThrow('not a target');
  });

  it('holds a real scan, whose events are numbered and replay as they came', async () => {
    const store = await open();
    const lab = await site({ '/': links('/a'), '/a': 'a' });
    const id = await createScan(store, await planScan(store.db, { targets: [lab.endpoint] }));
    const live = await collect(runScan(store, id));
    const report = await buildReport(store.db, id);

    expect(live.map(({ seq }) => seq)).toEqual(live.map((_, index) => index + 1));
    expect([live[0]!.type, live.at(-1)!.type]).toEqual(['scan_started', 'scan_finished']);
    expect(await collect(watchScan(store.db, id, { after: 2 }))).toEqual(live.slice(2));
    expect(report).toMatchObject({
      ports: [{ service: 'http' }],
      scan: { status: 'completed', finding_counts: { low: 3, info: 1 } },
    });
    expect(report.urls).toHaveLength(2);
    expect(await store.db.selectFrom('units').select('status').distinct().execute()).toEqual([
      { status: 'done' },
    ]);
    await expect(collect(runScan(store, id))).rejects.toThrow('not waiting');
  });

  it('gives a flaw one finding in a project, with a sighting for each scan', async () => {
    const store = await open();
    await createProject(store.db, 'other');
    const first = await finding(store, ['http://a.test/item/1?x=1', 'http://a.test:80/item/2/']);
    const second = await finding(store, ['http://a.test/item/3', 'http://a.test:81/item/3']);
    const elsewhere = await finding(store, ['http://a.test/item/1'], 'other');

    expect(first.findings).toMatchObject([{ change: 'new', status: 'open', places: { length: 2 } }]);
    const { id, fingerprint } = first.findings[0]!;
    expect(second.findings.map((one) => [one.id === id, one.change]).sort()).toEqual([
      [false, 'new'],
      [true, 'unchanged'],
    ]);
    expect(elsewhere.findings).toMatchObject([
      { fingerprint, change: 'new', id: expect.not.stringMatching(id) },
    ]);
    expect(await buildReport(store.db, first.scan.id)).toEqual(first);
    expect(
      await store.db
        .selectFrom('finding_history')
        .select('value as status')
        .where('finding_id', '=', id)
        .execute(),
    ).toEqual([{ status: 'open' }]);
  });

  it('merges the findings of scans that run at once', async () => {
    const place = await freshPlace();
    const stores = await Promise.all([1, 2, 3].map(() => open(place)));
    const locations = Array.from({ length: 1200 }, (_, port) => `a.test:${port + 1}`);
    const reports = await Promise.all(
      stores.map((store, index) => finding(store, index % 2 ? locations : locations.toReversed())),
    );

    const all = reports.flatMap(({ findings }) => findings);
    expect([
      all.length,
      new Set(all.map(({ id }) => id)).size,
      all.filter(({ change }) => change === 'new').length,
    ]).toEqual([3600, 1200, 1200]);
  });

  it("stores a target's odd text", async () => {
    const long = `http://a.test/${Array.from({ length: 330 }, newId).join('')}`;
    const { findings } = await finding(await open(), ["a\0b'); drop table scans; -- 😀", long]);
    expect(findings.map(({ location }) => location)).toEqual(["a\0b'); drop table scans; -- 😀", long]);
    expect(findings[0]!.evidence.summary).toContain('a\0b');
  });

  it("commits a unit's results and the units it found together, or at its checkpoint", async () => {
    const store = await open();
    let proceed = () => {};
    const pause = () => new Promise<void>((resolve) => (proceed = resolve));
    const { id, done } = await scripted(store, async (input, unit, task) => {
      if (input !== 'first') return;
      unit.judge([flaw], 'a.test:1');
      unit.checkpoint({ offset: 1 });
      unit.judge([flaw], 'a.test:2');
      unit.enqueue(task, 'second');
      await pause();
    });
    const units = () =>
      store.db.selectFrom('units').select(['place', 'status', 'checkpoint']).orderBy('place').execute();

    await waitFor('the checkpoint', async () => (await units())[0]?.checkpoint);
    expect(await units()).toEqual([{ place: 'first', status: 'pending', checkpoint: '{"offset":1}' }]);
    expect((await buildReport(store.db, id)).findings).toHaveLength(1);
    proceed();
    expect((await done).findings).toHaveLength(2);
    expect((await units()).map(({ status }) => status)).toEqual(['done', 'done']);
  });

  it('records an error in a task as a gap, and goes on', async () => {
    const { done } = await scripted(await open(), (input, unit, task) => {
      unit.enqueue(task, 'second');
      if (input === 'first') throw new TypeError('a bug');
    });
    expect(await done).toMatchObject({
      scan: { status: 'partial_success' },
      coverage: [
        { status: 'failed', reason: 'An error in Parapet: a bug', checks: ['flaw'] },
        { place: 'second', status: 'completed' },
      ],
    });
  });

  it('cancels through another connection, keeps what was found and lists what never ran', async () => {
    const place = await freshPlace();
    const [runner, other] = [await open(place), await open(place)];
    const { id, done } = await scripted(runner, (_, unit, task) => {
      unit.judge([flaw], 'a.test:1');
      unit.enqueue(task, 'second');
      return sleep(60_000, unit.signal);
    });
    await waitFor('the start', async () => (await getScan(other.db, id)).status === 'running');

    expect(await cancelScan(other.db, id)).toMatchObject({
      status: 'cancelled',
      steps: [{ status: 'partial' }],
    });
    expect(await done).toMatchObject({
      findings: { length: 1 },
      coverage: [
        { place: 'first', status: 'partial' },
        { place: 'second', status: 'failed', reason: expect.stringContaining('Not run') },
      ],
    });
  });

  it('shows a scan whose heartbeat has stopped as failed', async () => {
    const store = await open();
    const id = await createScan(store, await planScan(store.db, { targets: ['a.test'] }));
    await store.db
      .updateTable('scans')
      .set({ status: 'running', heartbeat_at: new Date(Date.now() - 60_000).toISOString() })
      .execute();

    expect(await getScan(store.db, id)).toMatchObject({
      status: 'failed',
      steps: { 0: { status: 'failed' } },
    });
    expect(await collect(watchScan(store.db, id))).toEqual([]);
    expect((await cancelScan(store.db, id)).status).toBe('cancelled');
  });

  it('lets a process that has lost its scan write no more', async () => {
    const store = await open();
    const { done } = await scripted(store, async (_, unit) => {
      await store.db.updateTable('scans').set({ runner: 'another' }).execute();
      unit.judge([flaw], 'a.test:1');
    });
    await expect(done).rejects.toThrow('ended by another process');
    expect(await store.db.selectFrom('findings').select('id').execute()).toEqual([]);
  });

  it('deletes softly, restores, and purges after 30 days', async () => {
    const store = await open();
    const [old, recent] = [
      await finding(store, ['a.test:1', 'a.test:2']),
      await finding(store, ['a.test:2']),
    ];
    const listed = async (deleted = false) => (await listScans(store.db, { deleted })).map(({ id }) => id);
    const deletedDaysAgo = (days: number) =>
      store.db
        .updateTable('scans')
        .set({ deleted_at: new Date(Date.now() - days * 86_400_000).toISOString() })
        .where('id', '=', old.scan.id)
        .execute();

    await deleteScan(store.db, old.scan.id);
    expect([await listed(), await listed(true)]).toEqual([[recent.scan.id], [old.scan.id]]);
    await expect(
      chooseScan(store.db, folderOwner(), { id: old.scan.id.slice(0, 6) }, 'read'),
    ).rejects.toThrow('scans restore');
    await deletedDaysAgo(29);
    await purgeDeletedScans(store.db);
    await restoreScan(store.db, old.scan.id);
    expect(await buildReport(store.db, old.scan.id)).toEqual(old);

    await deletedDaysAgo(31);
    await purgeDeletedScans(store.db);
    expect(await listed(true)).toEqual([]);
    const kept = recent.findings.filter(({ location }) => location === 'a.test:2');
    expect(await store.db.selectFrom('findings').select('id').execute()).toEqual([{ id: kept[0]!.id }]);
    expect(await buildReport(store.db, recent.scan.id)).toEqual({
      ...recent,
      findings: kept,
    });
  });

  it('encrypts a plan with the key of its data folder', async () => {
    const place = await freshPlace();
    const store = await open(place);
    const plan = await planScan(store.db, { targets: ['a.test'], headers: ['Cookie: id=canary-canary'] });
    const id = await createScan(store, plan);

    expect(JSON.stringify(await store.db.selectFrom('scan_plans').selectAll().execute())).not.toContain(
      'canary',
    );
    expect(await loadPlan(await open(place), id)).toEqual(plan);
    expect(statSync(join(place.home!, 'secret.key')).mode & 0o777).toBe(0o600);
    const other = await open();
    other.vault.seal('');
    await expect(loadPlan({ ...store, vault: other.vault }, id)).rejects.toThrow('cannot be decrypted');
  });
});
