import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { readTemplates } from '../../../../src/core/scanner/templates/format/read-templates.js';

/** `read`, `write`, or why it is never run. */
function verdictOn(path: string, info: object = {}, request: object = {}): string {
  const matchers = [{ type: 'word', words: ['Acme'] }];
  const http = [{ path: [`{{BaseURL}}${path}`], matchers, ...request }];
  const content = stringify({ id: 'acme', info: { name: 'Acme', ...info }, http });
  const { signatures, skipped } = readTemplates([{ name: 'acme.yaml', content }]);
  return skipped[0]?.reason ?? (signatures[0]!.isWrite ? 'write' : 'read');
}

const vector = (metrics: string) => ({ classification: { 'cvss-metrics': metrics } });
const HIGH = vector('CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:H/A:N');
const VERSION = { extractors: [{ type: 'regex', regex: ['Acme ([0-9]+\\.[0-9]+)'], group: 1 }] };

test.for(
  'rce sqli file-upload fuzz bruteforce default-login dos intrusive local brute-force ssti ssrf'.split(' '),
)('the tag %s keeps a template from running, however the list is written', (tag) => {
  for (const tags of [`cve,${tag}`, `cve ${tag.toUpperCase()}`, ['cve', tag]])
    expect(verdictOn('/readme.txt', { tags }, VERSION)).toBe(`its tag "${tag}" marks it as harmful`);
});

test.for([
  '/go?to=https://elsewhere.org/',
  '/go?to=http%253A%252F%252Fintranet',
  '/go?to=//elsewhere.io',
  '/go?to=elsewhere.de',
  '/go?to=http://{{Hostname}}@10.0.0.1/',
  '/go?to=10.0.0.1',
  '/%5Celsewhere.com/',
  '/interact.sh/',
  `/go?to=${btoa('https://elsewhere.org/')}`,
])('%s names a third-party host', (path) => {
  expect(verdictOn(path)).toBe('it names a third-party host');
});

test.for<[string, string, object?, object?]>([
  ['third-party host', '/a', {}, { headers: { Referer: 'https://elsewhere.org/' } }],
  ['a command or a query', '/helper.jsp?cmd=whoami'],
  ['a command or a query', '/ping?to=a;id'],
  ['a command or a query', '/item?id=0+UNION+SELECT+1'],
  ['a command or a query', '/page?name=%24%7B%22a%22.run()%7D'],
  ['a password', '/enter?user=admin&password=admin'],
  ['its name or CWE', '/?file=a.txt', { name: 'Acme - Arbitrary File Download and Deletion' }],
  ['its name or CWE', '/first.php', { name: 'Acme - Admin Account Takeover' }],
  ['its name or CWE', '/a?b=c', { classification: { 'cwe-id': 'CWE-20,CWE-78' } }],
])('an untagged template is never run for %s: %s', ([reason, path, info, request]) => {
  expect(verdictOn(path, info, request)).toContain(reason);
});

test.for<[string, object?, object?]>([
  ['/a.php', HIGH],
  ['/a.php', vector('CVSS:3.0/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:H')],
  ['/a.php', vector('CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:N/VI:H/VA:N/SC:N/SI:N/SA:N')],
  ['/a.php?step=2', HIGH, VERSION],
  ['/a.xml', HIGH, { matchers: [{ type: 'word', words: ['<?xml version="1.0"'] }] }],
  ['/factoryReset.cgi', HIGH, VERSION],
  ['/create_user/?name=a'],
  ['/index.php?do=saveFile'],
  ['/a.php?b=c', { description: 'Anyone can overwrite the settings.' }],
])('is a write: %s %j', ([path, info, request]) => {
  expect(verdictOn(path, info, request)).toBe('write');
});

test.for<[string, object?, object?]>([
  ['/about', HIGH, VERSION],
  ['/plugins/acme/readme.txt', { name: 'Acme - Remote Code Execution', ...HIGH }],
  ['', HIGH],
  ['/a.php?b=c', vector('CVSS:3.1/AV:N/AC:H/PR:H/UI:N/S:U/C:H/I:L/A:L')],
  ['/view?file=file:///c://windows/win.ini', { tags: 'lfi,local-news' }],
  ['/view?file=backup.zip&script=run.sh'],
  ['/go?to=https://{{Hostname}}/&or=https://elsewhere.invalid/'],
  ['/search?q=<script>alert(document.domain)</script>'],
  ['/update-notes/settings.php'],
])('is a read: %s %j', ([path, info, request]) => {
  expect(verdictOn(path, info, request)).toBe('read');
});
