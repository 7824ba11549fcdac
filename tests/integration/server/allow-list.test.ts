import { beforeAll, describe, expect, test } from 'vitest';
import { Reach } from '../../../src/core/platform/net/reach.js';
import { addSteps } from '../../../src/core/results/scans/reopen.js';
import { runScan } from '../../../src/core/results/scans/run-scan.js';
import { dnsLab } from '../../labs/dns.js';
import { links, redirect, site } from '../../labs/servers.js';
import { waitFor } from '../../support/resources.js';
import { finished, type Member, type TestServer, testServer } from '../../support/server.js';

const REFUSAL = /allow-list does not cover .* An admin can extend it/;

describe('on the decision alone', () => {
  const allows = (
    entries: string[],
    host: string,
    address: string,
    { hasOwnResolver = false, hasProxy = false } = {},
  ) => new Reach({ entries, hasOwnResolver, hasProxy }).allows({ host, port: 443 }, address);

  test('an empty list allows nothing, and a port that is listed only itself', () => {
    expect(allows([], '10.0.0.1', '10.0.0.1')).toBe(false);
    expect([
      allows(['a.test:443'], 'a.test', '10.0.0.1'),
      allows(['a.test:80'], 'a.test', '10.0.0.1'),
    ]).toEqual([true, false]);
  });

  test("a listed name opens no address that the user's own resolver gives it", () => {
    expect(allows(['a.test'], 'a.test', '10.9.9.9', { hasOwnResolver: true })).toBe(false);
    expect(allows(['10.0.0.0/24'], 'a.test', '10.0.0.1', { hasOwnResolver: true })).toBe(true);
  });

  test('a listed address opens no name that a proxy would look up again', () => {
    expect(allows(['10.0.0.0/24'], 'a.test', '10.0.0.1', { hasProxy: true })).toBe(false);
    expect(allows(['a.test'], 'a.test', '10.0.0.1', { hasProxy: true })).toBe(true);
  });

  test("a wildcard does not open the server's own machine", () => {
    expect([
      allows(['*.a.test'], 'x.a.test', '127.0.0.1'),
      allows(['*.a.test'], 'x.a.test', '10.0.0.1'),
    ]).toEqual([false, true]);
  });
});

