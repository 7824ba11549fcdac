import { Readable } from 'node:stream';
import { runInNewContext } from 'node:vm';
import dnsPacket from 'dns-packet';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { destinationOf } from '../../src/core/platform/net/host.js';
import { formatPorts, parsePorts } from '../../src/core/platform/net/ports.js';
import { parseExcludeRule, parseScopeRule } from '../../src/core/platform/net/rules.js';
import { Scope, type ScopeDefinition } from '../../src/core/platform/net/scope.js';
import { formatTarget, parseTarget } from '../../src/core/platform/net/target.js';
import { parseTargetList } from '../../src/core/platform/net/target-list/index.js';
import { openResults } from '../../src/core/results/formats/import/recognise.js';
import { compareVersions, parseVersion } from '../../src/core/scanner/intel/versions.js';
import { numberIn } from '../../src/core/scanner/protocols/services/mongodb-wire.js';
import { recognise, SERVICES } from '../../src/core/scanner/protocols/services/registry.js';
import { fromHex } from '../../src/core/scanner/protocols/services/service.js';
import { smb2Negotiate } from '../../src/core/scanner/protocols/services/smb.js';
import { isSsl2Complete, readSsl2Hello } from '../../src/core/scanner/protocols/tls/ssl2.js';
import { describeChain } from '../../src/core/scanner/steps/ssl-analysis/certificate.js';
import { primeBitsOf, readFlight } from '../../src/core/scanner/steps/ssl-analysis/server-flight.js';
import { readTemplates } from '../../src/core/scanner/templates/format/read-templates.js';
import { rehearse, STAND_INS } from '../../src/core/scanner/templates/format/rehearse.js';
import { reportedFlawSchema } from '../../src/core/shared/contracts/finding.js';
import { ParapetError } from '../../src/core/shared/support/errors.js';
import { certificate } from '../labs/certificates.js';
import * as reports from '../labs/tool-reports.js';
import { damaged, seeded, withOddValue } from '../support/mutations.js';

// Nothing here opens a connection: scope is judged on the decision alone.

/** What it gives, or nothing if it refuses in words meant for the user. Any other error fails the test. */
function orRefusal<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof ParapetError) return undefined;
    throw error;
  }
}

/** An endless loop would otherwise stop the whole run without a word. */
function unlessItHangs(work: () => void): void {
  runInNewContext('work()', { work }, { timeout: 60_000 });
}

const check: typeof fc.assert = (property: any, parameters: any): any =>
  process.env.FUZZ_FACTOR
    ? fc.assert(property, parameters)
    : unlessItHangs(() => fc.assert(property, parameters));

const asText = (bytes: Buffer) => bytes.toString();

describe('targets', () => {
  const WORDS = [...'.:/@[]%#?\\,-* ', '..', '::', '0x', 'xn--', '。', 'ß', '\u200b', '%2e', 'http://'];
  const TARGETS = [
    'shop.example.test',
    '10.1.2.0/24',
    '[2001:db8::1]:8443',
    'https://a.test:8443/x?y=1',
    '10.0.0.1-20',
  ];

  test('one is refused, or has a spelling that reads back the same', () => {
    const property = fc.property(damaged(TARGETS, WORDS).map(asText), (text) => {
      const target = orRefusal(() => parseTarget(text));
      if (target) expect(formatTarget(parseTarget(formatTarget(target)))).toBe(formatTarget(target));
      for (const parse of [parseScopeRule, parseExcludeRule]) orRefusal(() => parse(text));
    });
    check(property, seeded(2000));
  });

  test('a list is refused, or holds nothing but targets', () => {
    const table = 'Name;Host;Port\r\n"Shop; new";shop.example.test;443\r\nDB;10.0.0.7;5432\r\n';
    const lists = [TARGETS.join('\n'), table, Buffer.from(`\ufeff${table}`, 'utf16le')];
    const property = fc.property(damaged(lists, [...WORDS, '"', ';', '\n', '\t']), (bytes) => {
      for (const text of orRefusal(() => parseTargetList(bytes, 'list'))?.targets ?? []) parseTarget(text);
    });
    check(property, seeded(1000));
  });

  test('ports are refused, or lie in range and read back the same', () => {
    const property = fc.property(
      damaged(['22,80,8000-8100', 'T:443,-20', 'ssh, 65530-'], [...'-,:9']),
      (bytes) => {
        const ports = orRefusal(() => parsePorts(asText(bytes)));
        if (!ports) return;
        expect(ports[0]! >= 1 && ports.at(-1)! <= 65_535).toBe(true);
        expect(parsePorts(formatPorts(ports)).join()).toBe(ports.join());
      },
    );
    check(property, seeded(200));
  });
});

