import type { HttpRequest, HttpResponse } from '../http-message.js';
import type { CookieStore } from './cookies.js';

/** @param keepsCookies Asked when the response comes. */
export type SessionSend = (request: HttpRequest, keepsCookies: () => boolean) => Promise<HttpResponse>;

/** Asks as somebody who has not signed in, with cookies of their own. */
export type AnonymousSend = (url: URL, cookies: CookieStore) => Promise<HttpResponse>;

/** Keeps the requests to an origin signed in. */
export interface Session {
  /** Counts sign-ins. */
  readonly generation: number;
  covers(url: URL): boolean;
  /** `sendItself` sends the request as its caller wants it read; `sendOther` is for the session's own. */
  send(
    request: HttpRequest,
    sendItself: SessionSend,
    sendOther: SessionSend,
    sendAnonymously: AnonymousSend,
  ): Promise<HttpResponse>;
}
