import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import type { ScanEntry } from '../../../src/index.js';
import { certificate } from '../../labs/certificates.js';
import { completion, modelLab } from '../../labs/language-model.js';
import { links, site } from '../../labs/servers.js';
import { type Shop, shop } from '../../labs/shop.js';
import { manyFlaws, nucleiLines, nucleiResult } from '../../labs/tool-reports.js';
import { openTab, settled, type Tab } from '../../support/browser.js';
import { lacks } from '../../support/programs.js';
import { finished, type Member, type TestServer, testServer } from '../../support/server.js';
import { importText, refusal, signIn } from './support.js';

const MARKUP = '<img src=x onerror=alert(1)>';

const tile = ({ page }: Tab, label: string) =>
  page.locator('dl', { hasText: label }).locator('dd').first().innerText();
const rows = ({ page }: Tab) => page.locator('tbody tr[data-index]');
const dialog = ({ page }: Tab) => page.getByRole('dialog').last();
const counted = ({ page }: Tab, text: string) =>
  page.getByRole('status').getByText(text, { exact: true }).waitFor();

async function keys({ page }: Tab, ...pressed: string[]) {
  for (const key of pressed) await page.keyboard.press(key);
}

async function downloaded(tab: Tab, name: string) {
  const [download] = await Promise.all([tab.page.waitForEvent('download'), tab.press(name)]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), 'utf8') };
}

