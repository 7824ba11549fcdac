import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { site } from '../../labs/servers.js';
import { Cli } from '../../support/cli.js';
import { waitFor } from '../../support/resources.js';
import { finished, testServer } from '../../support/server.js';
import { WORKSPACES, workspace } from '../../support/workspaces.js';

const SECRET = 'made-up-session-4471';
const HEADER = `Authorization: Bearer ${SECRET}`;
const hasSecret = ({ headers }: { headers: { authorization?: string } }) =>
  headers.authorization === `Bearer ${SECRET}`;

test.for(WORKSPACES)(
  'in %s, a profile signs in at its origin alone, and schedules are managed',
  async (where) => {
    const [app, other, { run, json }] = [
      await site({ '/': 'Hello' }),
      await site({ '/': 'Hello' }),
      await workspace(where),
    ];
    const options = ['--steps', 'web_crawl', '--no-browser'];
    expect((await run('profiles', 'save', 'shop', '-H', HEADER)).stderr).toContain('--origin');
    await run('profiles', 'save', 'shop', '--origin', app.origin, '-H', HEADER);
    const saved = await json('profiles', 'save', 'Shop', ...options);
    expect(saved).toMatchObject({
      options: { browser: false },
      credentials: { origin: app.origin, kinds: ['headers'] },
    });
    expect(JSON.stringify(saved)).not.toContain(SECRET);

    expect((await json('scan', app.origin, '--profile', 'shop')).scan.status).toBe('completed');
    expect(app.requests.some(hasSecret)).toBe(true);
    expect((await run('scan', other.origin, '--profile', 'shop')).stderr).toContain('cannot scan');
    expect((await run('scan', app.origin, '--profile', 'shop', '--proxy', other.origin)).stderr).toContain(
      'with proxy',
    );
    expect(other.requests).toEqual([]);

    await run('schedules', 'add', 'nightly', app.origin, '--cron', '0 2 29 2 *', '--profile', 'shop');
    expect((await run('schedules', 'set', 'nightly', other.origin)).stderr).toContain('cannot scan');
    expect(await json('schedules', 'pause', 'nightly')).toMatchObject({
      paused: true,
      targets: [app.origin],
    });
    expect((await run('profiles', 'remove', 'shop')).stderr).toContain('uses this profile');
    await run('schedules', 'remove', 'nightly');
    expect(await json('profiles', 'save', 'shop', '--remove-credentials')).toMatchObject({
      credentials: null,
    });
  },
);

test('credentials are stored encrypted', async () => {
  const cli = new Cli();
  await cli.json(['profiles', 'save', 'shop', '--origin', 'https://shop.test', '--login-user', 'scanner'], {
    env: { PARAPET_LOGIN_PASSWORD: SECRET },
  });
  const files = readdirSync(cli.home).filter((name) => name.startsWith('parapet.db'));
  const stored = files.map((name) => readFileSync(join(cli.home, name), 'latin1')).join();
  expect(stored).toContain('https://shop.test');
  expect(stored).not.toContain(SECRET);
});

test("a schedule signs in, and another member can neither run nor change its user's profile", async () => {
  const [app, server] = [
    await site({ '/': 'Hello' }),
    await testServer({ settings: { allow_list: '127.0.0.1' } }),
  ];
  const [owner, admin] = [await server.user(), await server.user({ role: 'admin' })];
  const { id: project } = await owner.call('createProject', { name: 'shop' });
  const fields = { name: 'Shop', options: { steps: ['web_crawl'], browser: false } };
  const credentials = { origin: app.origin, headers: [HEADER] };
  const profile = await owner.call('createProfile', { project, ...fields, credentials });
  const wish = {
    project,
    name: 'Nightly',
    cron: '0 2 29 2 *',
    targets: [app.origin],
    profile_id: profile.id,
  };
  const { id } = await owner.call('createSchedule', wish);
  await owner.call('runSchedule', { id });
  const scanId = await waitFor(
    'the run',
    async () => (await owner.call('listSchedules', { project })).schedules[0]!.last_scan_id,
  );
  await finished(owner, { id: scanId });
  expect(app.requests.some(hasSecret)).toBe(true);
  await expect(
    owner.call('addSteps', { id: scanId, steps: ['js_scan'], credentials: { proxy: app.origin } }),
  ).rejects.toThrow("a profile's credentials");

  for (const attempt of [
    () => admin.call('startScan', { project, target: app.origin, profile: 'Shop' }),
    () => admin.call('updateSchedule', { id, cron: '* * * * *' }),
    () => admin.call('updateProfile', { id: profile.id, name: 'Shop', options: {} }),
  ])
    await expect(attempt()).rejects.toThrow("another user's credentials");
  expect(await admin.call('updateSchedule', { id, paused: true })).toMatchObject({ paused: true });
});
