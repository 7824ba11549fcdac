import { domainToASCII } from 'node:url';
import { bracketed, formatEndpoint } from '../../shared/contracts/text.js';
import { ParapetError } from '../../shared/support/errors.js';
import { canonicalAddress, isAddress } from './address.js';
import { WrittenUrl } from './written-url.js';

export { bracketed, formatEndpoint };

export type WebScheme = 'http' | 'https';

export const DEFAULT_PORTS = { http: 80, https: 443 } as const satisfies Record<WebScheme, number>;

/** Where a connection would go. A raw connection has no scheme or path. */
export interface Destination {
  host: string;
  port: number;
  scheme?: WebScheme;
  /** With the query string. */
  path?: string;
  /** The same as it is sent, where that is not the resolved form. */
  writtenPath?: string;
}

export type WebDestination = Destination & Required<Pick<Destination, 'scheme' | 'path'>>;

const LABEL = /^[a-z0-9_](?:[a-z0-9_-]{0,61}[a-z0-9_])?$/;

/** A typed host in its one canonical spelling: lower case, punycode, no brackets and no trailing dot. */
export function parseHost(text: string): string {
  const bare = text.replace(/^\[(.*)\]$/, '$1').replace(/\.$/, '');
  if (bare === '') throw new ParapetError('the host is missing');
  if (bare.includes('%')) throw new ParapetError('a host cannot contain "%"; IPv6 zones are not supported');
  if (isAddress(bare)) return canonicalAddress(bare);
  if (/[[:]/.test(text)) throw new ParapetError('it is not a valid IPv6 address');

  // Tools disagree on 010.0.0.1, 127.1 and 0x7f000001, so guessing could aim the scan at someone else's host.
  const name = /[/\\?#@]/.test(bare) ? '' : domainToASCII(bare).replace(/\.$/, '');
  if (isAddress(name) || /(?:^|\.)[\d-]+$/.test(bare)) {
    throw new ParapetError('write an IPv4 address as four numbers from 0 to 255, without leading zeros');
  }
  if (name.length > 253 || !name.split('.').every((label) => LABEL.test(label))) {
    throw new ParapetError('it is not a host name, address, range or URL');
  }
  return name;
}

export function originOf(scheme: WebScheme, host: string, port: number): string {
  return new URL(`${scheme}://${formatEndpoint({ host, port })}`).origin;
}

/** The destination of an `http:` or `https:` URL. */
export function destinationOf(url: URL): WebDestination {
  const scheme = url.protocol === 'https:' ? 'https' : 'http';
  // Without its last dot, a link's host such as `.` or `a.1..` would no longer be one.
  const host = url.hostname.startsWith('[')
    ? canonicalAddress(url.hostname.slice(1, -1))
    : url.hostname.replace(/(?<=[^.])\.$/, '');
  return {
    scheme,
    host,
    port: url.port ? Number(url.port) : DEFAULT_PORTS[scheme],
    path: url.pathname + url.search,
    writtenPath: url instanceof WrittenUrl ? url.target : undefined,
  };
}

export function formatDestination({ scheme, host, port, path = '' }: Destination): string {
  return scheme ? originOf(scheme, host, port) + path : formatEndpoint({ host, port });
}

/** The host of an `http:` or `https:` URL, in its canonical spelling. */
export function hostOf(url: string): string {
  return destinationOf(new URL(url)).host;
}
