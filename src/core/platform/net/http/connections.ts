import type { Socket } from 'node:net';
import type { Client } from 'undici';
import { negotiated } from '../tls.js';

export const MAX_HEAD_BYTES = 128 * 1024;
const KEEP_ALIVE_MS = 2000;
/** How many requests are pipelined on one connection. */
export const BURST_SIZE = 25;
const CLOSED = Object.assign(new Error('The connection was closed'), { code: 'ECONNRESET' });

let UndiciClient: typeof Client | undefined;

/** But for a burst of guesses it carries one request at a time, also in HTTP/2, so that a failure touches no other. */
export interface Connection {
  origin: string;
  client: Client;
  socket?: Socket;
  isHttp2: boolean;
  /** undici keeps an idle HTTP/2 connection open for ever. */
  idleTimer?: NodeJS.Timeout;
}

/**
 * A pool of undici clients, one connection each. undici's own pool searches all of them for every request,
 * which takes a fifth of the time of a word list.
 */
export class Connections {
  private readonly idle = new Map<string, Connection[]>();
  private readonly all = new Set<Connection>();
  private isClosed = false;

  constructor(private readonly connect: (origin: URL) => Promise<Socket>) {}

  /** The most recently used one, which is the likeliest to be open. */
  take(origin: string): Connection | Promise<Connection> {
    if (!UndiciClient) return loadClient().then(() => this.take(origin));
    if (this.isClosed) throw new Error('The connections are closed');
    return this.idle.get(origin)?.pop() ?? this.open(origin, UndiciClient);
  }

  takeOpenHttp1(origin: string): Connection | undefined {
    const idle = this.idle.get(origin);
    const last = idle?.at(-1);
    return last?.socket?.writable && !last.isHttp2 ? idle?.pop() : undefined;
  }

  giveBack(connection: Connection): void {
    const idle = this.idle.get(connection.origin);
    if (idle) idle.push(connection);
    else this.idle.set(connection.origin, [connection]);
    if (!connection.isHttp2) return;
    connection.idleTimer ??= setTimeout(() => this.forgetIfIdle(connection), KEEP_ALIVE_MS).unref();
    connection.idleTimer.refresh();
  }

  /** Closes one whose exchange has failed. */
  discard(connection: Connection): void {
    this.all.delete(connection);
    // undici must first put the requests behind the failed one back in its queue.
    queueMicrotask(() => void connection.client.destroy());
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.all].map(({ client }) => client.destroy()));
  }

  private open(origin: string, Loaded: typeof Client): Connection {
    const client = new Loaded(origin, {
      connect: (_, callback) => {
        this.connect(new URL(origin)).then(
          (socket) => {
            connection.socket = socket;
            connection.isHttp2 = negotiated(socket, 'h2');
            // undici throws from an event handler if an HTTP/2 socket closes without an error.
            if (connection.isHttp2) socket.prependOnceListener('close', () => socket.emit('error', CLOSED));
            callback(null, socket);
          },
          (error: Error) => callback(error, null),
        );
      },
      headersTimeout: 0,
      bodyTimeout: 0,
      pingInterval: 0,
      pipelining: BURST_SIZE,
      keepAliveTimeout: KEEP_ALIVE_MS,
      keepAliveMaxTimeout: KEEP_ALIVE_MS,
      maxHeaderSize: MAX_HEAD_BYTES,
    });
    const connection: Connection = { origin, client, isHttp2: false };
    this.all.add(connection);
    client.on('disconnect', () => this.forgetIfIdle(connection));
    return connection;
  }

  private forgetIfIdle(connection: Connection): void {
    const idle = this.idle.get(connection.origin) ?? [];
    if (!idle.includes(connection)) return;
    idle.splice(idle.indexOf(connection), 1);
    if (idle.length === 0) this.idle.delete(connection.origin);
    this.discard(connection);
  }
}

/** At the first request, which a scan of ports or TLS never makes. */
async function loadClient(): Promise<void> {
  UndiciClient = (await import('undici')).Client;
}
