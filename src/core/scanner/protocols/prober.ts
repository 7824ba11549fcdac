import type { BufferedSocket, ReadOnlySocket } from '../../platform/net/buffered-socket.js';
import { NetError } from '../../platform/net/errors.js';
import type { RawGate } from '../../platform/net/gate.js';
import { type Match, recognise } from './services/registry.js';
import type { Ask } from './services/service.js';

// Each wait also allows for a few round trips.
const ROUND_TRIPS = 4;
const MORE_OF_A_KNOWN_RESPONSE_MS = 60;
const MORE_OF_AN_UNKNOWN_RESPONSE_MS = 1000;
const ENOUGH_BYTES = 8192;

export interface Endpoint {
  host: string;
  port: number;
}

export interface ProbeRequest {
  /** How long to wait for a greeting before the probe is sent. */
  listenMs?: number;
  probe?: Buffer;
  responseMs: number;
  /** Called when no greeting came. */
  onSilence?(): void;
}

export interface ProbeResult {
  response: Buffer;
  match: Match | undefined;
  isGreeting: boolean;
}

/** Sends probes to one port, each on its own connection, in the clear or inside TLS. */
export class Prober {
  constructor(
    private readonly gate: RawGate,
    readonly endpoint: Endpoint,
    readonly overTls: boolean,
  ) {}

  get timeoutMs(): number {
    return this.gate.timeoutMs;
  }

  send({ listenMs, probe, responseMs, onSilence }: ProbeRequest, signal: AbortSignal): Promise<ProbeResult> {
    return this.converse(signal, async (socket) => {
      const greeting = listenMs === undefined ? undefined : await this.read(socket, listenMs);
      if (greeting && (greeting.response.length > 0 || !probe)) return { ...greeting, isGreeting: true };
      onSilence?.();
      if (probe) socket.write(probe);
      const answer = await this.read(socket, responseMs);
      // An echo service speaks every protocol.
      const isEcho =
        answer.response.length > 0 && probe?.includes(answer.response) && answer.response.length > 1;
      return { response: answer.response, match: isEcho ? undefined : answer.match, isGreeting: false };
    });
  }

  /** Waits for a greeting in the clear, and sends nothing. */
  async listen(listenMs: number, signal: AbortSignal): Promise<ProbeResult> {
    const greeting = await this.gate.listen(this.endpoint, (socket) => this.read(socket, listenMs), signal);
    return { ...greeting, isGreeting: true };
  }

  requester(responseMs: number, signal: AbortSignal): Ask {
    return (message, options) =>
      this.converse(signal, async (socket) => {
        if (options?.afterGreeting)
          await socket.read((data) => /^\d{3}(?: .*)?\r?\n/m.test(data.toString('latin1')), responseMs);
        socket.write(message);
        return (await this.read(socket, responseMs, MORE_OF_A_KNOWN_RESPONSE_MS)).response;
      }).catch((error: unknown) => {
        if (error instanceof NetError) return Buffer.alloc(0);
        throw error;
      });
  }

  private converse<Result>(
    signal: AbortSignal,
    conversation: (socket: BufferedSocket) => Promise<Result>,
  ): Promise<Result> {
    const inside = async (socket: BufferedSocket): Promise<Result> => {
      if (this.overTls) await socket.startTls(this.gate.timeoutMs);
      return conversation(socket);
    };
    return this.gate.withSocket(this.endpoint, inside, signal);
  }

  /** Reads until the service falls quiet, since a response may come in pieces. */
  private async read(
    socket: ReadOnlySocket,
    firstMs: number,
    moreMs = MORE_OF_AN_UNKNOWN_RESPONSE_MS,
  ): Promise<Omit<ProbeResult, 'isGreeting'>> {
    const allowance = ROUND_TRIPS * socket.roundTripMs;
    const giveUpAt = performance.now() + firstMs + MORE_OF_AN_UNKNOWN_RESPONSE_MS + 2 * allowance;
    let response: Buffer = Buffer.alloc(0);
    let match: Match | undefined;
    for (let waitMs = firstMs; ; waitMs = match ? MORE_OF_A_KNOWN_RESPONSE_MS : moreMs) {
      const { data, end } = await socket.read(() => true, waitMs + allowance);
      response = Buffer.concat([response, data]);
      match = recognise(response) ?? match;
      if (end !== 'complete' || response.length >= ENOUGH_BYTES || performance.now() > giveUpAt) break;
    }
    // A text protocol may have left its last line open.
    return {
      response,
      match:
        match ?? recognise(Buffer.concat([response.subarray(0, ENOUGH_BYTES - 4), Buffer.from('\r\n\r\n')])),
    };
  }
}
