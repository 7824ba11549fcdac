import { request } from 'node:http';
import type { Socket } from 'node:net';
import iconv from 'iconv-lite';
import { NetError } from '../errors.js';
import type { HttpRequest, ResponseHead } from '../http-message.js';
import type { HttpProxy } from '../proxy.js';
import { negotiated } from '../tls.js';
import { targetOf } from '../written-url.js';
import { type BurstRequest, pipeline } from './burst.js';
import type { Cancellation } from './cancellation.js';
import { Connections, MAX_HEAD_BYTES } from './connections.js';
import { type RawResponse, Receiver } from './receiver.js';
import { type Connect, fitForHttp2, Http1Refused, Versions } from './versions.js';

/** Speaks HTTP/1.1 or HTTP/2 over the connections that it is given. */
export class Transport {
  private readonly versions: Versions;
  private readonly either = new Connections((origin) => this.versions.connectEither(origin));
  private readonly http1 = new Connections((origin) => this.versions.connectHttp1(origin));
  /** Origins and pages that sent malformed HTTP, which browsers accept and undici's parser does not. */
  private readonly malformedPlaces = new Set<string>();
  private readonly soundOrigins = new Set<string>();

  constructor(
    connect: Connect,
    private readonly proxy?: HttpProxy,
  ) {
    this.versions = new Versions(connect);
  }

  isMalformed(url: URL): boolean {
    if (this.malformedPlaces.size === 0) return false;
    return this.malformedPlaces.has(url.origin) || this.malformedPlaces.has(url.origin + url.pathname);
  }

  /** A response that breaks the protocol fails this request, and the origin's next ones are read leniently. */
  async send(
    message: HttpRequest,
    cancellation: Cancellation,
    wantsBody: (head: ResponseHead) => boolean,
  ): Promise<RawResponse> {
    const { url, method = 'GET' } = message;
    const { origin } = url;
    // A proxy is given the whole URL, unless it only sees a tunnel.
    const proxy = url.protocol === 'http:' ? this.proxy : undefined;
    const path = (proxy ? origin : '') + targetOf(url);
    const headers = proxy?.authorization
      ? { ...message.headers, 'proxy-authorization': proxy.authorization }
      : message.headers;
    if (this.isMalformed(url)) {
      const { body: stream, ...head } = await sendLeniently(
        await this.versions.connectHttp1(url),
        { ...message, headers },
        path,
        cancellation.signal,
      );
      return wantsBody(head) ? { ...head, body: stream } : head;
    }
    const pool = this.versions.needsHttp1(origin, message) ? this.http1 : this.either;
    try {
      const taken = pool.take(origin);
      const connection = taken instanceof Promise ? await taken : taken;
      const release = (isSound: boolean): void => {
        if (!isSound && connection.isHttp2 && !cancellation.reason) this.versions.noteHttp2Failure(origin);
        if (isSound) pool.giveBack(connection);
        else pool.discard(connection);
      };
      const response = await new Promise<RawResponse>((resolve, reject) => {
        const receiver = new Receiver(url, cancellation, { connection, wantsBody, resolve, reject, release });
        connection.client.dispatch(
          { path, method, headers: fitForHttp2(headers), body: bytesOf(message), blocking: true },
          receiver,
        );
      });
      this.soundOrigins.add(origin);
      return response;
    } catch (error) {
      if (error instanceof Http1Refused) return this.send(message, cancellation, wantsBody);
      // If the origin has sent valid responses, only this page is marked: a probe may have caused the error.
      const place = this.soundOrigins.has(origin) ? origin + url.pathname : origin;
      const { errors } = await import('undici');
      if (error instanceof errors.HTTPParserError) this.malformedPlaces.add(place);
      throw error;
    }
  }

  /** Pipelines GETs on a connection that the server has kept open. Undefined if there is none, and nothing is sent. */
  sendBurst(origin: string, request: BurstRequest): Promise<void> | undefined {
    const pool = this.either;
    const connection = this.proxy || this.malformedPlaces.size > 0 ? undefined : pool.takeOpenHttp1(origin);
    return (
      connection &&
      pipeline(connection, request).then(
        () => pool.giveBack(connection),
        (error: unknown) => {
          pool.discard(connection);
          throw error;
        },
      )
    );
  }

  async close(): Promise<void> {
    await Promise.all([this.either.close(), this.http1.close()]);
  }
}

/** For one request for the root, on a connection that is open already and that the caller closes. */
export function transportOver(socket: Socket): Pick<Transport, 'send'> {
  if (!negotiated(socket, 'h2'))
    return { send: (message, cancellation) => sendLeniently(socket, message, '/', cancellation.signal) };
  return new Transport(async () => {
    if (socket.destroyed) throw new NetError('reset', 'The server closed the connection');
    return socket;
  });
}

/** Sends one request on a socket of its own, and reads the response as tolerantly as a browser would. */
function sendLeniently(
  socket: Socket,
  message: HttpRequest,
  path: string,
  signal: AbortSignal,
): Promise<RawResponse> {
  const { url, method, headers: own } = message;
  if (signal.aborted) socket.destroy();
  signal.throwIfAborted();

  const parser = { insecureHTTPParser: true, maxHeaderSize: MAX_HEAD_BYTES };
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
      resolve({
        url,
        status: body.statusCode ?? 0,
        headers: body.headersDistinct,
        body: body.on('error', () => {}),
      }),
    )
      .on('error', reject)
      .on('close', () => reject(Object.assign(new Error('closed'), { code: 'ECONNRESET' })))
      .end(bytesOf(message));
  });
}

function bytesOf({ body, charset }: HttpRequest): string | Buffer | undefined {
  return body === undefined || charset === undefined ? body : iconv.encode(body, charset);
}
