import { expect, test } from 'vitest';
import { fingerprintsIn } from '../../../src/core/platform/external/connect.js';
import { denyConnection, denyThroughProxy } from '../../../src/core/platform/external/policy.js';
import { proxyFor } from '../../../src/core/platform/external/proxy.js';
import { destinationOf } from '../../../src/core/platform/net/host.js';
import { Reach } from '../../../src/core/platform/net/reach.js';

const OPEN = { allowRestricted: [], isOffline: false };
const at = (url: string) => destinationOf(new URL(url));

test.for<[string, string, boolean]>([
  ['', 'https://siem.corp.test', true],
  ['*', 'https://siem.corp.test', false],
  ['corp.test', 'https://siem.corp.test', false],
  ['a.test, .CORP.test', 'https://corp.test', false],
  ['a.test *.corp.test.', 'https://siem.corp.test', false],
  ['orp.test,', 'https://siem.corp.test', true],
  ['corp.test:8088', 'https://siem.corp.test:8088', false],
  ['corp.test:8088', 'https://siem.corp.test', true],
  ['10.0.0.0/8', 'https://siem.corp.test', false],
  ['10.1.2.3', 'https://siem.corp.test', false],
  ['10.1.2.4,192.168.0.0/16,10.0.0.0/99', 'https://siem.corp.test', true],
  ['fd00::/8', 'https://siem.corp.test', false],
  ['[fd00::1]:443', 'https://siem.corp.test', false],
  ['', 'http://siem.corp.test', false],
])('with NO_PROXY=%s, %s goes through HTTPS_PROXY: %s', ([NO_PROXY, url, isProxied]) => {
  const proxy = proxyFor(at(url), ['10.1.2.3', 'fd00::1'], { HTTPS_PROXY: 'proxy.test:3128', NO_PROXY });
  expect(proxy?.host).toBe(isProxied ? 'proxy.test' : undefined);
});

test('this machine is reached directly, and a bad proxy is named without its password', () => {
  const env = { https_proxy: 'socks5://me:hush@proxy.test' };
  expect(proxyFor(at('https://localhost'), ['127.0.0.1'], env)).toBeUndefined();
  expect(() => proxyFor(at('https://a.test'), [], env)).toThrow(
    /^HTTPS_PROXY cannot be used. Give the proxy as http:\/\/HOST:PORT.$/,
  );
});

test('a proxy opens no way past the allow-list, or to a metadata address', () => {
  const allowList = new Reach({
    entries: ['hooks.test', '10.0.0.0/8'],
    hasOwnResolver: false,
    hasProxy: false,
  });
  const policy = { ...OPEN, allowList };
  expect(denyThroughProxy(at('https://hooks.test'), [], policy)).toBeUndefined();
  expect(denyThroughProxy(at('https://10.1.2.3'), ['10.1.2.3'], policy)).toBeUndefined();
  expect(denyThroughProxy(at('https://other.test'), ['10.1.2.3'], policy)).toContain('allow-list');
  expect(denyThroughProxy(at('https://a.test'), ['10.1.2.3', '169.254.169.254'], OPEN)).toContain('metadata');
});

test.for([515, 9100, 9116])('port %i is a printer, directly and through a proxy', (port) => {
  const destination = { host: 'hooks.test', port };
  expect(denyConnection(destination, '10.1.2.3', OPEN, false)).toContain('A printer would print');
  expect(denyThroughProxy(destination, [], OPEN)).toContain('A printer would print');
});

test('fingerprints are read as tools print them', () => {
  const [a, b] = ['AB'.repeat(32), '1C'.repeat(32)];
  const paired = (hex: string, joint: string) => hex.match(/../g)!.join(joint);
  expect(fingerprintsIn(`sha256 Fingerprint=${paired(a, ':')}, ${b.toLowerCase()}`)).toEqual([a, b]);
  expect(fingerprintsIn(`${paired(a, ' ')} ${paired(b, ':')}`)).toEqual([a, b]);
  expect([paired('AB'.repeat(20), ':'), `${a} or so`].map(fingerprintsIn)).toEqual([undefined, undefined]);
});
