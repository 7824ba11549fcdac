import { expect, test } from 'vitest';
import { createOwnerLink } from '../../../src/core/access/accounts/links.js';
import { unseal } from '../../../src/core/platform/store/vault.js';
import { SESSION_KEY_HEADER } from '../../../src/core/shared/contracts/account.js';
import { CALL_NAMES, endpointOf } from '../../../src/core/shared/contracts/api/index.js';
import { site } from '../../labs/servers.js';
import { openTab } from '../../support/browser.js';
import { lacks } from '../../support/programs.js';
import { testServer } from '../../support/server.js';
import { refusal } from './support.js';

test.skipIf(lacks('chromium'))('another port is sent the cookies, and can do nothing with them', async () => {
  const server = await testServer();
  const other = await site({ '*': '<title>Other</title>' });
  const tab = await openTab(server.url);
  tab.allow(new RegExp(`Asked for ${other.origin}`));
  await tab.go((await createOwnerLink(server.db, server.url, '/account')).link.slice(server.url.length));
  await tab.sees('A new password ends your other sessions.');

  const visit = await tab.page.context().newPage();
  await visit.goto(other.origin);
  expect(await visit.evaluate('document.cookie + Object.keys(localStorage)')).toBe('');
  const { cookie = '', [SESSION_KEY_HEADER]: leaked } = other.requests[0]!.headers;
  const values = cookie.split('; ').map((pair) => decodeURIComponent(pair.slice(pair.indexOf('=') + 1)));
  expect([values.length, leaked]).toEqual([2, undefined]);

  // A server can forge whatever headers a browser would send.
  const send = (method: string, path: string, headers: object, body?: object) =>
    fetch(server.url + path, {
      method,
      headers: {
        cookie,
        origin: server.url,
        'sec-fetch-site': 'same-origin',
        ...(body && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: body && JSON.stringify(body),
    });
  const guesses = [{}, { [SESSION_KEY_HEADER]: '0'.repeat(64) }, { [SESSION_KEY_HEADER]: 'x' }];
  const guarded = CALL_NAMES.map(endpointOf).filter(({ access }) => access !== 'public');
  expect(new Set(guarded.map(({ response }) => response))).toContain('events');
  expect(new Set(guarded.map(({ response }) => response))).toContain('file');
  for (const headers of [...guesses, ...values.map((value) => ({ authorization: `Bearer ${value}` }))]) {
    for (const { method, path } of guarded)
      expect((await send(method, path.replace(/:\w+/g, 'x'), headers)).status, `${method} ${path}`).toBe(401);
    for (const refresh_token of [undefined, ...values]) {
      const { status } = await send('POST', '/auth/v1/token', headers, {
        grant_type: 'refresh_token',
        refresh_token,
      });
      expect([400, 401]).toContain(status);
    }
  }

  // The same cookies do work with the page's key, and the key does not without them.
  const key = await tab.page.evaluate<string>("localStorage.getItem('parapet.session-key')");
  expect((await send('GET', '/auth/v1/user', { [SESSION_KEY_HEADER]: key })).status).toBe(200);
  expect((await send('GET', '/auth/v1/user', { [SESSION_KEY_HEADER]: key, cookie: '' })).status).toBe(401);
  expect(values.map((value) => unseal(value, key)?.slice(0, 4)).sort()).toEqual(['ppa_', 'ppr_']);

  // The session goes on in a new tab, through a renewal, and after a reload.
  // The first tab may make a call before the session is renewed.
  tab.allow(refusal(401, ''));
  await server.db.updateTable('sessions').set({ access_expires_at: '2020-01-01T00:00:00.000Z' }).execute();
  await visit.goto(`${server.url}/account`);
  await visit.getByText('A new password ends your other sessions.').first().waitFor();
  await tab.page.reload();
  await tab.sees('A new password ends your other sessions.');
});
