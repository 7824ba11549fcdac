import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { destinationOf } from '../../../../src/core/platform/net/host.js';
import { parseExcludeRule, RuleSet } from '../../../../src/core/platform/net/rules.js';
import { targetOf, WrittenUrl } from '../../../../src/core/platform/net/written-url.js';
import { readAnyFeed } from '../../../../src/core/scanner/templates/feed/read-feed.js';
import { noticesOf, readTemplates } from '../../../../src/core/scanner/templates/format/read-templates.js';
import { rehearse } from '../../../../src/core/scanner/templates/format/rehearse.js';
import { controlOf } from '../../../../src/core/scanner/templates/run/control.js';
import { NEVER_ABORTS } from '../../../../src/core/shared/support/abort.js';
import { at, dsl, template, zipped } from '../../../labs/templates.js';

const raw = (text: string, rest = {}) => ({ raw: [text], ...rest });
const numbers = (count: number) => Array.from({ length: count }, (_, number) => number);

test.for<[string, object, Record<string, unknown>?]>([
  ['"code" template', {}, { code: [{ engine: ['sh'] }] }],
  ['"javascript" template', {}, { javascript: [{}] }],
  ['"headless" template', {}, { headless: [{}] }],
  ['"file" template', {}, { file: [{}] }],
  ['self-contained', {}, { 'self-contained': true }],
  ['"race" is not supported', { race: true }],
  ['"type: xpath" is not supported', { matchers: [{ type: 'xpath', xpath: ['//a'] }] }],
  ['does not stay under', { path: ['http://other.invalid/'] }],
  ['does not stay under', at('@other.invalid/')],
  ['does not stay under', at(':80@other.invalid/')],
  ['does not stay under', raw('GET http://other.invalid/ HTTP/1.1\nHost: {{Hostname}}\n')],
  ['"@Host" is not supported', raw('@Host: https://other.invalid\nGET / HTTP/1.1\n')],
  ['third-party host', { headers: { Host: 'intranet' } }],
  ['not well-formed', raw('GET / HTTP/1.1\nHost: {{Hostname}}\nA: b\nA: c\n', { unsafe: true })],
  ['"transfer-encoding"', raw('POST / HTTP/1.1\nTransfer-Encoding: chunked\n\n0\n')],
  ['the function "env"', at('/{{env("HOME")}}')],
  ['a value for "HOME"', at('/{{HOME}}')],
  ['payload file', { ...at('/{{a}}'), payloads: { a: '/etc/passwd' } }],
  [
    'more than 150',
    { ...at('/{{a}}{{b}}'), attack: 'clusterbomb', payloads: { a: numbers(20), b: numbers(20) } },
  ],
  ['too long a text', at('/{{b}}'), { variables: { a: '{{repeat("a", 3000000)}}', b: '{{a}}{{a}}' } }],
  ['a password', { method: 'POST', body: '{"user":"admin","password":"admin"}' }],
  ['a password', { headers: { Authorization: 'Basic {{base64("admin:admin")}}' } }],
  ['a command', { ...at('/?a={{b}}'), payloads: { b: ['1', '{{hex_decode("3b6964")}}'] } }],
  ['deletes', { method: 'DELETE' }],
  ['changes data', { method: 'POST' }, { info: { description: 'Anyone can create an admin user.' } }],
  ['"ssrf" marks', at('/?to=http://localhost/'), { info: { tags: 'ssrf' } }],
  ['"rce" marks', at('/?to={{interactsh-url}}'), { info: { tags: 'oast,rce' } }],
  ['another domain', {}, { dns: [{ name: 'other.invalid' }] }],
  ['not valid RE2', { matchers: [{ type: 'regex', regex: ['(a)\\1'] }] }],
  ['malformed', { matchers: [dsl('body ==')] }],
  ['has no "id"', {}, { id: undefined }],
])('a template is skipped with the reason: %s', ([reason, request, rest]) => {
  const { signatures, skipped } = readTemplates([template('good'), template('bad', request, rest)]);
  const [counts, why] = noticesOf(signatures.length, skipped);
  expect(counts).toBe('Loaded 1 template and skipped 1.');
  expect(why).toContain(reason);
  expect(why).toContain('bad.yaml');
});

