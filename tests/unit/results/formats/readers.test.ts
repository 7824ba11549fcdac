import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { openResults } from '../../../../src/core/results/formats/import/recognise.js';
import type { ImportRecord } from '../../../../src/core/results/formats/import/record.js';
import { fingerprintOf } from '../../../../src/core/scanner/places/fingerprint.js';
import { vectorOf } from '../../../../src/core/shared/cvss.js';
import { JsonCursor } from '../../../../src/core/shared/readers/json.js';
import { noise, webToken } from '../../../labs/fake-credentials.js';
import {
  burpXml,
  nessusCsv,
  nessusXml,
  nmapXml,
  nucleiLines,
  nucleiResult,
  openvasXml,
  sarif,
  sarifResult,
  trivyJson,
  zapJson,
} from '../../../labs/tool-reports.js';

function inPieces(content: string | Buffer, size: number): Readable {
  const bytes = Buffer.from(content);
  const count = Math.ceil(bytes.length / size);
  return Readable.from(
    Array.from({ length: count }, (_, index) => bytes.subarray(index * size, (index + 1) * size)),
  );
}

async function read(content: string | Buffer | Readable, pieceSize = 65_536) {
  const { format, entries } = await openResults(
    content instanceof Readable ? content : inPieces(content, pieceSize),
  );
  const all: ImportRecord[] = [];
  for await (const entry of entries) all.push(entry);
  const kept = all.flatMap((entry) =>
    entry.kind === 'extra' || (entry.kind === 'record' && !entry.skipped) ? [entry] : [],
  );
  return {
    format: format.name,
    flaws: kept.flatMap(({ claims = [] }) => claims.map(({ flaw }) => flaw)),
    ports: kept.flatMap(({ observations = [] }) =>
      observations.flatMap((each) => (each.kind === 'port' ? [each.data] : [])),
    ),
    left: all.flatMap((entry) => {
      const reason = entry.kind === 'unreadable' ? entry.reason : entry.kind === 'record' && entry.skipped;
      return reason && 'label' in entry ? [`${entry.label}: ${reason}`] : [];
    }),
  };
}

const CVE = 'CVE-2021-41773';
const FLAWS = [
  {
    host: 'a.test',
    port: 8443,
    title: 'Café – naïve “parser”',
    cves: [CVE],
    output: 'One line\nand €5; another',
  },
  { host: 'b.test', rule: 2, level: 1 },
];
const FILES = {
  'nessus-xml': nessusXml(FLAWS),
  'nessus-csv': nessusCsv(FLAWS),
  'openvas-xml': openvasXml(FLAWS),
  'nuclei-jsonl': nucleiLines(FLAWS),
  'nuclei-json': JSON.stringify(FLAWS.map(nucleiResult), null, 2),
  'nmap-xml': nmapXml([{ host: 'a.test', port: 8443, cves: [CVE] }]),
  'burp-xml': burpXml([{ name: CVE, host: 'https://a.test:8443' }]),
  'zap-json': zapJson('https://a.test:8443', [
    { name: `Path traversal (${CVE})`, instances: [{ uri: 'https://a.test:8443/x' }] },
  ]),
  sarif: sarif([sarifResult(CVE, 'https://a.test:8443/cgi-bin/', 1)]),
};

describe.for(Object.entries(FILES))('%s', ([format, content]) => {
  test('is recognised, and gives a CVE the fingerprint of its host and port', async () => {
    const result = await read(content);
    expect(result.format).toBe(format);
    expect(result.flaws[0]).toMatchObject({
      check: CVE,
      fingerprint: fingerprintOf(CVE, 'a.test:8443', null),
    });
  });

  test('reads the same in any encoding, with any line ending, in pieces of any size', async () => {
    const clean = await read(content);
    const windows = content.replaceAll('\n', '\r\n');
    const encoded = ['windows-1252', 'utf-16le', 'utf-16be', 'utf-8'].map((name) =>
      iconv.encode(windows, name, { addBOM: name.startsWith('utf') }),
    );
    for (const bytes of encoded)
      for (const size of [1, 7, 4096]) expect(await read(bytes, size)).toEqual(clean);
  });

  test('is refused when it is cut short', async () => {
    await expect(read(content.trimEnd().slice(0, -9))).rejects.toThrow(/cut short/);
  });
});