describe('scope', () => {
  const scopeOf = (some: Partial<ScopeDefinition>) =>
    new Scope({
      targets: [],
      include: [],
      exclude: [],
      allow: [],
      allowRestricted: [],
      authorized: [],
      ...some,
    });

  test('no link, however it is spelled, is accepted outside the scope or inside an exclusion', () => {
    const scope = scopeOf({
      targets: ['https://shop.example.test:8443'],
      include: ['*.cdn.example.test'],
      exclude: ['old.cdn.example.test', '/admin'],
    });
    const links = [
      'https://shop.example.test:8443/admin/x',
      'https://shop.example.test:8443/a',
      'http://a.cdn.example.test/',
      'http://old.cdn.example.test/',
    ];
    const words = [
      ...'.:/@\\#?;',
      '.evil.test',
      '@evil.test',
      'evil',
      '%61',
      '%2e',
      '/../',
      '/./',
      '。',
      'A',
    ];
    let accepted = 0;
    const property = fc.property(damaged(links, words).map(asText), (link) => {
      const url = URL.canParse(link) ? new URL(link) : undefined;
      if (!url || !/^https?:$/.test(url.protocol) || scope.check(destinationOf(url))) return;
      accepted++;
      const host = url.hostname.replace(/\.$/, '');
      const isShop = url.protocol === 'https:' && host === 'shop.example.test' && url.port === '8443';
      expect(isShop || (/(?:^|\.)cdn\.example\.test$/.test(host) && host !== 'old.cdn.example.test')).toBe(
        true,
      );
      expect(url.pathname.replaceAll('%61', 'a')).not.toMatch(/^\/+admin(?:[/;]|$)/i);
    });
    check(property, seeded(5000));
    expect(accepted).toBeGreaterThan(500);
  });

  test.for(['http://./', 'http://a.1../', 'https://%2e/'])('the link %s is out of scope', (link) => {
    expect(scopeOf({ targets: ['a.test'] }).check(destinationOf(new URL(link)))?.reason).toBe('Out of scope');
  });

  test('a range holds exactly its own addresses, less those excluded, in either notation', () => {
    const dotted = (value: number) => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255).join('.');
    const near = fc.nat(4095).map((offset) => 0x0a_63_00_00 + offset);
    const bits = fc.integer({ min: 20, max: 32 });
    const holds = (base: number, prefix: number, value: number) => (base ^ value) >>> (32 - prefix) === 0;
    const property = fc.property(near, bits, near, bits, near, (base, prefix, gap, gapPrefix, value) => {
      const scope = scopeOf({
        targets: [`${dotted(base)}/${prefix}`],
        exclude: [`${dotted(gap)}/${gapPrefix}`],
      });
      const isInside = holds(base, prefix, value) && !holds(gap, gapPrefix, value);
      for (const host of [dotted(value), `${value}`])
        expect(scope.check(destinationOf(new URL(`http://${host}/`))) === undefined).toBe(isInside);
      const mapped = destinationOf(new URL(`http://[::ffff:${dotted(value)}]/`));
      if (!isInside) expect(scope.check(mapped)).toBeDefined();
    });
    check(property, seeded(1500));
  });

  test('a link-local address is refused in every spelling', () => {
    const scope = scopeOf({ targets: ['a.test'] });
    const property = fc.property(fc.nat(255), fc.nat(255), (c, d) => {
      const hex = (c * 256 + d).toString(16);
      for (const host of [
        `169.254.${c}.${d}`,
        `0xa9.0376.${c}.${d}`,
        `[::ffff:a9fe:${hex}]`,
        `[fe80::${hex}]`,
      ]) {
        const address = destinationOf(new URL(`http://${host}/`)).host;
        expect(scope.checkAddressClass('a.test', address)?.reason, host).toMatch(/link-local/);
      }
    });
    check(property, seeded(200));
  });
});

