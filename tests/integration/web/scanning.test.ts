import { beforeAll, describe, expect, it } from 'vitest';
import { links, site, wordPaths } from '../../labs/servers.js';
import { type Shop, shop } from '../../labs/shop.js';
import { manyFlaws, nucleiLines } from '../../labs/tool-reports.js';
import { openTab, type Tab } from '../../support/browser.js';
import { lacks } from '../../support/programs.js';
import { finished, type TestServer, testServer } from '../../support/server.js';
import { refusal, signIn } from './support.js';

const file = (name: string, content: string, mimeType = 'application/json') => ({
  name,
  mimeType,
  buffer: Buffer.from(content),
});
const tick = ({ page }: Tab, name: string) => page.getByRole('checkbox', { name, exact: true }).click();
const summary = ({ page }: Tab) => page.getByRole('region', { name: 'Summary' }).innerText();
const scanIn = (tab: Tab) => ({ id: new URL(tab.page.url()).searchParams.get('scan')! });

/** A site with a page that does not answer until it is released, which keeps a scan running. */
async function stalling() {
  let isHeld = true;
  const held: (() => void)[] = [];
  const lab = await site({
    '/': links('/first', '/slow'),
    '/first': 'Here.',
    '/slow': (_url, _request, response) => (isHeld ? void held.push(() => response.end('Late.')) : 'Late.'),
  });
  const release = () => {
    isHeld = false;
    for (const answer of held) answer();
  };
  return Object.assign(lab, { release });
}

