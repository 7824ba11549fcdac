import { destinationOf, parseHost, type WebScheme } from '../../platform/net/host.js';

export interface Site {
  host: string;
  port?: number;
  scheme?: WebScheme;
}

export function isUrl(location: string): boolean {
  return /^https?:\/\//.test(location) && URL.canParse(location);
}

/** Where on the network a location lies. A bare file name cannot be told from a host's. */
export function siteOf(location: string): Site | undefined {
  if (isUrl(location)) {
    const { scheme, host, port } = destinationOf(new URL(location));
    return { scheme, host, port };
  }
  // Most file paths end here, which saves the cost of a thrown error.
  if (location.includes('/')) return undefined;
  const [, host = location, port] = /^(\[.*\]|[^:]*):(\d{1,5})$/.exec(location) ?? [];
  try {
    return { host: parseHost(host), port: port === undefined ? undefined : Number(port) };
  } catch {
    return undefined;
  }
}
