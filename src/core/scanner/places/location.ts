import { destinationOf, parseHost, type WebScheme } from '../../platform/net/host.js';
import { memoized } from '../../shared/support/memo.js';

export interface Site {
  host: string;
  port?: number;
  scheme?: WebScheme;
}

/** One location is asked about many times in a row. */
const parsed = memoized((location) => URL.parse(location), 4);

/** A batch of findings has few hosts. */
const hostNamed = memoized(parseHost);

/** The location as a URL, if it is one. It may be shared, and must not be changed. */
export function urlAt(location: string): Readonly<URL> | null {
  return /^https?:\/\//.test(location) ? parsed(location) : null;
}

export function isUrl(location: string): boolean {
  return urlAt(location) !== null;
}

/** Where on the network a location lies. A bare file name cannot be told from a host's. */
export function siteOf(location: string): Site | undefined {
  const url = urlAt(location);
  if (url) {
    const { scheme, host, port } = destinationOf(url);
    return { scheme, host, port };
  }
  // Most file paths end here, which saves the cost of a thrown error.
  if (location.includes('/')) return undefined;
  const [, host = location, port] = /^(\[.*\]|[^:]*):(\d{1,5})$/.exec(location) ?? [];
  try {
    return { host: hostNamed(host), port: port === undefined ? undefined : Number(port) };
  } catch {
    return undefined;
  }
}
