import { expect, test } from 'vitest';
import { json } from '../../labs/api.js';
import { office, officeIdentities } from '../../labs/office.js';
import { site } from '../../labs/servers.js';
import { openTab } from '../../support/browser.js';
import { lacks } from '../../support/programs.js';
import { finished, testServer } from '../../support/server.js';
import { signIn } from './support.js';

const file = (name: string, content: object) => ({
  name,
  mimeType: 'application/json',
  buffer: Buffer.from(JSON.stringify(content)),
});

test.skipIf(lacks('chromium'))(
  "takes an API's files and values, and shows requests by identity",
  async () => {
    const [server, api, lab] = await Promise.all([testServer(), site({ '*': json({ id: 1 }) }), office()]);
    const [tab, member] = await Promise.all([openTab(server.url), server.user()]);
    await server.allow(api.origin, lab.origin);
    await signIn(tab, server, member);

    await tab.go('/scan?steps=web_crawl');
    await tab.page.getByText('Advanced', { exact: true }).click();
    await tab.fill({ Target: api.origin, 'API values': 'vaults.id=41' });
    const entries = [{ request: { method: 'GET', url: `${api.origin}/recorded` } }];
    await tab.page
      .locator('input[accept*=yaml]')
      .setInputFiles([
        file('vault.json', { get: {} }),
        file('main.json', { openapi: '3.1.0', paths: { '/vaults/{id}': { $ref: 'paths/vault.json' } } }),
        file('session.har', { log: { entries } }),
      ]);
    await tab.sees('vault.json, main.json, session.har');
    await tab.inspect('scan-api');
    await tab.press('Start Scan');
    await tab.press('View Results');
    await tab.page.getByRole('tab', { name: 'URLs' }).click();
    await tab.sees('/vaults/41');
    await tab.sees('/recorded');

    const order = {
      target: lab.origin,
      modules: ['api_security'],
      identities: officeIdentities('ann', 'bob'),
    };
    const { id } = await finished(member, await member.call('startScan', order));
    await tab.go(`/results?jobId=${id}`);
    await tab.page.getByRole('tab', { name: 'Access' }).click();
    await tab.page.getByLabel('Search this list').fill('/invoices/11');
    const row = tab.page.getByRole('row').filter({ hasText: '/invoices/11' });
    expect(await row.innerText()).toMatch(/200 Offered\s+200 Exposed\s+401 Refused/);
    await tab.page.getByLabel('Search this list').fill('');
    await tab.inspect('results-access');
  },
);
