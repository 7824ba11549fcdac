import { REDACTED } from './redact.js';

const PLAIN_SEGMENT = /^(?:[a-z]{0,8}|v\d)$/;

/** A webhook's URL is often its only credential, and any part of it past the host may be the token. */
export function shownUrl(url: string): string {
  const { origin, pathname, search, hash } = new URL(url);
  const path = pathname.split('/').map((segment) => (PLAIN_SEGMENT.test(segment) ? segment : REDACTED));
  const isPlain = !path.includes(REDACTED) && !search && !hash;
  return isPlain ? url : `${origin}${path.join('/')}${search && `?${REDACTED}`}`;
}

/** What `shownUrl` leaves out, for where a receiver quotes it. */
export function tokensIn(url: string): string[] {
  const { pathname, searchParams } = new URL(url);
  const segments = pathname.split('/').filter((segment) => !PLAIN_SEGMENT.test(segment));
  return [...segments, ...searchParams.values()].filter(({ length }) => length >= 6);
}
