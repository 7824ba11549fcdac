import type { Socket } from 'node:net';
import { Client } from 'undici';

export const MAX_HEAD_BYTES = 128 * 1024;
const KEEP_ALIVE_MS = 2000;

/**
 * Lends out undici's clients, one connection each. Its own pool searches all of them for every request,
 * which takes a fifth of the time of a word list.
 */
export class Connections {
  private readonly idle = new Map<string, Client[]>();
  private readonly all = new Set<Client>();
  private isClosed = false;

  constructor(private readonly connect: (origin: URL) => Promise<Socket>) {}

  /** The one that was last in use, whose connection is the likeliest to be open. */
  take(origin: string): Client {
    if (this.isClosed) throw new Error('The connections are closed');
    return this.idle.get(origin)?.pop() ?? this.open(origin);
  }

  giveBack(origin: string, client: Client): void {
    const idle = this.idle.get(origin);
    if (idle) idle.push(client);
    else this.idle.set(origin, [client]);
  }

  /** For one whose exchange has failed. */
  discard(client: Client): void {
    this.all.delete(client);
    void client.destroy();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.all].map((client) => client.destroy()));
  }

  private open(origin: string): Client {
    const client = new Client(origin, {
      connect: (_, callback) => {
        this.connect(new URL(origin)).then(
          (socket) => callback(null, socket),
          (error: Error) => callback(error, null),
        );
      },
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveTimeout: KEEP_ALIVE_MS,
      keepAliveMaxTimeout: KEEP_ALIVE_MS,
      maxHeaderSize: MAX_HEAD_BYTES,
    });
    this.all.add(client);
    return client.on('disconnect', () => this.forgetIfIdle(origin, client));
  }

  private forgetIfIdle(origin: string, client: Client): void {
    const idle = this.idle.get(origin) ?? [];
    if (!idle.includes(client)) return;
    idle.splice(idle.indexOf(client), 1);
    if (idle.length === 0) this.idle.delete(origin);
    this.discard(client);
  }
}
