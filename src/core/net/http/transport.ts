import { request } from 'node:http';
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { Agent, errors } from 'undici';
import type { HttpRequest, ReplyHeaders } from './reply.js';

const LARGEST_HEAD_BYTES = 128 * 1024;

export interface RawReply {
  status: number;
  headers: ReplyHeaders;
  body: Readable;
}

/** Speaks HTTP/1.1 over the connections that it is given. */
export class Transport {
  private readonly agent: Agent;
  /** Devices and old servers bend the protocol in ways that browsers forgive and the fast parser does not. */
  private readonly sloppyOrigins = new Set<string>();

  constructor(private readonly connect: (origin: URL) => Promise<Socket>) {
    this.agent = new Agent({
      connect: ({ protocol, host, hostname }, callback) => {
        connect(new URL(`${protocol}//${host ?? hostname}`)).then(
          (socket) => callback(null, socket),
          (error: Error) => callback(error, null),
        );
      },
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveTimeout: 2000,
      keepAliveMaxTimeout: 2000,
      maxHeaderSize: LARGEST_HEAD_BYTES,
    });
  }

  isSloppy(url: URL): boolean {
    return this.sloppyOrigins.has(url.origin);
  }

  /** A reply that breaks the protocol fails this request, and the origin's next ones are read leniently. */
  async send(message: HttpRequest, signal: AbortSignal): Promise<RawReply> {
    const { url, method = 'GET', headers, body } = message;
    const path = url.pathname + url.search;
    if (this.isSloppy(url)) return this.sendLeniently(message, signal);
    try {
      const reply = await this.agent.request({ origin: url.origin, path, method, headers, body, signal });
      return { status: reply.statusCode, headers: reply.headers, body: reply.body };
    } catch (error) {
      if (error instanceof errors.HTTPParserError) this.sloppyOrigins.add(url.origin);
      throw error;
    }
  }

  close(): Promise<void> {
    return this.agent.destroy();
  }

  private async sendLeniently(
    { url, method, headers: own, body: sent }: HttpRequest,
    signal: AbortSignal,
  ): Promise<RawReply> {
    const path = url.pathname + url.search;
    const socket = await this.connect(url);
    if (signal.aborted) socket.destroy();
    signal.throwIfAborted();

    const parser = { insecureHTTPParser: true, maxHeaderSize: LARGEST_HEAD_BYTES };
    const options = {
      ...parser,
      method,
      path,
      headers: { host: url.host, ...own },
      signal,
      createConnection: () => socket,
    };
    return new Promise((resolve, reject) => {
      request(options, (body) =>
        resolve({ status: body.statusCode ?? 0, headers: body.headersDistinct, body }),
      )
        .on('error', reject)
        .on('close', () => reject(Object.assign(new Error('closed'), { code: 'ECONNRESET' })))
        .end(sent);
    });
  }
}
