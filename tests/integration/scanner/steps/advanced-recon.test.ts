import { beforeAll, describe, expect, test } from 'vitest';
import { composeDocument } from '../../../../src/core/results/formats/export/document/compose.js';
import type { Report } from '../../../../src/index.js';
import { certificate } from '../../../labs/certificates.js';
import { nginx } from '../../../labs/daemons.js';
import { feed, nvdPage, nvdRecord } from '../../../labs/feeds.js';
import { nsd, zone } from '../../../labs/name-servers.js';
import { relay } from '../../../labs/network-services.js';
import { freePort } from '../../../labs/ports.js';
import { type Handler, links, type MockResponse, site, typed } from '../../../labs/servers.js';
import { engagement } from '../../../support/engagement.js';
import { lacks } from '../../../support/programs.js';
import { findingsOf, gapsIn } from '../../../support/reports.js';

const STEPS = ['advanced_recon'];
const portOf = (endpoint: string) => Number(endpoint.split(':')[1]);
const hiddenIn = (report: Report) =>
  findingsOf(report, 'hidden-virtual-host')
    .map(({ parameter }) => parameter)
    .sort();

let lab: Awaited<ReturnType<typeof engagement>>;
beforeAll(async () => {
  lab = await engagement();
});

describe('technologies', () => {
  const SITES: Record<string, [MockResponse, string[]]> = {
    'a blog': [
      {
        headers: { server: 'Apache/2.4.57 (Debian) OpenSSL/3.0.11', 'x-powered-by': 'PHP/8.2.7' },
        body: `<meta name="generator" content="WordPress 6.4.2" /><meta name="generator" content="WooCommerce 8.5.1">
          <script src="/js/jquery-1.12.4.min.js"></script><script src="/js/shop-2.0.1.js"></script>
          <script src="https://cdn.jsdelivr.net/npm/bootstrap@5.3.2/dist/js/bootstrap.min.js"></script>`,
      },
      [
        'Apache httpd 2.4.57',
        'Debian',
        'OpenSSL 3.0.11',
        'PHP 8.2.7',
        'WooCommerce 8.5.1',
        'WordPress 6.4.2',
        'bootstrap 5.3.2',
        'jquery 1.12.4',
      ],
    ],
    'an application behind a CDN and a firewall': [
      {
        headers: { server: 'cloudflare', 'set-cookie': ['incap_ses_1_2=hush-hush', 'csrftoken=hush-hush'] },
        body: '<p>Hello',
      },
      ['Cloudflare', 'Django', 'Imperva WAF'],
    ],
    'an error page': [
      { status: 404, body: '<h1>HTTP Status 404</h1><h3>Apache Tomcat/9.0.83</h3>' },
      ['Apache Tomcat 9.0.83'],
    ],
    'a build server': [
      { headers: { server: 'Jetty(10.0.18)', 'x-jenkins': '2.426.1' }, body: '<p>Hello' },
      ['Java', 'Jenkins 2.426.1', 'Jetty 10.0.18'],
    ],
    'a search engine': [
      typed(
        'application/json',
        '{\n  "version" : {\n    "number" : "7.17.3",\n    "lucene_version" : "8.11.1"\n  }\n}',
      ),
      ['Elasticsearch 7.17.3'],
    ],
    'a blog without its generator tag': [
      `<link rel="stylesheet" href="/wp-includes/css/dist/block-library/style.min.css?ver=6.1.17">
       <script src="/wp-includes/js/hoverIntent.min.js?ver=1.10.2"></script>`,
      ['WordPress 6.1.17'],
    ],
    'a product that only its footer names': [
      '<footer>Powered by <a href="https://example.com/">QuillPress</a>\n <span>v2.4.1</span></footer>',
      ['QuillPress 2.4.1'],
    ],
    'a shop that credits others': [
      '<footer><p>Powered by Stripe</p> 4.5 stars. <b>Powered by coffee</b></footer>',
      [],
    ],
    'an article about software': [
      `<p>WordPress 4.1 on nginx/1.2.3 sets PHPSESSID. See &lt;meta name="generator" content="Drupal 7.1"&gt;,
       Apache Tomcat/7.0.1 and server: cloudflare. <img src="https://blog.example.com/wp-content/a.png">
       It is Powered by Ghost 5.1. <link rel="stylesheet" href="https://example.com/wp-admin/css/login.css?ver=4.1">
       {"version":"1.2.3", "appVersion": "4.5.6"} ${links('https://example.com/index.php')}`,
      [],
    ],
  };
  let report: Report;
  const origins = new Map<string, string>();
  beforeAll(async () => {
    for (const [name, [response]] of Object.entries(SITES))
      origins.set(name, (await site({ '/': response })).origin);
    report = await lab.scan([...origins.values()], STEPS, { browser: false });
  });

  test.for(Object.entries(SITES))('of %s', ([name, [, expected]]) => {
    const found = report.technologies.filter(({ place }) => place === origins.get(name));
    expect(found.map(({ name, version }) => [name, version].join(' ').trim()).sort()).toEqual(expected);
    for (const { version, proof } of found) expect(proof).toContain(version ?? '');
  });

  test('lead to the known flaws of their versions', async () => {
    const { origin } = await site({ '/': '<address>Apache/2.4.49 (Unix) Server at shop Port 80</address>' });
    const { findings } = await lab.scan(origin, [...STEPS, 'vuln_scan'], { browser: false });
    expect(findings.filter(({ cve }) => cve.includes('CVE-2021-41773'))).toMatchObject([
      { confidence: 'possible' },
    ]);
  });

  test('include one whose cookie was set during the sign-in', async () => {
    const form = '<form method="post"><input name="user"><input type="password" name="password"></form>';
    const { origin } = await site({
      '/enter': (_, { method }) =>
        method === 'POST'
          ? { status: 302, headers: { location: '/', 'set-cookie': 'laravel_session=hush-hush' } }
          : form,
      '/': (_, { headers }) => (headers.cookie ? '<h1>Welcome</h1><p>Your orders' : form),
    });
    const login = { url: '/enter', user: 'ann', password: 'a-password' };
    const { technologies } = await lab.scan(origin, STEPS, { browser: false, login });
    expect(technologies).toMatchObject([{ name: 'Laravel' }]);
  });

  test("give a version that is read again from the page, with its distribution's mark", async () => {
    const body = '<script>setAll({token:"a",arg_separator:"&",version:"5.2.1deb1+deb12u1"});</script>';
    await feed(lab.db, nvdPage([nvdRecord('CVE-2099-0001', 'phpmyadmin:phpmyadmin')]));
    const { findings } = await lab.scan((await site({ '/': body })).origin, [...STEPS, 'vuln_scan'], {
      browser: false,
    });
    expect(findings.filter(({ check }) => check === 'CVE-2099-0001')).toMatchObject([
      { component: { name: 'phpMyAdmin', version: '5.2.1', distribution: 'Debian' } },
    ]);
  });

  test('reach the documents, without the value of any cookie', () => {
    expect(report.scan.status).toBe('completed');
    expect(JSON.stringify(composeDocument(report))).toContain('"Jenkins","2.426.1"');
    expect(JSON.stringify(report)).not.toContain('hush-hush');
  });
});

