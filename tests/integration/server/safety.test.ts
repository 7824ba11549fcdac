import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, test } from 'vitest';
import { SESSION_KEY_HEADER } from '../../../src/core/shared/contracts/account.js';
import { ApiClient } from '../../../src/index.js';
import { certificate } from '../../labs/certificates.js';
import { site } from '../../labs/servers.js';
import { nucleiLines } from '../../labs/tool-reports.js';
import { atEnd, scratchFolder } from '../../support/resources.js';
import {
  fileOf,
  finished,
  type Member,
  PASSWORD,
  statusOf,
  type TestServer,
  testServer,
  textOf,
} from '../../support/server.js';

let server: TestServer;
let admin: Member;
beforeAll(async () => {
  server = await testServer();
  admin = await server.user({ role: 'admin' });
});

/** With headers that `fetch` would not let through. */
function send(
  method: string,
  path: string,
  headers: Record<string, string> = {},
  body?: unknown,
  { url } = server,
) {
  return new Promise<{ status: number; headers: any; text: string }>((resolve, reject) => {
    const typed = body === undefined ? headers : { 'content-type': 'application/json', ...headers };
    request(url, { method, path, headers: typed, agent: false }, async (response) =>
      resolve({ status: response.statusCode!, headers: response.headers, text: await text(response) }),
    )
      .on('error', reject)
      .end(typeof body === 'object' ? JSON.stringify(body) : body);
  });
}

const bearer = () => ({ authorization: `Bearer ${admin.accessToken}` });

