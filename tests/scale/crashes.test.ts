import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { runQueuedScan } from '../../src/core/results/scans/run-queued.js';
import { submitScan } from '../../src/core/results/scans/submit.js';
import { isActive } from '../../src/index.js';
import { postgres } from '../labs/daemons.js';
import { Cli } from '../support/cli.js';
import { isAlive, outcomeOf, slowShops, workerProcess } from '../support/fleet.js';
import { lacks } from '../support/programs.js';
import { waitFor } from '../support/resources.js';
import { clientOf, installation, serverProcess, statusOf } from '../support/server.js';

const STEPS = ['web_crawl', 'xss_scan', 'ai'];
const SEED = Number(process.env.CRASH_SEED ?? 1);

let labs: Awaited<ReturnType<typeof slowShops>>;
let targets: string[];
let unbroken: Awaited<ReturnType<typeof outcomeOf>>;
let requestsOfOne: number;
const requests = () => labs.reduce((sum, lab) => sum + lab.requests.length, 0);

beforeAll(async () => {
  labs = await slowShops(4, 30);
  targets = labs.map(({ origin }) => origin);
  const { store, folder } = await installation();
  const id = await submitScan(store, { targets, steps: STEPS });
  await runQueuedScan(store, id);
  [unbroken, requestsOfOne] = [await outcomeOf(folder, id), requests()];
  expect(unbroken.findings).toHaveLength(12);
});

/** Moments by the number of requests that the labs have had since the start, so that every whole scan reaches each. */
function* moments(salt: number, count: number) {
  const gap = fc.noBias(fc.integer({ min: 1, max: Math.floor(requestsOfOne / (count + 1)) }));
  let due = requests();
  for (const more of fc.sample(gap, { seed: SEED * 100 + salt, numRuns: count })) {
    due += more;
    yield waitFor(`request ${due}`, () => requests() >= due);
  }
}

async function expectUnbroken({ folder, db }: Awaited<ReturnType<typeof installation>>, id: string) {
  await waitFor('its end', () =>
    folder.call('getScan', { id }).then(
      ({ status }) => !isActive(status),
      () => false,
    ),
  );
  expect(await outcomeOf(folder, id)).toEqual(unbroken);
  const events = await db
    .selectFrom('events')
    .select(['seq', 'body'])
    .where('scan_id', '=', id)
    .orderBy('seq')
    .execute();
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
  expect(events.filter(({ body }) => JSON.parse(body).type === 'finding')).toHaveLength(12);
  expect(await db.selectFrom('sightings').select('id').where('scan_id', '=', id).execute()).toHaveLength(12);
}

describe('after kill -9 at seeded points, a scan ends with the findings of an unbroken run, each once', () => {
  test('of the command line', async () => {
    const cli = new Cli();
    const base = await installation({ home: cli.home });
    let args = ['scan', ...targets, '--steps', STEPS.join()];
    let running = cli.run(args);
    for (const moment of moments(1, 3)) {
      await moment;
      running.kill('SIGKILL');
      await running;
      args = ['scans', 'resume', (await base.folder.call('listScans', {})).scans[0]!.id];
      running = cli.run(args);
    }
    await running;
    await expectUnbroken(base, args[2]!);
  });

  test('of the server, on SQLite', async () => {
    const base = await installation();
    let server = await serverProcess(base.home);
    const { id } = await (await base.admit(server.url, { role: 'admin' })).call('startScan', {
      targets,
      steps: STEPS,
    });
    for (const moment of moments(2, 3)) {
      await moment;
      server.child.kill('SIGKILL');
      await server.child;
      server = await serverProcess(base.home);
    }
    await expectUnbroken(base, id);
  });

  test.skipIf(lacks('postgres'))(
    'of workers, their scan processes, the server and PostgreSQL',
    { timeout: 180_000 },
    async () => {
      const database = await postgres();
      const base = await installation({ databaseUrl: database.url() });
      const newServer = () =>
        serverProcess(base.home, ['--port', 0, '--no-scans'], { PARAPET_DATABASE_URL: database.url() });
      const newWorker = () => workerProcess(base, database.url(), ['--slots', 1]);
      let server = await newServer();
      const workers = [await newWorker(), await newWorker()];
      const token = (await base.folder.call('createToken', { name: 'crashes' })).token;

      const blows = {
        async worker() {
          const [victim] = workers.splice(0, 1);
          victim!.child.kill('SIGKILL');
          workers.push(await newWorker());
        },
        process() {
          for (const { scanPid } of workers.flatMap((worker) => worker.starts()))
            if (isAlive(scanPid)) process.kill(scanPid, 'SIGKILL');
        },
        async server() {
          server.child.kill('SIGKILL');
          server = await newServer();
        },
        async postgres() {
          await database.crash();
          expect(await statusOf(clientOf(server.url, token).call('listScans', {}))).toBe(503);
          await database.restart();
        },
      };
      for (const [round, kinds] of (
        [
          ['worker', 'process'],
          ['postgres', 'server'],
        ] as const
      ).entries()) {
        const client = clientOf(server.url, token);
        const { id: project } = await client.call('createProject', { name: `Round ${round}` });
        const { id } = await client.call('startScan', { targets, steps: STEPS, project });
        let turn = 0;
        for (const moment of moments(3 + round, kinds.length)) {
          await moment;
          await blows[kinds[turn++]!]();
        }
        await expectUnbroken(base, id);
      }
      expect(workers.map(({ child }) => child.exitCode)).toEqual([null, null]);
    },
  );
});
