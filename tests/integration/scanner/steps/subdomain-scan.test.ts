import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { planScan } from '../../../../src/core/results/scans/plan-scan.js';
import { resumeScan } from '../../../../src/core/results/scans/reopen.js';
import { readNames } from '../../../../src/core/scanner/dns/read-names.js';
import type { Report, ScanRequest } from '../../../../src/index.js';
import { certificate } from '../../../labs/certificates.js';
import { lossyRelay, nsd, type Scripted, scriptedDns, zone } from '../../../labs/name-servers.js';
import { site } from '../../../labs/servers.js';
import { Cli } from '../../../support/cli.js';
import { engagement } from '../../../support/engagement.js';
import { lacks } from '../../../support/programs.js';

const steps = ['subdomain_scan'];
const { scan, db } = await engagement();
const namesOf = ({ subdomains }: Report) => subdomains.map(({ name }) => name.replace(/\.\w+\.test$/, ''));
const words = (count: number) => Array.from({ length: count }, (_, n) => `guess${n}x`);

/** A resolver for `shop.test` that has an address for the labels that the function gives one. */
function answering(addressOf: (label: string) => string | undefined) {
  return scriptedDns((name, type): Scripted => {
    const data = addressOf(name.replace(/\.?shop\.test$/, ''));
    if (data === 'silence' || data === 'SERVFAIL') return data;
    if (data === undefined) return 'NXDOMAIN';
    return type === 'A' ? [{ type, name, data }] : [];
  });
}

