import { bracketed, formatEndpoint, parseHost } from '../../../platform/net/host.js';
import { isUrl, siteOf } from '../../../scanner/places/location.js';
import { LIMITS } from '../../../shared/catalogue/limits.js';
import { portSchema } from '../../../shared/contracts/common.js';
import type { Observation, OpenPort } from '../../../shared/contracts/observations.js';
import { memoized } from '../../../shared/support/memo.js';
import { isPlaceholder } from '../../../shared/support/placeholder.js';
import { truncate } from '../../../shared/support/text.js';
import { wholeNumberOf } from './fields.js';
import { BadRecord, required, type ScanSubject } from './record.js';

const MAX_HOST_LENGTH = 255;
/** Records come host by host. */
const RECENT_HOSTS = 16;

export interface NetworkEndpoint {
  host: string;
  port: number | undefined;
}

/** Where a tool found something. */
export interface ReportedPlace {
  location: string;
  /** What the fingerprint takes, where that is not the location. */
  identity?: string;
  /** On the network. */
  endpoint?: NetworkEndpoint;
  /** The host's address if it is named, or else its name. */
  otherHost?: string;
}

/** In its canonical spelling. A name that could not be scanned, such as an anonymised one, is still a name. */
export const hostNamed: (text: string) => string = memoized((text) => {
  const name = required(text, 'host');
  return siteOf(withLowerScheme(name))?.host ?? truncate(name.toLowerCase(), MAX_HOST_LENGTH);
}, RECENT_HOSTS);

/** Nothing for the blank or 0 that stands for a whole host. */
export function portNumbered(text: string): number | undefined {
  const digits = wholeNumberOf(text);
  if (/^0*$/.test(digits)) return undefined;
  const port = portSchema.safeParse(/^\d+$/.test(digits) ? Number(digits) : undefined).data;
  if (port === undefined) throw new BadRecord(`"${truncate(text, 30)}" is no port`);
  return port;
}

export function locationOf({ host, port }: NetworkEndpoint): string {
  return port === undefined ? host : formatEndpoint({ host, port });
}

export function placeOnHost(host: string, port: number | undefined, otherHost = ''): ReportedPlace {
  const endpoint = { host, port };
  return { location: locationOf(endpoint), endpoint, otherHost: otherHostOf(otherHost) };
}

/** From a URL of any scheme, `host:port` or a host. */
export function placeAt(text: string, otherHost = ''): ReportedPlace {
  const written = withLowerScheme(required(text, 'location'));
  const site = isUrl(written) ? siteOf(written) : siteOf(written.replace(/^[a-z][\w+.-]*:\/\/|\/.*/g, ''));
  if (!site) return { location: truncate(written, LIMITS.urlLength) };
  const place = placeOnHost(site.host, site.port, otherHost);
  if (!site.scheme) return place;
  const url = new URL(written);
  url.username = url.password = '';
  return { ...place, location: url.href.slice(0, LIMITS.urlLength) };
}

/** A file's path. `main.c:12` would pass for a host and port, so a bare name is written `./main.c`. */
export function placeInFile(path: string, line: string): ReportedPlace {
  const identity = truncate(path.replace(/^\.\//, ''), LIMITS.urlLength);
  const shown = siteOf(identity) ? `./${identity}` : identity;
  return { location: /^[1-9]\d*$/.test(line) ? `${shown}:${line}` : shown, identity };
}

export function hostSubject(host: string): ScanSubject {
  return { name: host, isTarget: true };
}

/** For web scanners, which test one port of a host. */
export function siteSubject({ endpoint, location }: ReportedPlace): ScanSubject {
  return { name: endpoint ? locationOf(endpoint) : location, isTarget: true };
}

/** The port of a finding, as open. */
export function openPortAt(
  endpoint: NetworkEndpoint,
  protocol: string,
  service: Partial<OpenPort> = {},
): Observation[] {
  const { host, port } = endpoint;
  if (port === undefined) return [];
  const unknown = { service: 'unknown', product: null, version: null, tls: false, banner: null };
  const other = otherProtocol(protocol);
  return [{ kind: 'port', data: { host, port, ...(other && { protocol: other }), ...unknown, ...service } }];
}

/** Empty for TCP, the default. */
export function otherProtocol(protocol: string): string {
  return /^(?:udp|sctp)$/i.test(protocol) ? protocol.toLowerCase() : '';
}

const otherHostOf = memoized((text) => {
  try {
    return isPlaceholder(text) ? undefined : parseHost(bracketed(text));
  } catch {
    return undefined;
  }
}, RECENT_HOSTS);

function withLowerScheme(text: string): string {
  return text.replace(/^https?:/i, (scheme) => scheme.toLowerCase());
}