describe('responses', async () => {
  const { der } = await certificate();
  const sized = (bytes: number, ...parts: Buffer[]) => {
    const whole = Buffer.concat([Buffer.alloc(bytes), ...parts]);
    whole.writeUIntBE(whole.length - bytes, 0, bytes);
    return whole;
  };
  const message = (type: number, ...body: Buffer[]) => Buffer.concat([Buffer.of(type), sized(3, ...body)]);
  const record = (...parts: Buffer[]) => Buffer.concat([fromHex('160303'), sized(2, ...parts)]);
  const hello = (extension: string) =>
    message(2, fromHex('0303', '11'.repeat(32), '00 009e 00'), sized(2, fromHex(extension)));
  const handshake = Buffer.concat([
    hello('ff01 0001 00'),
    message(11, sized(3, sized(3, der))),
    message(12, sized(2, Buffer.alloc(128, 0xff))),
    message(14),
  ]);
  const SSL2 = fromHex('8022 04 00 01 0002 0004 0003 0010 30020000 010080', '22'.repeat(16));
  const TLS = [record(handshake), record(hello('002b 0002 0304')), fromHex('15 0303 0002 02 28'), SSL2];

  test('a TLS flight reads the same however it is cut into records', () => {
    const whole = readFlight(record(handshake));
    expect(whole).toMatchObject({ end: 'done', hello: { suite: 0x9e }, certificates: [der] });
    const property = fc.property(fc.array(fc.nat(handshake.length), { maxLength: 5 }), (cuts) => {
      const edges = [0, ...cuts.sort((a, b) => a - b), handshake.length];
      const records = edges.slice(1).map((end, index) => record(handshake.subarray(edges[index], end)));
      expect(readFlight(Buffer.concat(records))).toEqual(whole);
    });
    check(property, seeded(100));
  });

  test('no TLS response or certificate crashes its reader', () => {
    const flights = fc.property(damaged(TLS), (bytes) => {
      const { keyExchange, certificates } = readFlight(bytes);
      expect(primeBitsOf(keyExchange ?? bytes) ?? 0).toBeGreaterThanOrEqual(0);
      expect(Buffer.concat(certificates).length).toBeLessThanOrEqual(bytes.length);
      isSsl2Complete(bytes);
      readSsl2Hello(bytes);
    });
    check(flights, seeded(3000));
    const chains = fc.property(damaged([der]), (bytes) => {
      describeChain([bytes, der], 'localhost', new Date(), null);
      expect(describeChain([der, bytes], 'localhost', new Date(), null)).toBeDefined();
    });
    check(chains, seeded(200));
  });

  const GREETINGS = {
    tls: TLS[1]!,
    http: 'HTTP/1.1 200 OK\r\nServer: nginx/1.22.1\r\nContent-Length: 2\r\n\r\nhi',
    ssh: 'SSH-2.0-OpenSSH_9.2p1 Debian-2\r\n',
    ftp: '220 (vsFTPd 3.0.3)\r\n',
    imap: '* OK [CAPABILITY IMAP4rev1] Dovecot ready.\r\n',
    pop3: '+OK Dovecot ready.\r\n',
    mysql: Buffer.concat([fromHex('0c000000 0a'), Buffer.from('8.0.36\0abcd')]),
    postgresql: 'N',
    redis: '-NOAUTH Authentication required.\r\n',
    memcached: 'VERSION 1.6.18\r\n',
    rdp: fromHex('03000013 0ed0 0000 1234 00 02 00 0800 01000000'),
    vnc: 'RFB 003.008\n',
    smb: smb2Negotiate(),
    telnet: Buffer.from('\xff\xfd\x18\xff\xfa\x18\x01\xff\xf0BusyBox v1.36\r\nlogin: ', 'latin1'),
    dns: dnsPacket.streamEncode({
      id: 0x7061,
      type: 'response',
      answers: [{ name: 'version.bind', type: 'TXT', class: 'CH', data: 'NSD 4.6.1' }],
    }),
  };
  const MONGODB = Buffer.concat([
    fromHex('3a000000 01000000 01000000 dd070000 00000000 00 25000000 10'),
    Buffer.from('maxWireVersion\0\x11\0\0\0\x01ok\0\0\0\0\0\0\0\xf0\x3f\0', 'latin1'),
  ]);

  test("no service's response crashes its reader, first or when asked again", async () => {
    for (const [name, response] of Object.entries(GREETINGS)) {
      const match = recognise(Buffer.from(response));
      expect(match?.recognition.service ?? match?.service.name).toBe(name);
    }
    const responses = damaged([...Object.values(GREETINGS), MONGODB], ['\r\n', '-', '.']);
    const property = fc.asyncProperty(responses, responses, async (first, second) => {
      numberIn(first, 'maxWireVersion');
      for (const service of SERVICES)
        await service.enquire?.(service.recognise(first) ?? {}, async () => second);
      expect(recognise(first)?.recognition.version ?? '').toBeTypeOf('string');
    });
    await fc.assert(property, seeded(3000));
  });

  test('a long run of one character is read to its end', () => {
    const starts = Object.values(GREETINGS).map((response) => Buffer.from(response));
    const property = fc.property(
      fc.constantFrom(...starts),
      fc.nat(40),
      fc.constantFrom(...' 1.a-(\r\n', '1.', '\xff\xfa'),
      (start, length, filler) =>
        void recognise(Buffer.concat([start.subarray(0, length), Buffer.alloc(131_072, filler, 'latin1')])),
    );
    check(property, seeded(200));
  });
});