describe.skipIf(lacks('nsd'))('against nsd', async () => {
  const SHOP = `@ A 127.0.0.1
www CNAME @
api A 127.0.0.1
api-staging A 127.0.0.3
ipv6 AAAA ::1
web01 A 127.0.0.4
web03 A 127.0.0.4
admin.internal A 127.0.0.5
*.dev A 127.0.0.6
api.dev A 127.0.0.7
zebra-crossing A 127.0.0.8
only-certified A 127.0.0.9`;
  const resolver = lacks('nsd')
    ? ''
    : await nsd({
        'shop.test': zone('shop.test', SHOP),
        'wild.test': zone(
          'wild.test',
          '* CNAME parked\nparked A 127.0.0.2\nmail A 127.0.0.3\nvpn A 127.0.0.2',
        ),
        'big.test': zone(
          'big.test',
          words(1000)
            .flatMap((word, n) => (n % 10 ? [] : `${word} A 127.0.0.1`))
            .join('\n'),
        ),
      });

  test('finds names by word, variation and list, at every level, and none of a wildcard', async () => {
    const subdomains = ['Zebra-Crossing.shop.test.', 'nothing.dev.shop.test', 'x.other.test'];
    const report = await scan('shop.test', steps, { resolver, subdomains });
    expect(report.scan.status).toBe('completed');
    expect(namesOf(report)).toEqual(
      'admin.internal api-staging api.dev api ipv6 web01 web03 www zebra-crossing'.split(' '),
    );
    expect(report.subdomains).toContainEqual({
      name: 'www.shop.test',
      addresses: ['127.0.0.1'],
      aliases: ['shop.test'],
      source: 'Word list',
    });
    expect(report.findings).toEqual([]);
  });

  test('under a wildcard, a name with records of its own is found even at the same address', async () => {
    expect(namesOf(await scan('wild.test', steps, { resolver }))).toEqual(['mail', 'vpn']);
  });

  test('loses no name when queries are dropped', async () => {
    const relay = await lossyRelay(resolver, 50);
    const report = await scan('big.test', steps, { resolver: relay.resolver, subdomains: words(1000) });
    expect(relay.dropped).toBeGreaterThan(60);
    expect(report.scan.status).toBe('completed');
    expect(report.subdomains).toHaveLength(100);
  });

  test('names in scope feed the later steps; the others are listed and never contacted', async () => {
    const tls = await certificate({ names: ['shop.test', 'only-certified.shop.test'] });
    const home = await site({ '/': 'home' }, { tls });
    const inside = await site({ '/': 'staging' }, { host: '127.0.0.3', port: home.port });
    const outside = await site({ '/': 'no' }, { host: '127.0.0.9', port: home.port });
    const report = await scan('shop.test', [...steps, 'port_scan', 'ssl_analysis', 'web_crawl'], {
      resolver,
      ports: `${home.port}`,
      scope: ['api-staging.shop.test'],
      exclude: ['web01.shop.test'],
    });

    expect(report.scan.status).toBe('completed');
    expect(report.hosts.map(({ host }) => host)).toEqual(['api-staging.shop.test', 'shop.test']);
    expect(inside.paths()).toContain('/');
    expect(outside.connections).toBe(0);
    expect(namesOf(report)).not.toContain('web01');
    expect(report.refused).toContainEqual({
      place: 'only-certified.shop.test',
      reason: 'Out of scope',
      found_on: 'Certificate',
      allow_with: "--scope '*.shop.test'",
    });
  });

  test('a file alone is looked up under its domain', async () => {
    const cli = new Cli();
    writeFileSync(join(cli.cwd, 'names.txt'), '# ours\r\nhttps://zebra-crossing.shop.test/\r\n');
    const report = await cli.scan(['--subdomains', 'names.txt', '--resolver', resolver]);
    expect(report.scan).toMatchObject({ targets: ['shop.test'], steps: [{ id: 'subdomain_scan' }] });
    expect(namesOf(report)).toContain('zebra-crossing');
  });

  test('a dangling alias is weighed by who could claim it, and retested', async () => {
    const aliases =
      'blog CNAME acme.lapsed.test.\ndocs CNAME hop\nhop CNAME gone.cloud.test.\nold CNAME nowhere';
    const serve = (lines: string) =>
      nsd({
        test: zone('test', ''),
        'cloud.test': zone('cloud.test', 'live A 127.0.0.2'),
        'shop.test': zone('shop.test', `cdn CNAME live.cloud.test.\n${lines}`),
      });
    const relay = await lossyRelay(await serve(aliases), Infinity);
    const own = await engagement();
    const { findings } = await own.scan('shop.test', steps, { resolver: relay.resolver });

    expect(findings.map(({ check, location, severity }) => `${check} ${location} ${severity}`)).toEqual([
      'dangling-cname blog.shop.test high',
      'dangling-cname docs.shop.test medium',
      'dangling-cname old.shop.test info',
    ]);
    expect(findings[0]!.evidence.command).toBe(
      `dig @${relay.resolver.replace(':', ' -p ')} blog.shop.test CNAME`,
    );
    expect(await own.verdicts(findings)).toEqual(Array(3).fill('still_there'));

    relay.server = await serve('docs CNAME live.cloud.test.\nold CNAME nowhere');
    expect(await own.verdicts(findings.slice(0, 1))).toEqual(['fixed']);
    const again = await own.scan('shop.test', steps, { resolver: relay.resolver });
    expect(again.findings.find(({ location }) => location === 'docs.shop.test')).toMatchObject({
      change: 'resolved',
    });
  });
});

describe('a resolver that says yes too often', () => {
  let turn = 0;
  const real: Record<string, string> = { www: '127.0.0.2', intranet: '127.0.0.3' };

  test.for<[string, (label: string) => string | undefined]>([
    ['any label of 8 characters', (label) => (/^[^.]{8}(\.|$)/.test(label) ? '127.0.0.9' : undefined)],
    ['any name, from a pool in turn', () => `127.0.1.${turn++ % 4}`],
    ['any label that starts with "dev"', (label) => (label.startsWith('dev') ? '127.0.0.9' : undefined)],
    ['any label that ends in "-staging"', (label) => (/-staging$/.test(label) ? '127.0.0.9' : undefined)],
  ])('to %s yields only the two real names', async ([, wildcard]) => {
    const { resolver } = await answering((label) => real[label] ?? wildcard(label));
    expect(namesOf(await scan('shop.test', steps, { resolver }))).toEqual(['intranet', 'www']);
  });

  test('with another address each time yields none, and says that guessing cannot tell', async () => {
    const { resolver } = await answering(() => `127.1.${(++turn >> 8) & 255}.${turn & 255}`);
    const report = await scan('shop.test', steps, { resolver });
    expect(report.subdomains).toEqual([]);
    expect(report.coverage).toContainEqual(
      expect.objectContaining({ status: 'skipped', reason: expect.stringContaining('changing answers') }),
    );
  });
});

