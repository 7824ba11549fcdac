import { gzipSync } from 'node:zlib';
import type { Response } from 'playwright-core';
import { beforeAll, describe, expect, it } from 'vitest';
import { ROUTES } from '../../../src/web/app/routes.js';
import { openTab } from '../../support/browser.js';
import { lacks } from '../../support/programs.js';
import { type TestServer, testServer } from '../../support/server.js';
import { refusal, signIn } from './support.js';

const FIRST_LOAD_BYTES = 200_000;

let server: TestServer;
beforeAll(async () => {
  server = await testServer();
});

it('serves the page afresh under a strict policy, and its files compressed and for good', async () => {
  const page = await fetch(`${server.url}/scan`);
  expect(page.headers.get('cache-control')).toBe('no-cache');
  expect(page.headers.get('content-security-policy')).toMatch(/^(?!.*unsafe).*script-src 'self'/);

  const script = server.url + /src="([^"]+)"/.exec(await page.text())![1];
  for (const encoding of ['br', 'gzip']) {
    const { headers } = await fetch(script, { headers: { 'accept-encoding': encoding } });
    expect(headers.get('content-encoding')).toBe(encoding);
    expect(headers.get('cache-control')).toContain('immutable');
  }
  for (const path of ['/static/gone.js', '/static/..%2findex.html', '/api/v1/nothing']) {
    const response = await fetch(server.url + path);
    expect([403, 404], path).toContain(response.status);
    expect(response.headers.get('content-type')).toContain('application/json');
  }
});

describe.skipIf(lacks('chromium'))('in a browser', () => {
  it('loads every page directly, within the budget of script', async () => {
    const admin = await server.user({ role: 'admin' });
    const findings = JSON.stringify({
      version: '2.1.0',
      runs: [{ tool: { driver: { name: 'a' } }, results: [] }],
    });
    const tab = await openTab(server.url);
    const session = await signIn(tab, server, admin);
    const imported = await tab.page.request.post(`${server.url}/api/v1/imports`, {
      headers: { origin: server.url, ...session },
      multipart: { file: { name: 'a.sarif', mimeType: 'application/json', buffer: Buffer.from(findings) } },
    });
    const { scan } = await imported.json();

    let scripts: Response[] = [];
    tab.page.on(
      'response',
      (response) => response.request().resourceType() === 'script' && scripts.push(response),
    );
    const sizes = new Map<string, number>();
    for (const pattern of Object.keys(ROUTES)) {
      const path = pattern === '/results' ? `/results?jobId=${scan.id}` : pattern.replace(':id', scan.id);
      scripts = [];
      await tab.go(path);
      expect.soft(await tab.page.getByText('Page not found').count(), path).toBe(0);
      expect.soft(tab.path().split('?')[0]).toBe(path === '/auth' ? '/' : path.split('?')[0]);

      let bytes = 0;
      for (const script of scripts) {
        if (!sizes.has(script.url())) sizes.set(script.url(), gzipSync(await script.body()).length);
        bytes += sizes.get(script.url())!;
      }
      expect(bytes).toBeGreaterThan(0);
      expect
        .soft(bytes, `${path}: ${scripts.map((script) => script.url().split('/').at(-1))}`)
        .toBeLessThanOrEqual(FIRST_LOAD_BYTES);
    }
  });

  it('has a page for an unknown address', async () => {
    const tab = await openTab(server.url);
    tab.allow(refusal(404, '/no/such/page'));
    await tab.go('/no/such/page');
    await tab.sees('Oops! Page not found');
    await tab.inspect('not-found');
    await tab.press('Return to Home');
    await tab.sees('Get Started');
  });
});
