import type { HttpReply, HttpRequest } from './reply.js';

/** @param keepsCookies Asked when the reply comes. */
export type SessionSend = (request: HttpRequest, keepsCookies: () => boolean) => Promise<HttpReply>;

/** Keeps the requests to an origin signed in. */
export interface Session {
  /** Counts sign-ins. */
  readonly generation: number;
  covers(url: URL): boolean;
  /** `sendItself` sends the request as its caller wants it read; `sendOther` is for the session's own. */
  send(request: HttpRequest, sendItself: SessionSend, sendOther: SessionSend): Promise<HttpReply>;
}