describe.skipIf(lacks('chromium'))('starting, watching and listing scans', () => {
  let server: TestServer;
  let lab: Shop;
  beforeAll(async () => {
    [server, lab] = await Promise.all([
      testServer({ settings: { max_concurrent_scans: 1 } }),
      shop(['search', 'csp']),
    ]);
  });

  async function signedIn(tier: 'Starter' | 'Professional' = 'Professional') {
    const [tab, member] = await Promise.all([openTab(server.url), server.user({ tier })]);
    await signIn(tab, server, member);
    return { tab, member };
  }

  it('locks steps by tier, checks uploads, and shows refusals in the words of the server', async () => {
    const { tab, member } = await signedIn('Starter');
    await tab.go('/scan?type=vuln');
    expect(await tab.toast('Feature Not Available')).toContain('requires Professional tier or higher');
    expect(await summary(tab)).toMatch(/steps\s+Port Scanning\s+SSL\/TLS Analysis\s+Uploaded/);
    expect(await tab.page.getByRole('checkbox', { name: 'XSS Scanning' }).isDisabled()).toBe(true);
    await tab.sees('Professional+ Required');
    await tab.page.getByLabel('Target', { exact: true }).press('Enter');
    await tab.toast('Target Required');

    await tab.fill({ Target: lab.origin });
    await tab.press('Clear All');
    expect(await tab.page.getByRole('button', { name: 'Start Scan' }).isDisabled()).toBe(true);
    await tab.page.getByLabel('Target', { exact: true }).press('Enter');
    await tab.toast('No Steps or Files Selected');
    await tab.press('Basic Reconnaissance');
    expect(await summary(tab)).toMatch(/Passive Reconnaissance\s+Port Scanning\s+Web Crawling\s+Uploaded/);

    const names = tab.page.locator('input[type=file]').first();
    for (const [bad, title] of [
      [file('a.png', '[]', 'image/png'), 'Invalid File Type'],
      [file('a b.json', '[]'), 'Invalid Filename'],
      [file('a.json', '['), 'Invalid JSON'],
      [file('a.json', '["<script>"]'), 'Suspicious Content Detected'],
      [file('a.json', JSON.stringify(Array(101).fill('a'))), 'Maximum 100 items allowed'],
    ] as const) {
      await names.setInputFiles(bad);
      await tab.toast(title);
    }
    await names.setInputFiles(file('names.json', '["shop.example.test"]'));
    expect(await tab.toast('File Uploaded')).toContain('Subdomains file uploaded successfully');
    expect(await summary(tab)).toContain('names.json');
    await tab.press('Remove Subdomains file');

    await tab.page.getByText('Advanced', { exact: true }).click();
    await tab.fill({ 'Requests a second': 'slow' });
    await tab.press('Start Scan');
    expect(await tab.toast('Scan Failed')).toContain('Requests a second cannot be "slow"');
    await tab.fill({ 'Requests a second': '' });
    tab.allow(/status of 40[03] .*\/scans/);
    await tab.press('Start Scan');
    await tab.page.getByRole('alert').filter({ hasText: 'allow-list' }).first().waitFor();
    await tab.inspect('scan-refused');
    expect((await member.call('listScans', {})).total).toBe(0);
    expect(lab.requests).toEqual([]);
  });

  it('asks before a public host, sends the advanced options, and follows the scan to its end', async () => {
    const { tab, member } = await signedIn();
    await server.allow(lab.origin, '203.0.113.5');
    const orders: unknown[] = [];
    // The confirmed order is turned to the lab, so that only the question is ever asked of the public address.
    await tab.page.route('**/api/v1/scans', (route) => {
      const order = route.request().postDataJSON();
      orders.push(order);
      return route.continue(order.authorized ? { postData: { ...order, target: lab.origin } } : {});
    });
    await tab.go('/scan?steps=web_crawl,xss_scan');
    await tab.page.getByText('Advanced', { exact: true }).click();
    await tab.page.getByLabel('Run all community templates').check();
    await tab.fill({ Target: 'http://203.0.113.5', Exclude: '/about', Headers: 'X-Team: red' });
    await tab.fill({ 'Requests at once': '2', 'Skip these checks': 'stored-xss, dom-xss' });
    await tab.page
      .locator('input[type=file]')
      .first()
      .setInputFiles(file('app.json', '{"app.js": "let a = 1"}'));
    await tab.toast('JavaScript file uploaded successfully');
    await tab.inspect('scan');
    tab.allow(refusal(400, '/scans'));
    await tab.press('Start Scan');
    await tab.press('Confirm and Start');
    await tab.inspect('scan-authorise');
    expect((await member.call('listScans', {})).total).toBe(0);
    await tick(tab, 'I own them, or have permission to test them');
    await tab.press('Confirm and Start');
    expect(await tab.toast('Scan Started')).toContain(`Started scan for ${lab.origin}`);

    await tab.page.getByRole('link', { name: 'View Results' }).waitFor();
    expect(orders.at(-1)).toMatchObject({
      concurrency: 2,
      skip_checks: ['stored-xss', 'dom-xss'],
      all_templates: true,
    });
    expect(lab.paths()).not.toContain('/about');
    expect(lab.requests[0]!.headers['x-team']).toBe('red');
    await tab.page.reload();
    await tab.sees(/SCAN\s+COMPLETED/);
    await tab.sees(`Parapet v${(await member.call('getSite', {})).version}`);
    await tab.press('Copy log');
    const copied = await tab.page.evaluate<string>('navigator.clipboard.readText()');
    expect(copied.match(/HIGH +Reflected.*\/search/g)).toHaveLength(1);
    await tab.inspect('monitor-done');
    await tab.press('View Results');
    await tab.sees('Scan Overview');
  });

  it('shows a queued scan, picks among scans, cancels, resumes, and polls where no stream gets through', async () => {
    const { tab, member } = await signedIn();
    await tab.go('/scanner');
    await tab.sees('No active scans found');
    await tab.inspect('monitor-empty');

    const slow = await stalling();
    await server.allow(slow.origin, lab.origin);
    const first = await member.call('startScan', { target: slow.origin, steps: ['web_crawl'], timeout: 120 });
    await tab.sees('Results So Far');
    const second = await member.call('startScan', { target: lab.origin, steps: ['web_crawl'] });
    await tab.go('/scanner');
    await tab.sees('Queued.');
    await tab.press('Refresh');
    await tab.sees('Queued.');
    expect(scanIn(tab).id).toBe(second.id);
    await tab.page.getByLabel('Scan to watch').selectOption(first.id);
    await tab.sees(`200 GET ${slow.origin}/first`);
    await tab.sees('SCANNING');
    await tab.inspect('monitor');

    await tab.press('Results So Far');
    await tab.sees('This scan is still running');
    await tab.press('Watch it');
    await tab.press('Cancel Scan');
    await tab.sees('FAILED (cancelled)');

    tab.allow(/ERR_FAILED .*follow=true/);
    await tab.page.route('**/events?*follow=true*', (route) => route.abort());
    await tab.press('Resume');
    await tab.sees('Updated every 5 seconds');
    slow.release();
    await tab.sees(/SCAN\s+COMPLETED/);
    expect(await tab.page.getByText('FAILED (cancelled)').count()).toBe(1);
  });

  it('ends on the last line of a long log that arrives in bursts', async () => {
    const { tab, member } = await signedIn();
    const { origin } = await site({ '/': links(...wordPaths(8000)), '*': { status: 204 } });
    await server.allow(origin);
    const order = { target: origin, steps: ['web_crawl'], browser: false, max_pages: 10_000 };
    const { id } = await finished(member, await member.call('startScan', order));
    for (let visit = 0; visit < 5; visit++) {
      await tab.go(`/scanner?scan=${id}`);
      await tab.sees(/SCAN\s+COMPLETED/);
    }
    await tab.sees(/^8,0\d\d lines$/);
  });

  it('adds steps, falls back to a quick scan, deletes, restores and imports', async () => {
    const { tab, member } = await signedIn();
    await tab.go('/scans');
    await tab.sees('No scans in this project yet');
    await server.allow(lab.origin);
    const steps = ['passive_recon', 'port_scan', 'ssl_analysis', 'web_crawl', 'js_scan', 'vuln_scan'];
    const scan = await member.call('startScan', {
      target: lab.origin,
      steps,
      ports: String(lab.port),
      offline: true,
      exclude: ['/about'],
    });
    await finished(member, scan);
    const choose = async (item: string) => {
      await tab.press(/^Actions for http/);
      await tab.press(item);
    };

    await tab.page.reload();
    await choose('Add steps');
    await tab.sees('Please select at least one step to run');
    expect(await tab.page.getByRole('dialog').getByRole('checkbox').count()).toBe(1);
    await tick(tab, 'XSS Scanning');
    await tab.inspect('add-steps');
    await tab.press('Run Steps');
    expect(await tab.toast('Scan Started')).toContain(`Started XSS Scanning for ${lab.origin}`);
    await tab.sees(/Reflected/);
    await finished(member, scan);

    await tab.go('/scans');
    await choose('Add steps');
    await tab.page.getByRole('radio', { name: /^Web App Scan/ }).check();
    await tab.inspect('quick-scan');
    await tab.press('Start Scan');
    await tab.toast('Started Web App Scan');
    await tab.press('View Results');
    const quick = { id: tab.path().split('/').at(-1)! };
    expect((await member.call('getScanOverview', quick)).scope.excluded).toEqual(['/about']);

    await tab.go('/scans');
    await choose('Delete');
    await tick(tab, "Don't remind me again");
    await tab.inspect('delete-scan');
    await tab.press('Delete Scan');
    expect(await tab.toast('Scan Deleted')).toContain('restored');
    expect(await tab.page.evaluate('localStorage.skipDeleteConfirmation')).toBe('true');
    await choose('Delete');
    await tab.sees('No scans in this project yet');
    await tab.press('Deleted');
    await tab.press('Restore');
    await tab.toast('Scan Restored');
    await tab.press('Current');

    const report = JSON.stringify(nucleiLines(manyFlaws(7)));
    const dataTransfer = await tab.page.evaluateHandle(`(() => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(['not a report'], 'notes.txt'));
      transfer.items.add(new File([${report}], 'nuclei.jsonl'));
      return transfer;
    })()`);
    await tab.page.getByRole('main').dispatchEvent('drop', { dataTransfer });
    tab.allow(refusal(400, '/imports'));
    await tab.press('Import');
    await tab.page.getByRole('alert').filter({ hasText: 'notes.txt' }).waitFor();
    await tab.inspect('import');
    await tab.press('Remove notes.txt');
    await tab.press('Import');
    await tab.sees('Read 7 records');
    await tab.press('Done');

    await tab.press('Import Report');
    await tab.page.locator('input[type=file]').setInputFiles(file('nuclei.jsonl', nucleiLines(manyFlaws(5))));
    await tick(tab, 'These files are complete');
    await tab.press('Import');
    await tab.sees('Read 5 records');
    expect(await tab.page.getByRole('dialog').innerText()).toMatch(/Resolved\s+2/);
    await tab.inspect('import-done');
    await tab.press('Done');
    await tab.inspect('scans');

    await tab.press(/^Kind/);
    await tab.page.getByRole('menuitemcheckbox', { name: 'Import' }).click();
    await tab.page.waitForURL(/kind=import/);
    await tab.go(tab.path());
    expect(await tab.page.locator('tbody tr').count()).toBe(2);
  });
});
