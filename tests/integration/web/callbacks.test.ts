import { expect, test } from 'vitest';
import { loadPlan } from '../../../src/core/results/scans/lifecycle.js';
import { freePort } from '../../labs/ports.js';
import { site } from '../../labs/servers.js';
import { openTab } from '../../support/browser.js';
import { lacks } from '../../support/programs.js';
import { waitFor } from '../../support/resources.js';
import { testServer } from '../../support/server.js';
import { signIn } from './support.js';

test.skipIf(lacks('chromium'))('an admin gives a scan its callback address in the dashboard', async () => {
  const [server, lab, port] = await Promise.all([testServer(), site({ '/': '<p>' }), freePort()]);
  const [admin, tab] = await Promise.all([server.user({ role: 'admin' }), openTab(server.url)]);
  await signIn(tab, server, admin);
  await tab.go('/scan?steps=web_crawl');
  await tab.page.getByRole('textbox', { name: /^Target/ }).fill(lab.origin);
  await tab.page.getByText('Advanced', { exact: true }).click();
  await tab.page.getByLabel('Render pages').click();
  await tab.fill({ 'Callback address': `127.0.0.1:${port}` });
  await tab.inspect('start-with-callback');
  await tab.press(/^Start Scan/);

  const { id } = await waitFor('the scan', async () => (await admin.call('listScans', {})).scans[0]);
  expect((await loadPlan(server.store, id)).callback).toEqual({ host: '127.0.0.1', port, zone: null });
});
