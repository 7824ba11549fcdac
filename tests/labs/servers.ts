import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createSecureServer } from 'node:http2';
import { createServer as createHttpsServer } from 'node:https';
import { createServer as createTcpServer, type Server, type Socket } from 'node:net';
import { createServer as createTlsServer, type TlsOptions } from 'node:tls';
import { atEnd } from '../support/resources.js';
import { freePort } from './ports.js';

export interface Lab {
  port: number;
  /** `host:port` */
  endpoint: string;
  connections: number;
  stop(): void;
}

export interface Where {
  host?: string;
  port?: number;
  tls?: TlsOptions;
  /** With `tls`: a site speaks HTTP/2 and nothing else, or HTTP/1.1 as well. */
  http2?: 'alone' | 'too';
}

async function listen(server: Server, { host = '127.0.0.1', port }: Where): Promise<Lab> {
  const sockets = new Set<Socket>();
  const chosen = port ?? (await freePort());
  const lab = {
    port: chosen,
    endpoint: `${host.includes(':') ? `[${host}]` : host}:${chosen}`,
    connections: 0,
    stop() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
  server.on('connection', (socket: Socket) => {
    lab.connections++;
    sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
  });
  await once(server.listen(chosen, host), 'listening');
  atEnd(lab.stop);
  return lab;
}

export function tcpLab(onConnection: (socket: Socket) => void, where: Where = {}): Promise<Lab> {
  const accept = (socket: Socket) => onConnection(socket.on('error', () => {}));
  return listen(where.tls ? createTlsServer(where.tls, accept) : createTcpServer(accept), where);
}

export function greeter(greeting: string | Buffer, where?: Where): Promise<Lab> {
  return tcpLab(
    (socket) =>
      socket.resume().write(typeof greeting === 'string' ? Buffer.from(greeting, 'latin1') : greeting),
    where,
  );
}

export type MockResponse =
  string | { status?: number; headers?: Record<string, string | string[]>; body?: string | Buffer };
/** A handler that returns nothing answers by itself, or never. */
export type Handler = (
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
) => MockResponse | undefined;

export interface Site extends Lab {
  origin: string;
  requests: { path: string; method: string; headers: IncomingMessage['headers']; at: number }[];
  paths(): string[];
  /** Set it to have the site answer late. */
  delayMs?: number;
  server: Server;
}

/** Headers that leave the passive checks nothing to find. */
export const HARDENED = {
  'content-security-policy': "default-src 'self'; frame-ancestors 'none'",
  'strict-transport-security': 'max-age=31536000',
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
};

/** A web site from its pages by path. `*` answers for every other path. */
export async function site(pages: Record<string, MockResponse | Handler>, where: Where = {}): Promise<Site> {
  const requests: Site['requests'] = [];
  const { tls, http2 } = where;
  const server = http2
    ? createSecureServer({ ...tls, allowHTTP1: http2 === 'too' })
    : tls
      ? createHttpsServer(tls)
      : createServer();
  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    requests.push({
      path: request.url!,
      method: request.method!,
      headers: request.headers,
      at: performance.now(),
    });
    const url = new URL(`http://lab.invalid${request.url}`);
    const page = pages[url.pathname] ?? pages['*'] ?? { status: 404 };
    const answer = typeof page === 'function' ? page(url, request, response) : page;
    if (answer === undefined) return;
    const { status = 200, headers = {}, body = '' } = typeof answer === 'string' ? { body: answer } : answer;
    const send = () => response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(body);
    if (made.delayMs) setTimeout(send, made.delayMs);
    else send();
  });
  const lab = await listen(server, where);
  const origin = `${where.tls ? 'https' : 'http'}://${lab.endpoint}`;
  const made: Site = Object.assign(lab, {
    origin,
    server,
    requests,
    paths: () => requests.map(({ path }) => path),
  });
  return made;
}

export function links(...urls: string[]): string {
  return urls.map((url) => `<a href="${url}">a link</a>`).join('\n');
}

export function typed(type: string, body: string | Buffer, headers = {}): MockResponse {
  return { headers: { 'content-type': type, ...headers }, body };
}

export function redirect(location: string, headers = {}): MockResponse {
  return { status: 302, headers: { location, ...headers } };
}

/** Paths that differ in their letters, which no crawler can deduplicate by shape. */
export function wordPaths(count: number): string[] {
  return Array.from(
    { length: count },
    (_, index) => `/p${String(index).replace(/\d/g, (digit) => 'ghijklmnop'[Number(digit)]!)}`,
  );
}
