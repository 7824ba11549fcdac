import { beforeAll, describe, expect, it } from 'vitest';
import { MAINTENANCE } from '../../../src/core/shared/catalogue/site.js';
import { STEP_CATALOGUE } from '../../../src/core/shared/catalogue/steps.js';
import { oidcLab } from '../../labs/oidc.js';
import { openTab } from '../../support/browser.js';
import { lacks } from '../../support/programs.js';
import { PASSWORD, statusOf, type TestServer, testServer } from '../../support/server.js';
import { refusal, signIn } from './support.js';

describe.skipIf(lacks('chromium'))('compliance, teams and the admin panel', () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await testServer();
  });

  async function tabOf(wanted?: object) {
    const tab = await openTab(server.url);
    const user = await server.user(wanted);
    if (wanted) await signIn(tab, server, user);
    return { user, tab, page: tab.page, dialog: tab.page.getByRole('dialog').last() };
  }

  it('works through the four tabs of Compliance', async () => {
    const { user, tab, page, dialog } = await tabOf({ tier: 'Enterprise' });
    await user.call('addFinding', {
      title: 'Weak TLS cipher',
      severity: 'high',
      location: 'a.corp.test:443',
    });
    await tab.go('/dashboard?tab=compliance');
    await tab.inspect('compliance');
    await tab.press('View Requirements');
    await tab.press(/^CC6\.7/);
    await dialog.getByRole('link', { name: 'Weak TLS cipher' }).waitFor();
    await tab.inspect('requirement-dialog');

    await tab.go('/dashboard?tab=compliance&view=requirements');
    await page.getByLabel('Framework', { exact: true }).selectOption('hipaa');
    await tab.inspect('requirements');
    await page.locator('tbody button').first().click();
    await page
      .locator('input[type=file]')
      .setInputFiles({ name: 'policy.txt', mimeType: 'text/plain', buffer: Buffer.from('Be good') });
    await tab.sees('policy.txt');
    await page.getByLabel('Attestation').selectOption('not-applicable');
    await tab.fill({ 'What it rests on': 'No health data', Assignee: 'Privacy office' });
    await tab.press('Save Requirement');
    await tab.sees('Privacy office');

    await tab.press('Configuration');
    await page.getByRole('switch', { name: /GDPR/ }).click();
    await page.getByLabel('Frequency').selectOption('quarterly');
    await tab.press('Save Configuration');
    await tab.toast('Configuration saved');
    await tab.sees(/is below 70%/);
    await tab.inspect('compliance-configuration');
    expect((await user.call('getComplianceSettings', {})).settings.frameworks).not.toContain('gdpr');

    await tab.press('Reports');
    await tab.press('Take Snapshot');
    await tab.press('Preview');
    await dialog.getByText('SHA-256', { exact: true }).waitFor();
    await tab.inspect('compliance-preview');
    await tab.press('Close');
    await tab.press('Download');
    for (const [button, name] of [
      ['CSV', /^compliance-.*hipaa.*\.csv$/],
      ['Export Audit Pack', /\.zip$/],
    ] as const) {
      const [download] = await Promise.all([page.waitForEvent('download'), tab.press(button)]);
      expect(download.suggestedFilename()).toMatch(name);
    }
  });

  it('starts a team, whose invitation takes a newcomer from sign-up to its project', async () => {
    const lead = await tabOf({ tier: 'Team' });
    await lead.tab.go('/dashboard');
    await lead.tab.sees('No team members yet. Invite your first team member to get started.');
    await lead.tab.fill({ 'Team name': 'Blue' });
    await lead.tab.press('Create Team');
    await lead.page.getByRole('button', { name: /project\s+Blue/ }).waitFor();
    await lead.tab.press('Invite Member');
    await lead.tab.fill({ Email: 'newcomer@corp.test' });
    await lead.tab.press('Invite');
    const link = await lead.page.locator('pre').innerText();

    const { tab } = await tabOf();
    await tab.go(link.slice(server.url.length));
    await tab.inspect('join');
    await tab.press('Create an account');
    await tab.fill({ Password: PASSWORD });
    await tab.press('Sign Up');
    await tab.press('Join the Team');
    await tab.sees('Team Dashboard');
    // Their own tier is Free, and in the team's project they have the team's steps.
    await tab.go('/scan?steps=vuln_scan');
    await tab.page.getByRole('checkbox', { name: STEP_CATALOGUE.vuln_scan.name, checked: true }).waitFor();

    await lead.tab.go('/dashboard');
    await lead.tab.sees('2 of 5 seats used');
    await lead.page.getByLabel('Role of newcomer@corp.test').selectOption('Auditor');
    await lead.tab.toast('is now an Auditor');
    await lead.tab.inspect('team');

    const project = (await lead.user.call('getTeam', {})).team!.projects[0]!.id;
    for (const title of ['Shared password', 'Open share'])
      await lead.user.call('addFinding', { project, title, severity: 'low', location: 'a.corp.test:445' });
    const { findings } = await lead.user.call('listFindings', { project, search: 'Open share' });
    await lead.user.call('triageFindings', { findings: [findings[0]!.id], assignee: 'newcomer@corp.test' });
    await tab.go('/findings');
    await tab.press('Mine');
    await tab.sees(/^1 finding$/);
    await tab.page.getByText('Open share').click();
    await tab.sees('You may read this project, and not change it.');
    expect(await tab.page.getByRole('button', { name: 'Set status' }).count()).toBe(0);

    await lead.tab.press('Team Settings');
    await lead.tab.press('Single Sign-On');
    await lead.tab.inspect('team-settings');
    await lead.tab.press('Close');
    await lead.tab.press('Remove newcomer@corp.test');
    await lead.tab.press('Remove');
    await lead.tab.sees('1 of 5 seats used');
    await tab.go('/team');
    await tab.sees('You are in no team');
  });

  it('signs in at a real OpenID provider, and never links by e-mail alone', async () => {
    const provider = await oidcLab(`${server.url}/sso/server`);
    const admin = await tabOf({ role: 'admin' });
    await admin.tab.go('/admin?tab=security');
    const { label, issuer, client_id, client_secret } = provider.settings;
    await admin.tab.fill({
      'Name on the button': label,
      'Issuer URL': issuer,
      'Client ID': client_id,
      'Client secret': client_secret,
    });
    await admin.page.getByLabel('Make an account on the first sign-in').check();
    await admin.tab.press('Save Provider');
    await admin.tab.toast('Single sign-on saved');
    await admin.tab.inspect('admin-security');
    expect(JSON.stringify(await admin.user.call('getServerSso', {}))).not.toContain(client_secret);

    const { tab, page } = await tabOf();
    tab.allow(new RegExp(`Asked for ${provider.origin}`));
    tab.allow(refusal(403, '/sso/callback'));
    const vouch = async (name: string) => {
      await tab.fill({ Who: name });
      await tab.press('Vouch');
    };
    const enter = async (name: string) => {
      await page.context().clearCookies();
      await tab.go('/auth');
      await tab.press('Continue with Corp ID');
      await vouch(name);
    };
    const isSignedInAs = async (email: string) => {
      await tab.toast('Login Successful');
      await tab.go('/account');
      await tab.sees(email);
    };
    await enter('fresh');
    await isSignedInAs('fresh@corp.test');
    expect(provider.paths().find((path) => path.startsWith('/auth?'))).toMatch(/code_challenge_method=S256/);

    const known = await server.user({ email: 'known@corp.test' });
    await enter('known');
    await tab.sees('an address alone does not link it');
    await page.context().clearCookies();
    await signIn(tab, server, known);
    await tab.go('/account');
    await tab.press('Link');
    await page.getByRole('dialog').getByLabel('Password', { exact: true }).fill(PASSWORD);
    await tab.press('Continue');
    await vouch('known');
    await tab.sees(/^Linked$/);
    await enter('known+impostor');
    await tab.sees('an address alone does not link it');
    await enter('known');
    await isSignedInAs('known@corp.test');
  });

  it('edits a page, which is then served without any script of its own', async () => {
    const { tab, page } = await tabOf({ role: 'admin' });
    await tab.go('/admin');
    await tab.inspect('admin-overview');
    await tab.press(/^Edit Pages/);
    await page.getByLabel('Page', { exact: true }).selectOption('features');
    // The editor changes a render after the URL does.
    await tab.sees('What is saved here is served at /features');
    await tab.fill({
      'Main content':
        '**Bold claim** <script>alert(1)</script> [click](javascript:alert(2)) <img src=x onerror=alert(3)>',
    });
    await tab.press('Preview');
    await page.locator('strong', { hasText: 'Bold claim' }).waitFor();
    await tab.inspect('admin-pages');
    await tab.press('Design');
    await tab.fill({ 'Custom CSS': 'strong { letter-spacing: 3px }' });
    await tab.press('SEO');
    await tab.fill({
      'SEO title': '</title><script>alert(4)</script>',
      'SEO description': '"><script>alert(5)</script>',
    });
    await tab.sees('33/60 characters');
    await tab.press('Code');
    expect(JSON.parse(await page.getByLabel('Page as JSON').inputValue()).styles).toContain('3px');
    await tab.press('Save');
    await tab.toast('Page content saved successfully!');

    expect(await (await fetch(`${server.url}/features`)).text()).not.toContain('<script>alert');
    await tab.go('/features');
    expect(await page.title()).toBe('</title><script>alert(4)</script>');
    await expect
      .poll(() =>
        page
          .locator('strong', { hasText: 'Bold claim' })
          .evaluate((element) => getComputedStyle(element).letterSpacing),
      )
      .toBe('3px');
    expect(await page.locator('a[href^=javascript], img[src=x]').count()).toBe(0);

    for (const [id, path] of [
      ['index', '/'],
      ['pricing', '/pricing'],
      ['dashboard', '/dashboard'],
    ]) {
      await tab.go('/admin?tab=pages');
      await page.getByLabel('Page', { exact: true }).selectOption(id!);
      await tab.fill({ 'Main content': `Written for ${id}` });
      await tab.press('Save');
      await tab.toast('Page content saved successfully!');
      await tab.go(path!);
      await tab.sees(`Written for ${id}`);
    }
    await tab.inspect('dashboard-notice');
  });

  it('manages users and settings, and shows maintenance to those whom it shuts out', async () => {
    const [{ tab, page }, other] = [
      await tabOf({ role: 'admin' }),
      await tabOf({ email: 'leaver@corp.test' }),
    ];
    await tab.go('/admin?tab=settings');
    await page.getByRole('switch', { name: 'Maintenance mode' }).click();
    await tab.press('Save Settings');
    await tab.toast('System settings saved successfully!');
    await tab.inspect('admin-settings');
    other.tab.allow(refusal(503, '/dashboard'));
    await other.tab.go('/dashboard');
    await other.tab.sees(MAINTENANCE.title);
    await tab.press('Reset to Defaults');
    await tab.press('Reset');
    await tab.toast('Settings reset to defaults');
    await other.tab.sees('Security Dashboard');
    await other.page.goto('about:blank');

    await tab.press('Users');
    await tab.inspect('admin-users');
    await tab.fill({ 'Search by e-mail or name': 'leaver' });
    await expect.poll(() => page.locator('tbody tr').count()).toBe(1);
    await page.getByLabel('Role of leaver@corp.test').selectOption('moderator');
    await tab.toast('User role updated to moderator');
    await tab.press('Actions for leaver@corp.test');
    await tab.press('Delete');
    await tab.press('Delete account');
    await tab.toast('User deleted successfully');
    expect(await statusOf(other.user.call('getAccount', {}))).toBe(401);
  });
});