test('a level of SARIF is read whatever its case', async () => {
  const { flaws } = await read(sarif([sarifResult('rule', 'app.py', 1, { level: 'Error' })]));
  expect(flaws.map(({ severity }) => severity)).toEqual(['high']);
});

describe('a file that cannot be read', () => {
  const entities =
    '<!DOCTYPE nmaprun [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;"><!ENTITY c SYSTEM "file:///nowhere">]>';
  test.for<[string, string | Buffer, RegExp]>([
    ['entities', `${entities}<nmaprun args="&b;">&c;</nmaprun>`, /declares XML entities/],
    ['an undeclared entity', '<nmaprun>\n&c;</nmaprun>', /broken at line 2: undefined entity/],
    ['deep XML', `<nmaprun>${'<a>'.repeat(100_000)}`, /more than 200 levels/],
    ['deep JSON', `{"runs":[{"results":[${'['.repeat(100_000)}`, /more than 200 levels/],
    ['deep JSON of no format', '['.repeat(100_000), /more than 200 levels/],
    [
      'a deep line',
      `${nucleiLines(FLAWS)}{"a":${'['.repeat(300)}${']'.repeat(300)}}\n`,
      /more than 200 levels/,
    ],
    ['crossed tags', '<nmaprun>\n<host></nmaprun>', /broken at line 2/],
    ['a missing comma', '{"runs":[]\n"version":"2.1.0"}', /broken at line 2: "," was expected/],
    ['two reports in one', `${sarif([])}${sarif([])}`, /something follows the end/],
    ['a web page', '<!doctype html><html><body>Sign in</body></html>', /not recognised: .*<html>/],
    ['other JSON', '{"name":"x","version":"1"}', /not recognised: .*name, version/],
    ['other CSV', 'name,age\nx,3\n', /not recognised/],
    [
      'CSV without a column',
      'Plugin ID,Risk,Name\n1,Low,A\n',
      /would be nessus-csv, but has no column "Host"/,
    ],
    ['JSON cut before it shows its format', '{"$schema":"https://', /cut short/],
    ['gzip', gzipSync(FILES.sarif), /gzip/],
    [
      'a row that stops early',
      nessusCsv(FLAWS).replace(/,"A flaw".*\n$/, ''),
      /cut short: it ends inside row 3/,
    ],
  ])('%s', async ([, content, message]) => {
    await expect(read(content)).rejects.toThrow(message);
  });

  test.for(['<nmaprun><host>', '{"runs":[{"results":["', nucleiLines(FLAWS), `${nessusCsv([])}1,`])(
    'a record without end is refused: %#',
    async (start) => {
      function* endless() {
        yield Buffer.from(start);
        for (const filler = Buffer.alloc(1 << 20, 'x'); ; ) yield filler;
      }
      await expect(read(Readable.from(endless()))).rejects.toThrow(/larger than 32 MiB/);
    },
  );
});

test('the JSON cursor reads what JSON.parse does, wherever the pieces break', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.jsonValue()), fc.integer({ min: 1, max: 9 }), async (items, size) => {
      const text = JSON.stringify({ skipped: items, items }, null, size % 3);
      const json = new JsonCursor(inPieces(text, size).setEncoding('utf8'));
      const values = [];
      for await (const key of json.keys())
        if (key === 'items') for await (const value of json.values()) values.push(value);
      await json.end();
      expect(values).toEqual(JSON.parse(text).items);
    }),
  );
});

