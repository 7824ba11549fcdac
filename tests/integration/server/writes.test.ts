import { beforeAll, expect, test } from 'vitest';
import { folderOwner } from '../../../src/core/access/accounts/actor.js';
import { scheduledRequest } from '../../../src/core/features/schedules/schedules.js';
import { loadPlan } from '../../../src/core/results/scans/lifecycle.js';
import type { ScanOrder } from '../../../src/index.js';
import { type Site, site } from '../../labs/servers.js';
import { finished, type Member, type TestServer, testServer } from '../../support/server.js';
import { madeWithheld, madeWrite, plant } from '../../support/writes.js';

const headers = ['Authorization: Bearer made-up-token'];
let server: TestServer;
let [alice, bob]: Member[] = [];
let lab: Site;
let project: string;

beforeAll(async () => {
  [server, lab] = await Promise.all([testServer(), site({ '/': '<p>' })]);
  await server.allow(lab.origin);
  [alice, bob] = [await server.user(), await server.user()];
  project = (await alice.call('createProject', { name: 'shared' })).id;
  await server.folder.call('updateProject', { id: project, members: [bob.email] });
});

async function withholding(order: ScanOrder = {}): Promise<string> {
  const started = await alice!.call('startScan', {
    project,
    target: lab.origin,
    steps: ['web_crawl'],
    browser: false,
    ...order,
  });
  const { id } = await finished(alice!, started);
  await plant(server.db, id, [
    madeWithheld(),
    madeWithheld({ id: 'out', code: 'sign-out', allow_with: null }),
  ]);
  return id;
}

test("nobody adds writes under another user's credentials", async () => {
  const [id, requests] = [await withholding({ headers }), ['contact']];
  for (const credentials of [undefined, { headers: ['X-Other: 1'] }]) {
    await expect(bob!.call('allowWithheld', { id, requests, credentials })).rejects.toMatchObject({
      kind: 'forbidden',
    });
  }
  expect((await bob!.call('listWithheld', { id })).withheld).toHaveLength(2);
  await expect(alice!.call('allowWithheld', { id, requests: ['out'] })).rejects.toMatchObject({
    kind: 'invalid',
  });
  expect(await alice!.call('allowWithheld', { id, requests })).toMatchObject({ id, allowed: 1 });
  await finished(alice!, { id });

  const anonymous = await withholding();
  expect(await bob!.call('allowWithheld', { id: anonymous, submit: ['/contact'] })).toMatchObject({
    allowed: 1,
  });
  await finished(bob!, { id: anonymous });
});

test("a profile allows writes, but not with a request's credentials", async () => {
  const save = (submit: string[]) =>
    bob!.call('createProfile', { project, name: 'forms', options: { submit } });
  await expect(save(['contact'])).rejects.toThrow('is not a path');
  await save(['/contact']);
  const preview = (order: ScanOrder = {}) =>
    alice!.call('previewScan', { project, target: lab.origin, profile: 'forms', ...order });
  expect(await preview()).toMatchObject({ submit: ['/contact'], allow_writes: false });
  for (const order of [{ headers }, { target: `http://a:b@${lab.endpoint}/` }])
    await expect(preview(order)).rejects.toThrow('cannot decide what your credentials change');
  expect(await preview({ headers, allow_writes: false })).toMatchObject({ submit: [] });
});

test('a schedule only reads, until the user in whose name it runs allows more', async () => {
  const [name, options] = ['nightly', { forms: true }];
  const { id } = await alice!.call('createProfile', { project, name, options });
  const schedule = await alice!.call('createSchedule', {
    project,
    name,
    cron: '0 3 1 1 *',
    targets: [lab.origin],
    profile_id: id,
  });
  const nextRun = async () =>
    alice!.call('previewScan', await scheduledRequest(server.store, folderOwner(), project, schedule));
  expect(await nextRun()).toMatchObject({ submit: [], allow_writes: false });

  const wider = { id, name, options: { submit: ['/contact'] } };
  await expect(bob!.call('updateProfile', wider)).rejects.toThrow("another user's name");
  await alice!.call('updateProfile', wider);
  await bob!.call('updateProfile', { ...wider, name: 'renamed' });
  expect(await nextRun()).toMatchObject({ submit: ['/contact'] });
});

test('the practice scan allows its own writes', async () => {
  const { id } = await alice!.call('startPracticeScan', {});
  await alice!.call('cancelScan', { id });
  expect((await loadPlan(server.store, id)).allowsWrites).toBe(true);
});

test('the overview has a row for each URL that was written to, and the writes come in pages', async () => {
  const id = await withholding();
  const writes = Array.from({ length: 600 }, (_, at) => madeWrite({ url: `https://a.test/${at % 2}` }, at));
  await plant(server.db, id, [], writes);
  const overview = await bob!.call('getScanOverview', { id });
  expect(overview.cleanup).toMatchObject([0, 1].map((at) => ({ url: `https://a.test/${at}`, count: 300 })));
  expect(overview.withheld_summary).toMatchObject({ count: 2, allowable: 1 });
  expect(await bob!.call('listSentWrites', { id, url: 'https://a.test/1', page: 2, limit: 2 })).toMatchObject(
    {
      total: 300,
      writes: [writes[5], writes[7]],
    },
  );
  expect((await bob!.call('getResults', { id })).cleanup).toEqual(writes);
  expect((await bob!.call('getProjectReport', { project })).withheld_summary).toMatchObject({ count: 2 });
});
