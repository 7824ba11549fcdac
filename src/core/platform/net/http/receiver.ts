import { Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import type { ResponseHead, ResponseHeaders } from '../http-message.js';
import type { Cancellation } from './cancellation.js';

// An unwanted body up to this size is read anyway, which is cheaper than a new connection.
const DRAINED_BYTES = 64 * 1024;

export interface RawResponse extends ResponseHead {
  /** Absent when it is not wanted. */
  body?: Readable;
}

interface Caller {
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

  onResponseStart(controller: Dispatcher.DispatchController, status: number, headers: ResponseHeaders): void {
    if (status < 200) return;
    const head = { url: this.url, status, headers };
    const body = this.caller.wantsBody(head)
      ? new Readable({ highWaterMark: DRAINED_BYTES, read: () => controller.resume() }).on('error', () => {})
      : undefined;
    this.response = { url: this.url, status, headers, body };
    const isDrained = !body && Number(headers['content-length']) <= DRAINED_BYTES;
    if (!isDrained) this.caller.resolve(this.response);
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Buffer): void {
    if (this.response?.body?.push(chunk) === false) controller.pause();
  }

  onResponseEnd(): void {
    this.isOver = true;
    this.caller.release(true);
    this.response?.body?.push(null);
    if (this.response) this.caller.resolve(this.response);
  }

  onResponseError(_controller: Dispatcher.DispatchController, error: Error): void {
    this.isOver = true;
    this.caller.release(false);
    const body = this.response?.body;
    if (body) queueMicrotask(() => body.destroy(error));
    if (this.response) this.caller.resolve(this.response);
    else this.caller.reject(error);
  }
}
