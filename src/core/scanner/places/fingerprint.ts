import { hash } from 'node:crypto';
import { destinationOf, formatEndpoint } from '../../platform/net/host.js';
import { JSON_WEB_TOKEN, REDACTED } from '../../shared/redaction/redact.js';
import { isUrl, urlAt } from './location.js';

/** Raise it, with a migration, when a change here would give an old finding a new fingerprint. */
const VERSION = 1;
const ROUTED = 'v2:';
const FAMILY_LENGTH = 16;

// Frozen with the version above, so deliberately not shared with the crawler's idea of a URL's shape.
const IDENTIFIER = /^(?:\d+|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{16,})$/i;

// As in main.3f9a1c2e.chunk.js, index-DiwrgTda.js.map and 3f9a1c2e77d0b415.js.
const BUILD_HASH =
  /(?<=^|[.-])(?:[\da-f]{8,}|(?<=[.-])(?=[\w-]{0,7}\d|[\w-]{1,7}[A-Z])[\w-]{8})(?=(?:\.(?:chunk|bundle|min))?\.[cm]?js(?:\.map)?$)/;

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
  const identity = JSON.stringify(
    asset === null
      ? [check, endpoint, path, parameter]
      : [check, `@${asset}`, path, withoutOwnSite(parameter, location)],
  );
  return `v${VERSION}:${hash('sha256', identity).slice(0, 32)}`;
}

/** The fingerprint of a flaw on one route of its path. It starts with half of the plain one, which is its family. */
export function withRoute(fingerprint: string, route: string): string {
  const family = familyOf(fingerprint);
  return ROUTED + family + hash('sha256', family + route).slice(0, FAMILY_LENGTH);
}

/** The same for one check, path and parameter on every route. */
export function familyOf(fingerprint: string): string {
  return fingerprint.slice(ROUTED.length, ROUTED.length + FAMILY_LENGTH);
}

export function holdsRoute(fingerprint: string): boolean {
  return fingerprint.startsWith(ROUTED);
}

const RENEWED_VALUE =
  /([?&;](?:[\w.-]{0,40}(?:token|secret|passw(?:or)?d|pwd|api[-_]?key|access[-_]?key|sess(?:ion)?[-_]?id|signature|jwt)|session|sid|auth|sig)=)[^&#;\s"'<>]+/gi;
const URL_PASSWORD = /(:\/\/[^\s/:@"'<>]{0,100}:)[^\s/@"'<>]{1,200}@/g;

/** A parameter without the credentials that change from scan to scan. Frozen with the version, unlike redaction. */
export function parameterKeyOf(parameter: string): string {
  return parameter
    .replace(RENEWED_VALUE, `$1${REDACTED}`)
    .replace(URL_PASSWORD, `$1${REDACTED}@`)
    .replace(JSON_WEB_TOKEN, REDACTED);
}

/** A parameter may be an origin, as the source of mixed content is, and that may move with the asset. */
function withoutOwnSite(parameter: string | null, location: string): string | null {
  if (parameter === null || !isUrl(parameter) || !isUrl(location)) return parameter;
  const { hostname, protocol, pathname } = new URL(parameter);
  return hostname === new URL(location).hostname ? `${protocol}//@${pathname}` : parameter;
}

/** The host and port, and the path without its record numbers, build hashes, session markers and query. */
export function canonicalPlace(location: string): [endpoint: string, path: string] {
  const url = urlAt(location);
  if (!url) return [location, ''];
  const segments = url.pathname.split('/').map((segment) => segment.replace(/;.*/, ''));
  const path = segments
    .filter(Boolean)
    .map((segment) => (IDENTIFIER.test(segment) ? '{id}' : segment.replace(BUILD_HASH, '{hash}')));
  return [formatEndpoint(destinationOf(url)), path.join('/')];
}
