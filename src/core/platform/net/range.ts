import { isIPv4, isIPv6 } from 'node:net';
import ipaddr from 'ipaddr.js';
import { ParapetError } from '../../shared/support/errors.js';
import { type AddressRange, bitsOf, isAddress, rangeOfAddress } from './address.js';

/**
 * Reads `10.0.0.0/24`, `10.0.0.0/255.255.255.0`, `10.0.0.*`, `10.0.0.1-20`, `10.0.0.1-10.0.0.20` or an
 * IPv6 prefix. Returns undefined for text that is not meant as a range.
 */
export function parseRange(text: string): AddressRange | undefined {
  const [, network = '', prefix = ''] = /^\[?([^/\]]+)\]?\/([\d.]+)$/.exec(text) ?? [];
  if (isAddress(network)) return parseBlock(network, prefix);

  if (text.endsWith('.*') && isIPv4(`${text.slice(0, -1)}0`))
    return parseBlock(`${text.slice(0, -1)}0`, '24');

  const [, start = '', end = ''] = /^([\da-f.:]+) ?[-–] ?([\da-f.:]+)$/i.exec(text) ?? [];
  return isAddress(start) ? parseSpan(start, end) : undefined;
}

function parseBlock(network: string, prefixText: string): AddressRange {
  const { family, first: address } = rangeOfAddress(network);
  const writtenBits = isIPv6(network) ? 128 : 32;
  const prefix = isIPv4(prefixText)
    ? ipaddr.IPv4.parse(prefixText).prefixLengthFromSubnetMask()
    : Number(prefixText);
  const hostBits = writtenBits - (prefix ?? Number.NaN);
  if (!Number.isInteger(hostBits) || hostBits < 0 || hostBits > bitsOf(family)) {
    throw new ParapetError(`/${prefixText} is not a prefix length for this address`);
  }
  const hostMask = (1n << BigInt(hostBits)) - 1n;
  return { family, first: address & ~hostMask, last: address | hostMask };
}

function parseSpan(start: string, end: string): AddressRange {
  const lastAddress = /^\d+$/.test(end) && isIPv4(start) ? start.replace(/\d+$/, end) : end;
  if (!isAddress(lastAddress))
    throw new ParapetError(`the range ends at ${lastAddress}, which is not an address`);

  const from = rangeOfAddress(start);
  const to = rangeOfAddress(lastAddress);
  if (from.family !== to.family) throw new ParapetError('the range mixes IPv4 and IPv6');
  if (to.last < from.first) throw new ParapetError('the range ends before it starts');
  return { family: from.family, first: from.first, last: to.last };
}
