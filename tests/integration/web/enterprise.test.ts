import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { raiseWarning } from '../../../src/core/features/warnings/raise.js';
import { STEP_CATALOGUE } from '../../../src/core/shared/catalogue/index.js';
import { shop } from '../../labs/shop.js';
import { alertsOf, elasticLab, service } from '../../labs/siems.js';
import { openTab } from '../../support/browser.js';
import { Cli } from '../../support/cli.js';
import { lacks } from '../../support/programs.js';
import { type TestServer, testServer } from '../../support/server.js';
import { refusal, signIn } from './support.js';

const MARKUP = '<img src=x onerror=alert(1)>';

describe.skipIf(lacks('chromium'))('the enterprise area', () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await testServer();
  });

  async function enterprise(wanted: object = {}) {
    const user = await server.user({ tier: 'Enterprise', ...wanted });
    const tab = await openTab(server.url);
    await signIn(tab, server, user);
    return { user, tab, page: tab.page, dialog: tab.page.getByRole('dialog').last() };
  }

  it('starts with zeros and says how to get rows, then takes assets by hand and from a CSV', async () => {
    const { tab, page, dialog } = await enterprise();
    await tab.go('/dashboard');
    for (const text of [
      'No security findings available',
      'No assets available',
      'No recent scans available',
      'Configure SIEM',
    ])
      await tab.sees(text);
    expect(await page.locator('dl', { hasText: 'Total Assets' }).innerText()).toMatch(/Total Assets\s+0$/);
    await tab.inspect('enterprise-empty');

    await tab.press(/^Add Asset/);
    await tab.fill({ Target: 'db.corp.test', Name: MARKUP, Tags: 'prod, db' });
    await tab.press('Save Asset');
    await tab.toast('Asset added');
    await tab.press(/^Upload Targets/);
    const upload = (csv: string) =>
      page
        .locator('input[type=file]')
        .setInputFiles({ name: 'a.csv', mimeType: 'text/csv', buffer: Buffer.from(csv) });
    tab.allow(refusal(400, '/assets/import'));
    await upload('host,owner\nweb.corp.test,Web\nnot a host!,Web\n');
    expect(await dialog.getByRole('alert').innerText()).toMatch(/(row|line) 3/i);
    await upload('host,owner\nweb.corp.test,Web\n');
    await tab.sees('1 asset added');

    await tab.go('/assets');
    await page.getByLabel('Tag', { exact: true }).selectOption('prod');
    await expect
      .poll(() => page.locator('tbody tr').allInnerTexts())
      .toEqual([expect.stringContaining(MARKUP)]);
    const [download] = await Promise.all([page.waitForEvent('download'), tab.press('Export')]);
    expect(
      readFileSync(await download.path(), 'utf8')
        .trim()
        .split('\n'),
    ).toHaveLength(2);
    await tab.fill({ 'Search assets': 'nothing' });
    await tab.sees('No assets found matching your criteria');
    await tab.go('/asset-monitoring');
    await tab.sees('No asset is monitored');
    await tab.go('/security-warnings');
    await tab.sees('No security warnings found matching your criteria');
  });

  it('scans a target live through five phases, then shows and monitors the asset', async () => {
    const lab = await shop(['search', 'csp']);
    await server.allow(lab.origin);
    const { user, tab, page, dialog } = await enterprise();
    await user.call('createAsset', { target: lab.origin, name: 'Shop' });
    await tab.go('/dashboard?tab=settings');
    await tab.press('Add Profile');
    await tab.fill({ Name: 'Web' });
    for (const step of ['web_crawl', 'xss_scan'] as const)
      await dialog.getByLabel(STEP_CATALOGUE[step].name, { exact: true }).check();
    await tab.press('Save Profile');
    await dialog.waitFor({ state: 'hidden' });
    await tab.press('Add Schedule');
    await tab.fill({
      Name: 'Weekly',
      Targets: lab.origin,
      'Time zone': 'Asia/Riyadh',
      'Cron expression': '0 2 29 2 *',
    });
    await page.getByLabel('Scan profile', { exact: true }).selectOption('Web');
    await tab.inspect('schedule-dialog');
    await tab.press('Save Schedule');
    await tab.sees('0 2 29 2 * (Asia/Riyadh)');
    await tab.inspect('advanced-settings');

    await tab.press('Scan Overview');
    await page.getByLabel('Scan profile', { exact: true }).selectOption('Web');
    await tab.press('Start Scan');
    await tab.toast('Scan started for');
    await tab.sees('Generate PoC');
    expect(await page.getByRole('list', { name: 'Phases' }).getByRole('listitem').count()).toBe(5);
    await tab.press('Completed');
    await tab.sees('View Results');
    await tab.inspect('scan-overview');
    await tab.press('Generate PoC');
    await tab.sees(/^Reproduced/);
    await tab.press('Done');

    await tab.press('Dashboard Overview');
    await tab.press('Details');
    await tab.press('Technical');
    await tab.inspect('finding-dialog');
    await tab.press('Mark as Investigating');
    await expect.poll(async () => (await user.call('getStatistics', {})).by_status.investigating).toBe(1);
    await tab.press('Close');
    await tab.inspect('enterprise-overview');

    await tab.press(/^Shop/);
    await tab.inspect('asset-dialog');
    await tab.press('Performance');
    await dialog.getByRole('button', { name: 'Monitor', exact: true }).click();
    await tab.press('Start Monitoring');
    await tab.sees(`http:${lab.port}`);
    await tab.inspect('asset-performance');
    await tab.press('Network');
    await tab.sees(/^Running, /);
    await tab.press('Security');
    await dialog.getByRole('link', { name: /scripting/i }).waitFor();

    await tab.go('/asset-monitoring');
    expect(await page.getByRole('region', { name: 'Shop' }).innerText()).toMatch(
      /Online.*CPU\s+no connector.*Response\s+[\d.]+ ms/s,
    );
    await tab.press('Details');
    await tab.press('Performance');
    await tab.press('Deploy Connector');
    const command = await page.locator('pre').innerText();
    await new Cli().run([...command.split(' ').slice(1), '--once']);
    await tab.go('/asset-monitoring');
    await page.getByRole('progressbar', { name: 'Memory' }).waitFor();
    await tab.inspect('monitoring');
    await tab.go('/assets');
    await tab.inspect('assets');
    await tab.go('/security-findings');
    await tab.inspect('security-findings');
  });

  it('connects a SIEM, whose alert becomes an event, a toast with a sound, and a warning', async () => {
    const { settings, alerts } = await elasticLab();
    alerts.push(...alertsOf(2));
    const { tab, page, dialog } = await enterprise({ role: 'admin' });
    await page.addInitScript(`window.beeps = []; const start = OscillatorNode.prototype.start;
      OscillatorNode.prototype.start = function (at) { beeps.push(this.frequency.value); start.call(this, at); }`);
    await tab.go('/dashboard');
    await tab.press('Configure SIEM');
    await tab.press('Add Integration');
    await tab.press('Test and Create');
    await tab.toast('Please fill in all required fields');
    await page.getByLabel('Provider').selectOption('Elastic');
    await tab.fill({
      'Integration name': 'SOC',
      'Endpoint URL': settings.endpoint_url,
      'API key': 'wrong-key',
    });
    tab.allow(refusal(400, '/siem/integrations'));
    await tab.press('Test and Create');
    await tab.sees('Failed to connect to Elastic: Authentication failed');
    await tab.fill({ 'API key': settings.api_key });
    await tab.inspect('siem-dialog');
    await tab.press('Test and Create');
    await tab.toast('SIEM integration "SOC" created successfully');

    expect(await tab.toast('Security Alert: Brute force')).toContain('Detected on db.corp.test');
    await expect.poll(() => page.evaluate('beeps')).toEqual([600, 600]);
    await tab.press('Settings of SOC');
    await tab.fill({ 'Sync interval (seconds)': '120' });
    await tab.press('Save');
    await tab.sees('pulls alerts every 120 s');
    await tab.inspect('siem');
    await tab.press('Recent Events');
    await tab.press('Details');
    await tab.press('Mark as Investigating');
    await tab.sees(/^Investigating$/);
    await tab.press('Active Integrations');
    await tab.press('Delete SOC');
    await tab.press('Delete');
    await tab.toast('SIEM integration "SOC" deleted successfully');

    await tab.go('/security-warnings');
    await tab.press('Mute Alerts');
    await tab.inspect('warnings');
    await tab.press('Details');
    expect(await dialog.getByText('Source 192.0.2.9').innerText()).toBeTruthy();
    await tab.inspect('warning-dialog');
    await tab.press('Resolve');
    await tab.sees('Reopen');
    const projectId = (await server.db.selectFrom('warnings').select('project_id').executeTakeFirstOrThrow())
      .project_id;
    await raiseWarning(server.db, {
      projectId,
      assetId: null,
      key: 'b',
      type: 'malware',
      title: MARKUP,
      description: '',
      source: 'Lab',
    });
    await tab.toast(`Security Alert: ${MARKUP}`);
    expect(await page.evaluate('beeps')).toEqual([]);
  });

  it('lets an admin add a webhook, schedule the feeds and set the model endpoint', async () => {
    const hook = await service(() => [200]);
    const { tab, page, user } = await enterprise({ role: 'admin' });
    await tab.go('/dashboard?tab=settings');
    await tab.press('Add Channel');
    await page.getByLabel('Kind').selectOption('Webhook');
    await tab.fill({ Name: 'Tickets', URL: hook.origin });
    await tab.press('Test and Create');
    await tab.sees(/^whsec_/);
    await tab.press('Done');
    await tab.press('Close for good');
    await tab.press('Test');
    await tab.toast('A test message was sent');
    expect(hook.requests).toHaveLength(2);

    await tab.press('Set Schedule');
    await tab.fill({ 'Cron expression': '0 3 29 2 *' });
    await tab.press('Save');
    await tab.sees('Refreshed: 0 3 29 2 *');
    await tab.sees('nuclei templates');
    await tab.sees(/entries · [\d-]+ · [\d,]+ days old/);
    await page.getByLabel('Model provider').selectOption('ollama');
    await tab.fill({ 'Base URL': hook.origin, Model: 'small' });
    await tab.press('Save Endpoint');
    await tab.toast('Model endpoint saved');
    expect((await user.call('listSettings', {})).settings).toContainEqual(
      expect.objectContaining({ key: 'ai_model', value: 'small' }),
    );
    await tab.inspect('advanced-settings-admin');
  });
});
