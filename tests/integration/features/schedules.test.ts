import { beforeAll, describe, expect, test } from 'vitest';
import { nextRunOf } from '../../../src/core/features/schedules/cron.js';
import { failScan, loadPlan } from '../../../src/core/results/scans/lifecycle.js';
import { runQueuedScan } from '../../../src/core/results/scans/run-queued.js';
import { freePort } from '../../labs/ports.js';
import { shop } from '../../labs/shop.js';
import { service } from '../../labs/siems.js';
import { estateIn } from '../../support/jobs.js';
import { waitFor } from '../../support/resources.js';
import { DATABASES, finished, installation, testServer } from '../../support/server.js';

test.for([
  ['0 2 * * *', 'Asia/Riyadh', '2027-01-10T00:00:00.000Z', '2027-01-10T23:00:00.000Z'],
  // 02:30 does not exist on that night, and exists twice on this one.
  ['30 2 * * *', 'Europe/Berlin', '2027-03-27T12:00:00.000Z', '2027-03-28T01:00:00.000Z'],
  ['30 2 * * *', 'Europe/Berlin', '2027-10-31T00:30:01.000Z', '2027-11-01T01:30:00.000Z'],
])('%s in %s after %s', ([cron, timezone, after, next]) => {
  expect(nextRunOf({ cron: cron!, timezone: timezone! }, after)).toBe(next);
});

