import { beforeAll, describe, expect, test } from 'vitest';
import { runQueuedScan } from '../../src/core/results/scans/run-queued.js';
import { submitScan } from '../../src/core/results/scans/submit.js';
import { newId } from '../../src/core/shared/support/text.js';
import { postgres } from '../labs/daemons.js';
import { links, type Site, site, wordPaths } from '../labs/servers.js';
import { elasticLab } from '../labs/siems.js';
import { Cli } from '../support/cli.js';
import { isAlive, outcomeOf, slowShops, workerProcess } from '../support/fleet.js';
import { parseHar } from '../support/har.js';
import { lacks } from '../support/programs.js';
import { waitFor } from '../support/resources.js';
import {
  finished,
  installation,
  type Member,
  type TestServer,
  testServer,
  textOf,
} from '../support/server.js';

const STEPS = ['web_crawl', 'xss_scan', 'ai'];

describe.skipIf(lacks('postgres'))('workers', () => {
  let url: string;
  let server: TestServer;
  let admin: Member;
  let workers: Awaited<ReturnType<typeof workerProcess>>[];
  const newProject = async (fields: object = {}) =>
    (await admin.call('createProject', { name: newId(), ...fields })).id;
  const startsOf = (id: string) =>
    workers.flatMap((worker, index) =>
      worker
        .starts()
        .filter(({ scanId }) => scanId === id)
        .map((start) => ({ ...start, index })),
    );

  beforeAll(async () => {
    url = (await postgres()).url();
    server = await testServer({
      databaseUrl: url,
      runsScans: false,
      settings: { max_queued_scans: 100, allow_list: '127.0.0.0/24' },
    });
    admin = await server.user({ role: 'admin', tier: 'Enterprise' });
    workers = await Promise.all([0, 1].map(() => workerProcess(server, url, ['--slots', 1])));
  });

  test('split a scan by host, with the results and the events of one process, and a rescan closes what was fixed', async () => {
    const labs = await slowShops(4, 5);
    const order = { targets: labs.map(({ origin }) => origin), steps: STEPS, project: await newProject() };
    const { id } = await admin.call('startScan', order);
    const events = [];
    for await (const update of await admin.call('watchScan', { id }))
      if (update.type !== 'progress') events.push(update);

    const parts = startsOf(id).filter(({ part }) => part >= 0);
    expect(parts.map(({ index }) => index).sort()).toEqual([0, 1]);
    expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
    const count = (type: string) => events.filter((event) => event.type === type).length;
    expect(['scan_started', 'finding', 'step_finished', 'scan_finished'].map(count)).toEqual([1, 12, 3, 1]);
    expect((await admin.call('getScan', { id })).requests).toBe(
      labs.reduce((sum, { requests }) => sum + requests.length, 0),
    );

    const har = parseHar(await textOf(await admin.call('getScanHar', { id })));
    expect(har.entries).toHaveLength(labs.flatMap(({ requests }) => requests).length);

    const alone = await installation();
    const whole = await submitScan(alone.store, { targets: order.targets, steps: STEPS });
    await runQueuedScan(alone.store, whole);
    expect(await outcomeOf(admin, id)).toEqual(await outcomeOf(alone.folder, whole));

    labs[3]!.flaws.delete('search');
    await finished(admin, await admin.call('startScan', order));
    expect((await admin.call('getStatistics', { project: order.project })).by_status).toMatchObject({
      open: 11,
      resolved: 1,
    });
  });

  test('two of them finish 25 scans of several steps, and a user who comes late does not wait for all', {
    timeout: 180_000,
  }, async () => {
    const labs = await slowShops(2, 0);
    const [busy, late] = [await server.user(), await server.user()];
    const order = (count: number) => ({
      targets: labs.slice(0, count).map(({ origin }) => origin),
      steps: ['web_crawl', 'xss_scan'],
    });
    const batch = [];
    // The first few are split, and their parts need the very slots that they were started in.
    for (let index = 0; index < 24; index++)
      batch.push(await busy.call('startScan', order(index < 3 ? 2 : 1)));
    const last = await finished(late, await late.call('startScan', order(1)));
    const ended = [];
    for (const scan of batch) ended.push(await finished(busy, scan));
    expect([...ended, last].map(({ status }) => status)).toEqual(Array(25).fill('completed'));
    expect(ended.filter(({ started_at }) => started_at! > last.started_at!).length).toBeGreaterThan(12);
  });

  test('cancelling a split scan keeps what was found, and leaves no process', async () => {
    const labs = await slowShops(2, 300);
    const { id } = await admin.call('startScan', {
      targets: labs.map(({ origin }) => origin),
      steps: STEPS,
      project: await newProject(),
    });
    await waitFor('a finding', async () => (await admin.call('getScan', { id })).findings > 0);
    expect(await admin.call('cancelScan', { id })).toMatchObject({ status: 'cancelled', resumable: true });
    await waitFor('the processes to end', () => !startsOf(id).some(({ scanPid }) => isAlive(scanPid)));
    for (const lab of labs) lab.delayMs = 0;
    expect(await finished(admin, await admin.call('resumeScan', { id }))).toMatchObject({
      status: 'completed',
      findings: 6,
    });
  });

  test('a process that has lost its lease writes nothing more', async () => {
    const [lab] = await slowShops(1, 100);
    const { id } = await admin.call('startScan', {
      target: lab!.origin,
      steps: STEPS,
      project: await newProject(),
    });
    await waitFor('a request', () => lab!.requests.length > 2);
    const [{ scanPid, index }] = startsOf(id) as [ReturnType<typeof startsOf>[number]];
    // As behind a broken link: the worker and its process are both still there, and neither is heard.
    const frozen = [workers[index]!.child.pid!, scanPid];
    for (const pid of frozen) process.kill(pid, 'SIGSTOP');
    try {
      lab!.delayMs = 0;
      const done = await finished(admin, { id });
      expect(done).toMatchObject({ status: 'completed', findings: 3 });
      const stored = async () =>
        JSON.stringify([
          await admin.call('getResults', { id }),
          await server.db.selectFrom('events').selectAll().where('scan_id', '=', id).orderBy('seq').execute(),
        ]);
      const before = await stored();
      process.kill(scanPid, 'SIGCONT');
      await waitFor('its end', () => !isAlive(scanPid));
      expect(await stored()).toBe(before);
    } finally {
      process.kill(frozen[0]!, 'SIGCONT');
    }
  });

  test("a project's label keeps its scans for the workers that have it", async () => {
    const [lab] = await slowShops(1, 0);
    const order = { target: lab!.origin, steps: ['web_crawl'], project: await newProject({ worker: 'DMZ' }) };
    const { id } = await admin.call('startScan', order);
    await waitFor(
      'the reason',
      async () => (await admin.call('getScan', { id })).reason === 'Waiting for a worker labelled dmz',
    );
    await expect(server.folder.call('startScan', order)).rejects.toThrow(
      'scanned by the workers labelled dmz',
    );
    const inside = await workerProcess(server, url, ['--label', 'dmz']);
    expect(await finished(admin, { id })).toMatchObject({ status: 'completed', reason: null });
    expect([inside.starts().length, startsOf(id)]).toEqual([1, []]);
    expect(
      (await admin.call('listWorkers', {})).workers.filter(({ labels }) => labels.includes('dmz')),
    ).toHaveLength(1);
    await inside.stop();
  });

  test("a host's rate holds across workers", async () => {
    const lab = await site({ '/': links(...wordPaths(25)), '*': 'A page' });
    const order = async () => ({
      target: lab.origin,
      steps: ['web_crawl'],
      rate: 20,
      project: await newProject(),
    });
    const scans = [
      await admin.call('startScan', await order()),
      await admin.call('startScan', await order()),
    ];
    for (const scan of scans) await finished(admin, scan);
    expect(new Set(scans.flatMap(({ id }) => startsOf(id).map(({ index }) => index))).size).toBe(2);
    expect(mostInASecond(lab)).toBeLessThanOrEqual(20);
  });

  test('with a second server, a schedule fires once and a SIEM is asked once', async () => {
    await testServer({ databaseUrl: url, home: server.home, runsScans: false });
    const [[lab], siem, project] = [await slowShops(1, 0), await elasticLab(), await newProject()];
    const { id: profile_id } = await admin.call('createProfile', {
      project,
      name: 'Crawl',
      options: { steps: ['web_crawl'] },
    });
    const { id } = await admin.call('createSchedule', {
      project,
      name: 'Once',
      cron: '0 0 29 2 *',
      targets: [lab!.origin],
      profile_id,
    });
    await admin.call('createSiemIntegration', {
      project,
      name: 'SOC',
      provider: 'elastic',
      settings: siem.settings,
    });
    await admin.call('runSchedule', { id });
    await waitFor(
      'the scan',
      async () =>
        (await admin.call('listSchedules', { project })).schedules[0]!.last_scan_status === 'completed',
    );
    expect((await admin.call('listScans', { project: [project] })).total).toBe(1);
    // One search is the connection test's.
    expect(siem.lab.paths().filter((path) => path.includes('_search'))).toHaveLength(2);
  });

  test.for([
    [{}, 'needs the key'],
    [{ PARAPET_SECRET_KEY: 'ab'.repeat(32) }, 'different key'],
    [{ PARAPET_SECRET_KEY: 'short' }, '64 hexadecimal'],
    [{ PARAPET_DATABASE_URL: '' }, 'through PostgreSQL'],
  ] as const)('one does not start with %j', async ([env, message]) => {
    const { exitCode, stderr } = await new Cli().run(['worker'], {
      env: { PARAPET_DATABASE_URL: url, ...env },
    });
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining(message)]);
  });
});

test("a host's rate holds across processes on one SQLite folder", async () => {
  const [cli, lab] = [new Cli(), await site({ '/': links(...wordPaths(20)), '*': 'A page' })];
  await Promise.all([0, 1, 2].map(() => cli.run(['scan', lab.origin, '--steps', 'web_crawl', '--rate', 21])));
  expect(lab.requests.length).toBeGreaterThan(60);
  expect(mostInASecond(lab)).toBeLessThanOrEqual(21);
});

/** A little under a second, since the lab's own clock is read late when this process is busy. */
function mostInASecond({ requests }: Site): number {
  return Math.max(
    ...requests.map(({ at }) => requests.filter((other) => other.at >= at && other.at < at + 950).length),
  );
}