describe('CSV', () => {
  test('as a spreadsheet saves it reads the same as the clean file', async () => {
    const saved = [
      'sep=;',
      'Scan of the 5" rack;;;',
      ';;;;',
      'PLUGIN ID;cve; CVSS ;RISK;host;Protocol;Port;Name;Solution;plugin_output;;',
      `1.001;${CVE};7,5;HIGH;A.test;TCP;8.443;Café – naïve “parser”;Upgrade it.;"One line\nand €5; another";;`,
      ';;;;;;;;;;;',
      '2;;7,50;Low;b.test;tcp;443,0;A flaw;Upgrade it.;It answered.;;',
    ];
    expect(await read(iconv.encode(saved.join('\r\n'), 'windows-1252'))).toEqual(
      await read(FILES['nessus-csv']),
    );
  });

  test('names its bad rows, and guesses at no score that has lost its point', async () => {
    const rows = [
      '1,,75,High,a.test,tcp,80,A,,',
      '2,,5,Dire,a.test,tcp,80,A,,',
      '3,,5,Low,,tcp,80,A,,',
      '4,,5,Low,a.test,tcp,99999,A,,',
      '5,,5,Low,a.test,tcp,80,A,b,c,d',
    ];
    const { flaws, left } = await read(`${nessusCsv([])}${rows.join('\n')}\n`);
    expect(flaws).toMatchObject([{ check: 'nessus:1', severity: 'high', cvss: null }]);
    expect(left).toEqual([
      'row 3: "Dire" is no severity',
      'row 4: it has no host',
      'row 5: "99999" is no port',
      'row 6: it has more cells than the header',
    ]);
  });

  test('gives the fingerprints of the XML export', async () => {
    const flaws = [...FLAWS, { host: 'c.test', port: 0, cves: [CVE, 'CVE-2021-42013'] }];
    const [xml, csv] = [await read(nessusXml(flaws)), await read(nessusCsv(flaws))];
    expect(xml.flaws).toHaveLength(4);
    expect(csv.flaws.map(({ fingerprint }) => fingerprint)).toEqual(
      xml.flaws.map(({ fingerprint }) => fingerprint),
    );
  });
});

test.for([
  ['CVSS2#AV:N/AC:L/Au:N/C:N/I:N/A:P', 'AV:N/AC:L/Au:N/C:N/I:N/A:P'],
  ['AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H/E:P', 'CVSS:3.0/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H/E:P'],
  [
    'CVSS:4.0/AV:N/AC:L/AT:P/PR:N/UI:N/VC:L/VI:L/VA:N/SC:N/SI:N/SA:N',
    'CVSS:4.0/AV:N/AC:L/AT:P/PR:N/UI:N/VC:L/VI:L/VA:N/SC:N/SI:N/SA:N',
  ],
  ['CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H', null],
  ['CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:Q', null],
  ['CVSS:3.1/AV:N/AV:L/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H', null],
  ['CVSS:3.1/AV:N/AC:L/Au:N/C:N/I:N/A:P', null],
])('the CVSS vector %s', ([given, vector]) => {
  expect(vectorOf(given!)).toBe(vector);
});

