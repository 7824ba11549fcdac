import { generateKeyPairSync } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { serverFor } from '../../../../src/core/scanner/steps/osint/rdap.js';
import type { Report } from '../../../../src/index.js';
import { certificate } from '../../../labs/certificates.js';
import { lossyRelay, nsd, scriptedDns, zone } from '../../../labs/name-servers.js';
import { publicSources } from '../../../labs/public-sources.js';
import { type MockResponse, site, typed } from '../../../labs/servers.js';
import { Cli } from '../../../support/cli.js';
import { engagement } from '../../../support/engagement.js';
import { lacks } from '../../../support/programs.js';

const steps = ['osint_intelligence'];
const inDays = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString();
const checksOf = ({ findings }: Report, kind = /./) =>
  findings.flatMap(({ check, severity }) => (kind.test(check) ? `${check} ${severity}` : [])).sort();

function dkim(selector: string, modulusLength: number): string {
  const key = generateKeyPairSync('rsa', { modulusLength }).publicKey.export({ type: 'spki', format: 'der' });
  const parts = `v=DKIM1; p=${key.toString('base64')}`.match(/.{1,200}/g)!;
  return `${selector}._domainkey TXT "${parts.join('" "')}"`;
}

function registered(days: number, ...status: string[]) {
  const card = (property: string, value: string) => ['vcard', [[property, {}, 'text', value]]];
  const abuse = { roles: ['abuse'], vcardArray: card('email', 'abuse@registrar.test') };
  return {
    objectClassName: 'domain',
    status,
    events: [{ eventAction: 'expiration', eventDate: inDays(days) }, { eventAction: 'registration' }],
    nameservers: [{ ldhName: 'NS.GOOD.TEST' }],
    entities: [{ roles: ['registrar'], vcardArray: card('fn', 'A Registrar'), entities: [abuse] }],
  };
}

// The key, and its two digests, are from ldns-keygen and ldns-key2ds.
const KEY = '@ DNSKEY 257 3 15 qKf21/Be4WUoiW4dXkBCJTpBOW3YjFAGtAeUqA2FRB8=';
const DS = '58102 15 2 4daad98f434570e35e93c9a8241af81bdecc6a0ddcbb52f58f357f4d06e2b58d';
const SHA1_DS = '58102 15 1 8c510b6e8199319c94a345ab9c8a4eaabc6fc937';

const HOSTS = '@ A 127.0.0.1\nwww A 127.0.0.1\nmail A 127.0.0.1\nmta-sts A 127.0.0.77\n@ MX 10 mail';
const WELL = `${HOSTS}
@ TXT "v=spf1 mx ip4:192.0.2.0/24 ip6:2001:db8::/32 include:_spf.good.test exists:%{i}._ip.good.test " "~all"
@ TXT "site-verification=abc"
_spf TXT "v=spf1 a:mail.good.test/28 ?all"
_dmarc TXT "v=DMARC1; p=Reject; rua=mailto:dmarc@good.test"
_mta-sts TXT "v=STSv1; id=1"
@ CAA 0 issue "ca.test"
k1._domainkey TXT "v=DKIM1; p="
${dkim('selector1', 2048)}
${KEY}`;
const BADLY = `${HOSTS}\n@ TXT "v=spf1 +all"\n_dmarc TXT "v=DMARC1; p=none"\n${dkim('default', 512)}`;

function serve(lines: string, ds?: string): Promise<string> {
  const delegation = `good NS ns.good.test.\n${ds ? `good DS ${ds}` : ''}`;
  return nsd({ test: zone('test', delegation), 'good.test': zone('good.test', lines) });
}

