import ipaddr from 'ipaddr.js';
import { messageOf } from '../../shared/support/errors.js';
import { classifyAddress } from '../net/address.js';
import type { Destination } from '../net/host.js';
import { type HttpProxy, parseProxy } from '../net/proxy.js';
import { FinalError } from './errors.js';

type Environment = Readonly<Record<string, string | undefined>>;

/** Whether the environment names a proxy for this scheme at all. */
export function hasProxy({ scheme }: Destination, env: Environment = process.env): boolean {
  return variable(`${scheme}_proxy`, env) !== '';
}

/**
 * The proxy of `HTTPS_PROXY` or `HTTP_PROXY`, unless `NO_PROXY` exempts the destination or it is this machine.
 * @param addresses Those of the host, as far as this machine can look them up.
 */
export function proxyFor(
  destination: Destination,
  addresses: readonly string[],
  env: Environment = process.env,
): HttpProxy | undefined {
  const exemptions = variable('no_proxy', env)
    .toLowerCase()
    .split(/[\s,]+/);
  const isDirect =
    addresses.some((address) => classifyAddress(address) === 'loopback') ||
    exemptions.some((entry) => exempts(entry, destination, addresses));
  if (isDirect || !hasProxy(destination, env)) return undefined;

  const name = `${destination.scheme}_proxy`;
  try {
    return parseProxy(variable(name, env));
  } catch (error) {
    throw new FinalError(`${name.toUpperCase()} cannot be used. ${messageOf(error)}`);
  }
}

function variable(name: string, env: Environment): string {
  return (env[name] || env[name.toUpperCase()] || '').trim();
}

function exempts(entry: string, { host, port }: Destination, addresses: readonly string[]): boolean {
  if (entry === '*') return true;
  const [, bracketed, bare, ownPort] = /^(?:\[(.+)\]|([^:]+))(?::(\d+))?$/.exec(entry) ?? [];
  if (ownPort !== undefined && Number(ownPort) !== port) return false;
  const place = bracketed ?? bare ?? entry;

  const range = ipaddr.isValid(place) ? `${place}/${place.includes(':') ? 128 : 32}` : place;
  if (ipaddr.isValidCIDR(range)) {
    const [network, bits] = ipaddr.parseCIDR(range);
    return addresses
      .map((address) => ipaddr.parse(address))
      .some((address) => address.kind() === network.kind() && address.match(network, bits));
  }
  const domain = place.replace(/^\*?\.|\.$/g, '');
  return domain !== '' && `.${host}`.endsWith(`.${domain}`);
}