test('credentials in captured requests, responses, commands and URLs are redacted', async () => {
  const secret = noise(24);
  const result = {
    ...nucleiResult({ host: 'a.test' }),
    'matched-at': `https://admin:${secret}@a.test/x?access_token=${secret}&page=2`,
    request: `POST /x HTTP/1.1\r\nAuthorization: Bearer ${secret}\r\nCookie: a=${secret}\r\nX-Api-Key: ${secret}\r\n\r\npassword=${secret}&user=ann`,
    response: `HTTP/1.1 200 OK\r\nSet-Cookie: sid=${secret}; Path=/\r\n\r\nHello, ${secret}. {"refresh_token": "${secret}", "id": "${webToken({ sub: secret })}"}<password>${secret}</password>`,
    'curl-command': `curl -u ann:${secret} -H 'Cookie: a=${secret}' -d '{"password":"${secret}"}' 'https://a.test/x'`,
  };
  const leak = { ...nucleiResult({ host: 'a.test', output: secret }), 'extracted-results': [secret] };
  const tagged = { ...leak, info: { severity: 'high', tags: 'exposure,token' } };
  const region = { startLine: 1, snippet: { text: secret } };
  const inCode = sarifResult('generic-api-key', '', 1, {
    locations: [{ physicalLocation: { artifactLocation: { uri: 'a.js' }, region } }],
  });
  const flaws = [
    ...(await read(JSON.stringify([result, tagged]))).flaws,
    ...(await read(sarif([inCode]))).flaws,
  ];

  expect(flaws).toHaveLength(3);
  expect(JSON.stringify(flaws)).not.toMatch(new RegExp(`${secret}|eyJ`));
  expect(flaws[0]!.location).toBe('https://a.test/x?access_token=[redacted]&page=2');
  expect(flaws[0]!.evidence.exchanges[0]!.request).toContain('password=[redacted]&user=ann');
  expect(flaws[0]!.evidence.exchanges[0]!.response).toContain('Set-Cookie: sid=[redacted]; Path=/');
});

test('nmap gives open ports, and findings from its vulnerability scripts', async () => {
  const table = (state: string) =>
    `<table key="CVE-2017-0143"><elem key="title">Code execution in SMBv1</elem><elem key="state">${state}</elem></table>`;
  const { ports, flaws, left } = await read(`<nmaprun><host><address addr="10.0.0.1" addrtype="ipv4"/><ports>
    <port protocol="tcp" portid="53"><state state="open"/><service name="domain" product="BIND" version="9.18" method="probed"/></port>
    <port protocol="udp" portid="53"><state state="open"/><service name="domain" method="table"/></port>
    <port protocol="tcp" portid="25"><state state="filtered"/></port></ports>
    <hostscript><script id="smb-vuln-a" output="Risk factor: HIGH">${table('VULNERABLE')}</script>
    <script id="smb-vuln-b" output="">${table('NOT VULNERABLE')}</script></hostscript></host></nmaprun>`);

  expect(ports).toMatchObject([
    { host: '10.0.0.1', port: 53, service: 'domain', product: 'BIND', version: '9.18' },
    { port: 53, protocol: 'udp', service: 'unknown' },
  ]);
  expect(flaws).toMatchObject([{ check: 'CVE-2017-0143', location: '10.0.0.1', severity: 'high' }]);
  expect(left).toEqual(['line 4: the port is filtered']);
});

test('nuclei skips the lines of its log, and the templates that did not match', async () => {
  const passed = JSON.stringify({ ...nucleiResult(FLAWS[1]!), 'matcher-status': false });
  const { flaws, left } = await read(`[INF] Templates loaded\n${nucleiLines(FLAWS)}${passed}\n`);
  expect(flaws).toHaveLength(2);
  expect(left).toEqual(['line 1: it is not a JSON object', 'line 4: the template did not match']);
});

test('ZAP gives a finding for each attacked input, and one a site for what it only saw', async () => {
  const at = (path: string, rest: object) => ({ uri: `https://a.test${path}`, ...rest });
  const { flaws, left } = await read(
    zapJson('https://a.test', [
      {
        pluginid: '40018',
        instances: [at('/a', { param: 'id', attack: "'" }), at('/b', { param: 'id', attack: "'" })],
      },
      { pluginid: '10038', instances: [at('/a', {}), at('/b', {})] },
      { pluginid: '10020', confidence: '0', instances: [at('/a', {})] },
    ]),
  );
  expect(flaws.map(({ check, location }) => `${check} ${location}`)).toEqual([
    'zap:40018 https://a.test/a',
    'zap:40018 https://a.test/b',
    'zap:10038 https://a.test/',
  ]);
  expect(left).toEqual(['alert 3: marked as a false positive']);
});