describe.skipIf(lacks('nginx', 'nsd'))('with real servers', () => {
  const ZONES = {
    'shop.test': zone(
      'shop.test',
      '@ A 127.0.0.1\nns A 127.0.0.2\nblog A 127.0.0.1\ncdn CNAME d1.cloudfront.net.\nquiet-corner A 127.0.0.1',
    ),
    'cloudfront.net': zone('cloudfront.net', 'd1 A 127.0.0.1'),
    '127.in-addr.arpa': zone('127.in-addr.arpa', '1.0.0 PTR ec2-1.compute.amazonaws.com.'),
  };
  let resolver: string;
  beforeAll(async () => {
    resolver = await nsd(ZONES);
  });

  test('virtual hosts are found by word and by certificate, within scope, and are retested', async () => {
    const [flawed, sound] = [await freePort(), await freePort()];
    const identities = [await certificate({ names: ['shop.test', 'ledger.shop.test', 'neighbour.test'] })];
    const server = (port: number, name: string, response: string) => ({
      port,
      identities,
      http2: port === flawed,
      directives: `server_name ${name}; return ${response};`,
    });
    const common = (port: number) => [
      server(port, '_', '444'),
      server(port, 'shop.test', '200 "Welcome to the shop"'),
    ];
    await nginx([
      ...common(flawed),
      server(flawed, 'admin.shop.test', '200 "<title>Back office</title>"'),
      server(flawed, 'ledger.shop.test', '200 "Accounts"'),
      server(flawed, 'www.shop.test', '301 https://shop.test/'),
      server(flawed, 'blog.shop.test', '200 "In DNS, and out of scope"'),
      server(flawed, 'staging.shop.test', '200 "Excluded"'),
      server(flawed, 'neighbour.test', '200 "Of another owner"'),
      ...common(sound),
    ]);
    const front = await relay(flawed);
    const report = await lab.scan(`https://shop.test:${front.port}`, STEPS, {
      resolver,
      browser: false,
      exclude: ['staging.shop.test'],
    });
    expect(gapsIn(report)).toEqual([]);
    expect(hiddenIn(report)).toEqual(['admin.shop.test', 'ledger.shop.test']);
    // The name is in the clear in each TLS hello.
    const sent = Buffer.concat(front.sent).toString('latin1');
    expect(sent).toContain('admin.shop.test');
    expect(sent).not.toMatch(/blog\.shop|staging\.shop|neighbour/);
    expect(JSON.stringify(report.coverage)).toContain(
      "blog.shop.test (allow them with --scope '*.shop.test')",
    );

    expect(await lab.verdicts(report.findings)).toEqual(['still_there', 'still_there']);
    front.to = sound;
    expect(await lab.verdicts(report.findings)).toEqual(['fixed', 'fixed']);
  });

  test('a zone is asked only of servers in scope, and its names feed the scan', async () => {
    const big = Array.from({ length: 9000 }, (_, index) => `note${index} TXT "some words"`).join('\n');
    const open = await nsd({ 'shop.test': `${ZONES['shop.test']}${big}\n` }, 'provide-xfr: 127.0.0.1 NOKEY');
    const front = await relay(portOf(open));
    const report = await lab.scan(`shop.test:${front.port}`, STEPS, {
      resolver,
      scope: [`quiet-corner.shop.test`],
      exclude: ['80,443'],
    });
    expect(gapsIn(report)).toEqual([]);
    expect(report.findings).toMatchObject([
      {
        check: 'dns-zone-transfer',
        parameter: 'shop.test',
        evidence: { summary: 'The server sent 9,007 records of shop.test' },
      },
    ]);
    expect(JSON.stringify(report)).not.toContain('some words');
    expect(report.subdomains).toContainEqual({ name: 'quiet-corner.shop.test', addresses: ['127.0.0.1'] });
    expect(report.subdomains).toContainEqual({
      name: 'ns.shop.test',
      addresses: ['127.0.0.2'],
      source: 'zone transfer',
    });
    expect(report.coverage).toContainEqual(
      expect.objectContaining({
        place: 'shop.test at ns.shop.test:53',
        status: 'skipped',
        reason: 'Out of scope (allow it with --scope ns.shop.test:53)',
      }),
    );

    expect(await lab.verdicts(report.findings)).toEqual(['still_there']);
    front.to = portOf(resolver);
    expect(await lab.verdicts(report.findings)).toEqual(['fixed']);
  });

  test('aliases and reverse names give the provider', async () => {
    const { port } = await site({ '/': 'Hello' });
    const report = await lab.scan(`http://cdn.shop.test:${port}`, STEPS, { resolver, browser: false });
    expect(report.dns_records).toMatchObject([{ name: '1.0.0.127.in-addr.arpa', type: 'PTR' }]);
    expect(report.technologies.map(({ name, proof }) => [name, proof])).toEqual([
      ['Amazon CloudFront', 'CNAME d1.cloudfront.net'],
      ['Amazon Web Services', 'PTR ec2-1.compute.amazonaws.com'],
    ]);
  });
});

