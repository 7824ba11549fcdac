import type { Socket } from 'node:net';
import { type DetailedPeerCertificate, TLSSocket } from 'node:tls';
import { onAbort, startDeadline } from '../../shared/support/abort.js';
import { secure } from './tls.js';

const MAX_BYTES = 128 * 1024;

export interface ReadResult {
  data: Buffer;
  /** Why reading stopped. */
  end: 'complete' | 'closed' | 'timeout';
}

export type ReadOnlySocket = Pick<BufferedSocket, 'read' | 'roundTripMs'>;

/** A raw connection to a service, bounded in time and size. The gate opens and closes it. */
export class BufferedSocket {
  private buffered: Buffer = Buffer.alloc(0);
  private isClosed = false;
  private wake: (() => void) | undefined;

  constructor(
    private socket: Socket,
    private readonly host: string,
    /** How long the connection took to open: one round trip. */
    readonly roundTripMs: number,
    private readonly signal: AbortSignal,
  ) {
    this.listen();
  }

  write(data: Buffer | string): void {
    if (!this.isClosed) this.socket.write(data);
  }

  /** Takes all that has arrived, once `isComplete` accepts it, the server closes or the time is up. */
  async read(isComplete: (data: Buffer) => boolean, timeoutMs: number): Promise<ReadResult> {
    let timedOut = false;
    const cancelDeadline = startDeadline(timeoutMs, () => {
      timedOut = true;
      this.wake?.();
    });
    const stopListening = onAbort(this.signal, () => this.wake?.());
    try {
      for (;;) {
        this.signal.throwIfAborted();
        if (this.buffered.length > 0 && isComplete(this.buffered)) return this.take('complete');
        if (this.isClosed) return this.take('closed');
        if (timedOut) return this.take('timeout');
        await new Promise<void>((resolve) => {
          this.wake = resolve;
        });
      }
    } finally {
      cancelDeadline();
      stopListening();
    }
  }

  async startTls(timeoutMs: number): Promise<void> {
    this.socket = await secure(this.handOver(), this.host, timeoutMs, this.signal);
    this.buffered = Buffer.alloc(0);
    this.listen();
  }

  /** After `startTls`: the server's certificate and its issuers, in DER. */
  peerCertificates(): Buffer[] {
    const chain: Buffer[] = [];
    let certificate: DetailedPeerCertificate | undefined =
      this.socket instanceof TLSSocket ? this.socket.getPeerCertificate(true) : undefined;
    while (certificate?.raw && !chain.includes(certificate.raw)) {
      chain.push(certificate.raw);
      certificate = certificate.issuerCertificate;
    }
    return chain;
  }

  /** Stops buffering, so that another reader can take the socket. */
  handOver(): Socket {
    return this.socket.removeAllListeners('data');
  }

  close(): void {
    this.socket.destroy();
  }

  private listen(): void {
    const onEnd = (): void => {
      this.isClosed = true;
      this.wake?.();
    };
    this.socket.on('data', (chunk: Buffer) => {
      this.buffered = Buffer.concat([this.buffered, chunk]);
      if (this.buffered.length > MAX_BYTES) this.close();
      this.wake?.();
    });
    this.socket.on('end', onEnd).on('close', onEnd).on('error', onEnd);
  }

  private take(end: ReadResult['end']): ReadResult {
    const data = this.buffered;
    this.buffered = Buffer.alloc(0);
    return { data, end };
  }
}