test('Burp tells inputs apart, and may hold raw control characters', async () => {
  const { flaws, left } = await read(
    burpXml([
      { location: '/ [id parameter]' },
      { location: '/ [id cookie]', response: 'a\0b' },
      { severity: 'False positive' },
    ]),
  );
  expect(flaws.map(({ parameter }) => parameter)).toEqual(['id', 'id']);
  expect(flaws[0]!.fingerprint).not.toBe(flaws[1]!.fingerprint);
  expect(flaws[1]!.evidence.exchanges[0]!.response).toBe('a\ufffdb');
  expect(left).toEqual(['line 4: marked as a false positive']);
});

describe('SARIF', () => {
  test("of Parapet's own keeps the fingerprint and the true location", async () => {
    const properties = {
      check: 'sql',
      title: 'SQL injection',
      severity: 'critical',
      location: 'https://a.test/q',
    };
    const fingerprint = fingerprintOf('sql', properties.location, null, 'shop');
    const result = sarifResult('sql/critical', 'shop/q', 1, {
      properties,
      partialFingerprints: { primaryLocationLineHash: fingerprint },
    });
    const { flaws } = await read(sarif([result], { tool: { driver: { name: 'Parapet' } } }));
    expect(flaws).toMatchObject([{ ...properties, fingerprint }]);
  });

  test('skips what is suppressed, passed or gone, and keeps a rejected suppression', async () => {
    const kinds = [
      { suppressions: [{ kind: 'inSource' }] },
      { kind: 'pass' },
      { baselineState: 'absent' },
      { suppressions: [{ status: 'rejected' }] },
    ];
    const { flaws, left } = await read(
      sarif(kinds.map((rest, index) => sarifResult('sql', 'main.c', index + 1, rest))),
    );
    expect(flaws).toMatchObject([{ title: 'SQL injection', severity: 'high', location: './main.c:4' }]);
    expect(left).toHaveLength(3);
  });

  test("keeps results apart that share the tool's fingerprint, and follows them when their lines move", async () => {
    const fingerprintsAt = async (...lines: number[]) => {
      const results = lines.map((line) =>
        sarifResult('sql', 'src/a.c', line, { fingerprints: { 'hash/v1': 'abc' } }),
      );
      return (await read(sarif(results))).flaws.map(({ fingerprint }) => fingerprint);
    };
    const before = await fingerprintsAt(9, 10);
    expect(new Set(before).size).toBe(2);
    expect(await fingerprintsAt(120, 99)).toEqual(before.toReversed());
  });
});

test('Trivy knows an image by its name, whatever its tag', async () => {
  const [first, next, other] = await Promise.all(
    ['shop:1', 'shop:2', 'blog:1'].map((image) => read(trivyJson(image, [CVE]))),
  );
  expect(first!.flaws).toMatchObject([
    { cve: [CVE], component: { name: 'zlib', version: '1.2', fixed_version: '1.3' } },
  ]);
  expect(next!.flaws[0]!.fingerprint).toBe(first!.flaws[0]!.fingerprint);
  expect(other!.flaws[0]!.fingerprint).not.toBe(first!.flaws[0]!.fingerprint);
});

describe('a cut file is named as one', () => {
  const [xml, json] = [nessusXml(FLAWS), JSON.stringify(JSON.parse(trivyJson('app', [CVE])), null, 2)];
  test.for([
    ['XML without its start', xml.slice(xml.indexOf('<ReportItem') + 3), /XML whose beginning is missing/],
    ['XML from an inner element on', xml.slice(xml.indexOf('<ReportItem')), /XML whose beginning is missing/],
    ['JSON without its start', json.slice(json.indexOf('Results')), /JSON whose beginning is missing/],
    [
      'XML that ends before it shows its tool',
      '<report id="1"><owner>',
      /cut short: it ends inside <report>/,
    ],
    ['CSV that ends in its header', 'Plugin ID,CVE,CV', /cut short: it ends inside its header row/],
    ['but not a note', 'Call <b>Sam</b>: the scan failed\n', /not recognised/],
  ] as const)('%s', async ([, content, message]) => {
    await expect(read(content)).rejects.toThrow(message);
  });
});
