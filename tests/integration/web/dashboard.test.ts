import { beforeAll, describe, expect, it } from 'vitest';
import { openTab, PHONE, settled, type Tab } from '../../support/browser.js';
import { lacks } from '../../support/programs.js';
import { finished, type Member, type TestServer, testServer } from '../../support/server.js';
import { logIn, refusal, signIn, withoutLiveUpdates } from './support.js';

const MARKUP = '<img src=x onerror=alert(1)>';

const region = ({ page }: Tab, name: string) => page.getByRole('region', { name, exact: true });
const figure = ({ page }: Tab, label: string) =>
  page.locator('dl', { hasText: label }).locator('dd').first().innerText();

describe.skipIf(lacks('chromium'))('the landing page and the dashboards', () => {
  let server: TestServer;
  let member: Member;
  beforeAll(async () => {
    server = await testServer();
    member = await server.user();
  });

  it('shows an anonymous user the plans, keeps the theme, and runs the demo after signing in', async () => {
    const tab = await openTab(server.url, { colorScheme: 'dark' });
    await tab.go('/');
    expect(await tab.page.getByText('Targets scanned').count()).toBe(0);
    expect(await region(tab, 'Starter plan').innerText()).toMatch(/\$0 forever.*5 targets per month/s);
    expect(await region(tab, 'Enterprise plan').innerText()).toMatch(/Most Popular.*\$99 per month/s);
    await tab.press(/Yearly\s+Save 2 months/);
    expect(await region(tab, 'Team plan').innerText()).toContain('$2,490 per year');
    await tab.inspect('landing');

    expect(await tab.page.getAttribute('html', 'class')).toBe('dark');
    await tab.press('Switch to light theme');
    await tab.go('/');
    expect(await tab.page.evaluate('[localStorage.theme, document.documentElement.className]')).toEqual([
      'light',
      'light',
    ]);

    await tab.press('Live demo');
    await logIn(tab, member.email);
    await tab.page.waitForURL('**/scanner?scan=*');
    const { scans } = await member.call('listScans', { project: ['demo'] });
    expect(scans.map(({ id }) => `/scanner?scan=${id}`)).toEqual([tab.path()]);

    // The dashboard follows the scan to its end by itself.
    await tab.go('/dashboard');
    await finished(member, scans[0]!);
    await region(tab, 'Recent Scans').getByText('Completed').waitFor();
  });

  it("shows the project's own figures, as text, and leads to scans and findings", async () => {
    await member.call('addFinding', { project: 'demo', title: MARKUP, severity: 'low', location: MARKUP });
    const statistics = await member.call('getStatistics', { project: 'demo' });
    const [scan] = (await member.call('listScans', { project: ['demo'] })).scans;
    const tab = await openTab(server.url);
    await signIn(tab, server, member);
    await tab.go('/dashboard');
    await tab.inspect('dashboard-professional');

    expect(await figure(tab, 'Total Scans')).toBe('1');
    expect(await figure(tab, 'Success Rate')).toBe('100%');
    expect(await figure(tab, 'Total Findings')).toBe(String(statistics.total_findings));
    expect(await region(tab, 'Open by Severity').innerText()).toMatch(
      new RegExp(`High\\s+${statistics.open_by_severity.high}\\s`),
    );
    await tab.page
      .getByRole('img', { name: new RegExp(`from 0 on .* to ${statistics.open_findings} on`) })
      .waitFor();
    expect(await region(tab, 'Session Security').innerText()).toContain('All security checks passed');

    const scanLink = region(tab, 'Recent Scans').getByRole('link', { name: scan!.target });
    expect(await scanLink.innerText()).toContain(`+${scan!.findings - 3} more`);
    expect(await scanLink.getAttribute('href')).toBe(`/results/${scan!.id}`);
    const findings = region(tab, 'Recent Findings').getByRole('listitem').getByRole('link');
    expect(await findings.count()).toBe(10);
    expect(await findings.first().innerText()).toContain(MARKUP);
    expect(await findings.last().getAttribute('href')).toContain(`/results/${scan!.id}?finding=`);

    await tab.press('Project demo');
    await tab.press('New project');
    await tab.fill({ Name: MARKUP });
    await tab.inspect('new-project');
    await tab.press('Create project');
    await tab.sees('No scans in this project yet');
    await tab.go('/dashboard');
    await tab.sees(`Project ${MARKUP}`);
    await tab.inspect('dashboard-empty');
    await tab.press(/^Web App Scan/);
    expect(tab.path()).toBe('/scan?type=web');

    await tab.go('/');
    expect(await figure(tab, 'Targets scanned')).toBe(
      String((await member.call('getSiteFigures', {})).targets_scanned),
    );
    await tab.inspect('landing-signed-in');
  });

  it('gives each tier its dashboard, and changes tier where that is on', async () => {
    const free = await server.user({ tier: 'Free' });
    const tab = await openTab(server.url);
    const service = (name: string) => region(tab, 'Services').getByRole('button', { name });
    await signIn(tab, server, free);
    await tab.go('/dashboard');
    expect(await figure(tab, 'Scans Used')).toBe('0/5');
    expect(await service('Web Crawling Starter+').isDisabled()).toBe(true);
    expect(await service('AI Analysis Pro Feature').isDisabled()).toBe(true);
    expect(await service('Subdomain Discovery').isEnabled()).toBe(true);
    await tab.inspect('dashboard-free');

    await tab.press('Upgrade to Enterprise');
    await tab.sees('Enterprise Dashboard');
    await tab.press('Downgrade to Team');
    await tab.sees('Team Dashboard');
    await tab.press('Downgrade to Professional');
    await tab.sees('You are now on the Professional tier.');

    await server.folder.call('updateUser', { user: free.email, tier: 'Starter' });
    await tab.go('/dashboard');
    expect(await figure(tab, 'Scans Used')).toBe('0/50');
    await tab.inspect('dashboard-starter');
    await service('Port Scanning').click();
    expect(tab.path()).toBe('/scan?steps=port_scan');
    await tab.page.goBack();
    await tab.press('Upgrade to Pro');
    await tab.press('Choose Team');
    await region(tab, 'Team plan').getByText('Your current plan').waitFor();
    expect((await free.call('getAccount', {})).subscription_tier).toBe('Team');

    await server.set({ tier_changes_enabled: false });
    await tab.go('/dashboard');
    expect(await tab.page.getByRole('button', { name: /grade to/ }).count()).toBe(0);
  });

  it('tells of a rate limit and of a server that is gone, on a phone', async () => {
    const limited = await server.user({ tier: 'Free' });
    await server.set({ tier_changes_enabled: true, limit_other: 1 });
    await limited.call('updateAccount', { full_name: 'Once' });
    const tab = await openTab(server.url, { viewport: PHONE });
    await signIn(tab, server, limited);
    await withoutLiveUpdates(tab);
    await tab.go('/dashboard');
    tab.allow(refusal(429, '/api/v1/subscription'));
    await tab.press('Upgrade to Enterprise');
    expect(await tab.toast('Failed to upgrade tier')).toContain(
      'Rate limit exceeded for other. Please wait before trying again.',
    );
    await tab.page.keyboard.press('F8');
    expect(await tab.page.locator(':focus [data-toast]').count()).toBe(1);
    await tab.press('Dismiss');
    expect(await region(tab, 'Session Security').innerText()).toMatch(
      /Rate Limiting\s+Warning.*Rate Limited/s,
    );
    await tab.inspect('dashboard-rate-limited');

    await tab.press('Open menu');
    await tab.inspect('menu');
    await tab.press('Account');
    await settled(tab.page);
    await tab.page.getByRole('tablist').waitFor();
    tab.allow(/ERR_INTERNET_DISCONNECTED/);
    await tab.page.context().setOffline(true);
    await tab.press('Sessions');
    await tab.sees('Cannot connect to the Parapet server');
    await tab.page.context().setOffline(false);
    await tab.press('Retry');
    await tab.sees('This session');
  });
});
