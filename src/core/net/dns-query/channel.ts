import { randomInt } from 'node:crypto';
import { createSocket, type Socket } from 'node:dgram';
import { once } from 'node:events';
import { isIPv6 } from 'node:net';
import type { DecodedPacket } from 'dns-packet';
import { onAbort, startDeadline } from '../../support/abort.js';
import { Semaphore } from '../../support/semaphore.js';
import { NetError, toNetError } from '../errors.js';
import type { Ticket } from '../pacer.js';
import { dial } from '../tcp.js';
import { Wire } from '../wire.js';
import { decodeReply, encodeQuery, type Question } from './message.js';

/** Under what a server's socket holds, and under the 150 that dnsmasq forwards at once. */
export const QUERIES_AT_ONCE = 128;

const IDS = 65_536;
const HEADER_BYTES = 12;
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 2000;
const RECEIVE_BUFFER_BYTES = 1024 * 1024;

export interface ChannelOptions {
  address: string;
  port: number;
  /** No query is repeated sooner. */
  shortestWaitMs: number;
  /** Paces and counts one message. */
  admit(signal: AbortSignal): Promise<Ticket>;
}

interface Pending {
  question: Question;
  outcome?: DecodedPacket | NetError;
  wake?(): void;
}

/** Carries any number of queries to one DNS server over one UDP socket, and repeats those that get lost. */
export class Channel {
  private readonly pending = new Map<number, Pending>();
  private readonly window = new Semaphore(QUERIES_AT_ONCE);
  private socket: Promise<Socket> | undefined;
  private roundTripMs: number | undefined;

  constructor(private readonly options: ChannelOptions) {}

  async exchange(question: Question, timeoutMs: number, signal: AbortSignal): Promise<DecodedPacket> {
    const release = await this.window.acquire(signal);
    try {
      const reply = await this.overUdp(question, timeoutMs, signal);
      return reply.flag_tc ? await this.overTcp(question, timeoutMs, signal) : reply;
    } finally {
      release();
    }
  }

  async close(): Promise<void> {
    const opened = this.socket;
    this.socket = undefined;
    this.failAll(new NetError('reset', 'The query was given up'));
    (await opened?.catch(() => undefined))?.close();
  }

  private async overUdp(question: Question, timeoutMs: number, signal: AbortSignal): Promise<DecodedPacket> {
    signal.throwIfAborted();
    const id = this.freeId();
    const query = encodeQuery(id, question);
    const pending: Pending = { question };
    this.pending.set(id, pending);
    try {
      this.socket ??= this.open();
      const socket = await this.socket;
      // A repeat keeps its id, so that a late answer to an earlier try still counts.
      for (let [waitMs, leftMs] = [this.firstWaitMs, timeoutMs]; leftMs > 0 && !pending.outcome; ) {
        const ticket = await this.options.admit(signal);
        const sentAt = performance.now();
        if (!pending.outcome) socket.send(query, this.failOnError);
        ticket.done();
        await this.wait(pending, Math.min(waitMs, leftMs), signal);
        if (pending.outcome && leftMs === timeoutMs) this.noteRoundTrip(performance.now() - sentAt);
        leftMs -= waitMs;
        waitMs = Math.min(2 * waitMs, LONGEST_WAIT_MS);
      }
    } finally {
      this.pending.delete(id);
    }
    if (pending.outcome instanceof NetError) throw pending.outcome;
    if (!pending.outcome) throw new NetError('timeout', 'It did not answer');
    return pending.outcome;
  }

  private async overTcp(question: Question, timeoutMs: number, signal: AbortSignal): Promise<DecodedPacket> {
    const { address, port, admit } = this.options;
    (await admit(signal)).done();
    const wire = new Wire(await dial(address, port, timeoutMs, signal), address, 0, signal);
    try {
      const query = encodeQuery(randomInt(IDS), question);
      wire.write(Buffer.concat([Buffer.of(query.length >> 8, query.length & 0xff), query]));
      const isWhole = (data: Buffer): boolean => data.length >= 2 && data.length >= 2 + data.readUInt16BE(0);
      const { data, end } = await wire.read(isWhole, timeoutMs);
      const reply = end === 'complete' ? decodeReply(data.subarray(2), question) : undefined;
      if (!reply || reply.flag_tc) throw new NetError('protocol', 'Its answer over TCP was not whole');
      return reply;
    } finally {
      wire.close();
    }
  }

  private async wait(pending: Pending, milliseconds: number, signal: AbortSignal): Promise<void> {
    if (pending.outcome) return;
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        cancelDeadline();
        stopListening();
        resolve();
      };
      const cancelDeadline = startDeadline(milliseconds, wake);
      const stopListening = onAbort(signal, wake);
      pending.wake = wake;
    });
    signal.throwIfAborted();
  }

  private async open(): Promise<Socket> {
    const { address, port } = this.options;
    const socket = createSocket(isIPv6(address) ? 'udp6' : 'udp4').unref();
    socket.on('message', (message) => this.receive(message)).on('error', this.failOnError);
    try {
      socket.connect(port, address);
      await once(socket, 'connect');
      socket.setRecvBufferSize(RECEIVE_BUFFER_BYTES);
      return socket;
    } catch (error) {
      this.socket = undefined;
      socket.close();
      throw toNetError(error);
    }
  }

  private receive(message: Buffer): void {
    const pending = message.length >= HEADER_BYTES ? this.pending.get(message.readUInt16BE(0)) : undefined;
    if (!pending || pending.outcome) return;
    pending.outcome = decodeReply(message, pending.question);
    if (pending.outcome) pending.wake?.();
  }

  /** A shortage on this machine only loses a message, which is repeated like any other. */
  private readonly failOnError = (error: Error | null): void => {
    const failure = error && toNetError(error);
    if (failure && failure.kind !== 'local') this.failAll(failure);
  };

  private failAll(failure: NetError): void {
    for (const pending of this.pending.values()) {
      pending.outcome ??= failure;
      pending.wake?.();
    }
  }

  private get firstWaitMs(): number {
    const expected = this.roundTripMs === undefined ? FIRST_WAIT_MS : 4 * this.roundTripMs;
    return Math.min(Math.max(expected, this.options.shortestWaitMs), LONGEST_WAIT_MS);
  }

  private noteRoundTrip(milliseconds: number): void {
    this.roundTripMs = 0.9 * (this.roundTripMs ?? milliseconds) + 0.1 * milliseconds;
  }

  private freeId(): number {
    for (;;) {
      const id = randomInt(IDS);
      if (!this.pending.has(id)) return id;
    }
  }
}
