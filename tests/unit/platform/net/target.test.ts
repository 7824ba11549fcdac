import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatPorts, parsePorts } from '../../../../src/core/platform/net/ports.js';
import {
  assertHostLimit,
  formatTarget,
  parseTarget,
  splitTargets,
} from '../../../../src/core/platform/net/target.js';
import { parseTargetList } from '../../../../src/core/platform/net/target-list/index.js';
import { ParapetError } from '../../../../src/core/shared/support/errors.js';

describe('targets as people type them', () => {
  test.for([
    ['https://example.test/a?b=1#c', 'url', 'https://example.test/a?b=1'],
    ['HTTP://Example.TEST.:80', 'url', 'http://example.test/'],
    ['example.test/app', 'url', 'example.test/app'],
    ['https://user:pass@example.test', 'url', 'https://example.test/'],
    ['http://[::1]:8080/', 'url', 'http://[::1]:8080/'],
    ['  "Example.Test." ', 'host', 'example.test'],
    ['bücher.test', 'host', 'xn--bcher-kva.test'],
    ['example.test:8443', 'service', 'example.test:8443'],
    ['2001:DB8:0::1', 'host', '2001:db8::1'],
    ['[2001:db8::1]', 'host', '2001:db8::1'],
    ['[2001:db8::1]:22', 'service', '[2001:db8::1]:22'],
    ['::ffff:10.0.0.1', 'host', '10.0.0.1'],
    ['10.0.0.77/24', 'range', '10.0.0.0/24'],
    ['10.0.0.1-20', 'range', '10.0.0.1-10.0.0.20'],
    ['10.0.0.1/32', 'host', '10.0.0.1'],
    ['2001:db8::/120', 'range', '2001:db8::/120'],
  ])('%s is the %s %s', ([text, kind, canonical]) => {
    const target = parseTarget(text!);
    expect([target.kind, formatTarget(target)]).toEqual([kind, canonical]);
  });

  test.for([
    '',
    '-oN',
    'a b',
    'a;id',
    '$(id)',
    'ftp://a.test',
    'a.test:0',
    'a.test:65536',
    '10.0.0.256',
    '010.0.0.1',
    '127.1',
    '10.0.0.9-1',
    '10.0.0.0/33',
    '[::1',
    'a..test',
    'a\x1b[2J',
  ])('%j is refused', (text) => expect(() => parseTarget(text)).toThrow(/is not a target/));

  test('any text gives a clear error, or a target whose canonical form is stable', () => {
    const pieces = fc.constantFrom(
      'http://',
      'a',
      'B',
      '.',
      ':',
      '/',
      '[',
      ']',
      '::',
      '1',
      '80',
      '10.0.0.',
      '-',
      '@',
      '?',
      'é',
      '%',
      ' ',
    );
    fc.assert(
      fc.property(fc.array(pieces, { maxLength: 8 }), (parts) => {
        let canonical: string;
        try {
          canonical = formatTarget(parseTarget(parts.join('')));
        } catch (error) {
          return void expect(error).toBeInstanceOf(ParapetError);
        }
        expect(formatTarget(parseTarget(canonical))).toBe(canonical);
      }),
      { numRuns: 5000, seed: 1 },
    );
  });

  test.for(['admin:S3cret@a.test', 'http://admin:S3cret/x@a.test/'])(
    'the error for %s holds no password',
    (text) => {
      expect(() => parseTarget(text)).toThrow(/^(?!.*S3cret).*is not a target/);
    },
  );

  test('one argument may hold several, but a URL keeps its commas', () => {
    expect(splitTargets('a.test, 10.0.0.0/30,b.test:80 c.test')).toEqual([
      'a.test',
      '10.0.0.0/30',
      'b.test:80',
      'c.test',
    ]);
    expect(splitTargets('http://a.test/x,y?z=1,2,http://b.test')).toEqual([
      'http://a.test/x,y?z=1,2',
      'http://b.test',
    ]);
    expect(splitTargets('http://a.test/?u=http://b.test/,http://c.test/')).toHaveLength(1);
    expect(splitTargets('http://a.test/1,2')).toEqual(['http://a.test/1,2']);
  });

  test('65,536 hosts are the most, however they are written', () => {
    const check =
      (...texts: string[]) =>
      () =>
        assertHostLimit(texts.map(parseTarget));
    expect(check('10.0.0.0/16', '10.0.3.0/24', '10.0.0.1')).not.toThrow();
    expect(check('10.0.0.0/16', 'a.test')).toThrow(/65,537 hosts/);
    expect(check('2001:db8::/32')).toThrow(/at most 65,536/);
  });
});

