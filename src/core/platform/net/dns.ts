import { lookup, Resolver } from 'node:dns/promises';
import { isIPv4 } from 'node:net';
import { unlessAborted } from '../../shared/support/abort.js';
import { codeOf, ParapetError } from '../../shared/support/errors.js';
import { canonicalAddress, isAddress } from './address.js';
import { NetError } from './errors.js';
import { formatEndpoint } from './host.js';
import { parseTarget } from './target.js';

/** Gives a host's addresses, IPv4 first, or throws a `NetError`. */
export type Resolve = (host: string, signal: AbortSignal) => Promise<string[]>;

const NO_SUCH_NAME = ['ENOTFOUND', 'ENODATA'];

/** The name does not exist, or has no address: an answer, where another `NetError` is the lack of one. */
export class NoAddressError extends NetError {
  constructor(host: string) {
    super('dns', `${host} has no address in DNS`);
  }
}

/** Reads `IP` or `IP:PORT`. */
export function parseResolver(text: string): string {
  const target = parseTarget(text);
  if ((target.kind !== 'host' && target.kind !== 'service') || !isAddress(target.host)) {
    throw new ParapetError(`The resolver must be an IP address, with or without a port, not "${text}".`);
  }
  return formatEndpoint({ port: 53, ...target });
}

/** @param server The DNS server to ask, or null for the system resolver, hosts file included. */
export function createResolve(server: string | null): Resolve {
  return async (host, signal) => {
    if (isAddress(host)) return [host];
    if (host === 'localhost' || host.endsWith('.localhost')) return ['127.0.0.1', '::1'];
    try {
      const answers = server ? await askServer(server, host, signal) : await askSystem(host, signal);
      const addresses = [...new Set(answers.map((address) => canonicalAddress(address.replace(/%.*/, ''))))];
      return addresses.sort((a, b) => Number(isIPv4(b)) - Number(isIPv4(a)));
    } catch (error) {
      signal.throwIfAborted();
      const code = codeOf(error) ?? 'no answer';
      if (NO_SUCH_NAME.includes(code)) throw new NoAddressError(host);
      throw new NetError('dns', `${host} could not be looked up (${code})`);
    }
  };
}

async function askSystem(host: string, signal: AbortSignal): Promise<string[]> {
  const answers = await unlessAborted(lookup(host, { all: true }), signal);
  return answers.map(({ address }) => address);
}

async function askServer(server: string, host: string, signal: AbortSignal): Promise<string[]> {
  const resolver = new Resolver({ timeout: 1000, tries: 3 });
  resolver.setServers([server]);
  try {
    const results = await unlessAborted(
      Promise.allSettled([resolver.resolve4(host), resolver.resolve6(host)]),
      signal,
    );
    const addresses = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
    if (addresses.length === 0) throw results.find((result) => result.status === 'rejected')?.reason;
    return addresses;
  } finally {
    resolver.cancel();
  }
}
