import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

/** An unbroken run of addresses of one family, both ends included. */
export interface AddressRange {
  family: 4 | 6;
  first: bigint;
  last: bigint;
}

/** `restricted` needs an admin's permission; `unusable` never names one host. */
export type AddressClass = 'loopback' | 'private' | 'public' | 'restricted' | 'unusable';

// Metadata services outside the link-local ranges: AWS and Google over IPv6, Alibaba, Azure and Oracle.
const METADATA_ADDRESSES = new Set([
  'fd00:ec2::254',
  'fd00:ec2::23',
  'fd20:ce::254',
  '100.100.100.200',
  '168.63.129.16',
  '192.0.0.192',
]);

export function isAddress(host: string): boolean {
  return isIP(host) !== 0;
}

/** One spelling for each address. An IPv4-mapped address becomes the IPv4 address it reaches. */
export function canonicalAddress(address: string): string {
  return ipaddr.process(address).toString();
}

let lastClassified: { address: string; kind: AddressClass } | undefined;

/** A cache of one: each request classifies its address several times, and the next request usually has the same. */
export function classifyAddress(address: string): AddressClass {
  if (lastClassified?.address !== address) lastClassified = { address, kind: classOf(address) };
  return lastClassified.kind;
}

function classOf(address: string): AddressClass {
  const parsed = ipaddr.process(address);
  if (METADATA_ADDRESSES.has(parsed.toString())) return 'restricted';
  const tunnelled = tunnelledAddress(parsed);
  if (tunnelled && classifyAddress(tunnelled) === 'restricted') return 'restricted';

  switch (parsed.range()) {
    case 'loopback':
      return 'loopback';
    case 'linkLocal':
      return 'restricted';
    case 'unspecified':
    case 'broadcast':
    case 'multicast':
      return 'unusable';
    case 'private':
    case 'uniqueLocal':
    case 'carrierGradeNat':
      return 'private';
    default:
      return 'public';
  }
}

/** The IPv4 address inside a NAT64 or 6to4 address. */
function tunnelledAddress(address: ipaddr.IPv4 | ipaddr.IPv6): string | undefined {
  const range = address.range();
  if (range === 'rfc6052' || range === 'rfc6145') return address.toByteArray().slice(12).join('.');
  return range === '6to4' ? address.toByteArray().slice(2, 6).join('.') : undefined;
}

export function rangeOfAddress(address: string): AddressRange {
  const parsed = ipaddr.process(address);
  const value = parsed.toByteArray().reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
  return { family: parsed.kind() === 'ipv4' ? 4 : 6, first: value, last: value };
}

export function bitsOf(family: 4 | 6): number {
  return family === 4 ? 32 : 128;
}

export function addressAt(family: 4 | 6, value: bigint): string {
  const bytes = Buffer.from(value.toString(16).padStart(bitsOf(family) / 4, '0'), 'hex');
  return ipaddr.fromByteArray([...bytes]).toString();
}

export function* addressesIn(range: AddressRange): Generator<string> {
  for (let value = range.first; value <= range.last; value++) yield addressAt(range.family, value);
}

export function rangeContains(outer: AddressRange, inner: AddressRange): boolean {
  return outer.family === inner.family && outer.first <= inner.first && inner.last <= outer.last;
}

/** As a CIDR block where it is one, otherwise `first-last`. */
export function formatRange({ family, first, last }: AddressRange): string {
  const size = last - first + 1n;
  const isBlock = (size & (size - 1n)) === 0n && first % size === 0n;
  if (!isBlock) return `${addressAt(family, first)}-${addressAt(family, last)}`;
  return `${addressAt(family, first)}/${bitsOf(family) - (size.toString(2).length - 1)}`;
}

/** How many different addresses the ranges hold. */
export function countAddresses(ranges: readonly AddressRange[]): bigint {
  const sorted = ranges.toSorted((a, b) => a.family - b.family || Number(a.first - b.first));
  const countedUpTo = { 4: -1n, 6: -1n };
  let count = 0n;
  for (const { family, first, last } of sorted) {
    if (last <= countedUpTo[family]) continue;
    count += first > countedUpTo[family] ? last - first + 1n : last - countedUpTo[family];
    countedUpTo[family] = last;
  }
  return count;
}
