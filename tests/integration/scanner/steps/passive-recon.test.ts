import { describe, expect, test } from 'vitest';
import { engagementLog } from '../../../../src/core/results/scans/engagement-log.js';
import { buildProjectReport } from '../../../../src/core/results/scans/project-report.js';
import { addSteps, resumeScan } from '../../../../src/core/results/scans/reopen.js';
import { buildReport } from '../../../../src/core/results/scans/report.js';
import type { Report } from '../../../../src/index.js';
import { dnsmasq } from '../../../labs/name-servers.js';
import { publicSources } from '../../../labs/public-sources.js';
import { type Handler, site } from '../../../labs/servers.js';
import { Cli } from '../../../support/cli.js';
import { engagement } from '../../../support/engagement.js';
import { lacks } from '../../../support/programs.js';
import { getProject } from '../../../support/projects.js';
import { finished, testServer } from '../../../support/server.js';

const namesOf = ({ subdomains }: Report) => subdomains.map(({ name }) => name.replace('.shop.test', ''));
const coverageAt = ({ coverage }: Report, source: string) =>
  coverage.find(({ place }) => place.endsWith(source));

describe.skipIf(lacks('dnsmasq'))('passive_recon', async () => {
  const resolver = lacks('dnsmasq')
    ? ''
    : await dnsmasq(
        'host-record=shop.test,www.shop.test,api.shop.test,mail.shop.test,sip.shop.test,127.0.0.1',
        'host-record=blog.shop.test,127.0.0.2',
        'host-record=public.test,203.0.113.1',
        'mx-host=shop.test,mail.shop.test,10',
        'srv-host=_sip._tls.shop.test,sip.shop.test,5061',
        'txt-record=shop.test,"v=spf1 -all"',
      );
  const steps = ['passive_recon'];

  test('reads every page of each source, keeps what is under the domain, and sends the target nothing', async () => {
    const target = await site({ '*': 'hello' });
    await publicSources({
      crtsh: [
        '*.shop.test\nWWW.shop.test',
        'admin@shop.test\nevilshop.test\nshop.test.evil.test',
        '*.dev.shop.test',
      ],
      certspotter: ['a.shop.test', 'b.shop.test', 'c.shop.test', 'other.test', 'api.shop.test'],
      wayback: [
        'http://shop.test:80/item?id=1',
        'http://shop.test/item?id=2',
        'http://shop.test/logo.png',
        'http://typo.shop.test/x',
        'http://bob:pass-word@shop.test/reset?token=abcdef123456',
        'not a url',
        'http://other.test/',
      ],
      commoncrawl: ['https://shop.test/one', 'https://shop.test/two', 'https://blog.shop.test/three'],
    });
    const { scan, db } = await engagement();
    const report = await scan(`http://shop.test:${target.port}/`, steps, { resolver });

    expect(report.scan.status).toBe('completed');
    expect(namesOf(report)).toEqual(['a', 'api', 'b', 'blog', 'c', 'dev', 'mail', 'sip', 'www']);
    expect(report.subdomains.slice(0, 2)).toMatchObject([
      { addresses: [] },
      { addresses: ['127.0.0.1'], source: 'Cert Spotter' },
    ]);
    expect(report.archived_urls.map(({ url }) => url)).toEqual([
      'http://shop.test/item?id=1',
      'http://shop.test/reset?token=[redacted]',
      'http://typo.shop.test/x',
      'https://blog.shop.test/three',
      'https://shop.test/one',
      'https://shop.test/two',
    ]);
    expect(report.archived_urls[0]!.captured_at).toBe('2019-03-04T05:06:07.000Z');
    expect(report.dns_records.map(({ type, value }) => `${type} ${value}`)).toEqual([
      'SRV 0 0 5061 sip.shop.test',
      'A 127.0.0.1',
      'MX 10 mail.shop.test',
      'TXT v=spf1 -all',
    ]);
    expect(target.connections).toBe(0);
    const contacted = (await engagementLog(db, report.scan.id)).filter(
      ({ action }) => action === 'contacted',
    );
    expect(contacted).toMatchObject([{ place: resolver, detail: `${report.scan.requests} DNS requests` }]);
  });

  test('empty responses are no failure', async () => {
    await publicSources();
    const report = await (await engagement()).scan('shop.test', steps, { resolver });
    expect(report.coverage.map(({ status }) => status)).toEqual(Array(5).fill('completed'));
  });

  test('a source that fails is shown as failed, what it gave is kept, and a resume asks it again', async () => {
    const sources = await publicSources({
      crtsh: ['www.shop.test'],
      certspotter: ['a.shop.test', 'b.shop.test', 'c.shop.test'],
      commoncrawl: ['https://shop.test/one'],
    });
    const { scan, run, store, db } = await engagement();
    await scan('shop.test', steps, { resolver });

    const sound = { ...sources.pages } as Record<string, Handler>;
    const tooMany = (seconds: string) => ({ status: 429, headers: { 'retry-after': seconds } });
    let throttled = 0;
    Object.assign(sources.pages, {
      '/crtsh/': { status: 403, body: '<h1>Forbidden</h1>' },
      '/wayback/cdx/search/cdx': '<html><h1>Temporarily offline</h1></html>',
      '/certspotter/v1/issuances': ((url, ...rest) =>
        url.searchParams.has('after') ? tooMany('3600') : sound[url.pathname]!(url, ...rest)) as Handler,
      '/commoncrawl/collinfo.json': ((url, ...rest) =>
        throttled++ === 0 ? tooMany('0') : sound[url.pathname]!(url, ...rest)) as Handler,
    });
    const report = await scan('shop.test', steps, { resolver });

    expect(report.scan).toMatchObject({ status: 'partial_success', steps: [{ status: 'partial' }] });
    expect(
      ['crt.sh', 'Machine', 'Spotter', 'Crawl'].map((source) => coverageAt(report, source)),
    ).toMatchObject([
      { status: 'failed', reason: expect.stringContaining('HTTP 403') },
      { status: 'failed', reason: expect.stringContaining('a web page in place of its data') },
      { status: 'partial', reason: expect.stringContaining('a wait of 3600 s') },
      { status: 'completed' },
    ]);
    expect(namesOf(report)).toEqual(['a', 'b', 'mail', 'sip']);
    expect(namesOf(await buildProjectReport(db, await getProject(db)))).toContain('www');

    Object.assign(sources.pages, sound);
    await resumeScan(store, report.scan.id);
    const resumed = await run(report.scan.id);
    expect(resumed.scan.status).toBe('completed');
    expect(namesOf(resumed)).toEqual(['a', 'b', 'c', 'mail', 'sip', 'www']);
  });

  test('an answer of crt.sh that is cut, and an index of Common Crawl that is gone, do not pass as complete', async () => {
    const sources = await publicSources({ crtsh: Array(4000).fill('shop.test\nwww.shop.test') });
    sources.pages['/commoncrawl/new-index'] = { status: 404, body: '<h1>Not Found</h1>' };
    const report = await (await engagement()).scan('shop.test', steps, { resolver });
    expect(report.coverage.map(({ reason }) => reason)).toContainEqual(
      expect.stringContaining('no more than 10,000 names'),
    );
    expect(coverageAt(report, 'Crawl')).toMatchObject({ status: 'failed' });
  });

  test('what an archive has in scope is crawled, and a sibling outside is listed and never contacted', async () => {
    const inside = await site({ '/': 'home', '/forgotten': 'still here' });
    const { port } = inside;
    const outside = await site({ '*': 'no' }, { host: '127.0.0.2', port });
    const paths = ['forgotten?q=1', 'gone', 'logout', 'private/x', 'reset?token=abcdef123456'];
    await publicSources({
      wayback: [
        ...paths.map((path) => `https://shop.test:${port}/${path}`),
        `http://blog.shop.test:${port}/post`,
      ],
    });
    const options = { resolver, exclude: ['/private'] };
    const report = await (await engagement()).scan(
      `http://shop.test:${port}/`,
      [...steps, 'web_crawl'],
      options,
    );

    expect(report.scan.status).toBe('completed');
    expect(inside.paths().sort()).toEqual(['/', '/forgotten?q=1', '/gone', '/robots.txt', '/sitemap.xml']);
    expect(outside.connections).toBe(0);
    expect(namesOf(report)).toContain('blog');
    expect(report.refused).toContainEqual({
      place: `http://blog.shop.test:${port}/`,
      reason: 'Out of scope',
      found_on: 'The Wayback Machine',
      allow_with: `--scope http://blog.shop.test:${port}`,
    });
  });

  test('a private name is sent to no source', async () => {
    const sources = await publicSources();
    const report = await (await engagement()).scan('wiki.corp.internal', steps, { resolver });
    expect(coverageAt(report, 'crt.sh')).toMatchObject({
      status: 'skipped',
      reason: expect.stringContaining('never sent'),
    });
    expect(sources.connections).toBe(0);
  });

  test('it needs no authorisation, but an active step that is added does', async () => {
    await publicSources();
    const { scan, store } = await engagement();
    const { id } = (await scan('public.test', steps, { resolver })).scan;
    // The step is only added, and never run.
    await expect(addSteps(store, id, ['subdomain_scan'])).rejects.toThrow('--authorized');
    await addSteps(store, id, ['subdomain_scan'], { isAuthorized: true });
  });

  test('the summary and the documents show what was found', async () => {
    await publicSources({ crtsh: ['www.shop.test'], wayback: ['http://shop.test/old-page'] });
    const cli = new Cli();
    const { stdout, exitCode } = await cli.run([
      'scan',
      'shop.test',
      '--type',
      'quick',
      '--resolver',
      resolver,
    ]);
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(/www\.shop\.test +127\.0\.0\.1.*MX +10 mail\.shop\.test.*1 archived URL/s);
    const markdown = (await cli.run(['report', '-f', 'markdown'])).stdout;
    expect(markdown).toMatch(/DNS records.*v=spf1 -all.*Archived URLs.*old-page.*Subdomains.*crt\.sh/s);
  });

  test('a Free user on a server gets names and records for a URL, at one target of the quota', async () => {
    await publicSources({ crtsh: ['gone.shop.test'] });
    const server = await testServer();
    await server.allow(resolver, '127.0.0.1:1');
    const user = await server.user({ tier: 'Free' });
    const subdomains = Array.from({ length: 20 }, (_, n) => `host${n}.shop.test`);
    const request = { targets: ['http://shop.test:1/'], scope: ['*.corp.test'], resolver, subdomains };
    const scan = await finished(user, await user.call('startScan', request));

    expect(scan).toMatchObject({
      status: 'completed',
      steps: [{ id: 'passive_recon' }, { id: 'subdomain_scan' }],
    });
    const report = await buildReport(server.db, scan.id);
    expect(namesOf(report)).toEqual(['api', 'blog', 'gone', 'mail', 'sip', 'www']);
    // The server's resolver is not turned on a domain that its allow-list lacks.
    expect(JSON.stringify(report.coverage)).not.toContain('corp.test');
  });
});