test.for<[object, string[]]>([
  [at('/a/%2e%2e/../b?c=<d e>#f', '/é'), ['/a/%2e%2e/../b?c=<d+e>', '/%C3%A9']],
  [{ ...at('/{{a}}{{b}}'), attack: 'pitchfork', payloads: { a: [1, 2], b: [3, 4] } }, ['/13', '/24']],
  [
    { ...at('/{{a}}{{b}}'), attack: 'clusterbomb', payloads: { a: [1, 2], b: [3, 4] } },
    ['/13', '/14', '/23', '/24'],
  ],
  [{ ...at('/{{a}}'), payloads: { a: 'helpers/names.txt' } }, ['/x', '/y']],
  [raw('@timeout: 5s\nGET /..;/a HTTP/1.1\nHost: {{Hostname}}\n'), ['/..;/a']],
])('%j asks for %j', ([request, targets]) => {
  const helper = { name: 'folder/helpers/names.txt', content: 'x\r\ny\r\n' };
  const [signature] = readTemplates([template('a', request), helper]).signatures;
  expect(rehearse(signature!.template)[0]!.requests.map(({ url }) => targetOf(url))).toEqual(targets);
});

test('a file that is made to exhaust the reader is skipped', () => {
  const nested = at(`/${Array.from({ length: 200 }).reduce((inner) => `{{md5('${inner}')}}`, '{{')}`);
  const endless = {
    name: 'endless.yaml',
    content: template('a').content.replace('author: me', 'author: &a [*a]'),
  };
  expect(readTemplates([template('nested', nested), endless]).skipped).toHaveLength(2);
});

test('a word that looks like a number keeps its spelling', () => {
  const { name, content } = template('a');
  const [signature] = readTemplates([{ name, content: content.replace('Acme', '1.10') }]).signatures;
  expect(signature!.template.http[0]!.matchers).toMatchObject([{ words: [{ source: '1.10' }] }]);
});

test.for([
  '/admin/../a',
  '/a/../admin',
  '/a/%2e%2e/admin/x',
  '/a/..;/admin',
  '/a//../admin',
  '/admin/%2e%2e/a',
])('--exclude /admin holds for %s, as written or as resolved', (target) => {
  const rules = new RuleSet([parseExcludeRule('/admin')]);
  const matches = (path: string) => rules.matches(destinationOf(new WrittenUrl('http://a.test', path)));
  expect([matches(target), matches(target.replace('admin', 'b'))]).toEqual([true, false]);
});

test.for([
  ['/a/../b.php?c=d', '/a/../X.php?c=d'],
  ['/..%2f..%2fetc%2fhosts', '/..%2f..%2fetc%2fX'],
  ['/?route=/users', '/'],
  ['/', undefined],
])('the control of %s is %s', ([target, expected]) => {
  const control = controlOf(new WrittenUrl('http://a.test', target!), new URL('http://a.test/'), 'X');
  expect(control && targetOf(control.url)).toBe(expected);
});

const read = (archive: Buffer) => readAnyFeed(Readable.from([archive]), new Set(), NEVER_ABORTS);

test('an archive gives its templates and their date, without those that its authors distrust', async () => {
  const others = [
    { name: '.nuclei-ignore', content: 'files:\n  - weak.yaml\n' },
    { name: '.github/job.yml', content: 'on: push' },
    { name: 'huge.yaml', content: ' '.repeat(3_000_000) },
  ];
  const feed: any = await read(
    await zipped([template('a'), template('weak'), ...others], new Date('2024-05-06')),
  );
  expect(feed).toMatchObject({ feed: 'templates', size: 1, date: '2024-05-06T00:00:00.000Z' });
  expect(feed.entries.get('skipped').map(({ name }: any) => name)).toEqual([
    'main/huge.yaml',
    'main/weak.yaml',
  ]);
});

test('an archive that is cut short, altered or without templates is refused', async () => {
  const archive = await zipped([template('a')]);
  await expect(read(archive.subarray(0, -30))).rejects.toThrow(/damaged or cut short/);
  await expect(read(Buffer.from(archive).fill(0x55, 60, 70))).rejects.toThrow(/damaged/);
  const climbing = Buffer.from(archive.toString('latin1').replaceAll('main/', '../x/'), 'latin1');
  await expect(read(climbing)).rejects.toThrow(/relative path/);
  await expect(read(await zipped([{ name: 'a.yaml', content: 'a: b' }]))).rejects.toThrow(
    /no template that can be run/,
  );
});

test.for(['\r\n', '\r'])('a template with %j for line ends reads the same', (end) => {
  const content =
    'id: ends\ninfo: { name: Ends }\nhttp:\n  - path: ["{{BaseURL}}/a"]\n    matchers: [{ type: status, status: [200] }]\n';
  const { signatures } = readTemplates([{ name: 'ends.yaml', content: content.replaceAll('\n', end) }]);
  expect(signatures.map(({ pages }) => pages)).toEqual([['/a']]);
});
