import { randomInt } from 'node:crypto';
import { createSocket, type Socket } from 'node:dgram';
import { isIPv6 } from 'node:net';
import type { DecodedPacket } from 'dns-packet';
import { Queue } from '../../../shared/support/queue.js';
import { NetError, toNetError } from '../errors.js';
import { decodeResponse, encodeQuery, IDS, type Question } from './message.js';

/** Fewer than a server's socket buffer holds, and than the 150 that dnsmasq forwards at once. */
export const QUERIES_AT_ONCE = 128;

const HEADER_BYTES = 12;
const FIRST_WAIT_MS = 1000;
const MAX_WAIT_MS = 2000;
const TICK_MS = 15;

export interface ChannelOptions {
  address: string;
  port: number;
  /** For one query, its repeats included. */
  timeoutMs: number;
  /** No query is repeated sooner. */
  shortestWaitMs: number;
  /** Waits until the rate limit allows one message. Absent where there is no limit. */
  pace: ((signal: AbortSignal) => Promise<void>) | undefined;
  count(): void;
}

interface Query {
  question: Question;
  signal: AbortSignal;
  resolve(response: DecodedPacket): void;
  reject(reason: unknown): void;
}

interface PendingQuery {
  query: Query;
  id: number;
  slot: number;
  message: Buffer;
  /** Infinity while the query waits for the rate limit. */
  sentAt: number;
  waitMs: number;
  waitedMs: number;
}

/**
 * Carries queries to one DNS server over one UDP socket, and repeats those that get lost. A word list is
 * bound by what a query costs here, so all share one timer, and none has a listener or a place in a Map.
 */
export class Channel {
  private readonly waiting = new Queue<Query>();
  private readonly pendingById: (PendingQuery | undefined)[] = Array(QUERIES_AT_ONCE).fill(undefined);
  private readonly freeSlots = [...this.pendingById.keys()];
  private readonly slotsById = new Uint8Array(IDS);
  private socket: Socket | undefined;
  private isConnected = false;
  private ticker: NodeJS.Timeout | undefined;
  private roundTripMs: number | undefined;

  constructor(readonly options: ChannelOptions) {}

  exchange(question: Question, signal: AbortSignal): Promise<DecodedPacket> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      this.waiting.push({ question, signal, resolve, reject });
      this.socket ??= this.open();
      // Responses that have arrived are read first, so that our own delay is not taken for a loss.
      this.ticker ??= setInterval(() => setImmediate(() => this.tick()), TICK_MS);
      this.launch();
    });
  }

  /** Rejects the pending queries. A later query opens a new socket. */
  close(reason = new NetError('reset', 'The query was given up')): void {
    this.socket?.close();
    this.socket = undefined;
    this.isConnected = false;
    for (const pending of this.pendingById) if (pending) this.remove(pending).reject(reason);
    while (this.waiting.size > 0) this.waiting.shift()?.reject(reason);
  }

  private open(): Socket {
    const { address, port } = this.options;
    const socket = createSocket(isIPv6(address) ? 'udp6' : 'udp4').unref();
    socket.on('message', (message) => this.receive(message));
    socket.on('error', (error) => this.socket === socket && this.close(toNetError(error)));
    socket.once('connect', () => {
      this.isConnected = true;
      this.launch();
    });
    socket.connect(port, address);
    return socket;
  }

  private launch(): void {
    while (this.isConnected && this.freeSlots.length > 0) {
      const query = this.waiting.shift();
      if (!query) return;
      try {
        query.signal.throwIfAborted();
        this.send(this.register(query));
      } catch (error) {
        query.reject(error);
      }
    }
  }

  private register(query: Query): PendingQuery {
    let id = randomInt(IDS);
    while (this.pendingWith(id)) id = randomInt(IDS);
    const message = encodeQuery(id, query.question);
    const slot = this.freeSlots.pop() ?? 0;
    const pending = { query, id, slot, message, sentAt: Infinity, waitMs: this.firstWaitMs, waitedMs: 0 };
    this.pendingById[slot] = pending;
    this.slotsById[id] = slot;
    return pending;
  }

  /** A repeat keeps its id, so that a late answer to an earlier try still counts. */
  private send(pending: PendingQuery): void {
    const transmit = (): void => {
      if (this.pendingById[pending.slot] !== pending) return;
      pending.sentAt = performance.now();
      this.options.count();
      this.socket?.send(pending.message, this.afterSending);
    };
    pending.sentAt = Infinity;
    // A wait that is cancelled leaves the query to the next tick.
    if (this.options.pace) this.options.pace(pending.query.signal).then(transmit, () => {});
    else transmit();
  }

  /** A shortage on this machine only loses a message, which is repeated like any other. */
  private readonly afterSending = (error: Error | null): void => {
    const failure = error && toNetError(error);
    if (failure?.kind === 'refused' || failure?.kind === 'unreachable') this.close(failure);
  };

  private receive(message: Buffer): void {
    const pending = message.length >= HEADER_BYTES ? this.pendingWith(message.readUInt16BE(0)) : undefined;
    const response = pending && decodeResponse(message, pending.query.question);
    if (!pending || !response) return;
    const tookMs = performance.now() - pending.sentAt;
    if (pending.waitedMs === 0 && tookMs >= 0)
      this.roundTripMs = 0.9 * (this.roundTripMs ?? tookMs) + 0.1 * tookMs;
    this.remove(pending).resolve(response);
    this.launch();
  }

  private tick(): void {
    const now = performance.now();
    const { timeoutMs } = this.options;
    for (const pending of this.pendingById) {
      if (pending?.query.signal.aborted) this.remove(pending).reject(pending.query.signal.reason);
      else if (pending && now - pending.sentAt >= Math.min(pending.waitMs, timeoutMs - pending.waitedMs)) {
        pending.waitedMs += pending.waitMs;
        pending.waitMs = Math.min(2 * pending.waitMs, MAX_WAIT_MS);
        if (pending.waitedMs < timeoutMs) this.send(pending);
        else this.remove(pending).reject(new NetError('timeout', 'It did not answer'));
      }
    }
    this.launch();
    if (this.waiting.size > 0 || this.freeSlots.length < QUERIES_AT_ONCE) return;
    clearInterval(this.ticker);
    this.ticker = undefined;
  }

  private remove({ slot, query }: PendingQuery): Query {
    this.pendingById[slot] = undefined;
    this.freeSlots.push(slot);
    return query;
  }

  private pendingWith(id: number): PendingQuery | undefined {
    const pending = this.pendingById[this.slotsById[id] ?? 0];
    return pending?.id === id ? pending : undefined;
  }

  private get firstWaitMs(): number {
    const expected = this.roundTripMs === undefined ? FIRST_WAIT_MS : 4 * this.roundTripMs;
    return Math.min(Math.max(expected, this.options.shortestWaitMs), MAX_WAIT_MS);
  }
}
