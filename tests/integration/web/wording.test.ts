import { expect, it } from 'vitest';
import { links, site } from '../../labs/servers.js';
import { openTab } from '../../support/browser.js';
import { lacks } from '../../support/programs.js';
import { finished, testServer } from '../../support/server.js';
import { signIn } from './support.js';

it.skipIf(lacks('chromium'))("names the dashboard's controls where the API names flags", async () => {
  const pages = { '/': links('/first', 'http://elsewhere.invalid/'), '/first': links('/second') };
  const [server, lab] = await Promise.all([testServer(), site(pages)]);
  await server.allow(lab.origin);
  const member = await server.user();
  const order = { target: lab.origin, steps: ['web_crawl'], browser: false, depth: 1 };
  const { id } = await finished(member, await member.call('startScan', order));
  expect(JSON.stringify(await member.call('getScanOverview', { id }))).toContain('--depth');

  const tab = await openTab(server.url);
  await signIn(tab, server, member);
  await tab.go(`/results/${id}?tab=coverage`);
  await tab.sees(/“Crawl depth”/);
  expect(await tab.page.locator('main').innerText()).not.toMatch(/--[a-z]/);
});
