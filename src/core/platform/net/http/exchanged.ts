import type { HttpRequest, HttpResponse } from '../http-message.js';
import type { Outgoing } from './headers.js';
import type { SendOptions } from './send-options.js';

/** One attempt at a request, and what came of it. Nothing in it is redacted. */
export interface Exchanged {
  request: HttpRequest;
  outgoing: Outgoing;
  options: SendOptions;
  address: string | undefined;
  /** By `performance.now()`. */
  sentAt: number;
  response?: HttpResponse;
  /** Why there is no response. */
  error?: unknown;
}