describe.skipIf(lacks('chromium'))('results and triage', () => {
  let server: TestServer;
  let member: Member;
  let lab: Shop;
  let scan: ScanEntry;

  async function scanned(origin: string, steps: string[], by = member) {
    await server.allow(lab.origin, origin);
    const ports = steps.includes('port_scan') ? new URL(origin).port : undefined;
    return finished(by, await by.call('startScan', { target: origin, steps, ports }));
  }
  async function tabOf(user = member) {
    const tab = await openTab(server.url);
    await signIn(tab, server, user);
    return tab;
  }

  beforeAll(async () => {
    [server, lab] = await Promise.all([
      testServer(),
      shop(['search', 'greeting', 'redirect', 'csp', 'listing']),
    ]);
    member = await server.user();
    scan = await scanned(lab.origin, ['port_scan', 'web_crawl', 'xss_scan', 'web_security_advanced', 'ai']);
  });

  it('shows both forms of the route, the tabs, the proof and the reports', async () => {
    const tab = await tabOf();
    await tab.go('/results');
    expect(tab.path()).toBe('/');
    tab.allow(refusal(404, '/scans/nothing'));
    await tab.go('/results/nothing');
    await tab.sees('Failed to load scan session');
    await tab.inspect('results-error');

    await tab.go(`/results?jobId=${scan.id}`);
    const tiles = ['Vulnerabilities', 'Open Ports', 'Services', 'Risk Level'].map((label) =>
      tile(tab, label),
    );
    expect(await Promise.all(tiles)).toEqual([String(scan.findings), '1', '1', 'HIGH']);
    await tab.inspect('results');
    for (const [name, text] of [
      [/^Ports/, `${lab.port}/tcp`],
      [/^Services/, lab.endpoint],
      [/^Changes/, 'No earlier scan of these targets'],
      [/^Subdomains/, 'Subdomain Discovery was not part of this scan'],
      [/^URLs/, `${lab.origin}/about`],
      [/^Coverage/, 'Steps not run'],
    ] as const) {
      await tab.page.getByRole('tab', { name }).click();
      await tab.page.getByRole('tabpanel').getByText(text).first().waitFor();
      await tab.inspect(`results-${name.source.slice(1)}`);
    }

    await tab.press(/^Vulnerabilities/);
    await rows(tab).filter({ hasText: '/search' }).click();
    await tab.page.waitForURL(/finding=/);
    await tab.go(tab.path());
    const [sent, echoed] = await dialog(tab).locator('mark').allInnerTexts();
    expect(echoed).toMatch(/^<parapet/);
    expect(new URLSearchParams(sent).get('q')).toBe(echoed);
    await tab.press('Copy command');
    expect(await tab.page.evaluate('navigator.clipboard.readText()')).toMatch(/^curl .*\/search\?q=/);
    await tab.inspect('drawer');
    await tab.press('Close');

    const report = await downloaded(tab, 'Download Report');
    expect(report.name).toMatch(/^security-report-127\.0\.0\.1.*\.txt$/);
    expect(report.text).toContain('/search');
    await tab.toast('Report Downloaded');
    await tab.press('Other formats');
    expect(JSON.parse((await downloaded(tab, 'SARIF')).text).runs[0].results).toHaveLength(scan.findings);
  });

  it('replays a proof, calls a fix complete only once a retest passes, and shows the change', async () => {
    const tab = await tabOf();
    await tab.go(`/results/${scan.id}?tab=analysis`);
    await tab.sees('Written by rules');
    const advice = tab.page.getByRole('listitem').filter({ hasText: 'Reflected' });
    await advice.getByRole('button', { name: 'PoC' }).click();
    await dialog(tab).getByText('Reproduced', { exact: true }).waitFor();
    expect(await dialog(tab).innerText()).toContain('curl ');
    await tab.inspect('poc');
    lab.intercept = () => ({ status: 403, body: 'Blocked.' });
    await tab.press('Replay');
    await dialog(tab).getByText('Could not tell', { exact: true }).waitFor();
    lab.intercept = undefined;
    await tab.press('Done');

    await advice.getByRole('button', { name: 'Fix Issue' }).click();
    lab.flaws.delete('search');
    await tab.press('Verify Fix');
    await tab.sees('1 fixed, 1 still there');
    expect(await tab.page.getByText(/Fix Completed|Fix verified/).count()).toBe(0);
    await tab.inspect('fix');
    lab.flaws.delete('greeting');
    await tab.press('Verify Fix');
    await tab.sees('Fix Completed');
    await tab.toast('Fix verified');
    await tab.press('Done');
    await advice.getByText('Fixed', { exact: true }).waitFor();
    expect(await advice.getByRole('button', { name: 'PoC' }).count()).toBe(0);
    expect(await advice.getByRole('button', { name: 'Fix Issue' }).isDisabled()).toBe(true);
    await tab.inspect('results-analysis');

    lab.flaws.delete('listing');
    await tab.page
      .getByRole('listitem')
      .filter({ hasText: /listing/i })
      .getByRole('button', { name: 'PoC' })
      .click();
    await dialog(tab).getByText('Not reproduced', { exact: true }).waitFor();

    lab.flaws.add('env');
    const again = await scanned(lab.origin, ['web_crawl', 'vuln_scan']);
    await tab.go(`/results/${again.id}?tab=changes`);
    expect(await tab.page.getByRole('list', { name: 'Changes' }).innerText()).toMatch(
      /1\s+New.*3\s+Resolved\s+1\s+Not retested/s,
    );
    await tab.inspect('results-diff');
  });

  it('never shows a scan that failed as clean', async () => {
    const gone = await site({});
    gone.stop();
    const failed = await scanned(gone.origin, ['web_crawl']);
    const tab = await tabOf();
    await tab.go(`/results/${failed.id}`);
    await tab.sees('This scan failed');
    await tab.sees('No findings, but not a clean result');
    expect([await tile(tab, 'Vulnerabilities'), await tile(tab, 'Risk Level')]).toEqual([
      'Unknown',
      'Unknown',
    ]);
    await tab.inspect('results-failed');
    await tab.press('What was not tested, and why');
    await rows(tab).filter({ hasText: gone.endpoint }).filter({ hasText: 'Failed' }).first().waitFor();
  });

  it('triages by keyboard and in bulk, and lets a moderator do only that', async () => {
    const [user, moderator] = [await server.user(), await server.user({ role: 'moderator' })];
    const imported = await importText(user, nucleiLines(manyFlaws(10)));
    const listed = async (filter: object) => (await user.call('listFindings', filter)).findings;
    const tab = await tabOf(user);
    await tab.go('/findings');
    await counted(tab, '10 findings');
    const [first, second, third] = await listed({});

    await keys(tab, '?');
    await tab.inspect('shortcuts');
    await keys(tab, 'Escape', 'j', 'x', 'ArrowDown', 'Space');
    await tab.sees('2 selected');
    await tab.inspect('findings-selected');
    await keys(tab, 'a');
    await tab.fill({ 'Accepted until': '2099-01-31', Reason: 'Behind the VPN' });
    await tab.inspect('accept');
    await keys(tab, 'Enter');
    await counted(tab, '8 findings');
    expect(await listed({ status: ['accepted'] })).toMatchObject(
      [first, second].map((finding) => ({
        id: finding!.id,
        accepted_until: '2099-01-31',
        status_reason: 'Behind the VPN',
      })),
    );

    await keys(tab, 'k', 'Enter', 'i');
    await dialog(tab).getByText('set the status to investigating').waitFor();
    await keys(tab, 's');
    await tab.page.getByLabel('New severity').selectOption('critical');
    await tab.fill({ Reason: 'It holds the payroll' });
    await tab.inspect('severity');
    await tab.press('Save');
    await tab.sees('set the severity to critical');
    await keys(tab, 'u');
    await tab.press('Save');
    await tab.sees(`assigned it to ${user.email}`);
    await keys(tab, 'n');
    await tab.fill({ Note: 'Seen by hand too' });
    await tab.page
      .getByLabel('Attachments')
      .setInputFiles({ name: 'seen.txt', mimeType: 'text/plain', buffer: Buffer.from('é proof') });
    await tab.inspect('note');
    await tab.press('Save');
    expect((await downloaded(tab, 'seen.txt')).text).toBe('é proof');
    await tab.inspect('drawer-history');
    await keys(tab, 't');
    await tab.sees("No check of Parapet's found it");
    await tab.inspect('retest');
    await tab.press('Done');
    expect(await listed({ assignee: user.email })).toMatchObject([
      { id: third!.id, severity: 'critical', status: 'investigating' },
    ]);

    await keys(tab, '/');
    await tab.page.keyboard.type('kind 1');
    await counted(tab, '1 finding');
    await tab.go(tab.path());
    expect(await rows(tab).allInnerTexts()).toEqual([expect.stringContaining('Flaw of kind 1')]);
    await tab.go('/findings?status=all');
    await tab.inspect('findings');
    expect((await downloaded(tab, 'Download Report')).text).toContain('Flaw of kind 1');

    const other = await tabOf(moderator);
    await other.go(`/results/${imported.id}`);
    await other.page.getByRole('checkbox', { name: 'Select all' }).click();
    await other.sees('10 selected');
    expect(await other.page.getByRole('button', { name: /^Retest|^Actions for/ }).count()).toBe(0);
    await other.press('Set status');
    await other.press('Resolved');
    await other.toast('10 findings changed');
    expect(await rows(other).first().innerText()).toContain('Resolved, untested');
  });

  it("shows a target's markup as text, and labels what a language model wrote", async () => {
    const user = await server.user();
    const identity = await certificate({
      names: ['<img src=x onerror=alert(1)>'.replace(/[<>=]/g, '\\$&'), MARKUP],
    });
    const page = {
      headers: { server: `${MARKUP}/1.0`, 'x-powered-by': `${MARKUP}/2.0` },
      body: `<title>Index of /${MARKUP}</title>${links('/?q=&lt;img src=x onerror=alert(1)&gt;')}`,
    };
    const hostile = await site({ '/': page }, { tls: identity });
    const { id } = await scanned(hostile.origin, ['port_scan', 'ssl_analysis', 'web_crawl'], user);
    const tab = await tabOf(user);
    const showsText = async (within = tab.page.locator('body')) => {
      await within.getByText('onerror').filter({ visible: true }).first().waitFor();
      expect(await tab.page.locator('img[src=x], a[href^=javascript]').count()).toBe(0);
    };

    const model = await modelLab(completion());
    await server.set({ ai_provider: 'ollama', ai_model: 'small-model', ai_base_url: `${model.origin}/v1` });
    await tab.go(`/results/${id}?tab=analysis`);
    await tab.inspect('results-no-analysis');
    await tab.press('Run AI Risk Analysis');
    await tab.sees(/STEP\s+AI Risk Analysis: completed/);
    await showsText(tab.page.getByRole('log'));
    await tab.press('View Results');
    await tab.press('AI Analysis');
    await tab.sees('Written by a language model');
    for (const name of [/^Services/, /^URLs/, /^TLS/]) {
      await tab.press(name);
      await showsText(tab.page.getByRole('tabpanel'));
    }
    await tab.inspect('results-tls');
    await tab.press(/^Vulnerabilities/);
    await rows(tab)
      .filter({ hasText: /version/i })
      .first()
      .click();
    await showsText(dialog(tab));

    const result: any = nucleiResult({ host: 'a.example.test', title: MARKUP, level: 4, output: MARKUP });
    result.info.reference = ['javascript:alert(1)', 'https://docs.example.test/flaw'];
    await importText(user, JSON.stringify(result), `${MARKUP}.jsonl`);
    await tab.go('/findings');
    await showsText();
    await keys(tab, 'j', 'Enter');
    await tab.page.getByRole('link', { name: 'https://docs.example.test/flaw' }).waitFor();
    await showsText(dialog(tab));
  });

  it('keeps few of 10,000 findings in the page, and scrolls, filters and pages through them', async () => {
    const user = await server.user();
    const { id } = await importText(user, nucleiLines(manyFlaws(10_000)));
    const tab = await tabOf(user);
    await tab.go(`/results/${id}`);
    await counted(tab, '10,000 findings');
    await rows(tab).first().hover();
    await tab.page.mouse.wheel(0, 1_000_000);
    expect(await tab.page.locator('tr[data-index="9999"]').innerText()).toContain('Info');
    expect(await rows(tab).count()).toBeLessThan(40);

    await tab.fill({ 'Search findings': 'host17.' });
    await counted(tab, '50 findings');
    await tab.press(/^Severity:/);
    await tab.page.getByRole('menuitemcheckbox', { name: 'Medium' }).click();
    await counted(tab, '10 findings');
    await keys(tab, 'Escape');
    expect(await rows(tab).allInnerTexts()).toEqual(
      Array(10).fill(expect.stringMatching(/Medium.*host17\./s)),
    );

    await tab.go('/findings?severity=low');
    await counted(tab, '2,000 findings');
    await tab.press('Next page');
    await tab.sees('101–200 of 2,000');
    await settled(tab.page);
    expect(await rows(tab).count()).toBeLessThan(40);
  });
});