describe.for(DATABASES)('schedules on $engine', ({ isMissing, url }) => {
  const missing = isMissing();
  const it = test.skipIf(missing);
  let base: Awaited<ReturnType<typeof installation>>;
  beforeAll(async () => {
    if (!missing) base = await installation({ databaseUrl: await url() });
  });

  /** No server runs, so its scans stay pending and nothing is contacted. */
  async function scheduled(
    fields: object,
    prepare?: (estate: Awaited<ReturnType<typeof estateIn>>) => Promise<object>,
  ) {
    const estate = await estateIn(base);
    const { id } = await estate.call('createSchedule', {
      name: 'Nightly',
      cron: '0 2 * * *',
      ...fields,
      ...(await prepare?.(estate)),
    });
    return {
      ...estate,
      id,
      miss: () =>
        base.db
          .updateTable('schedules')
          .set({ next_run_at: '2020-01-01T02:00:00.000Z' })
          .where('id', '=', id)
          .execute(),
      fire: () => estate.run('schedule', id),
      scans: async () => (await base.folder.call('listScans', { project: [estate.project] })).scans,
      state: async () => (await estate.call('listSchedules')).schedules[0],
    };
  }

  it('catches up once after years, however many try, and never overlaps', async () => {
    const { miss, fire, scans, state } = await scheduled({ targets: ['127.0.0.1:9'] });
    await fire();
    expect(await scans()).toEqual([]);
    await miss();
    await Promise.all([fire(), fire(), fire()]);
    await fire();
    expect(await scans()).toHaveLength(1);
    expect(Date.parse((await state()).next_run_at)).toBeGreaterThan(Date.now());

    await miss();
    await fire();
    expect([(await scans()).length, (await state()).note]).toEqual([1, expect.stringContaining('skipped')]);
    await base.folder.call('cancelScan', { id: (await scans())[0]!.id });
    await miss();
    await fire();
    expect([(await scans()).length, (await state()).note]).toEqual([2, null]);
  });

  it('scans what has its tag when it runs, with its profile, but no public host that nobody vouched for', async () => {
    const { call, miss, fire, scans, state } = await scheduled({ tags: ['dmz'] }, async (estate) => ({
      profile_id: (
        await estate.call('createProfile', { name: 'Ports', options: { steps: ['port_scan'], ports: '9' } })
      ).id,
    }));
    await miss();
    await fire();
    expect((await state()).note).toContain('No asset has any of its tags');
    for (const [target, tag] of [
      ['127.0.0.2', 'dmz'],
      ['127.0.0.3', 'lan'],
      ['8.8.8.8', 'DMZ'],
    ])
      await call('createAsset', { target, tags: [tag] });
    await miss();
    await fire();
    expect(await scans()).toMatchObject([{ targets: ['127.0.0.2'], steps: [{ id: 'port_scan' }] }]);
    expect((await state()).note).toContain('8.8.8.8');
    await expect(base.folder.call('deleteProfile', { id: (await state()).profile_id })).rejects.toThrow(
      '"Nightly" uses this profile',
    );
    expect(await call('previewScan', { target: '127.0.0.2', profile: 'ports', rate: 5 })).toMatchObject({
      steps: ['port_scan'],
      ports: '9',
      rate: 5,
    });
  });

  it('sends schedule.failed for each way in which a run fails', async () => {
    const hook = await service(() => [200]);
    const { id, project, call, miss, fire, scans, state } = await scheduled({
      targets: [`http://127.0.0.1:${await freePort()}/`],
    });
    await call('createChannel', { name: 'Ops', provider: 'webhook', settings: { url: hook.origin } });
    const start = async () => {
      await miss();
      await fire();
      return (await state()).last_scan_id;
    };
    const unreachable = await start();
    await runQueuedScan(base.store, unreachable);
    const lost = await start();
    await start();
    await failScan(base.db, lost, 'Its process ended');
    await base.folder.call('cancelScan', { id: await start() });
    expect((await scans()).map(({ status }) => status)).toEqual(['cancelled', 'failed', 'failed']);

    await base.folder.call('updateSchedule', { id, hours: ['Mon 01:00-02:00'], timezone: 'UTC' });
    await base.folder.call('updateProject', { id: project, hours: ['Tue 01:00-02:00'] });
    await start();
    await base.db.updateTable('schedules').set({ hours: '{' }).where('id', '=', id).execute();
    await expect(fire()).rejects.toThrow();

    const events = await base.db
      .selectFrom('outbox')
      .select('body')
      .where((eb) => eb.and({ project_id: project, type: 'schedule.failed' }))
      .orderBy('created_at')
      .execute();
    expect(events.map(({ body }) => JSON.parse(body))).toMatchObject([
      { title: 'Scheduled scan "Nightly" failed', path: `/results/${unreachable}` },
      { title: 'Scheduled scan "Nightly" was skipped' },
      { text: 'Its process ended', data: { schedule_id: id, scan_id: lost } },
      { text: expect.stringContaining('never overlap') },
      { text: expect.stringContaining('unexpected error') },
    ]);
  });

  it('waits for its testing hours, and stops with them', async () => {
    const clock = (minutes: number) => new Date(Date.now() + minutes * 60_000).toISOString().slice(11, 16);
    const { id, miss, fire, scans, state } = await scheduled({
      targets: ['127.0.0.1:9'],
      hours: [`${clock(10)}-${clock(20)}`],
    });
    await miss();
    expect((Date.parse((await fire())!) - Date.now()) / 60_000).toBeCloseTo(9.5, -0.5);
    expect([await scans(), (await state()).note]).toEqual([[], 'Waiting for the testing hours']);

    await base.folder.call('updateSchedule', { id, hours: [`${clock(-10)}-${clock(20)}`] });
    await miss();
    await fire();
    expect((await loadPlan(base.store, (await scans())[0]!.id)).maxTimeSeconds! / 60).toBeCloseTo(19.5, -0.5);
  });

  it.for([
    [{ cron: '* * * * * *' }, 'five fields'],
    [{ cron: '0 0 30 2 *' }, 'ever fires'],
    [{ timezone: 'Mars/Olympus' }, 'not a time zone'],
    [{ hours: ['evenings'] }, 'not a time window'],
    [{ targets: [] }, 'at least one target'],
    [{ targets: ['http://me:secret@127.0.0.1:9/'] }, 'user name or password'],
    [{ targets: ['8.8.8.8'] }, 'public host'],
  ] as const)('refuses %j', async ([fields, message]) => {
    await expect(scheduled({ targets: ['127.0.0.1:9'], ...fields })).rejects.toThrow(message);
  });
});

test("a server runs a schedule in its user's name, and only while they may", async () => {
  const [server, lab] = [await testServer(), await shop(['search'])];
  await server.allow(lab.origin);
  const user = await server.user();
  const { id: profile_id } = await user.call('createProfile', {
    name: 'XSS',
    options: { steps: ['xss_scan'] },
  });
  const { id } = await user.call('createSchedule', {
    name: 'Shop',
    cron: '0 2 1 1 *',
    targets: [lab.origin],
    profile_id,
  });
  const state = async () => (await user.call('listSchedules', {})).schedules[0]!;
  await user.call('runSchedule', { id });
  const scanId = await waitFor('the run', async () => (await state()).last_scan_id);
  expect(await finished(user, { id: scanId })).toMatchObject({
    status: 'completed',
    findings: 1,
    started_by: user.email,
  });

  await server.set({ allow_list: [] });
  await user.call('runSchedule', { id });
  expect(await waitFor('the refusal', async () => (await state()).note)).toContain(
    'allow-list does not cover',
  );
});