describe('a server that answers every name has no virtual hosts', () => {
  let turn = 0;
  const WORDS = ['apples', 'pears', 'plums', 'figs', 'dates', 'limes', 'melons'];
  test.for<[string, Handler]>([
    [
      'by echoing it',
      (_, { headers }) => `<h1>Welcome to ${headers.host}</h1> <p>Tenant ${headers.host?.split(/[.:]/)[0]}`,
    ],
    [
      'with a redirect to it',
      (_, { headers }) => ({ status: 301, headers: { location: `http://${headers.host}/home` } }),
    ],
    ['with a page that changes', () => `<p>Today: ${WORDS[turn++ % WORDS.length]} ${Math.random()}`],
    ['with 503', (_, { headers }) => (headers.host?.startsWith('127.') ? 'Hello' : { status: 503 })],
  ])('%s', async ([, handler]) => {
    const { origin, requests } = await site({ '/': handler, '/home': 'Hello' });
    const report = await lab.scan(origin, STEPS, {
      browser: false,
      headers: ['Authorization: Bearer canary-token'],
    });
    expect(report.findings).toEqual([]);
    expect(report.scan.status).toBe('completed');
    const guesses = requests.filter(({ headers }) => !origin.endsWith(`//${headers.host}`));
    expect(guesses.length).toBeGreaterThan(50);
    expect(guesses.filter(({ headers }) => headers.authorization)).toEqual([]);
  });
});
