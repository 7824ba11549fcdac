import type { ResponseHead } from '../http-message.js';
import type { PageLoad } from '../writes/page-loads.js';
import type { ProbeCookies } from './headers.js';
import type { WebSocketClient } from './web-socket.js';

/** The part of a scan that sends a request. */
export interface Sender {
  step: string;
  task?: string;
  /** A unit changes it as it goes from one check to the next. */
  check?: string | undefined;
}

export const SIGN_IN: Sender = { step: 'sign_in' };

/** What came of guesses that were pipelined. A URL without a status is still to be asked for. */
export interface Burst {
  statuses: Map<URL, number>;
  hasFailed: boolean;
}

export interface SendOptions {
  /** By default every body is read. */
  wantsBody?: (head: ResponseHead) => boolean;
  /** Reading stops after this much of the body, which does not count as being cut. */
  firstBytes?: number;
  /** A redirect led here, so the name is resolved and checked anew. */
  redirected?: boolean;
  /** It is what a visitor would send, so the cookies that it gets join the scan's session. A probe's do not. */
  isVisit?: boolean;
  cookies?: ProbeCookies;
  pageLoad?: PageLoad;
  /** It is a guess, which is never worth a write, whatever the user has allowed. */
  isGuess?: boolean;
  /** It puts a form's own values back. */
  restores?: boolean;
  /** It only serves to compare with, and is no part of the check that a retest watches. */
  isControl?: boolean;
  /** The request is the handshake of this client's WebSocket. */
  webSocket?: WebSocketClient;
  /** Takes the place of the scan's signal. */
  signal?: AbortSignal;
  sender?: Sender;
  /** The check of the template that asks for it. */
  template?: string;
}