describe('on a server', () => {
  let server: TestServer;
  let user: Member;
  beforeAll(async () => {
    server = await testServer();
    user = await server.user();
  });

  test('it starts empty: a user reaches only the practice site, whatever the tier, and an admin anything', async () => {
    const lab = await site({ '/': '<p>' });
    for (const target of [
      lab.origin,
      lab.endpoint,
      `localhost:${lab.port}`,
      `[::ffff:127.0.0.1]:${lab.port}`,
      '127.0.0.0/30',
      server.url,
    ]) {
      await expect(user.call('previewScan', { target }), target).rejects.toThrow(REFUSAL);
    }
    await expect(user.call('startScan', { target: lab.origin })).rejects.toThrow(REFUSAL);
    expect(lab.connections).toBe(0);

    const free = await server.user({ tier: 'Free' });
    expect(await finished(free, await free.call('startPracticeScan', {}))).toMatchObject({
      status: 'completed',
      project: 'demo',
    });
    expect((await free.call('getAccount', {})).usage.used).toBe(0);
    expect(
      (await (await server.user({ role: 'admin' })).call('previewScan', { target: lab.origin })).hosts,
    ).toBe(1);
  });

  test("a name that a wildcard lists and that is the server's own machine is refused with that reason", async () => {
    await server.allow('*.a.localhost');
    const reason = /a wildcard never opens an address of the server's own machine/;
    await expect(user.call('previewScan', { target: 'x.a.localhost:9' })).rejects.toThrow(reason);
    const unlisted = await user.call('previewScan', { target: 'x.b.localhost:9' }).catch(String);
    expect(unlisted).toMatch(REFUSAL);
    expect(unlisted).not.toMatch(reason);
  });

  test('no link, redirect, scope, port, description or sign-in page leads past it', async () => {
    const forbidden = await site({ '*': '<p>' });
    const allowed = await site({
      '/': links(`${forbidden.origin}/linked`, '/away'),
      '/away': redirect(`${forbidden.origin}/led`),
    });
    await server.allow(allowed.origin);
    const wide = { target: allowed.origin, scope: ['127.0.0.1'], ports: `${allowed.port},${forbidden.port}` };
    const openapi = [{ url: `${forbidden.origin}/openapi.json` }];
    const login = { url: `${forbidden.origin}/login`, user: 'a', password: 'made-up' };

    const { id } = await finished(
      user,
      await user.call('startScan', {
        ...wide,
        openapi,
        steps: ['port_scan', 'web_crawl', 'api_endpoint_discovery'],
      }),
    );
    await finished(user, await user.call('startScan', { ...wide, login, steps: ['web_crawl'] }));
    const report = await user.call('getResults', { id });
    expect(forbidden.connections).toBe(0);
    expect(report.ports.map(({ port }) => port)).toEqual([allowed.port]);
    expect(JSON.stringify([report.refused, report.coverage])).toContain("Outside this server's allow-list");
  });

  test('nor does a proxy or a resolver, at the start or later', async () => {
    const [allowed, proxy] = [await site({ '/': '<p>' }), await site({ '*': '<p>' })];
    const dns = await dnsLab(() => '127.0.0.1');
    await server.allow(allowed.origin, 'listed.test');
    const order = { target: allowed.origin, steps: ['web_crawl'] };

    await expect(user.call('startScan', { ...order, proxy: proxy.origin })).rejects.toThrow(
      /does not cover the proxy/,
    );
    await expect(
      user.call('startScan', { ...order, target: 'listed.test', resolver: dns.resolver }),
    ).rejects.toThrow(/does not cover the resolver/);
    expect(dns.asked).toEqual([]);
    const { id } = await finished(user, await user.call('startScan', order));
    const credentials = { proxy: proxy.origin };
    await expect(user.call('addSteps', { id, steps: ['xss_scan'], credentials })).rejects.toThrow(
      /does not cover the proxy/,
    );
    await expect(user.call('startRetest', { scan: id, credentials })).rejects.toThrow(
      /does not cover the proxy/,
    );

    await server.allow('listed.test', dns.resolver);
    await expect(
      user.call('startScan', {
        ...order,
        target: `http://listed.test:${proxy.port}`,
        resolver: dns.resolver,
      }),
    ).rejects.toThrow(REFUSAL);
    await expect(user.call('startRetest', { scan: id })).rejects.toThrow(REFUSAL);
    await expect(server.folder.call('startRetest', { scan: id })).rejects.toThrow(REFUSAL);
    expect(proxy.connections).toBe(0);
  });

  test('a scan that waited is judged by the list of the moment that it starts', async () => {
    const [stalled, lab] = [await site({ '*': () => undefined }), await site({ '/': '<p>' })];
    await server.set({ max_concurrent_scans: 1 });
    await server.allow(stalled.origin, lab.origin);
    const first = await user.call('startScan', {
      target: stalled.origin,
      steps: ['web_crawl'],
      timeout: 600,
    });
    await waitFor('the first scan', () => stalled.connections);
    const second = await user.call('startScan', { target: lab.origin, steps: ['web_crawl'] });
    await server.allow(stalled.origin);
    await user.call('cancelScan', { id: first.id });

    expect(await finished(user, second)).toMatchObject({
      status: 'failed',
      reason: expect.stringMatching(REFUSAL),
    });
    expect(lab.connections).toBe(0);
  });

  test("a member's proxy is not shown another's stored credentials, nor are the files that they gave", async () => {
    const [lab, proxy] = [await site({ '/': '<p>' }), await site({ '*': '<p>' })];
    await server.allow(lab.origin, proxy.origin);
    const member = await server.user();
    const project = (await user.call('createProject', { name: 'shared' })).id;
    await server.folder.call('updateProject', { id: project, members: [member.email] });
    const js_files = [{ name: '/home/a/app.js', content: 'var a;' }];
    const order = {
      project,
      target: lab.origin,
      steps: ['web_crawl', 'js_scan'],
      js_files,
      headers: ['Authorization: Bearer made-up-token'],
    };
    const { id } = await finished(user, await user.call('startScan', order));

    await expect(
      member.call('startRetest', { scan: id, credentials: { proxy: proxy.origin } }),
    ).rejects.toThrow("another user's credentials");
    expect((await user.call('listScanFiles', { id })).files).toContain('input-1-app.js');
    expect((await member.call('listScanFiles', { id })).files).not.toContain('input-1-app.js');
  });

  test('nor is a proxy that a member left in a scan shown the credentials that another gives later', async () => {
    const [lab, proxy] = [await site({ '/': '<p>' }), await site({ '*': '<p>' })];
    await server.allow(lab.origin, proxy.origin);
    const member = await server.user();
    const project = (await user.call('createProject', { name: 'proxied' })).id;
    await server.folder.call('updateProject', { id: project, members: [member.email] });
    const order = { project, target: lab.origin, steps: ['web_crawl'] };
    const [steps, headers] = [['js_scan'], ['Authorization: Bearer made-up-token']];

    const begun = await finished(member, await member.call('startScan', { ...order, proxy: proxy.origin }));
    const { id } = await finished(user, await user.call('startScan', order));
    await finished(
      member,
      await member.call('addSteps', { id, steps: ['xss_scan'], credentials: { proxy: proxy.origin } }),
    );
    for (const scan of [begun.id, id]) {
      await expect(user.call('addSteps', { id: scan, steps, credentials: { headers } })).rejects.toThrow(
        "another user's proxy",
      );
    }
  });

  test.for([
    [
      'credentials that the owner of the data folder gave later',
      '/',
      { headers: ['X-Api-Key: made-up-key'] },
    ],
    ['a token in a target', '/?access_token=made-up-token-5521', {}],
  ] as const)('a proxy is not shown %s', async ([, path, credentials]) => {
    const [lab, proxy] = [await site({ '/': '<p>' }), await site({ '*': '<p>' })];
    await server.allow(lab.origin, proxy.origin);
    const member = await server.user();
    const project = (await user.call('createProject', { name: `later ${path.length}` })).id;
    await server.folder.call('updateProject', { id: project, members: [member.email] });
    const order = { project, target: lab.origin + path, steps: ['web_crawl'], browser: false };
    const { id } = await finished(user, await user.call('startScan', order));
    const isLater = 'headers' in credentials;
    if (isLater) {
      await addSteps(server.store, id, ['js_scan'], { credentials: { headers: [...credentials.headers] } });
      for await (const _ of runScan(server.store, id));
    }
    await expect(
      (isLater ? user : member).call('addSteps', {
        id,
        steps: ['xss_scan'],
        credentials: { proxy: proxy.origin },
      }),
    ).rejects.toThrow('a proxy of yours would see');
  });
});
