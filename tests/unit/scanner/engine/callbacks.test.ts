import { expect, test } from 'vitest';
import { Callbacks } from '../../../../src/core/scanner/engine/callbacks.js';
import { Notebook } from '../../../../src/core/scanner/engine/notebook.js';

test("one application's call does not show that another on its host reaches the listener", async () => {
  let receive: (call: object) => void = () => {};
  const exchange = {
    newToken: () => 'token',
    async openOnLoopback(_: number, onCall: typeof receive) {
      receive = onCall;
      return { address: { host: '127.0.0.1', port: 9, zone: null }, lagMs: 0, isUp: () => true };
    },
  };
  const gate = { addressesOf: async () => ['127.0.0.1'], scope: { keepOut() {} } };
  const scan = { plan: { proxy: null, callback: null }, gate, notes: new Notebook(() => {}) };
  const callbacks = new Callbacks(scan as any, exchange as any);
  const [native, contained] = [new URL('http://127.0.0.1:3000'), new URL('http://127.0.0.1:8080')];
  await callbacks.issue(native);
  receive({ token: 'token', protocol: 'http', from: '127.0.0.1', atMs: 0 });
  expect(await callbacks.isReachableFrom(native, false)).toBe(true);
  expect(await callbacks.isReachableFrom(contained, false)).toBe(false);
});
