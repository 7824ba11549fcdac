import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { connect } from 'node:net';
import { text as bodyOf } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import type { WebSocketClient } from '../../../../src/core/platform/net/http/web-socket.js';
import { NEVER_ABORTS } from '../../../../src/core/shared/support/abort.js';
import { scan } from '../../../../src/index.js';
import { certificate } from '../../../labs/certificates.js';
import { freePort } from '../../../labs/ports.js';
import { links, redirect, site, type Where, wordPaths } from '../../../labs/servers.js';
import { acceptWebSockets } from '../../../labs/web-sockets.js';
import { Cli } from '../../../support/cli.js';
import { gateTo } from '../../../support/gate.js';
import { checksIn } from '../../../support/reports.js';
import { atEnd } from '../../../support/resources.js';

const PASSWORD = 'correct-horse-7';

/** Its sessions end after 50 requests. The last page has a flaw. */
async function membersSite(landing: string, where?: Where) {
  const [sessions, tokens, pages] = [new Map<string, number>(), new Set<string>(), wordPaths(150)];
  const seen = { signIns: 0, served: new Set<string>() };
  const lab = await site(
    {
      '/welcome': 'A public page',
      '/enter'(_url, request, response) {
        const token = randomUUID();
        if (request.method === 'GET') {
          tokens.add(token);
          return `<form method="post"><input type="hidden" name="t" value="${token}"><input name="who"><input type="password" name="pw"></form>`;
        }
        bodyOf(request).then((body) => {
          seen.signIns++;
          const fields = new URLSearchParams(body);
          if (
            !tokens.delete(fields.get('t')!) ||
            fields.get('who') !== 'ann' ||
            fields.get('pw') !== PASSWORD
          ) {
            return response.writeHead(302, { location: '/enter?failed' }).end();
          }
          sessions.set(`id=${token}`, 50);
          return response.writeHead(302, { location: landing, 'set-cookie': `id=${token}` }).end();
        }, response.destroy);
        return undefined;
      },
      '*'(url, { headers: { cookie = '' } }) {
        const left = sessions.get(cookie) ?? 0;
        if (left === 0) return redirect('/enter', { 'set-cookie': 'id=foreign' });
        sessions.set(cookie, left - 1);
        seen.served.add(url.pathname);
        if (url.pathname === '/') return `${links(...pages, '/logout')}<a href="/x9">Sign out</a>`;
        return url.pathname === pages.at(-1)
          ? links('/echo?q=1')
          : `Hello ${url.searchParams.get('q')}, ${cookie}`;
      },
    },
    where,
  );
  return { lab, seen, pages };
}

describe('signing in through a form', () => {
  test.for([
    ['/', 'HTTP/1.1'],
    ['/welcome', 'HTTP/2'],
  ] as const)(
    'a lost session is renewed and nothing is missed (landing on %s, in %s)',
    async ([landing, protocol]) => {
      const where = protocol === 'HTTP/2' ? { tls: await certificate(), http2: 'alone' as const } : {};
      const { lab, seen, pages } = await membersSite(landing, where);
      const report = await scan(lab.origin, {
        steps: ['xss_scan'],
        login: { url: '/enter', user: 'ann', password: PASSWORD },
      });

      expect(pages.filter((path) => !seen.served.has(path))).toEqual([]);
      expect(lab.paths().filter((path) => path === '/logout' || path === '/x9')).toEqual([]);
      expect([checksIn(report), report.scan.status]).toEqual([['reflected-xss'], 'completed']);
      expect(seen.signIns).toBeGreaterThanOrEqual(3);
      expect(JSON.stringify(report)).not.toContain(PASSWORD);
      expect(report.findings[0]!.evidence.exchanges[0]).toMatchObject({
        protocol,
        response: expect.stringContaining(', id=[redacted]'),
      });
    },
  );

  test('a wrong password is tried once, and stops the scan with its reason', async () => {
    const { lab, seen } = await membersSite('/');
    const args = [
      'scan',
      lab.origin,
      '--login-url',
      `${lab.origin}/enter`,
      '--login-user',
      'ann',
      '-f',
      'json',
    ];
    const { exitCode, stdout } = await new Cli().run(args, {
      env: { PARAPET_LOGIN_PASSWORD: 'wrong-horse' },
    });

    expect([exitCode, seen.signIns]).toEqual([4, 1]);
    expect(JSON.parse(stdout).scan).toMatchObject({
      status: 'failed',
      reason: expect.stringMatching(/sign-in failed.*password/),
    });
  });

  test('the password goes to no other origin, even one in scope', async () => {
    const other = await site({ '*': 'thanks' });
    const lab = await site({
      '*': `<form method="post" action="${other.origin}"><input name="u"><input type="password" name="p"></form>`,
    });
    const report = await scan(lab.origin, {
      scope: [other.origin],
      login: { url: '/', user: 'ann', password: PASSWORD },
    });
    expect([other.connections, report.scan.status]).toEqual([0, 'failed']);
  });
});

