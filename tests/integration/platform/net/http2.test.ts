import { constants, createSecureServer, type Http2ServerResponse } from 'node:http2';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import type { GateOptions } from '../../../../src/core/platform/net/gate.js';
import type { HttpRequest } from '../../../../src/core/platform/net/http-message.js';
import { LIMITS } from '../../../../src/core/shared/catalogue/limits.js';
import { scan } from '../../../../src/index.js';
import { certificate, type Identity } from '../../../labs/certificates.js';
import { nginx } from '../../../labs/daemons.js';
import { freePort } from '../../../labs/ports.js';
import { type Handler, links, site, tcpLab, wordPaths } from '../../../labs/servers.js';
import { gateTo } from '../../../support/gate.js';
import { lacks, programPath } from '../../../support/programs.js';
import { findingsOf, gapsIn } from '../../../support/reports.js';

let tls: Identity;
beforeAll(async () => {
  tls = await certificate();
});

async function serve(handler: Handler, http2: 'alone' | 'too' = 'alone', options?: Partial<GateOptions>) {
  const lab = await site({ '/': 'Home', '*': handler }, { tls, http2 });
  const { http } = gateTo([lab.origin], options);
  const send = (path: string, request?: Partial<HttpRequest>, wantsBody = true) =>
    http.send({ url: new URL(path, lab.origin), ...request }, { wantsBody: () => wantsBody });
  return { lab, send };
}

/** For a handler that answers by itself. */
function raw(answer: (response: Http2ServerResponse) => unknown): Handler {
  return (_url, _request, response) => void answer(response as unknown as Http2ServerResponse);
}

describe.concurrent('a server that speaks only HTTP/2', () => {
  test('is crawled and probed, and the evidence names the protocol', async () => {
    const lab = await site(
      { '/': links('/find?q=a'), '/find': (url) => `<p>${url.searchParams.get('q')}</p>`, '/admin': 'Staff' },
      { tls, http2: 'alone' },
    );
    const report = await scan(lab.origin, { browser: false, headers: ['TE: gzip'] });

    const { exchanges, command } = findingsOf(report, 'reflected-xss')[0]!.evidence;
    expect(exchanges[0]).toMatchObject({
      protocol: 'HTTP/2',
      request: expect.stringMatching(/^GET \/find\S+ HTTP\/2\n/),
      response: expect.stringMatching(/^HTTP\/2 200\n/),
    });
    expect(command).toContain('--http2');
    expect(report.urls.map(({ url }) => url)).toContain(`${lab.origin}/admin`);
    expect(gapsIn(report)).toEqual([]);
  });

  test.skipIf(lacks('chromium'))("gets the browser's traffic", async () => {
    process.env.PARAPET_CHROMIUM = programPath('chromium');
    const lab = await site(
      { '/': `<p>Hi</p><script>fetch(atob('${btoa('/menu')}'))</script>` },
      { tls, http2: 'alone' },
    );
    await scan(lab.origin, { steps: ['web_crawl'] });
    expect(lab.paths()).toContain('/menu');
  });

  test('is identified on a port, whether it refuses HTTP/1 or hangs up', async () => {
    const headers = { server: 'Caddy/2.7.6' };
    const refusing = await site({ '/': { headers } }, { tls, http2: 'alone' });
    const inner = createSecureServer(tls, (_, response) => response.writeHead(200, headers).end());
    inner.on('unknownProtocol', (socket) => socket.destroy());
    const curt = await tcpLab((socket) => inner.emit('connection', socket));
    const report = await scan('127.0.0.1', { steps: ['port_scan'], ports: `${refusing.port},${curt.port}` });
    const identity = { service: 'https', product: 'Caddy', version: '2.7.6' };
    expect(report.ports).toMatchObject([identity, identity]);
  });

  test('gets a Host header and TRACE too', async () => {
    const { send } = await serve((_, { method, headers }) => `${method} ${headers[':authority']}`);
    await send('/');
    expect(`${(await send('/a', { headers: { host: 'other.invalid' } })).body}`).toBe('GET other.invalid');
    expect(`${(await send('/a', { method: 'TRACE' })).body}`).toMatch(/^TRACE 127/);
  });

  test.sequential('is paced, on a connection that an unwanted body does not end', async () => {
    const rates = { rate: 20, connectRate: null, globalRate: null };
    const lab = await site({ '*': { status: 404, body: 'No' } }, { tls, http2: 'alone', host: '127.0.0.7' });
    const { http } = gateTo([lab.origin], { rates });
    for (const path of wordPaths(30)) await http.get(new URL(path, lab.origin), { wantsBody: () => false });
    const inFirstHalfSecond = lab.requests.filter(({ at }) => at < lab.requests[0]!.at + 500);
    expect(inFirstHalfSecond.length).toBeLessThan(25);
    expect(lab.connections).toBeLessThan(lab.requests.length);
  });

  test('is held to the size cap', async () => {
    const { send } = await serve(() => ({ body: Buffer.alloc(LIMITS.bodyBytes + 1e6) }));
    expect((await send('/a')).cut).toContain('larger than the limit');
  });

  test.sequential('is held to the time caps', async () => {
    const drip = raw((response) => response.write('a'));
    const { send } = await serve(
      (url, ...rest) => (url.pathname === '/drip' ? drip(url, ...rest) : undefined),
      'alone',
      { timeoutMs: 1500 },
    );
    await Promise.all([
      expect(send('/silent')).rejects.toThrow('within 1.5 s'),
      expect(send('/drip')).resolves.toMatchObject({ cut: expect.stringContaining('did not end') }),
      expect(send('/drip', {}, false)).resolves.toMatchObject({ status: 200 }),
    ]);
  });

  test('sees a cancelled request end', async () => {
    const [stop, onClose] = [new AbortController(), vi.fn()];
    const handler = raw((response) => {
      response.on('close', onClose);
      stop.abort(new Error('Stopped'));
    });
    const { send } = await serve(handler, 'alone', { signal: stop.signal });
    await expect(send('/a')).rejects.toThrow('Stopped');
    await vi.waitFor(() => expect(onClose).toHaveBeenCalled(), 10_000);
  });

  test.for<[string, (response: Http2ServerResponse) => void]>([
    ['resets the stream', ({ stream }) => stream.destroy(new Error('Broken'))],
    ['cancels the stream', ({ stream }) => stream.close(constants.NGHTTP2_CANCEL)],
    ['drops the connection', ({ stream }) => stream.session?.destroy()],
  ])('does not pass half a body for a whole one when it %s', async ([, breakOff]) => {
    const { send } = await serve(
      raw((response) => {
        response.writeHead(200, { 'content-length': 100 }).write('half');
        setTimeout(() => breakOff(response), 50);
      }),
    );
    expect((await send('/a')).cut).not.toBeNull();
  });

  test('has its body read whole before trailers', async () => {
    const { send } = await serve(
      raw((response) => {
        response.addTrailers({ 'server-timing': 'db;dur=5' });
        response.end('The page');
      }),
    );
    expect(`${(await send('/a')).body}`).toBe('The page');
  });
});