test('versions are in a total order, which follows their numbers', () => {
  const samples = [
    '1.0.2k',
    '9.3p2',
    '2.4.0-rc.1',
    '9.4.57.v20241219',
    '1.0.2',
    '3.0.0-beta2',
    '1.0.2-3ubuntu1',
  ];
  const version = damaged(samples, [...'.-~09a', 'rc', 'p1'])
    .map((bytes) => parseVersion(asText(bytes))!)
    .filter(Boolean);
  const property = fc.property(version, version, version, (...three) => {
    const [a, b, c] = three.sort(compareVersions);
    expect([
      compareVersions(a, b) <= 0,
      compareVersions(b, c) <= 0,
      compareVersions(a, c) <= 0,
    ]).not.toContain(false);
    expect(Math.sign(compareVersions(a, c)) + Math.sign(compareVersions(c, a))).toBe(0);
    expect(a.numbers[0]).toBeLessThanOrEqual(c.numbers[0]!);
  });
  check(property, seeded(1500));
});

describe('imports', () => {
  const flaws = [
    { host: 'a.test', port: 8443, cves: ['CVE-2021-41773'] },
    { host: '10.0.0.2', rule: 2, level: 1 },
  ];
  const JSON_FILES = [
    JSON.stringify(flaws.map(reports.nucleiResult)),
    reports.zapJson('https://a.test', [
      { name: 'A flaw', instances: [{ uri: 'https://a.test/x', param: 'q' }] },
    ]),
    reports.trivyJson('shop:1', ['CVE-2021-41773']),
    reports.sarif([reports.sarifResult('rule', 'src/a.js', 1)]),
  ];
  const FILES = [
    ...[reports.nessusXml, reports.nessusCsv, reports.openvasXml, reports.nucleiLines, reports.nmapXml].map(
      (write) => write(flaws),
    ),
    reports.burpXml([{ name: 'A flaw', host: 'https://a.test' }]),
    ...JSON_FILES,
  ];

  test.for([
    ['damaged bytes', damaged(FILES, [...'"<>&,\n-', '&#0;', '99999999999', '<![CDATA[', '\\u0000'])],
    [
      'an odd value',
      withOddValue(JSON_FILES.map((text) => JSON.parse(text))).map((json) =>
        Buffer.from(JSON.stringify(json)),
      ),
    ],
  ] as const)('a file with %s is refused, or gives sound findings', async ([, files]) => {
    let sound = 0;
    const property = fc.asyncProperty(files, async (bytes) => {
      try {
        for await (const entry of (await openResults(Readable.from([bytes]))).entries) {
          for (const { flaw } of ('claims' in entry && entry.claims) || []) {
            reportedFlawSchema.parse(flaw);
            sound++;
          }
        }
      } catch (error) {
        if (!(error instanceof ParapetError)) throw error;
      }
    });
    await fc.assert(property, seeded(700));
    expect(sound).toBeGreaterThan(100);
  });
});

test('a template is skipped with a reason, or asks only its own site', () => {
  const template = {
    id: 'backup-file',
    info: { name: 'A backup', severity: 'high', tags: 'exposure', classification: { 'cwe-id': 'CWE-530' } },
    http: [
      {
        method: 'GET',
        path: ['{{BaseURL}}/backup.sql', '{{RootURL}}/{{Host}}.zip', '{{RootURL}}?a=b'],
        headers: { Accept: 'text/plain' },
        matchers: [
          { type: 'regex', regex: ['^-- dump (\\d+)'] },
          { type: 'status', status: [200] },
        ],
        extractors: [{ type: 'regex', regex: ['v(\\d)'], group: 1 }],
      },
    ],
  };
  const words = [...'/\\@.:#&*!\t', '//evil.test', '@evil.test', '{{BaseURL}}', '{{', '../', '&a ', '*a'];
  const files = fc.oneof(
    damaged([stringify(template)], words).map(asText),
    withOddValue([template]).map((odd) => stringify(odd)),
  );
  let asked = 0;
  const property = fc.property(files, (content) => {
    const { signatures, skipped } = readTemplates([{ name: 'a.yaml', content }]);
    expect(signatures.length + skipped.length).toBeGreaterThan(0);
    for (const { url } of signatures
      .flatMap((one) => rehearse(one.template))
      .flatMap((one) => one.requests)) {
      expect(url.hostname).toBe(STAND_INS.host);
      asked++;
    }
  });
  check(property, seeded(700));
  expect(asked).toBeGreaterThan(100);
});
