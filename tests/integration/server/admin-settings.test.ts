import { TOTP } from 'otpauth';
import { afterEach, beforeAll, describe, expect, it } from 'vitest';
import { fromNow } from '../../../src/core/platform/store/sql.js';
import { mailbox } from '../../labs/mail.js';
import { links, site } from '../../labs/servers.js';
import { everyRow } from '../../support/estate.js';
import { waitFor } from '../../support/resources.js';
import {
  clientOf,
  finished,
  NO_LIMITS,
  PASSWORD,
  statusOf,
  type TestServer,
  testServer,
  tokenOf,
} from '../../support/server.js';

// The scan time-out is in settings.test.ts, and retention in operations.test.ts.
describe('each setting of the admin panel changes behaviour', () => {
  let server: TestServer;
  let made = 0;
  const save = (values: Record<string, unknown>) => server.folder.call('saveSettings', { values });
  const signUp = (password = PASSWORD) =>
    statusOf(server.anonymous.call('signUp', { email: `new${made++}@example.test`, password }));
  const signIn = (email: string, password = PASSWORD) =>
    statusOf(server.anonymous.call('signIn', { email, password }));
  const ordinary = { max_queued_scans: 100, ...NO_LIMITS };
  beforeAll(async () => {
    server = await testServer();
  });
  afterEach(async () => {
    await server.folder.call('resetSettings', {});
    await save(ordinary);
  });

  it('site name', async () => {
    await save({ site_name: 'Acme <Security>' });
    expect((await server.anonymous.call('getSite', {})).name).toBe('Acme <Security>');
    expect(await (await fetch(`${server.url}/scan`)).text()).toMatch(/<title>[^<]*Acme &(lt|#60);Security/);
  });

  it('site URL', async () => {
    await save({ site_url: 'https://security.corp.test' });
    expect((await server.folder.call('createUser', { email: 'linked@example.test' })).link).toMatch(
      /^https:\/\/security\.corp\.test\/auth#/,
    );
  });

  it('maintenance mode', async () => {
    const [user, admin] = [await server.user(), await server.user({ role: 'admin' })];
    await save({ maintenance_mode: true });
    expect([
      await statusOf(user.call('listScans', {})),
      await signUp(),
      await statusOf(admin.call('listScans', {})),
      await signIn(admin.email),
    ]).toEqual([503, 503, 200, 200]);
  });

  it('registration, and invitations while it is off', async () => {
    const lead = await server.user({ tier: 'Team' });
    await lead.call('createTeam', { name: 'Blue' });
    const token = tokenOf((await lead.call('inviteMember', {})).link!);
    const invited = () =>
      statusOf(
        server.anonymous.call('signUpInvited', {
          token,
          email: `new${made++}@example.test`,
          password: PASSWORD,
        }),
      );
    expect(await signUp()).toBe(200);
    await save({ registration_enabled: false });
    expect([await signUp(), await invited()]).toEqual([403, 403]);
    await save({ invitations_create_accounts: true });
    expect([await signUp(), await invited(), await invited()]).toEqual([403, 200, 403]);
  });

  it('session time-out', async () => {
    const { email } = await server.user();
    const renewAfter = async (hours: number) => {
      const { refresh_token } = await server.anonymous.call('signIn', { email, password: PASSWORD });
      await server.db
        .updateTable('sessions')
        .set({ last_used_at: fromNow(-hours * 3_600_000) })
        .execute();
      return statusOf(
        server.anonymous.call('signIn', { grant_type: 'refresh_token', refresh_token: refresh_token! }),
      );
    };
    expect(await renewAfter(3)).toBe(200);
    await save({ session_timeout: 2 });
    expect([await renewAfter(1), await renewAfter(3)]).toEqual([200, 401]);
  });

  it('login attempts', async () => {
    const { email } = await server.user();
    await save({ limit_login: 2 });
    expect([await signIn(email, 'wrong'), await signIn(email, 'wrong'), await signIn(email)]).toEqual([
      401, 401, 429,
    ]);
  });

  it('required two-factor', async () => {
    const user = await server.user();
    const pipeline = clientOf(server.url, (await user.call('createToken', { name: 'CI' })).token);
    await save({ require_two_factor: true });
    for (const client of [user, pipeline])
      await expect(client.call('listScans', {})).rejects.toMatchObject({ kind: 'two_factor_required' });
    const { id, secret } = await user.call('enrolFactor', { password: PASSWORD });
    await user.call('verifyFactor', { id, code: new TOTP({ secret }).generate() });
    expect(await statusOf(pipeline.call('listScans', {}))).toBe(200);
  });

  it('password length', async () => {
    await save({ password_min_length: 30 });
    expect([await signUp(), await signUp(`${PASSWORD} and a staple`)]).toEqual([400, 200]);
  });

  it('mail, whose password is never sent back', async () => {
    const admin = await server.user({ role: 'admin' });
    await expect(admin.call('sendTestMail', { to: admin.email })).rejects.toThrow('sends no mail');
    const { mails, settings } = await mailbox();
    await save({ ...settings, smtp_password: 'the-mail-password' });
    await admin.call('sendTestMail', { to: admin.email });
    expect(mails).toMatchObject([
      { to: admin.email, text: expect.stringContaining(' <parapet@example.test>') },
    ]);
    const seen = [
      await admin.call('getSettingsForm', {}),
      await admin.call('listSettings', {}),
      await admin.call('listAudit', {}),
      await everyRow(server.db),
    ];
    expect(JSON.stringify(seen)).not.toContain('the-mail-password');
  });

  it('concurrency', async () => {
    const [user, silent] = [await server.user(), await site({ '*': () => undefined })];
    await save({ max_concurrent_scans: 1, allow_list: [silent.endpoint] });
    const start = () => user.call('startScan', { target: silent.origin, modules: ['web_crawl'] });
    const scans = [await start(), await start()];
    const statuses = async () =>
      (await Promise.all(scans.map(({ id }) => user.call('getScan', { id }))))
        .map(({ status }) => status)
        .sort();
    await waitFor('a request', () => silent.requests.length > 0);
    expect(await statuses()).toEqual(['pending', 'running']);
    await save({ max_concurrent_scans: 2 });
    await expect.poll(statuses, { timeout: 30_000 }).toEqual(['running', 'running']);
    for (const { id } of scans) await user.call('cancelScan', { id });
  });

  it('depth', async () => {
    const [user, lab] = [
      await server.user(),
      await site({ '/': links('/one'), '/one': links('/two'), '/two': 'The end' }),
    ];
    await save({ default_scan_depth: 1, allow_list: [lab.endpoint] });
    await finished(user, await user.call('startScan', { target: lab.origin, modules: ['web_crawl'] }));
    expect([lab.paths().includes('/one'), lab.paths().includes('/two')]).toEqual([true, false]);
  });

  it('rate limit', async () => {
    const user = await server.user();
    await save({ limit_api_call: 2 });
    const write = (name: string) => statusOf(user.call('createProject', { name }));
    expect([await write('a'), await write('b'), await write('c')]).toEqual([200, 200, 429]);
  });

  it('allow-list', async () => {
    const user = await server.user();
    const preview = () => statusOf(user.call('previewScan', { target: '10.1.2.3' }));
    expect(await preview()).toBe(403);
    await save({ allow_list: ['10.1.2.0/24'] });
    expect(await preview()).toBe(200);
  });

  it('self-service tiers', async () => {
    const user = await server.user();
    expect(await statusOf(user.call('changeTier', { tier: 'Team' }))).toBe(200);
    await save({ tier_changes_enabled: false });
    expect(await statusOf(user.call('changeTier', { tier: 'Enterprise' }))).toBe(403);
  });

  it('a value out of bounds saves none of them, and Reset to Defaults is obeyed', async () => {
    await expect(save({ registration_enabled: false, password_min_length: 3 })).rejects.toThrow(
      'Minimum password length',
    );
    expect(await signUp()).toBe(200);
    await save({ registration_enabled: false, site_name: 'Acme' });
    await server.folder.call('resetSettings', {});
    await save({ limit_other: 1000 });
    expect([await signUp(), (await server.anonymous.call('getSite', {})).name]).toEqual([200, 'Parapet']);
  });

  it('recommendations follow the configuration', async () => {
    const open = async () =>
      (await server.folder.call('getSecurityOverview', {})).recommendations.filter(({ problem }) => problem)
        .length;
    const before = await open();
    await save({ require_two_factor: true, password_min_length: 14 });
    expect(await open()).toBeLessThan(before);
  });

  it.for([
    'a { background: url(//elsewhere.test/a) }',
    '@import "a.css";',
    'a { b: \\75rl(x) }',
    '} body { display: none',
  ])('a page takes no such CSS: %s', async (styles) => {
    await expect(server.folder.call('savePage', { page: 'index', styles })).rejects.toThrow(
      'Invalid custom CSS',
    );
  });
});
