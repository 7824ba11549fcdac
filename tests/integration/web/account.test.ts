import { TOTP } from 'otpauth';
import { beforeAll, describe, expect, it } from 'vitest';
import { openTab, type Tab } from '../../support/browser.js';
import { lacks } from '../../support/programs.js';
import { clientOf, PASSWORD, type TestServer, testServer } from '../../support/server.js';
import { logIn, refusal, signIn } from './support.js';

async function copySecret(tab: Tab, button = 'Copy'): Promise<string> {
  await tab.press(button);
  await tab.page.getByRole('button', { name: 'Copied' }).waitFor();
  return tab.page.evaluate('navigator.clipboard.readText()');
}

describe.skipIf(lacks('chromium'))('accounts', () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await testServer();
  });

  it('changes the password, and turns two-factor sign-in on and off', async () => {
    const member = await server.user();
    const password = 'a different password';
    const tab = await openTab(server.url);
    await signIn(tab, server, member);
    await tab.go('/account');
    await tab.inspect('account');

    tab.allow(refusal(400, '/auth/v1/user'));
    await tab.fill({ 'Current password': 'wrong', 'New password': password });
    await tab.press('Change password');
    await tab.sees('The current password is wrong.');
    await tab.fill({ 'Current password': PASSWORD });
    await tab.press('Change password');
    await tab.toast('Password Saved');

    await tab.press('Set up two-factor');
    await tab.fill({ Password: password });
    await tab.press('Continue');
    const secret = await copySecret(tab, 'Copy the key');
    await tab.inspect('two-factor');
    await tab.fill({ 'Authentication code': new TOTP({ secret }).generate() });
    await tab.press('Turn on');
    const codes = (await copySecret(tab)).split('\n');
    await tab.press('Done');

    await tab.press('Logout');
    tab.allow(refusal(401, '/auth/v1/token'));
    await logIn(tab, member.email, password);
    await tab.fill({ 'Authentication code': codes[0]! });
    await tab.inspect('sign-in-code');
    await tab.press('Login');
    await tab.toast('Login Successful');

    await tab.go('/account');
    await tab.sees(`${codes.length - 1} recovery codes left`);
    await tab.press('Turn off two-factor');
    await tab.fill({ Password: password, 'Authentication code': codes[1]! });
    await tab.press('Turn off');
    await tab.sees('Set up two-factor');
  });

  it('makes and revokes a token, and ends another session', async () => {
    const member = await server.user();
    const tab = await openTab(server.url);
    await signIn(tab, server, member);
    await tab.go('/account?tab=tokens');
    await tab.press('New token');
    await tab.fill({ Name: 'Nightly' });
    await tab.page.getByLabel('Scope').selectOption('read');
    await tab.press('Create token');
    const script = clientOf(server.url, await copySecret(tab));
    await tab.press('Done');
    expect((await script.call('listTokens', {})).tokens).toMatchObject([{ name: 'Nightly', scope: 'read' }]);
    await tab.inspect('tokens');

    await tab.press('Revoke Nightly');
    await tab.press('Revoke token');
    await tab.sees('No tokens yet');
    await expect(script.call('getAccount', {})).rejects.toThrow('Authentication Required');

    await tab.press('Sessions');
    await tab.sees('Chrome on Linux');
    await tab.inspect('sessions');
    await tab.press('End session');
    await tab.press('End it');
    await tab.toast('Session Ended');
    await expect(member.call('getAccount', {})).rejects.toThrow('Authentication Required');
  });

  it('keeps a moderator out of the admin panel', async () => {
    const tab = await openTab(server.url);
    await signIn(tab, server, await server.user({ role: 'moderator' }));
    await tab.go('/account');
    expect(await tab.page.getByRole('link', { name: 'Admin Panel' }).count()).toBe(0);

    const held = await new Promise<() => Promise<void>>((resolve) => {
      void tab.page
        .route('**/api/v1/site', (route) => resolve(() => route.continue()), { times: 1 })
        .then(() => tab.page.goto(`${server.url}/admin`));
    });
    await tab.sees('Verifying admin access...');
    await held();
    await tab.sees("You don't have administrator privileges to access this area.");
    await tab.inspect('access-denied');
    await tab.press('Go back');
    await tab.page.waitForURL('**/account');
  });

  it('lets an admin confirm an address', async () => {
    const email = 'walked-in@example.test';
    await server.anonymous.call('signUp', { email, password: PASSWORD });
    const tab = await openTab(server.url);
    await tab.page.goto(await server.ownerLink());
    await tab.press('Admin Panel');
    await tab.press('Users');
    await tab.sees('Unconfirmed');
    await tab.press(`Actions for ${email}`);
    await tab.press('Confirm the address');
    await tab.press('Confirm');
    await tab.page.getByText('Unconfirmed').waitFor({ state: 'detached' });
    expect((await server.folder.call('listUsers', { search: email })).users).toMatchObject([
      { email_confirmed: true },
    ]);
  });

  it('lets an admin run a team', async () => {
    const email = 'colleague@example.test';
    const tab = await openTab(server.url);
    await tab.page.goto(await server.ownerLink());
    await tab.press('Admin Panel');
    await tab.press('Users');
    await tab.press('Add user');
    await tab.fill({ Email: email });
    await tab.inspect('admin-add-user');
    await tab.press('Create account');
    expect(await copySecret(tab)).toContain(`${server.url}/auth#recover=`);
    await tab.press('Done');

    await tab.page.getByLabel(`Role of ${email}`).selectOption('moderator');
    await tab.toast('User role updated to moderator');
    await tab.page.getByLabel(`Tier of ${email}`).selectOption('Team');
    await tab.toast('Subscription updated to Team');
    await tab.press(`Actions for ${email}`);
    await tab.press('Issue a recovery link');
    const token = (await copySecret(tab)).split('#recover=')[1]!;
    const { user } = await server.anonymous.call('redeemLink', { token, password: PASSWORD });
    expect(user).toMatchObject({ email, role: 'moderator', subscription_tier: 'Team' });
    await tab.press('Done');
    await tab.press(`Actions for ${email}`);
    await tab.press('Delete');
    await tab.press('Delete account');
    await tab.toast('User deleted successfully');

    await tab.page.getByRole('tab', { name: 'Settings' }).click();
    tab.allow(/status of 400/);
    await tab.fill({ 'Allowed targets': '10.0.0.0/99' });
    await tab.press('Save Settings');
    await tab.page.getByRole('alert').getByText('10.0.0.0/99').waitFor();
    await tab.fill({ 'Allowed targets': '*.example.test\n10.0.0.0/24' });
    await tab.page.getByRole('switch', { name: 'User registration' }).click();
    await tab.press('Save Settings');
    await tab.toast('System settings saved successfully!');
    expect((await server.anonymous.call('getSite', {})).registration_enabled).toBe(false);
    const { settings } = await server.folder.call('listSettings', {});
    expect(settings.find(({ key }) => key === 'allow_list')?.value).toEqual([
      '*.example.test',
      '10.0.0.0/24',
    ]);

    await tab.page.getByRole('tab', { name: 'Security' }).click();
    await tab.page
      .getByRole('row', { name: /user\.role colleague@example\.test user to moderator/ })
      .waitFor();
    await tab.inspect('admin-audit');
  });
});
