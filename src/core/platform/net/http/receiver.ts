import { Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import { startDeadline } from '../../../shared/support/abort.js';
import { NetError } from '../errors.js';
import type { ResponseHead, ResponseHeaders } from '../http-message.js';
import type { Cancellation } from './cancellation.js';

// An unwanted body up to this size is read anyway, which is cheaper than a new connection.
export const DRAINED_BYTES = 64 * 1024;
// HTTP/2 often states no length, and the end of even the shortest body comes after its head.
const DRAINING_MS = 250;

export interface RawResponse extends ResponseHead {
  /** Absent when it is not wanted. */
  body?: Readable;
}

interface Caller {
  connection: { isHttp2: boolean };
  wantsBody(head: ResponseHead): boolean;
  resolve(response: RawResponse): void;
  reject(error: Error): void;
  /** Called when the exchange no longer needs the connection. */
  release(isSound: boolean): void;
}

/** Takes one response from undici. It builds a stream only for a body that is wanted. */
export class Receiver implements Dispatcher.DispatchHandler {
  private response: RawResponse | undefined;
  private isOver = false;
  private received = 0;
  private stopDraining: (() => void) | undefined;

  constructor(
    private readonly url: URL,
    private readonly cancellation: Cancellation,
    private readonly caller: Caller,
  ) {}

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.cancellation.listen((reason) => {
      if (!this.isOver) controller.abort(reason);
    });
  }

  onResponseStart(controller: Dispatcher.DispatchController, status: number, given: ResponseHeaders): void {
    if (status < 200) return;
    const { isHttp2 } = this.caller.connection;
    const headers = isHttp2 ? asSent(given) : given;
    const head = { url: this.url, status, headers };
    const body = this.caller.wantsBody(head)
      ? new Readable({ highWaterMark: DRAINED_BYTES, read: () => controller.resume() }).on('error', () => {})
      : undefined;
    const response = { url: this.url, status, headers, isHttp2, body };
    this.response = response;
    const length = headers['content-length'];
    if (!body && isHttp2 && length === undefined)
      this.stopDraining = startDeadline(DRAINING_MS, () => this.caller.resolve(response));
    else if (body || !(Number(length) <= DRAINED_BYTES)) this.caller.resolve(response);
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Buffer): void {
    this.received += chunk.length;
    if (this.response?.body?.push(chunk) === false) controller.pause();
  }

  onResponseEnd(controller: Dispatcher.DispatchController): void {
    // undici takes a cancelled HTTP/2 stream for one that has ended.
    if (
      this.response?.isHttp2 &&
      this.received > 0 &&
      this.received < Number(this.response.headers['content-length'])
    ) {
      this.onResponseError(controller, new NetError('reset', 'The server cancelled the response'));
      return;
    }
    this.isOver = true;
    this.stopDraining?.();
    this.caller.release(true);
    this.response?.body?.push(null);
    if (this.response) this.caller.resolve(this.response);
  }

  onResponseError(_controller: Dispatcher.DispatchController, error: Error): void {
    this.isOver = true;
    this.stopDraining?.();
    this.caller.release(false);
    const body = this.response?.body;
    if (body) queueMicrotask(() => body.destroy(error));
    if (this.response) this.caller.resolve(this.response);
    else this.caller.reject(error);
  }
}

/** Header values are one character a byte. Over HTTP/2, undici encodes those characters once more, as UTF-8. */
function asSent(headers: ResponseHeaders): ResponseHeaders {
  const decode = (value: string): string => Buffer.from(value, 'latin1').toString();
  return Object.fromEntries(
    Object.entries(headers).map(([name, value = '']) => [
      name,
      Array.isArray(value) ? value.map(decode) : decode(value),
    ]),
  );
}
