import ipaddr from 'ipaddr.js';
import { parse as parseDomain } from 'tldts';
import { classifyAddress, isAddress } from '../net/address.js';
import { NoAddressError, type Resolve } from '../net/dns.js';

/** RFC 2606 keeps these for tests and examples, so they name nothing that anyone owns. */
const TEST_NAME = /(?:^|\.)(?:test|example|example\.(?:com|net|org))$/;
/** In the list of public suffixes, but not in the public DNS. */
const UNPUBLISHED = /\.(?:arpa|onion)$/;

export function isTestName(host: string): boolean {
  return TEST_NAME.test(host);
}

/** Whether a name or address, as it is written, is one that the public internet does not know. */
export function isPrivateName(host: string): boolean {
  if (isAddress(host))
    return classifyAddress(host) !== 'public' || ipaddr.process(host).range() !== 'unicast';
  const { isIcann, domain } = parseDomain(host);
  return !isIcann || domain === null || isTestName(host) || UNPUBLISHED.test(host);
}

/**
 * Also true of a name under a public domain that has private addresses only, such as an intranet's.
 * It throws when the look-up fails, since that leaves the question open.
 */
export async function isPrivateHost(host: string, resolve: Resolve, signal: AbortSignal): Promise<boolean> {
  if (isPrivateName(host)) return true;
  try {
    return (await resolve(host, signal)).every(isPrivateName);
  } catch (error) {
    if (error instanceof NoAddressError) return false;
    throw error;
  }
}
