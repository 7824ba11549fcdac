import { beforeAll, describe, expect, it } from 'vitest';
import { ipa, saved } from '../../labs/apps.js';
import { epssOf, feed, kevOf } from '../../labs/feeds.js';
import { dnsmasq } from '../../labs/name-servers.js';
import { publicSources } from '../../labs/public-sources.js';
import { site } from '../../labs/servers.js';
import { openTab, type Tab } from '../../support/browser.js';
import { lacks } from '../../support/programs.js';
import { finished, type Member, type TestServer, testServer } from '../../support/server.js';
import { refusal, signIn } from './support.js';

const MARKUP = '<img src=x onerror=alert(1)>';

async function panel({ page }: Tab, name: RegExp, awaited: string) {
  await page.getByRole('tab', { name }).click();
  await page.getByRole('tabpanel').getByText(awaited).first().waitFor();
  return page.getByRole('tabpanel').innerText();
}

describe.skipIf(lacks('chromium', 'dnsmasq'))('reconnaissance, known vulnerabilities and apps', () => {
  let server: TestServer;
  let member: Member;
  let tab: Tab;
  beforeAll(async () => {
    server = await testServer();
    member = await server.user({ tier: 'Enterprise' });
  });
  async function open(path: string) {
    tab = await openTab(server.url);
    await signIn(tab, server, member);
    await tab.go(path);
  }

  it('shows names, records, archives, technologies, and what the feeds say of a CVE', async () => {
    const registrar = { roles: ['registrar'], vcardArray: ['vcard', [['fn', {}, 'text', MARKUP]]] };
    await publicSources({
      crtsh: ['www.shop.test'],
      wayback: ['http://shop.test/old?id=1'],
      rdap: { 'shop.test': { objectClassName: 'domain', entities: [registrar] } },
    });
    const resolver = await dnsmasq(
      'host-record=shop.test,www.shop.test,127.0.0.1',
      'txt-record=shop.test,"v=spf1 -all"',
    );
    const lab = await site({
      '/': {
        headers: { server: 'Apache/2.4.49 (Unix)', 'content-type': 'text/html' },
        body: '<img src="https://shop-media.s3.amazonaws.com/logo.png">',
      },
    });
    await feed(server.db, kevOf('CVE-2021-41773'), epssOf({ 'CVE-2021-41773': 0.943 }));
    await server.allow(resolver, `shop.test:${lab.port}`, lab.origin);
    const steps = ['passive_recon', 'osint_intelligence', 'advanced_recon', 'cloud_security', 'vuln_scan'];
    const scan = await member.call('startScan', { target: `http://shop.test:${lab.port}`, steps, resolver });
    await finished(member, scan);

    await open(`/results/${scan.id}`);
    const names = await panel(tab, /^Subdomains/, 'DNS records');
    for (const text of ['www.shop.test', 'v=spf1 -all', 'Mail of shop.test', MARKUP])
      expect(names).toContain(text);
    expect(names).toMatch(/shop-media.*Not tested/s);
    await tab.inspect('results-reconnaissance');
    expect(await panel(tab, /^URLs/, 'Archived URLs')).toContain('http://shop.test/old?id=1');
    expect(await panel(tab, /^Services/, 'Technologies')).toContain('2.4.49');
    await tab.inspect('results-technologies');
    expect(await panel(tab, /^Coverage/, 'Advisories')).toContain('only against the starter set');

    await tab.press(/^Vulnerabilities/);
    await tab.page.locator('tbody tr', { hasText: 'CVE-2021-41773' }).first().click();
    await tab.sees('Known to be exploited, listed on 2024-02-03');
    await tab.sees('94.3% chance of exploitation');
    await tab.inspect('finding-threat');
  });

  it('scans an uploaded app with no other target, and says why a file is none', async () => {
    await open('/scan');
    const picker = tab.page.locator('input[type=file][accept*=".apk"]');
    tab.allow(refusal(400, '/uploads/app'));
    await picker.setInputFiles(saved('plain text'));
    await tab.toast('Upload Failed');
    await picker.setInputFiles(ipa({ NSAppTransportSecurity: { NSAllowsArbitraryLoads: true } }));
    expect(await tab.toast('File Uploaded')).toContain('test.shop.app');
    await tab.inspect('scan-app');
    await tab.press('Start Scan');
    await tab.press('View Results');
    await tab.sees(/App Transport Security/);
  });

  it('asks for authorisation when added steps are the first to touch a public host', async () => {
    const lab = await site({ '/': 'Home' });
    await server.allow(lab.origin);
    const scan = await finished(
      member,
      await member.call('startScan', { target: lab.origin, steps: ['js_scan'] }),
    );
    await open(`/results/${scan.id}`);
    // The lab needs no authorisation, so the server's question is put here.
    const question = {
      error: { code: 'authorization_required', message: 'Confirm.', subjects: ['203.0.113.5'] },
    };
    await tab.page.route('**/steps', (route) =>
      route.request().postDataJSON().authorized
        ? route.continue()
        : route.fulfill({ status: 400, json: question }),
    );
    tab.allow(refusal(400, '/steps'));
    await tab.press(/^Actions for http/);
    await tab.press('Add steps');
    await tab.page.getByRole('checkbox', { name: 'XSS Scanning', exact: true }).click();
    await tab.press('Run Steps');
    await tab.sees('203.0.113.5');
    await tab.page.getByRole('checkbox', { name: /^I own them/ }).click();
    await tab.press('Confirm and Start');
    expect(await tab.toast('Scan Started')).toContain('XSS Scanning');
    await tab.page.getByRole('link', { name: 'View Results' }).waitFor();
  });
});
