import type { Socket } from 'node:net';
import { NetError } from '../errors.js';
import type { HttpRequest } from '../http-message.js';
import { type Alpn, EITHER_HTTP, negotiated } from '../tls.js';

export type Connect = (origin: URL, alpn: Alpn[]) => Promise<Socket>;

/** HTTP/2 has no lines, so only HTTP/1.1 can show what a line break in an input does to a response. */
const LINE_BREAK = /%0[ad]/i;
const FORBIDDEN_IN_HTTP2 = ['te', 'http2-settings', 'proxy-connection'];

export class Http1Refused extends Error {}

/** Learns which versions of HTTP each origin speaks, and says which requests are better sent in HTTP/1.1. */
export class Versions {
  /** For origins that chose HTTP/2. It is `failing` once an exchange broke, and `alone` where HTTP/1.1 is refused. */
  private readonly http2 = new Map<string, 'working' | 'failing' | 'alone'>();

  constructor(private readonly connect: Connect) {}

  needsHttp1(origin: string, { url, method, headers, body = '' }: HttpRequest): boolean {
    const state = this.http2.get(origin);
    if (state !== 'working') return state === 'failing';
    return method === 'TRACE' || headers?.host !== undefined || LINE_BREAK.test(url.href + body);
  }

  noteHttp2Failure(origin: string): void {
    if (this.http2.get(origin) === 'working') this.http2.set(origin, 'failing');
  }

  async connectEither(url: URL): Promise<Socket> {
    const socket = await this.connect(url, EITHER_HTTP);
    if (negotiated(socket, 'h2') && !this.http2.has(url.origin)) this.http2.set(url.origin, 'working');
    return socket;
  }

  /** Throws `Http1Refused` if the origin turns out to speak HTTP/2 alone. */
  async connectHttp1(url: URL): Promise<Socket> {
    if (!this.http2.has(url.origin)) return this.connect(url, ['http/1.1']);
    try {
      const socket = await this.connect(url, ['http/1.1']);
      if (negotiated(socket, 'http/1.1')) return socket;
      socket.destroy();
    } catch (error) {
      if (!(error instanceof NetError && ['protocol', 'reset'].includes(error.kind))) throw error;
    }
    this.http2.set(url.origin, 'alone');
    throw new Http1Refused('The server speaks only HTTP/2');
  }
}

/** Without the headers that describe an HTTP/1.1 connection, as a user may have copied from a browser. */
export function fitForHttp2(headers: HttpRequest['headers']): HttpRequest['headers'] {
  if (!headers || !FORBIDDEN_IN_HTTP2.some((name) => name in headers)) return headers;
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !FORBIDDEN_IN_HTTP2.includes(name)));
}
