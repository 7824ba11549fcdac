import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { beforeAll, describe, expect, it } from 'vitest';
import { SESSION_CHECK_MS } from '../../../src/core/shared/contracts/index.js';
import { safePath } from '../../../src/web/features/auth/next-path.js';
import { openTab } from '../../support/browser.js';
import { lacks } from '../../support/programs.js';
import { atEnd, waitFor } from '../../support/resources.js';
import { PASSWORD, type TestServer, testServer } from '../../support/server.js';
import { logIn, refusal, signIn } from './support.js';

it("follows only the dashboard's own paths after signing in", () => {
  for (const path of ['/', '/scanner?scan=a1', '/#pricing']) expect(safePath(path)).toBe(path);
  const others = ['https://a.invalid', '//a.invalid', '/\\a.invalid', '/\t/a.invalid', '/../a', '/%2E%2E/a'];
  for (const path of [...others, '/auth', 'scan', '', null]) expect(safePath(path)).toBeUndefined();
});

describe.skipIf(lacks('chromium'))('signing in', () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await testServer();
  });

  const expireIn = (userId: string, milliseconds: number) =>
    server.db
      .updateTable('sessions')
      .set({ access_expires_at: new Date(Date.now() + milliseconds).toISOString() })
      .where('user_id', '=', userId)
      .execute();

  it('sends an anonymous user to the form and back, and leaves nothing for the next user', async () => {
    const [first, second] = [await server.user(), await server.user()];
    await first.call('createToken', { name: 'Of the first' });
    const tab = await openTab(server.url);
    await tab.go('/account?tab=tokens');
    expect(tab.path()).toBe('/auth');
    await tab.inspect('sign-in');

    tab.allow(refusal(401, '/auth/v1/token'));
    await logIn(tab, first.email, 'not the password');
    expect(await tab.toast('Login Failed')).toContain('Invalid login credentials');
    await tab.press('Show password');
    expect(await tab.page.getByLabel('Password', { exact: true }).getAttribute('type')).toBe('text');

    await logIn(tab, first.email);
    expect(await tab.toast('Login Successful')).toContain('Welcome back to Parapet!');
    await tab.sees('Of the first');
    expect(await tab.page.evaluate('document.cookie + Object.values(localStorage)')).toMatch(/^[\da-f]{64}$/);

    await tab.press('Logout');
    await tab.sees('Sign in to Parapet');
    expect(await tab.page.getByText('Session Expired').count()).toBe(0);
    await logIn(tab, second.email);
    await tab.press('Dashboard');
    await tab.press('Account');
    await tab.page.route('**/api/v1/tokens', () => {});
    await tab.press('API tokens');
    await tab.sees('A token acts as you');
    expect(await tab.page.getByText('Of the first').count()).toBe(0);
  });

  it('signs up, and says so where that is off', async () => {
    const tab = await openTab(server.url);
    await tab.go('/');
    await tab.press('Start scanning');
    await tab.fill({ Email: 'new@example.test', Password: PASSWORD });
    await tab.inspect('sign-up');
    await tab.press('Sign Up');
    await tab.sees('Free Dashboard');
    await tab.go('/auth');
    await tab.page.waitForURL(`${server.url}/`);

    await server.set({ registration_enabled: false });
    await tab.press('Logout');
    await tab.page.waitForURL('**/auth');
    await tab.page.reload();
    await tab.sees('Accounts on this server are made by an admin.');
    await tab.press('Forgot your password?');
    await tab.sees('Ask an admin for a recovery link');
    await server.set({ registration_enabled: true });
  });

  it("redeems the owner's link once, and keeps it out of the history", async () => {
    const link = await server.ownerLink('/account');
    const tab = await openTab(server.url);
    await tab.page.goto(link);
    await tab.sees('You are signed in by a one-time link');
    expect(await tab.page.evaluate('navigation.entries().map((entry) => entry.url)')).toEqual([
      `${server.url}/account`,
    ]);

    await tab.fill({ Email: 'owner@example.test' });
    await tab.press('Save profile');
    await tab.toast('Profile Saved');
    await tab.fill({ 'New password': PASSWORD });
    await tab.press('Set password');
    await tab.toast('Password Saved');
    await tab.press('Logout');
    await tab.sees('Sign in to Parapet');

    tab.allow(refusal(401, '/auth/v1/verify'));
    await tab.page.goto(link);
    await tab.sees('This link has been used or has expired');
    await tab.press('Go to sign-in');
    await logIn(tab, 'owner@example.test');
    await tab.toast('Login Successful');
  });

  it('renews a session before it ends and after, once for all calls, and says when it cannot', async () => {
    const member = await server.user();
    const tab = await openTab(server.url);
    await tab.page.clock.install();
    await signIn(tab, server, member);
    await tab.go('/account');
    // A call may be on its way when the session is renewed.
    tab.allow(refusal(401, ''));
    let renewals = 0;
    tab.page.on('requestfinished', (request) => request.url().endsWith('/auth/v1/token') && renewals++);

    await expireIn(member.user.id, SESSION_CHECK_MS);
    await tab.page.clock.fastForward(SESSION_CHECK_MS);
    await waitFor('a renewal', () => renewals === 1);

    // Or a request of the old page might meet the expiry first.
    await tab.page.goto('about:blank');
    await expireIn(member.user.id, -1);
    await tab.go('/dashboard');
    expect(renewals).toBe(2);

    await expireIn(member.user.id, -1);
    await waitFor('a renewal', () => renewals >= 3);
    await tab.press('Account');
    await tab.press('Sessions');
    await tab.sees('This session');
    expect(renewals).toBe(3);

    await server.db.deleteFrom('sessions').where('user_id', '=', member.user.id).execute();
    await tab.sees('Your session has expired. Please log in again to continue.');
    expect(tab.path()).toBe('/auth');
  });

  it('confirms a sign-up and recovers a password by mail', async () => {
    const mails: string[] = [];
    const smtp = new SMTPServer({
      authOptional: true,
      disabledCommands: ['STARTTLS'],
      disableReverseLookup: true,
      onData: async (stream, _, done) => done(void mails.push(await text(stream))),
    });
    await once(smtp.listen(0, '127.0.0.1'), 'listening');
    atEnd(() => smtp.close());
    const { port } = smtp.server.address() as AddressInfo;
    await server.set({ smtp_host: '127.0.0.1', smtp_port: port, mail_from: 'parapet@example.test' });
    const mailedLink = async () => {
      const body = (await waitFor('a mail', () => mails.shift()))
        .replaceAll('=\r\n', '')
        .replaceAll('=3D', '=');
      return /http:\S+/.exec(body)![0];
    };

    const tab = await openTab(server.url);
    await tab.go('/auth');
    await tab.press('Create an account');
    await tab.fill({ Email: 'mailed@example.test', Password: PASSWORD });
    await tab.press('Sign Up');
    await tab.sees('Check your e-mail');
    await tab.page.goto(await mailedLink());
    await tab.press('Logout');

    await tab.press('Forgot your password?');
    await tab.fill({ Email: 'mailed@example.test' });
    await tab.press('Send recovery link');
    await tab.page.goto(await mailedLink());
    await tab.fill({ 'New password': 'another long password' });
    expect(tab.path()).toBe('/auth');
    await tab.inspect('recovery');
    await tab.press('Set password');
    await tab.sees('Free Dashboard');
    await server.anonymous.call('signIn', {
      email: 'mailed@example.test',
      password: 'another long password',
    });
  });
});
