import { isPrivateName } from '../../platform/external/private-names.js';
import { conclusive, type DnsAnswer, type RecordType } from '../../platform/net/dns-query/answer.js';
import { NetError } from '../../platform/net/errors.js';
import { registeredDomainOf } from '../engine/domains.js';
import type { Unit } from '../engine/step.js';

export const NOT_IN_DNS = 'The name is private, and no DNS server answers for it. Name one with --resolver';

/** The domain that someone has registered. An address, a single label and `localhost` have none. */
export function domainOf(host: string): string | undefined {
  return host.endsWith('.localhost') ? undefined : (registeredDomainOf(host) ?? undefined);
}

/** Undefined for a private name that the system's resolver cannot answer for: it may be in a hosts file. */
export async function lookUp(name: string, type: RecordType, unit: Unit): Promise<DnsAnswer | undefined> {
  try {
    return conclusive(await unit.gate.dns.query(name, type));
  } catch (error) {
    if (error instanceof NetError && unit.plan.resolver === null && isPrivateName(name)) return undefined;
    throw error;
  }
}