test('HTTP, HTTPS, HTTP/2 and WebSockets go through a proxy, which is asked for nothing out of scope', async () => {
  const [asked, port] = [[] as string[], await freePort()];
  const proxy = createServer((request, response) => {
    asked.push(`${request.url} ${request.headers['proxy-authorization']}`);
    request.pipe(
      forward(request.url!, (answer) => answer.pipe(response.writeHead(answer.statusCode!, answer.headers))),
    );
  }).on('connect', ({ url }, client) => {
    asked.push(`CONNECT ${url}`);
    const server = connect(Number(url!.split(':')[1]), '127.0.0.1', () =>
      client.write('HTTP/1.1 200 OK\r\n\r\n'),
    );
    client
      .on('error', () => {})
      .pipe(server.on('error', () => {}))
      .pipe(client);
  });
  await once(proxy.listen(port, '127.0.0.1'), 'listening');
  atEnd(() => proxy.close().closeAllConnections());

  const other = await site({});
  const pages = { '/': links('/a', other.origin), '/a': 'a' };
  const [plain, secure] = [await site(pages), await site(pages, { tls: await certificate() })];
  const http2 = await site(pages, { tls: await certificate(), http2: 'alone' });
  const report = await scan([plain.origin, secure.origin, http2.origin], {
    steps: ['web_crawl'],
    proxy: `http://u:p@127.0.0.1:${port}`,
  });

  expect(report.urls.map(({ status }) => status)).toEqual([200, 200, 200, 200, 200, 200]);
  expect(asked).toEqual(
    expect.arrayContaining([
      `${plain.origin}/a Basic dTpw`,
      `CONNECT ${secure.endpoint}`,
      `CONNECT ${http2.endpoint}`,
    ]),
  );
  expect(asked.filter((line) => line.includes(plain.origin))).toHaveLength(plain.requests.length);
  expect(asked.join()).not.toContain(other.endpoint);

  for (const lab of [plain, secure]) {
    acceptWebSockets(lab, (text) => `${text} too`);
    const { http } = gateTo([lab.origin], { proxy: { host: '127.0.0.1', port, authorization: null } });
    const reply = new Promise((onMessage, reject) => {
      const webSocket: WebSocketClient = {
        protocols: [],
        signal: NEVER_ABORTS,
        onOpen: (send) => send('hello'),
        onMessage,
        onClose() {},
      };
      http.send({ url: new URL(lab.origin) }, { webSocket }).catch(reject);
    });
    expect([await reply, asked.at(-1)]).toEqual(['hello too', `CONNECT ${lab.endpoint}`]);
  }
});

test.for([undefined, 'alone'] as const)(
  'a client certificate opens a site that demands one, and --ca makes its authority trusted (HTTP/2: %s)',
  async (http2) => {
    const authority = await certificate({ names: ['authority.test'], isAuthority: true });
    const [server, client] = [
      await certificate({ issuer: authority }),
      await certificate({ names: ['ann'], issuer: authority }),
    ];
    const lab = await site(
      { '/': 'hello' },
      { tls: { ...server, ca: authority.cert, requestCert: true }, http2 },
    );
    const args = [lab.origin, '--steps', 'web_crawl,ssl_analysis'];
    const cli = new Cli();

    expect((await cli.scan(args)).urls).toEqual([]);
    const report = await cli.scan([
      ...args,
      '--client-cert',
      client.certFile,
      '--client-key',
      client.keyFile,
      '--ca',
      authority.certFile,
    ]);
    expect(report).toMatchObject({ urls: [{ status: 200 }], tls: [{ certificate: { trusted: true } }] });
  },
);