describe.concurrent('a server that offers both versions', () => {
  test('gets in HTTP/1.1 what needs it', async () => {
    const { send } = await serve((_, { httpVersion }) => httpVersion, 'too');
    const versionOf = async (...request: Parameters<typeof send>) => `${(await send(...request)).body}`;
    expect(await versionOf('/a')).toBe('2.0');
    expect(await versionOf('/a', { headers: { host: 'other.invalid' } })).toBe('1.1');
    expect(await versionOf('/a', { method: 'TRACE' })).toBe('1.1');
    expect(await versionOf('/a')).toBe('2.0');
  });

  test('has its headers read alike in each', async () => {
    const headers = { location: Buffer.from('/café').toString('latin1'), 'set-cookie': ['a=1', 'b=2'] };
    const { send } = await serve(() => ({ headers }), 'too');
    expect(await send('/a')).toMatchObject({ headers, isHttp2: true });
    expect(await send('/a', { method: 'TRACE' })).toMatchObject({ headers, isHttp2: false });
  });

  test('is read leniently in HTTP/1.1 when its HTTP/2 fails', async () => {
    const { send } = await serve((_, request, response) => {
      if (request.httpVersion === '1.1') request.socket.end('HTTP/1.1 200 OK\nA: b\n\nSloppy');
      else (response as unknown as Http2ServerResponse).stream.close(constants.NGHTTP2_HTTP_1_1_REQUIRED);
      return undefined;
    }, 'too');
    expect(`${(await send('/a')).body}`).toBe('Sloppy');
  });

  test.skipIf(lacks('nginx'))('shows header injection, and may end connections as it likes', async () => {
    const [port, brief] = [await freePort(), await freePort()];
    const common = { identities: [tls], http2: true };
    await nginx([
      { ...common, port, directives: 'location /out/ { add_header x-to $uri; return 200 Hello; }' },
      { ...common, port: brief, directives: 'keepalive_requests 1;' },
    ]);
    const origin = `https://127.0.0.1:${port}`;
    const { http } = gateTo([origin, `https://127.0.0.1:${brief}`]);
    expect((await http.get(new URL(origin))).isHttp2).toBe(true);
    expect((await http.get(new URL(`${origin}/out/a%0D%0Ax-own:%201`))).headers['x-own']).toBe('1');
    expect(`${(await http.get(new URL(`https://127.0.0.1:${brief}`))).body}`).toContain('Hello');
  });
});