describe('against a web page', () => {
  test('a name that was rebound to loopback gets nothing, until an admin gives it to the server', async () => {
    const status = async (host: string, path = '/api/v1/site') => (await send('GET', path, { host })).status;
    for (const path of ['/api/v1/site', '/', '/nowhere'])
      expect(await status('rebound.test:7272', path)).toBe(403);
    expect(await status('localhost.rebound.test')).toBe(403);
    expect([await status('localhost:1'), await status('[::1]:1'), await status('127.0.0.1')]).toEqual([
      200, 200, 200,
    ]);

    await server.set({ site_url: 'https://parapet.example.test' });
    expect(await status('Parapet.example.test')).toBe(200);
    const { text: issued } = await send(
      'POST',
      '/auth/v1/admin/generate_link',
      { ...bearer(), host: 'localhost:1' },
      { user: admin.email },
    );
    expect(JSON.parse(issued).link).toMatch(/^https:\/\/parapet\.example\.test\/auth#/);
    await server.folder.call('resetSetting', { key: 'site_url' });
  });

  test('cookies are HttpOnly and SameSite, and serve only pages of this very origin', async () => {
    const own = { origin: server.url };
    const signedIn = await send('POST', '/auth/v1/token', own, {
      email: admin.email,
      password: PASSWORD,
      cookies: true,
    });
    expect(signedIn.text).not.toMatch(/pp[ar]_/);
    expect(signedIn.headers['set-cookie']).toEqual(
      Array(2).fill(expect.stringMatching(/HttpOnly; SameSite=Strict$/)),
    );
    const cookiesOf = (response: typeof signedIn) =>
      response.headers['set-cookie'].map((line: string) => line.split(';')[0]).join('; ');
    const key = { [SESSION_KEY_HEADER]: signedIn.headers[SESSION_KEY_HEADER] };
    const session = { cookie: cookiesOf(signedIn), ...key };
    const write = async (headers: object) =>
      (await send('PUT', '/auth/v1/user', { ...session, ...headers }, { full_name: 'A' })).status;

    expect(await write(own)).toBe(200);
    for (const origin of ['http://elsewhere.test', 'http://127.0.0.1:1', 'null'])
      expect(await write({ origin })).toBe(403);
    const ofProxy = {
      ...session,
      authorization: `Basic ${btoa('a:made-up')}`,
      'sec-fetch-site': 'same-site',
    };
    expect((await send('GET', '/auth/v1/user', ofProxy)).status).toBe(403);
    expect(await write({})).toBe(403);
    expect((await send('GET', '/auth/v1/user', { ...session, 'sec-fetch-site': 'same-site' })).status).toBe(
      403,
    );
    expect(
      (
        await send(
          'POST',
          '/auth/v1/token',
          { origin: 'http://elsewhere.test' },
          { email: admin.email, password: PASSWORD },
        )
      ).status,
    ).toBe(403);
    expect((await send('POST', '/auth/v1/signup', { 'content-type': 'text/plain' }, '{}')).status).toBe(415);
    expect(
      (await send('OPTIONS', '/auth/v1/user', { origin: 'http://elsewhere.test' })).headers,
    ).not.toHaveProperty('access-control-allow-origin');

    const renewed = await send(
      'POST',
      '/auth/v1/token',
      { ...own, ...session },
      { grant_type: 'refresh_token' },
    );
    expect([renewed.status, /pp[ar]_/.test(renewed.text)]).toEqual([200, false]);
    const signedOut = await send(
      'POST',
      '/auth/v1/logout',
      { ...own, ...key, cookie: cookiesOf(renewed) },
      '',
    );
    expect(cookiesOf(signedOut)).not.toContain('sealed');
    expect(await write({ ...own, cookie: cookiesOf(renewed) })).toBe(401);
  });

  test('responses carry a strict policy, and what users or targets wrote is only ever a download', async () => {
    const markup = '<script>alert(1)</script>';
    const attachments = [{ name: '../a"\r\nx: <b>.html', content: btoa(markup) }];
    const finding = await admin.call('addFinding', {
      title: `=cmd|${markup}`,
      severity: 'low',
      location: 'a.test',
      attachments,
    });

    const missing = await send('GET', `/api/v1/findings/${encodeURIComponent(markup)}`, bearer());
    expect(missing.headers).toMatchObject({
      'content-type': expect.stringContaining('application/json'),
      'x-content-type-options': 'nosniff',
      'cache-control': 'no-store',
    });
    expect(missing.headers['content-security-policy']).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
    expect(missing.headers['content-security-policy']).not.toMatch(/unsafe|upgrade-insecure/);
    for (const path of [
      `/api/v1/attachments/${finding.attachments[0]!.id}`,
      '/api/v1/reports/download?format=html',
    ]) {
      expect((await send('GET', path, bearer())).headers).toMatchObject({
        'content-disposition': expect.stringMatching(
          /^attachment; filename="[\w.-]+"; filename\*=UTF-8''[%\w]+$/,
        ),
        'content-security-policy': "default-src 'none'; sandbox",
        'x-content-type-options': 'nosniff',
      });
    }
    expect(await textOf(await admin.call('downloadReport', { format: 'html' }))).not.toContain(markup);
    expect(await textOf(await admin.call('downloadReport', { format: 'csv' }))).toContain(`'=cmd|`);
  });
});

describe('against a remote user', () => {
  test('no field names a file of the server', async () => {
    const [lab, folder] = [await site({ '*': '<p>' }), scratchFolder()];
    const secret = join(folder, 'secret.txt');
    writeFileSync(secret, 'canary-of-the-server');
    const order = { target: lab.origin, steps: ['content_discovery', 'api_endpoint_discovery'] };

    for (const field of [
      'wordlist',
      'openapi',
      'templates',
      'js_files',
      'client_certificate',
      'ca',
      'home',
      'browser',
    ]) {
      expect(await statusOf(admin.call('previewScan', { ...order, [field]: secret })), field).toBe(400);
    }
    for (const target of [secret, `file://${secret}`])
      expect(await statusOf(admin.call('previewScan', { target }))).toBe(400);
    for (const url of [secret, `file://${secret}`])
      expect(await statusOf(admin.call('previewScan', { ...order, openapi: [{ url }] }))).toBe(400);
    expect(await statusOf(admin.call('previewScan', { ...order, uploads: [secret] }))).toBe(404);

    const { id } = await finished(
      admin,
      await admin.call('startScan', { ...order, wordlist: { name: secret, content: 'given' } }),
    );
    expect(lab.paths()).toContain('/given');
    expect(lab.paths().join()).not.toContain('canary');
    for (const name of [secret, '../secret.key', '..%2fparapet.db', 'secret.key'])
      expect(await statusOf(admin.call('getScanFile', { id, name }))).toBe(404);
    expect((await send('GET', `/scan/file/../../${secret}`, bearer())).status).toBe(404);
    expect(await textOf(await admin.call('getScanFile', { id, name: 'input-1-secret.txt' }))).toBe('given');

    await admin.call('importResults', {}, fileOf(nucleiLines([{ host: 'a.test' }]), join(folder, 'written')));
    expect(readdirSync(folder)).toEqual(['secret.txt']);
    expect(readdirSync(join(server.home, 'spool'))).toEqual([]);
  });

  test('no target or header reaches a shell, by any of the routes that start a scan', async () => {
    const canary = join(scratchFolder(), 'ran');
    for (const name of ['startScan', 'startLiveScan', 'startJob'] as const) {
      for (const target of [`a.test;touch${canary}`, '$(id).a.test', '--help', '`id`']) {
        expect(await statusOf(admin.call(name, { target })), target).toBe(400);
      }
    }
    const lab = await site({ '/': '<p>' });
    const header = `$(touch ${canary}) {{7*7}} \${HOME}`;
    await expect(
      admin.call('startScan', { target: lab.origin, headers: ['A: b\r\nC: d'] }),
    ).rejects.toMatchObject({ status: 400 });
    await finished(
      admin,
      await admin.call('startScan', {
        target: lab.origin,
        steps: ['web_crawl'],
        headers: [`X-Note: ${header}`],
      }),
    );
    expect(lab.requests[0]!.headers['x-note']).toBe(header);
    expect(existsSync(canary)).toBe(false);
  });

  test('metadata addresses stay refused, even to an admin and under an allow-list', async () => {
    await server.allow('169.254.0.0/16');
    for (const client of [admin, await server.user()]) {
      await expect(client.call('previewScan', { target: 'http://169.254.169.254/' })).rejects.toThrow(
        'metadata address',
      );
    }
  });

  test('a body is judged by its size before it is read, and a bad one gets a clear answer', async () => {
    const claimed = (bytes: number) => ({ 'content-type': 'application/json', 'content-length': `${bytes}` });
    expect((await send('POST', '/auth/v1/token', claimed(2 << 20), '{')).status).toBe(413);
    expect((await send('POST', '/api/v1/scans', claimed(50 << 20), '{')).status).toBe(401);
    expect((await send('POST', '/api/v1/scans', { ...bearer(), ...claimed(101 << 20) }, '{')).status).toBe(
      413,
    );
    for (const body of ['{', '[]', 'null', '{"__proto__":{"role":"admin"}}', '{"name":5}']) {
      const { status, text } = await send('POST', '/api/v1/projects', bearer(), body);
      expect([status, JSON.parse(text).error.code], body).toEqual([400, 'invalid']);
    }
    for (const query of [
      'limit=0',
      'limit=1001',
      'page=x',
      'severity=dire',
      'sort=id;drop',
      'unknown=1',
      'constructor=1',
    ]) {
      expect((await send('GET', `/api/v1/findings?${query}`, bearer())).status, query).toBe(400);
    }
    for (const type of ['application/json', 'multipart/form-data', 'multipart/form-data; boundary=a']) {
      expect(
        (await send('POST', '/api/v1/imports', { ...bearer(), 'content-type': type }, '{}')).status,
        type,
      ).toBe(400);
    }
  });

  test('a body that is too deep to hand to a helper process is refused', async () => {
    const body = `{"scans": [], "findings": ${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
    const { status, text } = await send('POST', '/api/v1/retests/report', bearer(), body);
    expect([status, JSON.parse(text).error.message]).toEqual([400, 'The request is nested too deeply.']);
  });

  test("a project's rules are bounded, and a refusal lists only the first faults", async () => {
    const allow = Array.from({ length: 10_001 }, (_, index) => `host${index}.test`);
    expect(await statusOf(admin.call('createProject', { name: 'long', allow }))).toBe(400);
    const { text } = await send('POST', '/api/v1/projects', bearer(), {
      name: 'a',
      hours: Array(50).fill(1),
    });
    expect(JSON.parse(text).error.message).toMatch(/hours\.9: [^;]+; and 40 more$/);
  });

  test('a path that cannot be decoded gets the usual error', async () => {
    const { status, text } = await send('GET', '/api/v1/scans/%zz', bearer());
    expect([status, JSON.parse(text).error.code]).toEqual([400, 'invalid']);
  });

  test('a large body reads the same as a small one', async () => {
    const padded = (json: string) => `\ufeff${json}${' '.repeat(2 << 20)}`;
    const created = await send('POST', '/api/v1/projects', bearer(), padded('{"name":"Größe"}'));
    expect(JSON.parse(created.text).name).toBe('Größe');
    for (const body of ['{', '[]', '{"name":"a","__proto__":{}}'])
      expect((await send('POST', '/api/v1/projects', bearer(), padded(body))).status, body).toBe(400);
  });

  test('an archive or an entity is not expanded', async () => {
    const entities = `<?xml version="1.0"?><!DOCTYPE nmaprun [<!ENTITY a SYSTEM "file://${server.home}/secret.key">]><nmaprun args="&a;"></nmaprun>`;
    for (const content of ['PK\x03\x04'.padEnd(200, '\0'), entities]) {
      await expect(admin.call('importResults', {}, fileOf(content))).rejects.toThrow('cannot be imported');
    }
  });
});

describe('where it runs', () => {
  test('sign-up and tier changes start off beyond loopback or behind a proxy, until an admin says otherwise', async () => {
    const isOpen = async (on: TestServer, headers = {}) =>
      JSON.parse((await send('GET', '/api/v1/site', headers, undefined, on)).text).registration_enabled;
    expect([await isOpen(server), await isOpen(server, { 'x-forwarded-for': '10.0.0.1' })]).toEqual([
      true,
      false,
    ]);

    const exposed = await testServer({ host: '127.0.0.1', trustProxy: ['127.0.0.1'] });
    const user = await exposed.user({ tier: 'Free' });
    const attempts = () =>
      Promise.all(
        [
          exposed.anonymous.call('signUp', { email: 'a@example.test', password: PASSWORD }),
          user.call('changeTier', { tier: 'Team' }),
        ].map(statusOf),
      );
    expect(await attempts()).toEqual([403, 403]);
    await exposed.set({ registration_enabled: 'true', tier_changes_enabled: true });
    expect(await attempts()).toEqual([200, 200]);

    const everywhere = await testServer({ host: '0.0.0.0' });
    const { port } = everywhere.app.server.address() as { port: number };
    expect(await isOpen({ ...everywhere, url: `http://127.0.0.1:${port}` })).toBe(false);
  });

  test('a proxy that adds no header, as nginx by default, turns them off too', async () => {
    const socket = connect(Number(new URL(server.url).port), '127.0.0.1');
    socket.write('GET /api/v1/site HTTP/1.0\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n');
    expect(await text(socket)).toContain('"registration_enabled":false,"tier_changes_enabled":false');
  });

  test('it serves TLS from certificate files, which a client verifies', async () => {
    const { cert, key } = await certificate();
    const secure = await testServer({ tls: { cert, key } });
    const trusting = new ApiClient({ baseUrl: secure.url, ca: cert });
    atEnd(() => trusting.close());

    expect(secure.url).toMatch(/^https:/);
    expect((await trusting.call('getHealth', {})).status).toBe('ok');
    await expect(secure.anonymous.call('getHealth', {})).rejects.toThrow('NODE_EXTRA_CA_CERTS');
  });

  test('each installation makes its own key, and has no account that can be signed in to', async () => {
    const fresh = await testServer();
    await fresh.folder.call('upload', { kind: 'js', name: 'a.json', content: '[]' });
    await server.folder.call('upload', { kind: 'js', name: 'a.json', content: '[]' });
    const keyOf = ({ home }: TestServer) => readFileSync(join(home, 'secret.key'), 'utf8');

    expect(keyOf(fresh)).not.toBe(keyOf(server));
    expect(statSync(join(fresh.home, 'secret.key')).mode & 0o777).toBe(0o600);
    expect((await fresh.folder.call('listUsers', {})).users).toMatchObject([
      { email: null, has_password: false },
    ]);
  });
});
