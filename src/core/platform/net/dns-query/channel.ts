import { randomInt } from 'node:crypto';
import { createSocket, type Socket } from 'node:dgram';
import { isIPv6 } from 'node:net';
import type { DecodedPacket } from 'dns-packet';
import { Queue } from '../../../shared/support/queue.js';
import { NetError, toNetError } from '../errors.js';
import { decodeResponse, encodeQuery, IDS, type Question } from './message.js';

/** Under what a server's socket holds, and under the 150 that dnsmasq forwards at once. */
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
  /** Waits for the turn of one message. Without it, none waits. */
  pace: ((signal: AbortSignal) => Promise<void>) | undefined;
  count(): void;
}

interface Query {
  question: Question;
  signal: AbortSignal;
  resolve(response: DecodedPacket): void;
  reject(reason: unknown): void;
}

interface Flight {
  query: Query;
  id: number;
  slot: number;
  message: Buffer;
  /** Infinity while it waits for its turn. */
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
  private readonly flights: (Flight | undefined)[] = Array(QUERIES_AT_ONCE).fill(undefined);
  private readonly freeSlots = [...this.flights.keys()];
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

  /** Fails what is under way. A later query opens a new socket. */
  close(reason = new NetError('reset', 'The query was given up')): void {
    this.socket?.close();
    this.socket = undefined;
    this.isConnected = false;
    for (const flight of this.flights) if (flight) this.land(flight).reject(reason);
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
        this.send(this.flightFor(query));
      } catch (error) {
        query.reject(error);
      }
    }
  }

  private flightFor(query: Query): Flight {
    let id = randomInt(IDS);
    while (this.flightWith(id)) id = randomInt(IDS);
    const message = encodeQuery(id, query.question);
    const slot = this.freeSlots.pop() ?? 0;
    const flight = { query, id, slot, message, sentAt: Infinity, waitMs: this.firstWaitMs, waitedMs: 0 };
    this.flights[slot] = flight;
    this.slotsById[id] = slot;
    return flight;
  }

  /** A repeat keeps its id, so that a late answer to an earlier try still counts. */
  private send(flight: Flight): void {
    const transmit = (): void => {
      if (this.flights[flight.slot] !== flight) return;
      flight.sentAt = performance.now();
      this.options.count();
      this.socket?.send(flight.message, this.afterSending);
    };
    flight.sentAt = Infinity;
    // A wait that is cancelled leaves the flight to the next tick.
    if (this.options.pace) this.options.pace(flight.query.signal).then(transmit, () => {});
    else transmit();
  }

  /** A shortage on this machine only loses a message, which is repeated like any other. */
  private readonly afterSending = (error: Error | null): void => {
    const failure = error && toNetError(error);
    if (failure?.kind === 'refused' || failure?.kind === 'unreachable') this.close(failure);
  };

  private receive(message: Buffer): void {
    const flight = message.length >= HEADER_BYTES ? this.flightWith(message.readUInt16BE(0)) : undefined;
    const response = flight && decodeResponse(message, flight.query.question);
    if (!flight || !response) return;
    const tookMs = performance.now() - flight.sentAt;
    if (flight.waitedMs === 0 && tookMs >= 0)
      this.roundTripMs = 0.9 * (this.roundTripMs ?? tookMs) + 0.1 * tookMs;
    this.land(flight).resolve(response);
    this.launch();
  }

  private tick(): void {
    const now = performance.now();
    const { timeoutMs } = this.options;
    for (const flight of this.flights) {
      if (flight?.query.signal.aborted) this.land(flight).reject(flight.query.signal.reason);
      else if (flight && now - flight.sentAt >= Math.min(flight.waitMs, timeoutMs - flight.waitedMs)) {
        flight.waitedMs += flight.waitMs;
        flight.waitMs = Math.min(2 * flight.waitMs, MAX_WAIT_MS);
        if (flight.waitedMs < timeoutMs) this.send(flight);
        else this.land(flight).reject(new NetError('timeout', 'It did not answer'));
      }
    }
    this.launch();
    if (this.waiting.size > 0 || this.freeSlots.length < QUERIES_AT_ONCE) return;
    clearInterval(this.ticker);
    this.ticker = undefined;
  }

  private land({ slot, query }: Flight): Query {
    this.flights[slot] = undefined;
    this.freeSlots.push(slot);
    return query;
  }

  private flightWith(id: number): Flight | undefined {
    const flight = this.flights[this.slotsById[id] ?? 0];
    return flight?.id === id ? flight : undefined;
  }

  private get firstWaitMs(): number {
    const expected = this.roundTripMs === undefined ? FIRST_WAIT_MS : 4 * this.roundTripMs;
    return Math.min(Math.max(expected, this.options.shortestWaitMs), MAX_WAIT_MS);
  }
}
