import { expect, test } from 'vitest';
import { parseCallback } from '../../../../src/core/platform/callbacks/address.js';
import type { Exchange } from '../../../../src/core/platform/callbacks/exchange.js';
import { Scope } from '../../../../src/core/platform/net/scope.js';
import { Callbacks } from '../../../../src/core/scanner/engine/callbacks.js';
import { Notebook } from '../../../../src/core/scanner/engine/notebook.js';

test.each([
  [' Scanner.Example.com:8800 ', undefined, { host: 'scanner.example.com', port: 8800, zone: null }],
  ['[2001:DB8::1]:0', undefined, { host: '2001:db8::1', port: 0, zone: null }],
  [
    'localhost:80',
    'cb.example.com.',
    { host: '127.0.0.1', port: 80, zone: { host: 'cb.example.com', port: 53 } },
  ],
])('%s is read', (text, zone, address) => {
  expect(parseCallback(text, zone)).toEqual(address);
});

test.each([
  ['scanner.example.com', undefined, 'HOST:PORT'],
  ['http://a:80/', undefined, 'HOST:PORT'],
  ['a:70000', undefined, 'HOST:PORT'],
  [':80', undefined, 'host is missing'],
  ['0.0.0.0:80', undefined, 'not the address of one host'],
  ['169.254.169.254:80', undefined, 'metadata'],
  ['[::ffff:169.254.169.254]:80', undefined, 'metadata'],
  ['2852039166:80', undefined, 'four numbers'],
  ['a:80', '192.0.2.1', 'domain name'],
  [undefined, 'cb.example.com', 'needs --callback'],
])('%s with the zone %s is refused', (text, zone, message) => {
  expect(() => parseCallback(text, zone)).toThrow(message);
});

/** The decisions alone: nothing listens. */
function callbacksFor(plan: { callback?: string; proxy?: string }, addresses: Record<string, string[]> = {}) {
  const scope = new Scope({
    targets: ['127.0.0.1'],
    include: [],
    exclude: [],
    allow: [],
    allowRestricted: [],
    authorized: [],
  });
  const lineAt = async (address: unknown) => ({ address, lagMs: 0, isUp: () => true });
  const exchange = {
    newToken: () => 'token',
    serverAddress: async () => null,
    open: lineAt,
    openOnLoopback: () => lineAt({ host: '127.0.0.1', port: 4000, zone: null }),
  };
  const scan: any = {
    plan: { callback: parseCallback(plan.callback), proxy: plan.proxy ? { host: plan.proxy } : null },
    gate: { scope, addressesOf: async (host: string) => addresses[host] ?? [host] },
    notes: new Notebook(() => {}),
  };
  return { scope, callbacks: new Callbacks(scan, exchange as unknown as Exchange) };
}

test.each([
  ['127.0.0.1', {}, 'http://127.0.0.1:4000/token'],
  ['app.test', {}, 'http://127.0.0.1:4000/token'],
  ['127.0.0.1', { proxy: '192.0.2.9' }, 'on only for loopback targets'],
  ['192.0.2.5', {}, 'on only for loopback targets'],
  ['192.0.2.5', { callback: '192.0.2.1:80' }, 'http://192.0.2.1:80/token'],
  ['192.0.2.5', { callback: '127.0.0.1:80' }, 'not the machine of the scan'],
])('the target %s with %o gets %s', async (host, plan, expected) => {
  const { callbacks } = callbacksFor(plan, { 'app.test': ['127.0.0.1'] });
  const issued = callbacks.issue(new URL(`http://${host}/`));
  expect(await issued.then(({ url }) => url, String)).toContain(expected);
});

test('the scan cannot call its own listener, even where its host is in scope', async () => {
  const { callbacks, scope } = callbacksFor({});
  await callbacks.issue(new URL('http://127.0.0.1/'));
  expect([4000, 4001].map((port) => scope.check({ host: '127.0.0.1', port })?.reason)).toEqual([
    "The scan's own callback listener",
    undefined,
  ]);
});
