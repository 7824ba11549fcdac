import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { ScanUpdate } from '../../../src/index.js';
import { freePort } from '../../labs/ports.js';
import { links, site, wordPaths } from '../../labs/servers.js';
import { nucleiLines } from '../../labs/tool-reports.js';
import { Cli } from '../../support/cli.js';
import { scratchFolder, waitFor } from '../../support/resources.js';
import { clientOf, fileOf, finished, installation, serverProcess, testServer } from '../../support/server.js';

/** A site whose last page answers only once it is let go. */
async function heldSite() {
  const held: (() => void)[] = [];
  let isFree = false;
  const lab = await site({
    '/': links(...wordPaths(10), '/last'),
    '/last': (_url, _request, response) => (isFree ? '<p>' : void held.push(() => response.end('<p>'))),
    '*': '<p>',
  });
  return Object.assign(lab, {
    order: { target: lab.origin, steps: ['web_crawl'], timeout: 600 },
    isWaiting: () => waitFor('a scan to reach the last page', () => held.length),
    hold() {
      isFree = false;
    },
    letGo() {
      isFree = true;
      for (const answer of held.splice(0)) answer();
    },
  });
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

const numbersOf = (updates: ScanUpdate[]) =>
  updates.flatMap((update) => (update.type === 'progress' ? [] : [update.seq]));

test('scans run in processes of their own, up to the setting, and a crash in one touches no other', async () => {
  const base = await installation({ settings: { max_concurrent_scans: 2 } });
  const server = await serverProcess(base.home);
  const [admin, other] = [
    await base.admit(server.url, { role: 'admin' }),
    await base.admit(server.url, { role: 'admin' }),
  ];
  const labs = [await heldSite(), await heldSite(), await heldSite(), await heldSite()];
  const [doomed, spared, third] = [
    await admin.call('startScan', labs[0]!.order),
    await admin.call('startScan', labs[1]!.order),
    await admin.call('startScan', labs[2]!.order),
  ];
  await Promise.all([labs[0]!.isWaiting(), labs[1]!.isWaiting()]);
  const later = await other.call('startScan', labs[3]!.order);
  const pidOf = ({ id }: { id: string }) =>
    server.log().find(({ scanId, scanPid }) => scanId === id && scanPid).scanPid;

  await base.db
    .updateTable('scans')
    .set({ heartbeat_at: '2020-01-01T00:00:00.000Z' })
    .where('id', '=', third.id)
    .execute();
  expect((await admin.call('listScans', { status: ['pending'] })).scans).toMatchObject([{ id: third.id }]);
  process.kill(pidOf(doomed), 'SIGKILL');
  expect(await finished(admin, doomed)).toMatchObject({ status: 'failed', resumable: true });

  // The slot goes to the user who has nothing running, although the other has waited longer.
  await labs[3]!.isWaiting();
  expect(labs[2]!.connections).toBe(0);
  expect((await other.call('cancelScan', { id: later.id })).status).toBe('cancelled');
  await waitFor('the cancelled process to end', () => !isAlive(pidOf(later)));
  for (const lab of labs) lab.letGo();
  await admin.call('resumeScan', { id: doomed.id });
  for (const scan of [spared, third, doomed]) expect((await finished(admin, scan)).status).toBe('completed');
});

test.for(['SIGTERM', 'SIGKILL'] as const)(
  'after %s, a restart picks up what was running or queued, and a watcher misses nothing',
  async (signal) => {
    const base = await installation({ settings: { max_concurrent_scans: 1 } });
    const port = await freePort();
    const first = await serverProcess(base.home, ['--port', port]);
    const admin = await base.admit(first.url, { role: 'admin' });
    const [lab, waiting] = [await heldSite(), await heldSite()];
    waiting.letGo();
    const running = await admin.call('startScan', lab.order);
    await lab.isWaiting();
    const queued = await admin.call('startScan', waiting.order);
    const updates: ScanUpdate[] = [];
    const watching = admin.call('watchScan', { id: running.id }).then(async (events) => {
      for await (const update of events) updates.push(update);
    });
    await waitFor('the first pages', () => updates.filter(({ type }) => type === 'observation').length > 10);

    first.child.kill(signal);
    expect((await first.child).exitCode).toBe(signal === 'SIGTERM' ? 0 : undefined);
    await waitFor(
      'the scan to wait',
      async () => (await base.folder.call('getScan', { id: running.id })).status === 'pending',
    );
    lab.letGo();
    const second = await serverProcess(base.home, ['--port', port]);

    await watching;
    const [resumed, unbroken] = [await finished(admin, running), await finished(admin, queued)];
    expect([resumed.status, unbroken.status]).toEqual(['completed', 'completed']);
    expect(resumed.finding_counts).toEqual(unbroken.finding_counts);
    expect(lab.paths().filter((path) => path === '/pg')).toHaveLength(1);
    expect(numbersOf(updates)).toEqual(numbersOf(updates).map((_, index) => index + 1));
    expect(updates.at(-1)).toMatchObject({ type: 'scan_finished', status: 'completed' });
    expect(second.logged.join()).not.toContain(admin.accessToken);
    expect(second.log().find(({ req }) => req)).toMatchObject({
      reqId: expect.any(String),
      req: { method: 'GET' },
    });
  },
);

test('a retest is picked up too, on the practice site as well', async () => {
  const base = await installation();
  const first = await serverProcess(base.home);
  const user = await base.admit(first.url, { tier: 'Free' });
  const scan = await finished(user, await user.call('startPracticeScan', {}));
  const { project_id: project, findings, scans } = await user.call('startRetest', { scan: scan.id });
  const id = scans[0]!.id;
  await waitFor('the retest to find something', async () => (await user.call('getScan', { id })).findings);
  first.child.kill('SIGKILL');
  await first.child;

  const again = clientOf((await serverProcess(base.home)).url, user.accessToken);
  expect(await finished(again, { id })).toMatchObject({ status: 'completed', reason: null });
  const report = await again.call('getRetestReport', { project, findings, scans: [id] });
  expect(new Set(report.findings.map(({ retest }) => retest?.verdict))).toEqual(new Set(['still_there']));
});

describe('events', () => {
  test('a scan of the command line appears live, and a stream resumes from its last id', async () => {
    const cli = new Cli();
    const server = await testServer({ home: cli.home });
    const [admin, lab] = [await server.user({ role: 'admin' }), await heldSite()];
    const scanning = cli.run(['scan', lab.origin, '--steps', 'web_crawl', '--timeout', 600]);
    await lab.isWaiting();
    const [{ id, status }] = (await admin.call('listScans', { all: true })).scans as [any];
    expect(status).toBe('running');

    const updates: ScanUpdate[] = [];
    for await (const update of await admin.call('watchScan', { id })) {
      updates.push(update);
      if (update.type === 'finding') lab.letGo();
    }
    expect((await scanning).exitCode).toBe(0);
    expect(
      (await admin.call('getLiveStatus', { id })).phases.map(({ name, status }) => `${name}: ${status}`),
    ).toEqual([
      'Discovery: completed',
      'Port Scan: skipped',
      'Service Detection: skipped',
      'Vulnerability Assessment: skipped',
      'Verification: skipped',
    ]);

    const last = numbersOf(updates).at(-1)!;
    const headers = { authorization: `Bearer ${admin.accessToken}`, 'last-event-id': `${last - 2}` };
    const response = await fetch(`${server.url}/api/v1/scans/${id}/events`, { headers });
    expect(response.headers.get('content-type')).toBe('text/event-stream');
    expect((await response.text()).match(/^(?:id|event): .*/gm)).toEqual([
      `id: ${last - 1}`,
      `id: ${last}`,
      'event: end',
    ]);
  });
});

test('a second server on a taken port says so, and leaves the first as it was', async () => {
  const server = await testServer({ home: join(scratchFolder(), 'data') });
  await expect(serverProcess(server.home, ['--port', new URL(server.url).port])).rejects.toThrow(
    'the port is in use',
  );
  const user = await server.user();
  expect((await user.call('startPracticeScan', {})).status).toMatch(/pending|running/);
});

test('a server purges what was deleted long ago, without being asked', async () => {
  const base = await installation();
  const { scan } = await base.folder.call('importResults', {}, fileOf(nucleiLines([{ host: 'a.test' }])));
  await base.db
    .updateTable('scans')
    .set({ deleted_at: '2020-01-01T00:00:00.000Z' })
    .where('id', '=', scan.id)
    .execute();
  await testServer({ home: base.home });

  await waitFor(
    'the purge',
    async () => !(await base.db.selectFrom('scans').select('id').executeTakeFirst()),
  );
  expect(await base.db.selectFrom('finding_tallies').selectAll().execute()).toEqual([]);
});