describe('a resolver that fails', () => {
  test('for some names makes the scan partial, and names them', async () => {
    const { resolver } = await answering((label) => ({ www: '127.0.0.2', vpn: 'SERVFAIL' })[label]);
    const report = await scan('shop.test', steps, { resolver });
    expect(namesOf(report)).toEqual(['www']);
    expect(report.scan).toMatchObject({
      status: 'partial_success',
      reason: expect.stringContaining('vpn.shop.test'),
    });
  });

  test('altogether ends the search early', async () => {
    const { resolver, asked } = await answering((label) => (label === '' ? '127.0.0.1' : 'silence'));
    const report = await scan('shop.test', steps, { resolver, timeout: 0.2, subdomains: words(5000) });
    expect(report.scan.reason).toContain('did not answer');
    expect(asked.length).toBeLessThan(1500);
  });
});

test('a scan that was stopped goes on from where it was', async () => {
  let isStalled = true;
  const { resolver, asked } = await answering((label) => {
    if (isStalled && label === 'guess1500x') return 'silence';
    return ['', 'guess7x', 'guess1500x'].includes(label) ? '127.0.0.1' : undefined;
  });
  const { scan, store, run } = await engagement();
  const stopped = await scan('shop.test', steps, { resolver, subdomains: words(2000), max_time: 2 });
  expect(stopped.scan.status).toBe('partial_success');

  isStalled = false;
  await resumeScan(store, stopped.scan.id);
  const report = await run(stopped.scan.id);
  expect(report.scan.status).toBe('completed');
  expect(namesOf(report)).toEqual(['guess7x', 'guess1500x']);
  expect(asked.filter((query) => /^guess1[0-4]\d\dx\.shop\.test A/.test(query)).length).toBeLessThan(700);
});

describe('a list of subdomains', () => {
  const plan = (request: Partial<ScanRequest>) => planScan(db, { targets: ['shop.test'], ...request });

  test('adds no target, and what cannot be used is named', async () => {
    expect(
      await plan({ subdomains: ['a.shop.test', '*.b.shop.test', '01', 'x.other.test', 'no name'] }),
    ).toMatchObject({
      targets: ['shop.test'],
      subdomains: ['a.shop.test.', 'b.shop.test.', '01'],
      notices: [expect.stringContaining('x.other.test'), expect.stringContaining('"no name"')],
    });
  });

  test('has no effect without its step, and says so', async () => {
    expect(await plan({ steps: ['port_scan'], subdomains: ['a.shop.test'] })).toMatchObject({
      subdomains: [],
      notices: [expect.stringContaining('subdomain_scan was not chosen')],
    });
  });

  test('takes in --wordlist only where content discovery does not', async () => {
    const wordlist = { name: 'words.txt', content: 'one\ntwo.three\n' };
    expect((await plan({ steps, wordlist })).subdomains).toEqual(['one', 'two.three']);
    expect(await plan({ wordlist })).toMatchObject({ subdomains: [], wordlist });
  });

  test.for<[Partial<ScanRequest>, string]>([
    [{ targets: [], subdomains: ['www'] }, 'give its domain as the target'],
    [{ targets: [], subdomains: ['a.shop.test'], steps: ['port_scan'] }, 'is only looked up'],
    [{ targets: ['127.0.0.1'], subdomains: ['www'] }, 'needs a domain name'],
    [{ subdomains: ['a.other.test'] }, 'no name to try'],
  ])('is refused in %j', ([request, message]) => expect(plan(request)).rejects.toThrow(message));

  test.for([
    ['names.txt', '\ufeffa.shop.test 10.0.0.1\r\n\r\n"b.shop.test",crtsh # new\r\n'],
    ['names.json', '{"subdomains": ["a.shop.test", "b.shop.test"]}'],
    ['names.csv', 'Owner;Subdomain\nAnn;a.shop.test\nBo;b.shop.test\n'],
  ])('is read from %s', ([name, text]) => {
    expect(readNames(Buffer.from(text!), name!)).toEqual(['a.shop.test', 'b.shop.test']);
  });
});
