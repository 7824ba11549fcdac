import { TOTP } from 'otpauth';
import { beforeAll, describe, expect, it } from 'vitest';
import { openTab } from '../../support/browser.js';
import { lacks } from '../../support/programs.js';
import { PASSWORD, type TestServer, testServer, tokenOf } from '../../support/server.js';
import { refusal, signIn } from './support.js';

describe.skipIf(lacks('chromium'))('the dashboard says what is so', () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await testServer({ settings: { site_name: 'Acme Security' } });
  });

  it('shows no zero for what was never tested, and no green for what is bad', async () => {
    const [user, tab] = [await server.user({ tier: 'Enterprise' }), await openTab(server.url)];
    const { page } = tab;
    const tile = (label: string) => page.locator('dl', { hasText: label }).first().innerText();
    await user.call('createAsset', { target: 'new.corp.test' });
    await signIn(tab, server, user);
    await tab.go('/dashboard');
    expect(await tile('Critical Vulnerabilities')).toMatch(/–\s+Not tested yet/);
    await tab.press('Scan Overview');
    await tab.sees('Not scanned');
    expect(await page.innerText('main')).not.toMatch(/\b0 (known|critical)/);
    await tab.go('/assets');
    expect([await tile('Offline'), await tile('Critical Risk')].join()).not.toContain('0');

    await user.call('addFinding', { title: 'SQL injection', severity: 'critical', location: 'db.corp.test' });
    await tab.go('/dashboard');
    const barOf = (name: string) =>
      page.getByRole('progressbar', { name }).locator('span').getAttribute('style');
    expect(await barOf('Risk score')).toContain('critical');
    await tab.press('Compliance');
    expect(await barOf('Score of SOC 2')).toContain('critical');
    await tab.press('Assets');
    const count = page.getByRole('row', { name: /db.corp.test/ }).getByText('1', { exact: true });
    expect(await count.getAttribute('class')).toContain('danger');
  });

  it("uses the site's name, and names a taken address as the cause", async () => {
    const [{ email }, tab] = [await server.user(), await openTab(server.url)];
    await tab.go('/auth');
    await tab.sees('Sign in to Acme Security');
    await tab.press('Create an account');
    tab.allow(refusal(401, '/auth/v1/token'));
    await tab.fill({ Email: email, Password: 'another long password' });
    await tab.press('Sign Up');
    expect(await tab.toast('Sign-up Failed')).toContain('This address has an account already');
  });

  it('asks the owner for an address with the password, and makes recovery codes anew', async () => {
    const tab = await openTab(server.url);
    await tab.page.goto(await server.ownerLink('/account'));
    await tab.fill({ 'Email to sign in with': 'owner@corp.test', 'New password': PASSWORD });
    await tab.press('Set password');
    await tab.press('Set up two-factor');
    await tab.fill({ Password: PASSWORD });
    await tab.press('Continue');
    await tab.sees('Add Acme Security to your authenticator');
    const secret = await tab.page.locator('pre').innerText();
    await tab.fill({ 'Authentication code': new TOTP({ secret }).generate() });
    await tab.press('Turn on');
    const keepCodes = async () => {
      await Promise.all([tab.page.waitForEvent('download'), tab.press('Download')]);
      const codes = (await tab.page.locator('pre').innerText()).split('\n');
      await tab.press('Done');
      return codes;
    };
    const [old] = await keepCodes();
    await tab.press('New recovery codes');
    await tab.fill({ Password: PASSWORD, 'Authentication code': old! });
    await tab.press('Make new codes');
    const [code] = await keepCodes();
    await server.anonymous.call('signIn', { email: 'owner@corp.test', password: PASSWORD, code });
  });

  it('asks before a team gets a project, loses an invitation or loses its seats', async () => {
    const [lead, member] = [await server.user({ tier: 'Team' }), await server.user()];
    await lead.call('createTeam', { name: 'Blue' });
    await member.call('acceptInvitation', { token: tokenOf((await lead.call('inviteMember', {})).link!) });
    await lead.call('inviteMember', { email: 'next@corp.test' });
    const team = async () => (await lead.call('getTeam', {})).team!;
    const before = await team();
    const tab = await openTab(server.url);
    await signIn(tab, server, lead);
    await tab.go('/dashboard');
    for (const [control, question] of [
      ['Downgrade to Professional', '1 member would lose their seat'],
      ['Withdraw the invitation: next@corp.test', 'stops working for good'],
    ] as const) {
      await tab.press(control);
      await tab.sees(question);
      await tab.press('Cancel');
    }
    await tab.press('Team Settings');
    await tab.fill({ 'Team name': 'Navy' });
    await tab.press('Projects');
    await tab.press('Give to the Team');
    await tab.sees('It needs a new name');
    await tab.inspect('give-project');
    expect(await team()).toMatchObject({
      tier: 'Team',
      projects: before.projects,
      invitations: before.invitations,
    });

    await tab.fill({ 'Project name': 'Shop' });
    await tab.press('Give It');
    await tab.toast('"Shop" is now the team\'s');
    await tab.press('General');
    expect(await tab.page.getByLabel('Team name').inputValue()).toBe('Navy');
  });
});
