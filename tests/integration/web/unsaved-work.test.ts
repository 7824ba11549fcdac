import { beforeAll, describe, expect, it } from 'vitest';
import { openTab, type Tab } from '../../support/browser.js';
import { lacks } from '../../support/programs.js';
import { type TestServer, testServer } from '../../support/server.js';
import { logIn, refusal, signIn } from './support.js';

const typedIn = ({ page }: Tab, label: string) => page.getByLabel(label, { exact: true }).last().inputValue();
const clickBeside = ({ page }: Tab) => page.mouse.click(1270, 400);
/** What makes a tab read its data again. */
const refocus = ({ page }: Tab) => page.evaluate("dispatchEvent(new Event('visibilitychange'))");

describe.skipIf(lacks('chromium'))('no click loses work', () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await testServer();
  });

  async function tabAt(path: string, wanted: object = { tier: 'Enterprise' }) {
    const [user, tab] = [await server.user(wanted), await openTab(server.url)];
    await signIn(tab, server, user);
    await tab.go(path);
    return { user, tab, page: tab.page };
  }

  it('keeps the scan form through other pages and projects, in memory alone', async () => {
    const { user, tab, page } = await tabAt('/scan');
    await user.call('createProject', { name: 'Other' });
    await page.reload();
    await tab.fill({ Target: 'shop.corp.test' });
    await page.getByText('Advanced', { exact: true }).click();
    await tab.fill({ 'Login password': 'typed-secret' });
    await page.getByLabel('Send forms').click();
    await page.getByLabel('Signs in with').selectOption('headers');
    await tab.press('Add identity');
    await tab.fill({ Name: 'clerk' });

    await tab.press('Findings');
    await tab.press(/^Project default/);
    await tab.press('Other');
    await tab.press('Scan not started');
    expect(await typedIn(tab, 'Target')).toBe('shop.corp.test');
    expect(await typedIn(tab, 'Name')).toBe('clerk');
    expect(await page.getByLabel('Send forms').isChecked()).toBe(false);
    await page.getByLabel('Signs in with').first().selectOption('password');
    expect(await page.getByLabel('Login password').first().inputValue()).toBe('typed-secret');
    await tab.press('Remove identity 2');
    await tab.sees('What you entered for it is lost.');
    await tab.press('Cancel');
    await tab.inspect('scan-draft');

    const stored = await page.evaluate('JSON.stringify([localStorage, sessionStorage, history.state])');
    expect(stored).not.toMatch(/typed-secret|shop\.corp/);
    const isReloadHeld = "!dispatchEvent(new Event('beforeunload', { cancelable: true }))";
    expect(await page.evaluate(isReloadHeld)).toBe(true);

    await tab.press('Logout');
    await tab.sees('You lose what you entered in: Scan not started.');
    await tab.press('Discard and log out');
    await logIn(tab, user.email);
    await tab.press('Go to Dashboard');
    await tab.press('New Scan');
    expect(await typedIn(tab, 'Target')).toBe('');
    expect(await page.evaluate(isReloadHeld)).toBe(false);
  });

  it('keeps compliance settings through tabs, refreshes and failures, and takes in what others save', async () => {
    const { user, tab, page } = await tabAt('/dashboard?tab=compliance&view=configuration');
    await tab.fill({ Recipients: 'audit@corp.test' });
    await page.getByLabel('Notification method').selectOption('dashboard');
    await tab.press('Reports');
    await tab.press('Account');
    await tab.press('Compliance of default');
    await user.call('saveComplianceSettings', { evidence_days: 17 });
    await refocus(tab);
    await expect.poll(() => typedIn(tab, 'Days that a scan counts as evidence')).toBe('17');

    tab.allow(/status of 502/);
    await page.route(/\/api\/v1\/(compliance|dashboard)/, (route) => route.fulfill({ status: 502 }));
    await refocus(tab);
    await tab.sees('This could not be refreshed');
    await tab.press('Save Configuration');
    await page.getByRole('alert').getByText('502').waitFor();
    await page.unrouteAll();

    await tab.press('Save Configuration');
    await tab.toast('Configuration saved');
    expect((await user.call('getComplianceSettings', {})).settings).toMatchObject({
      recipients: ['audit@corp.test'],
      method: 'dashboard',
      evidence_days: 17,
    });
    expect(await page.getByText('Unsaved forms').count()).toBe(0);
  });

  it('asks before a dialog closes on what was typed, and before an evidence file goes', async () => {
    const { user, tab, page } = await tabAt('/account');
    await user.call('addFinding', {
      title: 'Weak TLS cipher',
      severity: 'high',
      location: 'a.corp.test:443',
    });
    const files = [{ name: 'policy.txt', content: btoa('Be good') }];
    const attach = (more: typeof files) =>
      user.call('updateRequirement', { framework: 'soc2', requirement: 'CC6.7', files: more });
    await attach(files);
    await tab.press('Dashboard');
    await tab.press('Compliance');
    await tab.press('View Requirements');
    await tab.press(/^CC6\.7/);
    await tab.fill({ Notes: 'Half a thought' });

    await clickBeside(tab);
    for (const leave of [
      () => page.keyboard.press('Escape'),
      () => tab.press('Close'),
      () => tab.press('Weak TLS cipher'),
      () => page.evaluate('history.back()'),
    ]) {
      await leave();
      await tab.sees('Discard your changes?');
      await tab.press('Go back');
    }

    await tab.press('Remove policy.txt');
    await tab.sees('If none does, it is erased for good.');
    expect((await attach([])).files).toHaveLength(1);
    await tab.press('Remove');
    await expect.poll(async () => (await attach([])).files).toEqual([]);
    expect(await typedIn(tab, 'Notes')).toBe('Half a thought');
    await tab.press('Weak TLS cipher');
    await tab.press('Discard');
    await page.waitForURL(/security-findings/);
  });

  it('keeps a form dialog and its secret open until they are dealt with', async () => {
    const { tab, page } = await tabAt('/account?tab=tokens');
    await tab.press('New token');
    await page.keyboard.press('Escape');
    await tab.press('New token');
    await tab.fill({ Name: 'Nightly' });
    await clickBeside(tab);
    tab.allow(refusal(502, '/api/v1/tokens'));
    await page.route('**/api/v1/tokens', (route) =>
      route.request().method() === 'POST' ? route.fulfill({ status: 502 }) : route.fallback(),
    );
    await tab.press('Create token');
    await tab.sees('502');
    await page.unrouteAll();
    expect(await typedIn(tab, 'Name')).toBe('Nightly');

    await tab.press('Create token');
    await tab.sees('Copy your token');
    await clickBeside(tab);
    for (const leave of [() => page.keyboard.press('Escape'), () => tab.press('Done')]) {
      await leave();
      await tab.sees('It is shown only this once.');
      await tab.inspect('secret-not-copied');
      await tab.press('Go back');
    }
    await tab.press('Copy');
    await page.getByRole('button', { name: 'Copied' }).waitFor();
    await tab.press('Done');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  });
});
