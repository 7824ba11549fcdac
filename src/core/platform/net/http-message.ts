import type { WriteReason } from '../../shared/catalogue/writes.js';

/** What a request's source knows that shows it to be a read. `sign-in` is the scan's own. */
export type Purpose = 'page' | 'search' | 'sign-in form' | 'sign-in';

export type ResponseHeaders = Readonly<Record<string, string | string[] | undefined>>;

export interface ResponseHead {
  url: URL;
  status: number;
  /** By lower-case name. */
  headers: ResponseHeaders;
  /** Otherwise the exchange was in HTTP/1.1. */
  isHttp2?: boolean;
}

export interface HttpRequest {
  url: URL;
  /** By default GET. */
  method?: string;
  /** By lower-case name. They take the place of the scanner's own. */
  headers?: Readonly<Record<string, string>>;
  /** As they are written. They take the place of the session's cookies of these names, and the others stay. */
  cookies?: Readonly<Record<string, string>>;
  body?: string;
  /** The name of the identity that sends it. By default the scan's first; `ANONYMOUS` has no headers or cookies. */
  as?: string;
  /** As the anonymous user, but with the credentials that a browser adds to a request from another site. */
  isCrossSite?: boolean;
  /** A part of the identity's headers or cookies, and what is sent in its place. A refusal then ends no session. */
  swapsCredential?: { own: string; by: string };
  /** The encoding of the body. By default UTF-8. With `latin1`, each character is one byte. */
  charset?: string;
  /** A sign of an action that the request's source saw, and that the request itself does not show. */
  sign?: WriteReason;
  purpose?: Purpose;
  /** For a probe: the request as the application expects it. */
  original?: HttpRequest;
}

export interface HttpResponse extends ResponseHead {
  request: HttpRequest;
  /** From sending the request to the head of the response, without any wait for the pacer. */
  elapsedMs: number;
  /** Decompressed. Empty when the caller did not want it. */
  body: Buffer;
  /** Why the body was not read to its end. */
  cut: string | null;
  /** The names of the user's own headers that the request carried. */
  userHeaders: string[];
  /** This response is the page that a redirect led to, given in place of the response to `request`. */
  isLanding?: boolean;
}

export function headerValues(head: Pick<ResponseHead, 'headers'>, name: string): readonly string[] {
  const value = Object.hasOwn(head.headers, name) ? head.headers[name] : undefined;
  return typeof value === 'string' ? [value] : (value ?? []);
}

/** The first value of a header. */
export function headerValue(head: Pick<ResponseHead, 'headers'>, name: string): string | undefined {
  return headerValues(head, name)[0];
}

/** The content type without its parameters, in lower case. */
export function mediaTypeOf(head: ResponseHead): string | undefined {
  return headerValues(head, 'content-type').at(-1)?.split(';')[0]?.trim().toLowerCase() || undefined;
}

export function isRedirect(head: ResponseHead): boolean {
  return [301, 302, 303, 307, 308].includes(head.status) && headerValue(head, 'location') !== undefined;
}

/** Where a response redirects to, if it does. */
export function redirectOf(head: ResponseHead): URL | undefined {
  const location = isRedirect(head) ? headerValue(head, 'location') : undefined;
  return location !== undefined && URL.canParse(location, head.url.href)
    ? new URL(location, head.url)
    : undefined;
}

/** How long a response asks us to wait, if it does. */
export function retryAfterMs(head: ResponseHead): number | undefined {
  const value = headerValue(head, 'retry-after')?.trim();
  if (!value) return undefined;
  const wait = /^\d+(?:\.\d+)?$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}