describe.skipIf(lacks('nsd'))('a domain on nsd', () => {
  test('that is set up badly has each flaw found, and each is seen fixed once it is set up well', async () => {
    const rdap = { 'good.test': registered(9, 'active') };
    await publicSources({ rdap });
    const pages: Record<string, MockResponse> = { '*': '<h1>Any path</h1><p>\nContact: us</p>' };
    const target = `http://www.good.test:${(await site(pages)).port}/`;
    const relay = await lossyRelay(await serve(BADLY), Infinity);
    const { scan, verdicts } = await engagement();

    const bad = await scan(target, steps, { resolver: relay.resolver });
    expect(bad.scan.status).toBe('completed');
    expect(checksOf(bad)).toEqual([
      'caa-missing info',
      'dkim-weak-key medium',
      'dmarc-not-enforced low',
      'dnssec-missing info',
      'domain-expiring low',
      'domain-transfer-unlocked info',
      'mta-sts-missing info',
      'security-txt-missing info',
      'spf-allows-anyone high',
    ]);
    expect(new Set(await verdicts(bad.findings))).toEqual(new Set(['still_there']));

    relay.server = await serve(WELL, DS);
    rdap['good.test'] = registered(400, 'client transfer prohibited');
    pages['/.well-known/security.txt'] = typed(
      'text/plain',
      `Contact: mailto:a@good.test\r\nExpires: ${inDays(90)}\r\n`,
    );
    const good = await scan(target, steps, { resolver: relay.resolver });
    expect(good.scan.status).toBe('completed');
    expect(good.findings.map(({ change }) => change)).toEqual(Array(9).fill('resolved'));
    expect(new Set(await verdicts(bad.findings))).toEqual(new Set(['fixed']));

    expect(good.mail_policies).toMatchObject([
      {
        domain: 'good.test',
        servers: ['mail.good.test'],
        spf_lookups: 4,
        dkim: [{ selector: 'selector1', bits: 2048 }],
      },
    ]);
    expect(good.registrations).toMatchObject([
      { registrar: 'A Registrar', abuse_contact: 'abuse@registrar.test', name_servers: ['ns.good.test'] },
    ]);
    expect(good.security_contacts).toMatchObject([{ contacts: ['mailto:a@good.test'] }]);
    expect(good.refused).toMatchObject([{ place: 'https://mta-sts.good.test/.well-known/mta-sts.txt' }]);

    const markdown = await new Cli().run([
      'scan',
      target,
      '--steps',
      steps[0]!,
      '--resolver',
      relay.resolver,
      '-f',
      'markdown',
    ]);
    expect(markdown.stdout).toMatch(/DNSKEY.*Mail policies.*p=Reject.*A Registrar.*Security contacts/s);
  });

  test('has its DS record compared with its keys, and its security.txt read for its date', async () => {
    await publicSources();
    const { port } = await site({ '/security.txt': `Contact: mailto:a@good.test\nExpires: ${inDays(-1)}` });
    const scanWith = async (ds: string) =>
      (await engagement()).scan(`http://good.test:${port}`, steps, { resolver: await serve(WELL, ds) });
    expect(checksOf(await scanWith(DS.replace(/d$/, 'e')))).toEqual([
      'dnssec-broken medium',
      'security-txt-invalid info',
    ]);
    expect(checksOf(await scanWith(SHA1_DS), /dnssec/)).toEqual(['dnssec-weak-algorithm low']);
  });

  // The policy's port is fixed, and only the sealed network lets an ordinary user open it.
  test.skipIf(!process.env.PARAPET_SEALED)('has its MTA-STS policy read when that is in scope', async () => {
    await publicSources();
    const pages: Record<string, MockResponse> = {};
    const tls = await certificate({ names: ['mta-sts.good.test'] });
    await site(pages, { host: '127.0.0.77', port: 443, tls });
    const [target, resolver] = [`http://good.test:${(await site({})).port}`, await serve(WELL, DS)];
    const judge = async (mode: string, mx: string) => {
      pages['/.well-known/mta-sts.txt'] =
        `version: STSv1\r\nmode: ${mode}\r\nmx: ${mx}\r\nmax_age: 86400\r\n`;
      const report = await (await engagement()).scan(target, steps, {
        resolver,
        scope: ['mta-sts.good.test'],
      });
      return checksOf(report, /sts/);
    };
    expect(await judge('enforce', '*.good.test')).toEqual([]);
    expect(await judge('testing', 'old.good.test')).toEqual([
      'mta-sts-broken low',
      'mta-sts-not-enforced info',
    ]);
  });

  test('has its SPF and DMARC records read as a receiver reads them', async () => {
    const spf = (terms: string) => `@ TXT "v=spf1 ${terms}"\n`;
    const dmarc = (tags: string) => `_dmarc TXT "v=DMARC1; ${tags}"\n`;
    const [SPF, DMARC] = [spf('-all'), dmarc('p=reject')];
    const cases: Record<string, [records: string, found: string]> = {
      parked: [`${SPF}${DMARC}@ MX 0 .`, ''],
      bare: ['@ MX 1 mx.parts.test.', 'dmarc-missing medium,spf-missing low'],
      signed: [DMARC, 'spf-missing info'],
      ten: [spf('include:five.parts.test include:five.parts.test -all') + DMARC, ''],
      eleven: [
        spf('a include:five.parts.test include:five.parts.test -all') + DMARC,
        'spf-too-many-lookups low',
      ],
      unreached: [spf('-all include:open.parts.test') + DMARC, ''],
      inherited: [spf('include:open.parts.test -all') + DMARC, 'spf-allows-anyone high'],
      barred: [spf('-include:open.parts.test -all') + DMARC, ''],
      halves: [spf('ip4:0.0.0.0/1 -all') + DMARC, 'spf-allows-anyone high'],
      redirected: [spf('redirect=five.parts.test') + DMARC, ''],
      endless: [spf('a') + dmarc('p=quarantine; pct=20'), 'dmarc-not-enforced low,spf-neutral low'],
      twice: [SPF + spf('a -all') + DMARC + dmarc('p=none'), 'dmarc-invalid medium,spf-invalid low'],
      mistyped: [spf('ip:192.0.2.1 -all') + dmarc('p=block'), 'dmarc-invalid medium,spf-invalid low'],
      looping: [
        spf('include:looping.test -all') + dmarc('p=reject; sp=none'),
        'dmarc-not-enforced low,spf-invalid low',
      ],
      retired: [spf('include:gone.parts.test -all') + DMARC, 'spf-invalid low'],
      voids: [spf('a:x.parts.test a:y.parts.test mx:z.parts.test -all') + DMARC, 'spf-invalid low'],
    };
    const zones = Object.entries(cases).map(([name, [records]]) => [
      `${name}.test`,
      zone(`${name}.test`, `@ A 127.0.0.1\n${records}`),
    ]);
    const parts = zone(
      'parts.test',
      'five A 127.0.0.1\nfive TXT "v=spf1 a a a a -all"\nopen TXT "v=spf1 all"',
    );
    const resolver = await nsd({ ...Object.fromEntries(zones), 'parts.test': parts });
    await publicSources();
    const { port } = await site({});
    const report = await (await engagement()).scan(
      zones.map(([name]) => `http://${name}:${port}`),
      steps,
      { resolver },
    );

    const foundAt = (name: string) =>
      checksOf(
        { ...report, findings: report.findings.filter(({ location }) => location === `${name}.test`) },
        /spf|dmarc/,
      );
    expect(Object.keys(cases).map((name) => `${name}: ${foundAt(name)}`)).toEqual(
      Object.entries(cases).map(([name, [, found]]) => `${name}: ${found}`),
    );
    expect(report.findings.filter(({ check }) => check === 'mta-sts-missing')).toMatchObject([
      { location: 'bare.test' },
    ]);
  });
});

