import type { HttpRequest, HttpResponse } from '../http-message.js';
import type { CookieStore } from './cookies.js';

/** @param keepsCookies Called when the response arrives. */
export type SessionSend = (request: HttpRequest, keepsCookies: () => boolean) => Promise<HttpResponse>;

/** Sends a request as an anonymous user, with a separate cookie jar. */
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
