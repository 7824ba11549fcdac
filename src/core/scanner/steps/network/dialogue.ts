import { NetError, noReplyWithin } from '../../../platform/net/errors.js';
import type { Wire } from '../../../platform/net/wire.js';
import type { Evidence } from '../../../shared/contracts/finding.js';
import { truncate } from '../../../shared/support/text.js';
import type { Unit } from '../../engine/step.js';

const LONGEST_QUOTE = 600;

export type Exchange = Evidence['exchanges'][number];

export interface ServicePlace {
  host: string;
  port: number;
  /** The service speaks TLS from its first byte. */
  tls: boolean;
}

/** One connection to a service. Silence is an error, so that it is never taken for a refusal. */
export class Dialogue {
  /** What `say` has sent and heard. */
  readonly transcript: Exchange[] = [];

  constructor(
    private readonly wire: Wire,
    private readonly timeoutMs: number,
  ) {}

  /** Undefined if the server hangs up before its reply is whole. */
  async attempt(message: Buffer | string, isWhole: (reply: Buffer) => boolean): Promise<Buffer | undefined> {
    if (message.length > 0) this.wire.write(message);
    const { data, end } = await this.wire.read(isWhole, this.timeoutMs);
    if (end === 'timeout') throw noReplyWithin(this.timeoutMs);
    return end === 'complete' ? data : undefined;
  }

  async ask(message: Buffer | string, isWhole: (reply: Buffer) => boolean): Promise<Buffer> {
    const reply = await this.attempt(message, isWhole);
    if (!reply) throw new NetError('reset', 'The server closed the connection before it had answered');
    return reply;
  }

  /** Sends a line of text. With none, it waits for the greeting. */
  async say(line: string, whole: RegExp): Promise<string> {
    const heard = await this.ask(line && `${line}\r\n`, (reply) => whole.test(reply.toString('latin1')));
    const reply = heard.toString('latin1').trim();
    this.transcript.push({ request: line || '(connect)', response: truncate(reply, LONGEST_QUOTE) });
    return reply;
  }

  /** Says goodbye, for a server that would otherwise log a lost client. */
  leaveWith(message: Buffer | string): void {
    this.wire.write(message);
  }

  startTls(): Promise<void> {
    return this.wire.startTls(this.timeoutMs);
  }
}

export function talk<Result>(
  { host, port, tls }: ServicePlace,
  { gate, signal }: Unit,
  conversation: (dialogue: Dialogue) => Promise<Result>,
): Promise<Result> {
  const begin = async (wire: Wire): Promise<Result> => {
    const dialogue = new Dialogue(wire, gate.timeoutMs);
    if (tls) await dialogue.startTls();
    return conversation(dialogue);
  };
  return gate.converse({ host, port }, begin, signal);
}

/** For a reply that neither lets us in nor turns us away. */
export function unexpected(reply: string): NetError {
  const [line = ''] = reply.trim().split(/\r?\n/, 1);
  return new NetError('protocol', `The reply settles nothing: ${truncate(line, 160)}`);
}
