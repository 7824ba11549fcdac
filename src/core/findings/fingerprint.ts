import { createHash } from 'node:crypto';
import { destinationOf, formatEndpoint } from '../net/host.js';
import { isUrl } from './location.js';

/** Raise it, with a migration, when a change here would give an old finding a new fingerprint. */
const VERSION = 1;

// Frozen with the version above, so deliberately not shared with the crawler's idea of a URL's shape.
const IDENTIFIER = /^(?:\d+|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{16,})$/i;

/**
 * The same flaw in the same place has the same fingerprint, whichever scan or record shows it.
 * @param asset Stands for the host and port.
 */
export function fingerprintOf(
  check: string,
  location: string,
  parameter: string | null,
  asset: string | null = null,
): string {
  const [endpoint, path] = canonicalPlace(location);
  const identity = JSON.stringify([check, asset === null ? endpoint : `@${asset}`, path, parameter]);
  return `v${VERSION}:${createHash('sha256').update(identity).digest('hex').slice(0, 32)}`;
}

/** The host and port, and the path without its record numbers, session markers and query. */
export function canonicalPlace(location: string): [endpoint: string, path: string] {
  if (!isUrl(location)) return [location, ''];
  const url = new URL(location);
  const segments = url.pathname.split('/').map((segment) => segment.replace(/;.*/, ''));
  const path = segments.filter(Boolean).map((segment) => (IDENTIFIER.test(segment) ? '{id}' : segment));
  return [formatEndpoint(destinationOf(url)), path.join('/')];
}
