import type { Refusal } from '../../shared/contracts/observations.js';
import { codeOf, messageOf } from '../../shared/support/errors.js';
import { truncate } from '../../shared/support/text.js';
import type { Denial } from './scope.js';

/** The gate refused the destination. Nothing was sent. */
export class RefusedError extends Error {
  override name = 'RefusedError';

  constructor(
    readonly place: string,
    readonly denial: Denial,
  ) {
    super(denial.allowWith ? `${denial.reason} (allow it with ${denial.allowWith})` : denial.reason);
  }
}

export function refusalOf(place: string, denial: Denial, foundOn: string | null): Refusal {
  return { place, reason: denial.reason, found_on: foundOn, allow_with: denial.allowWith };
}

export type NetErrorKind = 'dns' | 'refused' | 'unreachable' | 'timeout' | 'reset' | 'local' | 'protocol';

/** The target, or the way to it, failed. */
export class NetError extends Error {
  override name = 'NetError';

  readonly kind: NetErrorKind;

  /** A NetError is an expected outcome, so it has no stack trace, which costs more than a connect. */
  constructor(kind: NetErrorKind, message: string) {
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = stackTraceLimit;
    this.kind = kind;
  }
}

export function noResponseWithin(timeoutMs: number): NetError {
  return new NetError('timeout', `No response within ${timeoutMs / 1000} s`);
}

const KNOWN_FAILURES: [codes: string[], kind: NetErrorKind, message: string][] = [
  [['ECONNREFUSED'], 'refused', 'The connection was refused'],
  [['EHOSTUNREACH', 'EHOSTDOWN', 'ENETUNREACH', 'EAFNOSUPPORT'], 'unreachable', 'No route to the host'],
  [['ETIMEDOUT'], 'timeout', 'The connection timed out'],
  [['EMFILE', 'ENFILE'], 'local', 'This machine ran out of file descriptors; raise "ulimit -n"'],
  [
    ['EADDRNOTAVAIL', 'EADDRINUSE', 'ENOBUFS', 'ENOMEM', 'EAGAIN'],
    'local',
    'This machine had no socket to spare',
  ],
  [['EACCES', 'EPERM'], 'unreachable', 'A firewall forbids the connection'],
  [
    [
      'ECONNRESET',
      'ECONNABORTED',
      'EPIPE',
      'UND_ERR_SOCKET',
      'UND_ERR_DESTROYED',
      'UND_ERR_RES_CONTENT_LENGTH_MISMATCH',
    ],
    'reset',
    'The server closed the connection before it had answered',
  ],
];

/** Converts a socket, TLS or HTTP parser error to the message that coverage shows. */
export function toNetError(error: unknown): NetError {
  if (error instanceof NetError) return error;
  const code = codeOf(error) ?? '';
  const known = KNOWN_FAILURES.find(([codes]) => codes.includes(code));
  if (known) return new NetError(known[1], known[2]);
  if (code.startsWith('ERR_HTTP2_') || code === 'UND_ERR_INFO')
    return new NetError('reset', 'The HTTP/2 stream was closed before the server had answered');
  if (code.startsWith('ERR_SSL_')) {
    return new NetError(
      'protocol',
      `The TLS handshake failed: ${code.slice(8).toLowerCase().replaceAll('_', ' ')}`,
    );
  }
  return new NetError('protocol', `The response could not be read: ${truncate(messageOf(error), 160)}`);
}
