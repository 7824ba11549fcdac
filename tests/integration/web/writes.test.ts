import { beforeAll, describe, expect, it } from 'vitest';
import { loadPlan } from '../../../src/core/results/scans/lifecycle.js';
import { guestBook } from '../../labs/guest-book.js';
import { type Site, site } from '../../labs/servers.js';
import { openTab } from '../../support/browser.js';
import { lacks } from '../../support/programs.js';
import { finished, type Member, type TestServer, testServer } from '../../support/server.js';
import { madeWithheld, madeWrite, plant } from '../../support/writes.js';
import { signIn } from './support.js';

describe.skipIf(lacks('chromium'))('writes in the dashboard', () => {
  let server: TestServer;
  let member: Member;
  let lab: Site;

  beforeAll(async () => {
    [server, lab] = await Promise.all([testServer(), site({ '/': '<p>' })]);
    await server.allow(lab.origin);
    member = await server.user();
  });

  it('submits to the paths given at the start, and then to the one that is ticked', async () => {
    const book = await guestBook();
    await server.allow(lab.origin, book.origin);
    const tab = await openTab(server.url);
    await signIn(tab, server, member);
    await tab.go('/scan?steps=web_crawl,xss_scan');
    await tab.page.getByRole('textbox', { name: /^Target/ }).fill(book.origin);
    await tab.page.getByText('Advanced', { exact: true }).click();
    await tab.page.getByLabel('Render pages').click();
    await tab.fill({ 'Submit to these paths': '/profile' });
    await tab.inspect('start-with-writes');
    await tab.press(/^Start Scan/);
    await tab.press('2 requests');
    expect(new Set(book.posted())).toEqual(new Set(['/profile']));

    await tab.page.getByRole('checkbox', { name: '/contact' }).click();
    await tab.press('Test Ticked (1)');
    await tab.press('Send and Test');
    await tab.page.getByRole('link', { name: '1 request', exact: true }).waitFor();
    await tab.inspect('monitor-with-writes');
    await tab.press('View Results');
    await tab.sees('1 request that may change data was withheld');
    await tab.sees(/\/contact/);
    await tab.press('Coverage');
    await tab.sees('Own values sent again');
    await tab.inspect('coverage-with-writes');
    expect(new Set(book.posted())).toEqual(new Set(['/profile', '/contact']));
  });

  it('saves the writes of a profile, and marks it where a schedule chooses it', async () => {
    const tab = await openTab(server.url);
    await signIn(tab, server, member);
    await tab.go('/dashboard?tab=settings');
    await tab.press('Add Profile');
    await tab.fill({ Name: 'Forms', 'Submit to these paths': '/contact\n/posts/*' });
    await tab.inspect('profile-with-writes');
    await tab.press('Save Profile');
    await tab.sees('submits to /contact, /posts/*');
    await tab.press(/^(Add Schedule|Schedule Scan)/);
    await tab.page
      .getByRole('combobox', { name: 'Scan profile' })
      .selectOption({ label: 'Forms (changes data)' });
  });

  it('ticks all that a search shows of thousands, and pages through what was sent', async () => {
    const order = { target: lab.origin, steps: ['web_crawl'], browser: false };
    const { id } = await finished(member, await member.call('startScan', order));
    const many = Array.from({ length: 3000 }, (_, at) =>
      madeWithheld({
        id: `r${at}`,
        url: `https://a.test/${at % 2 ? 'odd' : 'even'}/${at}`,
        ...(at === 1 && { allow_with: null }),
      }),
    );
    await plant(
      server.db,
      id,
      many,
      Array.from({ length: 60 }, (_, at) => madeWrite({ restores: at === 59 }, at)),
    );
    const tab = await openTab(server.url);
    await signIn(tab, server, member);
    await tab.go(`/results/${id}?tab=coverage`);
    await tab.sees('3,000 requests that may change data were withheld');
    await tab.sees('Own values sent again');
    await tab.inspect('clean-up');
    await tab.press('60 writes');
    await tab.press('Next page');
    await tab.sees("The form's own values, sent again");
    await tab.inspect('writes');
    await tab.press('Close');

    await tab.press('See what was withheld');
    await tab.fill({ 'Search this list': '/odd/' });
    await tab.sees('Cannot be allowed');
    expect(await tab.page.getByRole('checkbox', { name: '/odd/1 name' }).isDisabled()).toBe(true);
    expect(await tab.page.locator('tbody tr[data-index]').count()).toBeLessThan(50);
    expect(await tab.page.innerText('main')).not.toContain('--');
    await tab.page.getByRole('checkbox', { name: 'Tick all shown' }).click();
    await tab.page.getByRole('checkbox', { name: '/odd/3 name' }).click();
    await tab.inspect('withheld');
    await tab.press('Test Ticked (1,498)');
    await tab.sees('This will change data');
    await tab.inspect('allow');
    await tab.press('Send and Test');
    await tab.sees('1,502 requests');
    expect(tab.path()).toBe(`/scanner?scan=${id}`);
    expect((await loadPlan(server.store, id)).allowedRequests).toHaveLength(1498);
  });
});
