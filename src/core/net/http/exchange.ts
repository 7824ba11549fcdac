import { finished } from 'node:stream/promises';
import { onAbort, startDeadline } from '../../support/abort.js';
import { NetError, RefusedError, toNetError } from '../errors.js';
import { type Body, readBody } from './body.js';
import { type HttpRequest, headerValues, type ReplyHead } from './reply.js';
import type { Transport } from './transport.js';

// A body may take this many reply time-outs in all, however steadily it drips.
const BODY_TIMEOUTS = 2;
// An unwanted body up to this size is read anyway, which is cheaper than a new connection.
const DRAINED_BYTES = 64 * 1024;

export interface ExchangeRequest {
  /** With every header that is to be sent. */
  message: HttpRequest;
  timeoutMs: number;
  signal: AbortSignal;
  /** Called when the head arrives; says whether the body is wanted. */
  onHead(head: ReplyHead): boolean;
}

/** One request and its reply, within the time and size limits. It neither retries nor follows redirects. */
export async function exchange(transport: Transport, request: ExchangeRequest): Promise<ReplyHead & Body> {
  const { message, timeoutMs, signal } = request;
  const abort = new AbortController();
  const stopListening = onAbort(signal, () => abort.abort(signal.reason));
  let cancelDeadline = (): void => {};
  const allow = (milliseconds: number, what: string): void => {
    cancelDeadline();
    cancelDeadline = startDeadline(milliseconds, () =>
      abort.abort(new NetError('timeout', `${what} within ${milliseconds / 1000} s`)),
    );
  };

  try {
    allow(timeoutMs, 'No reply');
    const reply = await transport.send(message, abort.signal);
    reply.body.on('error', () => {});
    const head = { url: message.url, status: reply.status, headers: reply.headers };

    if (!request.onHead(head)) {
      if (Number(reply.headers['content-length']) <= DRAINED_BYTES)
        await finished(reply.body.resume()).catch(() => {});
      return { ...head, bytes: Buffer.alloc(0), failure: undefined };
    }
    const clock = {
      start: () => allow(BODY_TIMEOUTS * timeoutMs, 'The body did not end'),
      stop: () => cancelDeadline(),
    };
    const body = await readBody(
      reply.body,
      headerValues(head, 'content-encoding').join(),
      clock,
      abort.signal,
    );
    signal.throwIfAborted();
    return { ...head, ...body };
  } catch (error) {
    signal.throwIfAborted();
    throw error instanceof RefusedError ? error : toNetError(abort.signal.reason ?? error);
  } finally {
    cancelDeadline();
    stopListening();
    abort.abort(FINISHED);
  }
}

// Closes the connection of a reply that was left unread. A shared reason saves building a stack each time.
const FINISHED = new Error('The exchange is over');
