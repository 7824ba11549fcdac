import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, it } from 'vitest';
import { manyFlaws, nucleiLines } from '../../labs/tool-reports.js';
import { openTab } from '../../support/browser.js';
import { showChanges } from '../../support/live.js';
import { lacks } from '../../support/programs.js';
import { DATABASES, type TestServer, testServer } from '../../support/server.js';
import { importText, refusal, signIn, withoutLiveUpdates } from './support.js';

describe.skipIf(lacks('chromium'))('an open screen', () => {
  for (const { engine, isMissing, url } of DATABASES) {
    it.skipIf(isMissing())(`shows each change that is made elsewhere, on ${engine}`, async () => {
      const databaseUrl = await url();
      const server = await testServer({ databaseUrl });
      const other = databaseUrl ? await testServer({ databaseUrl, home: server.home }) : server;
      const [member, tab] = [await server.user(), await openTab(server.url)];
      await signIn(tab, server, member);
      // After the sign-out, the page tries to renew its session.
      tab.allow(refusal(401, '/auth/v1/token'));
      await showChanges({ page: tab.page, member, server, otherUrl: other.url, databaseUrl });
    });
  }

  let server: TestServer;
  beforeAll(async () => {
    server = await testServer();
  });

  async function signedIn(wanted: object = {}) {
    const [user, tab] = [await server.user(wanted), await openTab(server.url)];
    await signIn(tab, server, user);
    const add = (title: string, project?: string) =>
      user.call('addFinding', { title, severity: 'info', location: 'https://a.test/', project });
    return { user, tab, page: tab.page, add };
  }

  const setHidden = (page: Page, isHidden: boolean) =>
    page.evaluate(`Object.defineProperty(document, 'hidden', { value: ${isHidden}, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'))`);

  it('follows triage in a second browser, and keeps its selection, scroll position and typing', async () => {
    const { user, tab, page, add } = await signedIn();
    await importText(user, nucleiLines(manyFlaws(150)));
    const second = await openTab(server.url);
    await signIn(second, server, user);
    await Promise.all([tab.go('/findings?status=open'), second.go('/findings?status=open')]);

    await page.getByRole('checkbox').first().click();
    await tab.press('Select all 150 that match');
    const box = page.locator('div:has(> table)');
    await box.evaluate((element) => element.scrollTo(0, 600));
    await second.page.keyboard.press('j');
    await second.page.keyboard.press('r');
    await tab.sees('149 findings');
    await tab.sees('149 selected');
    expect(await box.evaluate((element) => element.scrollTop)).toBe(600);

    await page.keyboard.press('f');
    await tab.fill({ Reason: 'Half a thou' });
    await add('One more');
    await tab.sees('150 findings');
    await page.keyboard.type('ght');
    expect(await page.getByLabel('Reason', { exact: true }).inputValue()).toBe('Half a thought');
  });

  it('asks again only for what depends on a change in its own project', async () => {
    const { user, tab, page, add } = await signedIn();
    await add('First');
    const { id: other } = await user.call('createProject', { name: 'Other' });
    await tab.go('/findings');
    await add('Second');
    await tab.sees('Second');
    await user.call('updateAccount', { full_name: 'Settled' });
    await page.waitForResponse('**/auth/v1/user');

    const asked: string[] = [];
    page.on('request', (request) => asked.push(new URL(request.url()).pathname));
    await add('Elsewhere', other);
    await page.waitForResponse('**/api/v1/projects*');
    await user.call('createToken', { name: 'Last' });
    await page.waitForResponse('**/auth/v1/user');
    expect(asked).not.toContain('/api/v1/findings');
  });

  it('holds no connection while hidden, and catches up when shown', async () => {
    const { tab, page, add } = await signedIn();
    await tab.go('/findings');
    await add('While shown');
    await tab.sees('While shown');
    await Promise.all([
      page.waitForEvent('requestfailed', (request) => request.url().includes('/changes')),
      setHidden(page, true),
    ]);
    await add('While hidden');
    await setHidden(page, false);
    await tab.sees('While hidden');
  });

  it('stays true in more tabs than a browser has connections', async () => {
    const { page, add } = await signedIn();
    const pages: Page[] = [];
    while (pages.length < 7) {
      pages.push(await page.context().newPage());
      await pages.at(-1)!.goto(`${server.url}/findings`);
      await pages.at(-1)!.getByRole('heading', { level: 1 }).waitFor();
    }
    await add('For all seven');
    for (const each of pages) await each.getByText('For all seven').waitFor();
  });

  it('polls where streams fail, says when the server is away, and misses nothing', async () => {
    const { tab, page, add } = await signedIn();
    tab.allow(/ERR_FAILED/);
    let isAway = false;
    await page.route('**/api/v1/changes*', (route) =>
      isAway || route.request().headers().accept === 'text/event-stream' ? route.abort() : route.continue(),
    );
    await tab.go('/findings');
    await add('By polling');
    await tab.sees('By polling');

    isAway = true;
    await tab.sees('Reconnecting');
    await tab.inspect('reconnecting');
    await add('In the gap');
    isAway = false;
    await tab.sees('In the gap');
    expect(await page.getByText('Reconnecting').count()).toBe(0);
  });

  it('reloads the account when a call is refused, even if it has heard of no change', async () => {
    const { user, tab, page } = await signedIn({ role: 'admin' });
    tab.allow(refusal(403, '/admin/users'));
    await withoutLiveUpdates(tab);
    await tab.go('/admin');
    await server.folder.call('updateUser', { user: user.email, role: 'user' });
    await tab.press('Users');
    await tab.sees("You don't have administrator privileges");
    await page.getByText('Admin Panel').first().waitFor({ state: 'hidden' });
  });

  it("closes a result when another project is chosen, and stays in its project when another's results come", async () => {
    const { user, tab, page, add } = await signedIn();
    const { id: project } = await user.call('createProject', { name: 'Harbour' });
    const switcher = page.getByRole('button', { name: /^Project/ });
    await tab.go('/findings');
    await Promise.all([page.waitForResponse('**/api/v1/projects*'), add('In the harbour', project)]);
    await add('At home');
    await tab.sees('At home');

    const { id } = await importText(user, nucleiLines(manyFlaws(1)));
    await tab.go(`/results/${id}`);
    await switcher.click();
    await tab.press('Harbour');
    await expect.poll(tab.path).toBe('/scans');
    expect(await switcher.innerText()).toContain('Harbour');
    await page.goBack();
    await switcher.filter({ hasText: 'default' }).waitFor();
  });
});
