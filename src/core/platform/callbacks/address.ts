import { networkInterfaces } from 'node:os';
import * as z from 'zod';
import { messageOf, ParapetError } from '../../shared/support/errors.js';
import { truncate } from '../../shared/support/text.js';
import { canonicalAddress, classifyAddress, isAddress } from '../net/address.js';
import { formatEndpoint, parseHost } from '../net/host.js';

const DNS_PORT = 53;
/** A token and its dot must fit in front of the zone. */
const MAX_ZONE_LENGTH = 200;
const HOST_AND_PORT = /^(\[[^\]]*\]|[^:]*)(?::(\d{1,5}))?$/;

export const LOOPBACK = '127.0.0.1';

/** Where targets reach a listener. Port 0 takes a free one. */
export const callbackAddressSchema = z.object({
  host: z.string(),
  port: z.int(),
  /** A DNS zone that is delegated to the listener, and the port on which its queries arrive. */
  zone: z.object({ host: z.string(), port: z.int() }).nullable(),
});
export type CallbackAddress = z.infer<typeof callbackAddressSchema>;

/** Reads `--callback HOST:PORT` and `--callback-zone NAME[:PORT]`. Null if neither is given. */
export function parseCallback(text: string | undefined, zoneText?: string): CallbackAddress | null {
  if (text === undefined) {
    if (zoneText === undefined) return null;
    throw new ParapetError('--callback-zone needs --callback, which says where its names lead.');
  }
  const { host, port } = parseEndpoint(text, '--callback', 'HOST:PORT, where targets reach this machine');
  const kind = isAddress(host) ? classifyAddress(host) : undefined;
  if (kind === 'unusable' || kind === 'restricted') {
    const what =
      kind === 'unusable' ? 'not the address of one host' : 'a link-local or cloud metadata address';
    throw new ParapetError(`Targets are sent to the address in --callback, and ${host} is ${what}.`);
  }
  const zone =
    zoneText === undefined ? null : parseEndpoint(zoneText, '--callback-zone', 'NAME or NAME:PORT', DNS_PORT);
  if (zone && (isAddress(zone.host) || zone.host.length > MAX_ZONE_LENGTH || zone.port === 0))
    throw new ParapetError('--callback-zone must be a domain name that is delegated to this machine.');
  return { host: /(?:^|\.)localhost$/.test(host) ? LOOPBACK : host, port, zone };
}

export function formatCallback({ zone, ...endpoint }: CallbackAddress): string {
  return formatEndpoint(endpoint) + (zone ? ` with the zone ${formatEndpoint(zone)}` : '');
}

export function isLoopback(host: string): boolean {
  return isAddress(host) && classifyAddress(host) === 'loopback';
}

/** Whether a host is an address of this machine. */
export function isOwnAddress(host: string): boolean {
  if (isLoopback(host)) return true;
  const own = Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? []);
  return own.some(({ address }) => canonicalAddress(address) === host);
}

function parseEndpoint(
  text: string,
  flag: string,
  form: string,
  usualPort = Number.NaN,
): { host: string; port: number } {
  const invalid = (why: string): ParapetError =>
    new ParapetError(`${flag} cannot be "${truncate(text, 80)}": ${why}.`);
  const [, host, port = usualPort] = HOST_AND_PORT.exec(text.trim()) ?? [];
  if (host === undefined || !(Number(port) <= 65_535)) throw invalid(`write it as ${form}`);
  try {
    return { host: parseHost(host), port: Number(port) };
  } catch (error) {
    throw invalid(messageOf(error));
  }
}
