import type { BufferedSocket } from '../../../platform/net/buffered-socket.js';
import { NetError, noResponseWithin } from '../../../platform/net/errors.js';
import type { Evidence } from '../../../shared/contracts/finding.js';
import { truncate } from '../../../shared/support/text.js';
import type { Unit } from '../../engine/step.js';

const MAX_QUOTE_LENGTH = 600;

export type Exchange = Evidence['exchanges'][number];

export interface ServicePlace {
  host: string;
  port: number;
  /** The service speaks TLS from its first byte. */
  tls: boolean;
}

/** One connection to a service. Silence is an error, so that it is never taken for a refusal. */
export class ProtocolSession {
  /** What `say` has sent and received. */
  readonly transcript: Exchange[] = [];

  constructor(
    private readonly socket: BufferedSocket,
    private readonly timeoutMs: number,
  ) {}

  /** Undefined if the server hangs up before its response is whole. */
  async attempt(
    message: Buffer | string,
    isWhole: (response: Buffer) => boolean,
  ): Promise<Buffer | undefined> {
    if (message.length > 0) this.socket.write(message);
    const { data, end } = await this.socket.read(isWhole, this.timeoutMs);
    if (end === 'timeout') throw noResponseWithin(this.timeoutMs);
    return end === 'complete' ? data : undefined;
  }

  async ask(message: Buffer | string, isWhole: (response: Buffer) => boolean): Promise<Buffer> {
    const response = await this.attempt(message, isWhole);
    if (!response) throw new NetError('reset', 'The server closed the connection before it had answered');
    return response;
  }

  /** Sends a line of text. With none, it waits for the greeting. */
  async say(line: string, whole: RegExp): Promise<string> {
    const heard = await this.ask(line && `${line}\r\n`, (response) =>
      whole.test(response.toString('latin1')),
    );
    const response = heard.toString('latin1').trim();
    this.transcript.push({ request: line || '(connect)', response: truncate(response, MAX_QUOTE_LENGTH) });
    return response;
  }

  /** Sends a last message, for a server that would otherwise log a lost connection. */
  leaveWith(message: Buffer | string): void {
    this.socket.write(message);
  }

  startTls(): Promise<void> {
    return this.socket.startTls(this.timeoutMs);
  }
}

export function talk<Result>(
  { host, port, tls }: ServicePlace,
  { gate, signal }: Unit,
  conversation: (session: ProtocolSession) => Promise<Result>,
): Promise<Result> {
  const begin = async (socket: BufferedSocket): Promise<Result> => {
    const session = new ProtocolSession(socket, gate.timeoutMs);
    if (tls) await session.startTls();
    return conversation(session);
  };
  return gate.withSocket({ host, port }, begin, signal);
}

/** The error for a response that neither grants nor refuses access. */
export function unexpected(response: string): NetError {
  const [line = ''] = response.trim().split(/\r?\n/, 1);
  return new NetError('protocol', `The response settles nothing: ${truncate(line, 160)}`);
}
