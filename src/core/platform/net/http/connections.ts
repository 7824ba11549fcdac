import type { Socket } from 'node:net';
import type { Client } from 'undici';

export const MAX_HEAD_BYTES = 128 * 1024;
const KEEP_ALIVE_MS = 2000;

/** Loaded at the first request, which a scan of ports or TLS never makes. */
let undici: typeof import('undici') | undefined;

/**
 * A pool of undici clients, one connection each. undici's own pool searches all of them for every request,
 * which takes a fifth of the time of a word list.
 */
export class Connections {
  private readonly idle = new Map<string, Client[]>();
  private readonly all = new Set<Client>();
  private isClosed = false;

  constructor(private readonly connect: (origin: URL) => Promise<Socket>) {}

  /** The most recently used client, whose connection is the likeliest to be open. */
  async take(origin: string): Promise<Client> {
    undici ??= await import('undici');
    if (this.isClosed) throw new Error('The connections are closed');
    return this.idle.get(origin)?.pop() ?? this.open(origin, undici.Client);
  }

  giveBack(origin: string, client: Client): void {
    const idle = this.idle.get(origin);
    if (idle) idle.push(client);
    else this.idle.set(origin, [client]);
  }

  /** Closes a client whose exchange has failed. */
  discard(client: Client): void {
    this.all.delete(client);
    void client.destroy();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.all].map((client) => client.destroy()));
  }

  private open(origin: string, UndiciClient: typeof Client): Client {
    const client = new UndiciClient(origin, {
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
