import { NetError } from '../../platform/net/errors.js';
import type { RawGate } from '../../platform/net/gate.js';
import type { Listener, Wire } from '../../platform/net/wire.js';
import { type Match, recognise } from './services/registry.js';
import type { Ask } from './services/service.js';

// Each wait also allows for a few round trips.
const ROUND_TRIPS = 4;
const MORE_OF_A_KNOWN_REPLY_MS = 60;
const MORE_OF_AN_UNKNOWN_REPLY_MS = 1000;
const ENOUGH_BYTES = 8192;

export interface Endpoint {
  host: string;
  port: number;
}

export interface Question {
  /** How long to wait for a greeting before the probe is sent. */
  listenMs?: number;
  probe?: Buffer;
  replyMs: number;
  /** Called when no greeting came. */
  onSilence?(): void;
}

export interface Answer {
  reply: Buffer;
  match: Match | undefined;
  isGreeting: boolean;
}

/** Puts questions to one port, each on a connection of its own, in the clear or inside TLS. */
export class Prober {
  constructor(
    private readonly gate: RawGate,
    readonly endpoint: Endpoint,
    readonly overTls: boolean,
  ) {}

  get timeoutMs(): number {
    return this.gate.timeoutMs;
  }

  put({ listenMs, probe, replyMs, onSilence }: Question, signal: AbortSignal): Promise<Answer> {
    return this.converse(signal, async (wire) => {
      const greeting = listenMs === undefined ? undefined : await this.hear(wire, listenMs);
      if (greeting && (greeting.reply.length > 0 || !probe)) return { ...greeting, isGreeting: true };
      onSilence?.();
      if (probe) wire.write(probe);
      const answer = await this.hear(wire, replyMs);
      // An echo service speaks every protocol.
      const isEcho = answer.reply.length > 0 && probe?.includes(answer.reply) && answer.reply.length > 1;
      return { reply: answer.reply, match: isEcho ? undefined : answer.match, isGreeting: false };
    });
  }

  /** Waits for a greeting in the clear, and sends nothing. */
  async listen(listenMs: number, signal: AbortSignal): Promise<Answer> {
    const greeting = await this.gate.listen(this.endpoint, (wire) => this.hear(wire, listenMs), signal);
    return { ...greeting, isGreeting: true };
  }

  asker(replyMs: number, signal: AbortSignal): Ask {
    return (message, options) =>
      this.converse(signal, async (wire) => {
        if (options?.afterGreeting)
          await wire.read((data) => /^\d{3}(?: .*)?\r?\n/m.test(data.toString('latin1')), replyMs);
        wire.write(message);
        return (await this.hear(wire, replyMs, MORE_OF_A_KNOWN_REPLY_MS)).reply;
      }).catch((error: unknown) => {
        if (error instanceof NetError) return Buffer.alloc(0);
        throw error;
      });
  }

  private converse<Result>(
    signal: AbortSignal,
    conversation: (wire: Wire) => Promise<Result>,
  ): Promise<Result> {
    const inside = async (wire: Wire): Promise<Result> => {
      if (this.overTls) await wire.startTls(this.gate.timeoutMs);
      return conversation(wire);
    };
    return this.gate.converse(this.endpoint, inside, signal);
  }

  /** Reads until the service falls quiet, since a reply may come in pieces. */
  private async hear(
    wire: Listener,
    firstMs: number,
    moreMs = MORE_OF_AN_UNKNOWN_REPLY_MS,
  ): Promise<Omit<Answer, 'isGreeting'>> {
    const allowance = ROUND_TRIPS * wire.roundTripMs;
    const giveUpAt = performance.now() + firstMs + MORE_OF_AN_UNKNOWN_REPLY_MS + 2 * allowance;
    let reply: Buffer = Buffer.alloc(0);
    let match: Match | undefined;
    for (let waitMs = firstMs; ; waitMs = match ? MORE_OF_A_KNOWN_REPLY_MS : moreMs) {
      const { data, end } = await wire.read(() => true, waitMs + allowance);
      reply = Buffer.concat([reply, data]);
      match = recognise(reply) ?? match;
      if (end !== 'complete' || reply.length >= ENOUGH_BYTES || performance.now() > giveUpAt) break;
    }
    // A text protocol may have left its last line open.
    return {
      reply,
      match:
        match ?? recognise(Buffer.concat([reply.subarray(0, ENOUGH_BYTES - 4), Buffer.from('\r\n\r\n')])),
    };
  }
}