describe('lists as people save them', () => {
  const plain = 'a.test\n10.0.0.1\nhttps://b.test/\n';
  const utf16 = Buffer.from(`\ufeff${plain}`, 'utf16le');

  test.for<[string, string | Buffer]>([
    ['a byte order mark', `\ufeff${plain}`],
    ['UTF-16', utf16],
    ['UTF-16, big-endian', Buffer.from(utf16).swap16()],
    ['UTF-16 without a mark', Buffer.from(plain, 'utf16le')],
    ['CRLF', plain.replaceAll('\n', '\r\n')],
    ['CR', plain.replaceAll('\n', '\r')],
    ['comments and blank lines', '# scope\n\na.test # web\n  10.0.0.1\n\n\nhttps://b.test/'],
    ['commas', 'a.test, 10.0.0.1,https://b.test/,'],
    ['duplicates', `${plain}A.TEST.\nHTTPS://b.test:443\n`],
    ['a header', `host\n${plain}`],
    ['a CSV', 'Owner,Target,Notes\nops,a.test,"web, main"\nops,10.0.0.1,\n,,\ndev,https://b.test/,x\n'],
    [
      'a title row and semicolons',
      'Scope for Q3;;\n\nOwner;Hostname;Notes\nops;a.test;\nops;10.0.0.1;\ndev;https://b.test/;\n',
    ],
  ])('with %s', ([, content]) => {
    expect(parseTargetList(Buffer.from(content), 'list').targets).toEqual([
      'a.test',
      '10.0.0.1',
      'https://b.test/',
    ]);
  });

  test.for([
    ['Hostname,IP Address,Gateway,DNS\nweb01,10.0.0.11,10.0.0.1,10.0.0.53', ['10.0.0.11']],
    ['Hostname,Domain,IP\nweb01,corp.test,10.0.0.11', ['10.0.0.11']],
    ['Domain,IP\nshop.test,10.0.0.11', ['shop.test']],
    ['db\nwiki\nserver\n10.0.0.5', ['db', 'wiki', 'server', '10.0.0.5']],
  ] as const)('the right targets are taken from %j', ([content, targets]) => {
    expect(parseTargetList(Buffer.from(content), 'list').targets).toEqual(targets);
  });

  test.for([
    'http://shop.example.test/a/b;ggg/x.jsp',
    'http://a.test/;jsessionid=1F.node1',
    'http://a.test/maps/@48.1,11.5,12z',
    'http://a.test/files/a.tar,b.zip',
    'http://a.test/a,b;c.html',
    'http://a.test/annual report.pdf',
    'http://a.test/?urls=http://b.test/,http://c.test/',
    'a.test:8443/x;v=1.2/y.do',
  ])('%s is one target', (url) => {
    for (const content of [url, `url\n${url}`, `name,url\nShop,"${url}"`])
      expect(parseTargetList(Buffer.from(content), 'list').targets).toEqual([url]);
  });

  test.for([',', ';', ' '])('a target may follow a URL after "%s"', (separator) => {
    const targets = ['b.test', '10.0.0.1:22', '10.0.0.0/30', '[::1]:80', 'example.org/x', 'https://c.test/'];
    const all = targets.flatMap((target, index) => [`http://a.test/${index}/x`, target]);
    expect(parseTargetList(Buffer.from(all.join(separator)), 'list').targets).toEqual(all);
  });

  test('a URL that the delimiter of a table would cut is refused', () => {
    expect(() => parseTargetList(Buffer.from('name;url\nShop;http://a.test/a;b/x.jsp'), 'list')).toThrow(
      'line 2: it has more cells',
    );
  });

  test('a port beside a range is not dropped in silence', () => {
    expect(() => parseTargetList(Buffer.from('Host,Port\n10.0.0.0/30,8080'), 'list')).toThrow(
      'line 2: a range',
    );
  });

  test('a bad line is named with its number', () => {
    const list = Buffer.from('# hosts\r\na.test\r\n\r\n10.0.0.999\r\nb.test\r\n');
    expect(() => parseTargetList(list, 'hosts.txt')).toThrow(
      /hosts.txt has 1 bad line:\n {2}line 4: "10.0.0.999"/,
    );
  });

  test('an empty list, a binary file and too many hosts are refused', () => {
    expect(() => parseTargetList(Buffer.from('# none\n'), 'list')).toThrow('holds no targets');
    expect(() => parseTargetList(Buffer.from('PK\x03\x04\0\0\x08\x01abcdefghijklmnop'), 'list')).toThrow(
      'not a text file',
    );
    expect(() => parseTargetList(Buffer.from('10.0.0.0/8\n'), 'list')).toThrow('at most 65,536');
  });
});

describe("ports in nmap's syntax", () => {
  test.for([
    ['443,22, 80-82,81', '22,80-82,443'],
    ['-', '1-65535'],
    ['-3,65534-', '1-3,65534-65535'],
    ['T:ssh,https', '22,443'],
  ])('%s', ([text, canonical]) => expect(formatPorts(parsePorts(text!))).toBe(canonical));

  test.for(['', '0', '65536', '9-1', 'U:53', '8o'])('%j is refused', (text) => {
    expect(() => parsePorts(text)).toThrow(ParapetError);
  });
});
