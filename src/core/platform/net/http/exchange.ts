import { onAbort, startDeadline } from '../../../shared/support/abort.js';
import { NetError, RefusedError, toNetError } from '../errors.js';
import { type HttpRequest, headerValues, type ResponseHead } from '../http-message.js';
import { type Body, readBody } from './body.js';
import { Cancellation } from './cancellation.js';
import type { Transport } from './transport.js';

// A body may take this many response time-outs in all, however steadily it drips.
const BODY_TIMEOUTS = 2;
export const NO_BYTES = Buffer.alloc(0);

export interface ExchangeRequest {
  /** With every header that is to be sent. */
  message: HttpRequest;
  timeoutMs: number;
  signal: AbortSignal;
  firstBytes?: number;
  /** Called when the head arrives; says whether the body is wanted. */
  onHead(head: ResponseHead): boolean;
}

/** One request and its response, within the time and size limits. It neither retries nor follows redirects. */
export async function exchange(
  transport: Pick<Transport, 'send'>,
  request: ExchangeRequest,
): Promise<ResponseHead & Body> {
  const { message, timeoutMs, signal } = request;
  const cancellation = new Cancellation();
  const stopListening = onAbort(signal, () => cancellation.cancel(signal.reason));
  let cancelDeadline = (): void => {};
  const allow = (milliseconds: number, what: string): void => {
    cancelDeadline();
    cancelDeadline = startDeadline(milliseconds, () =>
      cancellation.cancel(new NetError('timeout', `${what} within ${milliseconds / 1000} s`)),
    );
  };

  try {
    allow(timeoutMs, 'No response');
    const head = await transport.send(message, cancellation, request.onHead);
    const { url, status, headers, isHttp2, body: stream } = head;
    if (!stream) return { url, status, headers, isHttp2, bytes: NO_BYTES, failure: undefined };

    const clock = {
      start: () => allow(BODY_TIMEOUTS * timeoutMs, 'The body did not end'),
      stop: () => cancelDeadline(),
    };
    const body = await readBody(
      stream,
      headerValues(head, 'content-encoding').join(),
      clock,
      cancellation.signal,
      request.firstBytes,
    );
    signal.throwIfAborted();
    return { url, status, headers, isHttp2, ...body };
  } catch (error) {
    signal.throwIfAborted();
    throw error instanceof RefusedError ? error : toNetError(cancellation.reason ?? error);
  } finally {
    cancelDeadline();
    stopListening();
    cancellation.cancel(FINISHED);
  }
}

// Closes the connection of a response that was left unread. A shared reason saves building a stack each time.
const FINISHED = new Error('The exchange is over');
