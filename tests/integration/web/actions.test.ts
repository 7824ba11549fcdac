import { beforeAll, describe, expect, it } from 'vitest';
import { shop } from '../../labs/shop.js';
import { nessusXml } from '../../labs/tool-reports.js';
import { openTab } from '../../support/browser.js';
import { lacks } from '../../support/programs.js';
import { finished, type Member, type TestServer, testServer } from '../../support/server.js';
import { signIn } from './support.js';

describe.skipIf(lacks('chromium'))('what an action does', () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await testServer();
  });

  async function tabOf(user: Member, path: string) {
    const tab = await openTab(server.url);
    await signIn(tab, server, user);
    await tab.go(path);
    return tab;
  }

  it('tells a new user what they cannot scan or upload, before they try', async () => {
    await server.allow();
    const tab = await tabOf(await server.user({ tier: 'Free' }), '/dashboard');
    await tab.sees("This server's allow-list is empty");
    await tab.go('/scan');
    await tab.sees("This server's allow-list is empty");
    const uploads = tab.page.getByRole('button', { name: /^Upload / });
    expect(await uploads.evaluateAll((all) => all.map((each) => each.ariaLabel))).toEqual([
      'Upload Subdomains file',
    ]);
    await tab.inspect('scan-free');
  });

  it('imports two files of one name, counts their findings, and links each to its own asset', async () => {
    const user = await server.user();
    const tab = await tabOf(user, '/scans');
    const { page } = tab;
    await tab.press('Import Report');
    for (const host of ['10.0.0.2', '10.0.0.20']) {
      const buffer = Buffer.from(nessusXml([{ host, cves: ['CVE-2020-1001', 'CVE-2020-1002'] }]));
      const file = { name: 'scan.nessus', mimeType: 'text/xml', buffer };
      await page.getByRole('dialog').locator('input[type=file]').setInputFiles(file);
    }
    await tab.inspect('import-namesakes');
    await tab.press('Import');
    await tab.sees('Read 2 records');
    expect(await page.getByRole('dialog').innerText()).toMatch(/New findings\s+4\s/);

    const { id } = await user.call('updateAsset', { id: '10.0.0.2', name: 'Payroll' });
    await tab.go('/security-findings?search=payroll');
    await tab.sees('2 findings');
    await tab.press('Payroll');
    await page.getByRole('dialog', { name: 'Payroll' }).waitFor();
    expect(tab.path()).toBe(`/assets?asset=${id}`);
  });

  it('offers the proof and the fix on every finding', async () => {
    const [user, lab] = [await server.user(), await shop(['listing'])];
    await server.allow(lab.origin);
    await finished(user, await user.call('startScan', { target: lab.origin, steps: ['web_crawl'] }));
    const [{ id }] = (await user.call('listFindings', { check: 'directory-listing' })).findings as [any];
    const tab = await tabOf(user, `/findings?finding=${id}`);
    await tab.inspect('drawer-actions');
    await tab.press('PoC');
    expect(await tab.toast('PoC Completed')).toContain('Reproduced');

    await tab.go(`/security-findings?finding=${id}`);
    await tab.inspect('dialog-actions');
    await tab.press('Fix Issue');
    await tab.press('Verify Fix');
    await tab.sees('Not fixed yet');
    await tab.inspect('finding-fix');
  });
});
