import { isConclusive } from '../../platform/net/dns-query/answer.js';
import type { DnsClient } from '../../platform/net/dns-query/client.js';
import { NetError } from '../../platform/net/errors.js';

/** What DNS has for a name that exists. With neither aliases nor addresses, it may have names below it. */
export interface Presence {
  aliases: string[];
  addresses: string[];
}

/** The resolver responded, but not with whether the name exists. */
export class UnsettledError extends NetError {
  constructor(rcode: string) {
    super('dns', `The resolver answered ${rcode}`);
  }
}

/** One query for a name that does not exist, which nearly all guesses are. IPv6 counts where there is no IPv4. */
export async function presenceOf(name: string, dns: DnsClient): Promise<Presence | undefined> {
  const answer = await dns.query(name, 'A');
  const { rcode, aliases } = answer;
  if (answer.records.length > 0) return { aliases, addresses: answer.records.map(({ value }) => value) };
  if (rcode === 'NOERROR') return { aliases, addresses: await ipv6AddressesOf(name, dns) };
  if (aliases.length > 0) return { aliases, addresses: [] };
  if (isConclusive(answer)) return undefined;

  // A resolver that cannot resolve a CNAME's target omits the CNAME too.
  const own = rcode === 'SERVFAIL' ? (await dns.query(name, 'CNAME')).records : [];
  if (own.length === 0) throw new UnsettledError(rcode);
  return { aliases: own.map(({ value }) => value), addresses: [] };
}

export async function ipv6AddressesOf(name: string, dns: DnsClient): Promise<string[]> {
  return (await dns.query(name, 'AAAA')).records.map(({ value }) => value);
}

export function isEmpty({ aliases, addresses }: Presence): boolean {
  return aliases.length + addresses.length === 0;
}
