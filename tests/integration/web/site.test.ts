import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { keyOf } from '../../../src/core/platform/store/sql.js';
import { links, site, wordPaths } from '../../labs/servers.js';
import { openTab } from '../../support/browser.js';
import { parseHar } from '../../support/har.js';
import { lacks } from '../../support/programs.js';
import { testServer } from '../../support/server.js';
import { signIn } from './support.js';

test.skipIf(lacks('chromium'))(
  'gives what a scan sent, and its site as a tree that the keyboard walks',
  async () => {
    const app = await site({
      '/': `${links('/about', '/shop/search?q=stone', '/shop/list?page=2')}<form method="post" action="/send"><textarea name="text"></textarea></form>`,
      '/shop/search': (url) => `<p>Results for ${url.searchParams.get('q')}</p>`,
      '/shop/list': '<ul><li>Granite</li></ul>',
      '/about': { headers: { 'content-type': 'text/plain' }, body: 'About us' },
    });
    const server = await testServer();
    const [tab, member] = await Promise.all([openTab(server.url), server.user()]);
    const { page } = tab;
    await server.allow(app.origin);
    await signIn(tab, server, member);

    await tab.go('/scan?steps=web_crawl,xss_scan');
    await page.getByText('Advanced', { exact: true }).click();
    await tab.fill({ Target: app.origin });
    await page.getByLabel('Keep whole responses').check();
    await page.getByLabel('Render pages').uncheck();
    await tab.press('Start Scan');
    await tab.press('View Results');
    const [download] = await Promise.all([page.waitForEvent('download'), tab.press('Requests (HAR)')]);
    const { entries } = parseHar(readFileSync(await download.path(), 'utf8'));
    expect(entries).toHaveLength(app.requests.length);
    expect(entries.map(({ response }) => response.content.text)).toContain('About us');

    await page.getByRole('tab', { name: 'Site' }).click();
    const tree = page.getByRole('tree');
    const press = async (...keys: string[]) => {
      for (const key of keys) await tree.press(key);
      return page.locator(`[id="${await tree.getAttribute('aria-activedescendant')}"]`).innerText();
    };
    expect(await press('ArrowDown')).toMatch(/about\s+Only read/);
    expect(await press('ArrowDown')).toMatch(/send\s+Withheld/);
    expect(await press('ArrowDown', 'ArrowLeft')).toMatch(/shop\/\s+In all: 2 tested/);
    expect(await press('ArrowRight', 'ArrowRight')).toMatch(/list\?page=2\s+Tested/);
    expect(await press('End')).toMatch(/search\?q=stone.*high.*Tested/s);
    await tab.inspect('results-site');
    await page
      .getByRole('region', { name: 'Chosen place' })
      .getByRole('link', { name: /Reflected/ })
      .click();
    await page.getByRole('dialog').waitFor();

    const { id } = (await member.call('listScans', {})).scans[0]!;
    const rows = wordPaths(10_000).map((path) => {
      const data = {
        url: app.origin + path,
        method: 'GET',
        status: 200,
        content_type: null,
        parameters: [],
        found_on: null,
      };
      return { scan_id: id, key: keyOf(path), kind: 'url' as const, host: null, data: JSON.stringify(data) };
    });
    while (rows.length > 0) await server.db.insertInto('observations').values(rows.splice(0, 1000)).execute();
    await page.setViewportSize({ width: 360, height: 720 });
    await tab.go(`/results/${id}?tab=site`);
    await press('End');
    expect(await page.getByRole('treeitem', { selected: true }).getAttribute('aria-posinset')).toBe('10003');
    expect(await page.getByRole('treeitem').count()).toBeLessThan(60);
    await page.getByLabel('Search the site').fill('search?q');
    await expect.poll(() => page.getByRole('treeitem').count()).toBe(3);
    await tab.inspect('results-site-phone');
  },
);