test('a resolver or a registry that fails gives a gap, and no finding', async () => {
  const sources = await publicSources();
  sources.pages['*'] = '<html>Down for maintenance</html>';
  const { resolver } = await scriptedDns((name, type) => {
    if (type === 'A') return [{ type, name, data: '127.0.0.1' }];
    return type === 'SOA' ? [] : 'SERVFAIL';
  });
  const { port } = await site({ '*': { status: 500 } });
  const report = await (await engagement()).scan(`http://good.test:${port}`, steps, { resolver });
  expect(report.findings).toEqual([]);
  expect(report.coverage.map(({ status }) => status)).toEqual(Array(4).fill('failed'));
});

test('the RDAP server is that of the longest match, over HTTPS', () => {
  const services: [string[], string[]][] = [
    [
      ['test', '198.51.0.0/16'],
      ['http://wide.test/', 'https://wide.test/'],
    ],
    [['co.test', '198.51.100.0/24', '2001:db8::/32'], ['https://narrow.test/']],
  ];
  const subjects = [
    'a.test',
    'a.co.test',
    'taco.test',
    'a.contest',
    '198.51.100.7',
    '198.51.7.7',
    '2001:db8::1',
  ];
  expect(
    subjects.map((subject) => serverFor(subject, { services })?.match(/^https:..(\w+)/)?.[1]).join(),
  ).toBe('wide,narrow,wide,,narrow,wide,narrow');
});
