import type { Header } from '../credentials.js';
import type { HttpRequest, HttpResponse } from '../http-message.js';
import type { Pair } from '../writes/parameters.js';

/** @param keepsCookies Called when the response arrives. */
export type SessionSend = (request: HttpRequest, keepsCookies: () => boolean) => Promise<HttpResponse>;

/** Signs an identity in, and keeps its requests signed in. */
export interface Session {
  /** Counts sign-ins. */
  readonly generation: number;
  /** A request is known that the identity and an anonymous user get different responses to. */
  readonly isProven: boolean;
  /** A parameter of the query that must hold the user's name. The site takes any other for a failed sign-in. */
  readonly userParameter: Pair | undefined;
  /** The page that the first sign-in ended on. */
  readonly landing: URL | undefined;
  covers(url: URL): boolean;
  /** What carries the session besides cookies. */
  headersFor(url: URL, method?: string): Header[];
  /** Signs in, unless it has. */
  ready(): Promise<void>;
  /** @param sendItself Sends the request as its caller wants it read. It is called again after a renewal. */
  send(request: HttpRequest, sendItself: SessionSend): Promise<HttpResponse>;
  /** For what a page of the identity's sends, which may show how the session travels. */
  fromPage(
    request: HttpRequest,
    send: (request: HttpRequest) => Promise<HttpResponse | undefined>,
  ): Promise<HttpResponse | undefined>;
}
