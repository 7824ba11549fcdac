import { parse as parseDomain } from 'tldts';
import { isPrivateHost, isTestName } from '../../../platform/external/private-names.js';
import { createResolve } from '../../../platform/net/dns.js';
import { conclusive } from '../../../platform/net/dns-query/answer.js';
import { registeredDomainOf } from '../../engine/domains.js';
import type { Unit } from '../../engine/step.js';

/** Such as `acme.github.io`, whose registration and DNS are its provider's. */
export function isTenantName(domain: string): boolean {
  return parseDomain(domain, { allowPrivateDomains: true }).isPrivate === true;
}

export const TENANT_NAME = "The name belongs to a hosting provider, and its records are the provider's";

/** Why a domain's records are not to be judged, if they are not. */
export async function reasonNotToJudge(
  domain: string,
  { gate, plan, signal }: Unit,
): Promise<string | undefined> {
  if (isTenantName(domain)) return TENANT_NAME;
  const soa = conclusive(await gate.dns.query(domain, 'SOA', { skipsValidation: true }));
  if (soa.aliases.length > 0) return 'The name is an alias, with no records of its own';
  if (soa.rcode === 'NXDOMAIN') return 'DNS does not know this name';

  const hasMail = async (): Promise<boolean> => (await gate.dns.values(domain, 'MX')).length > 0;
  if (domain !== registeredDomainOf(domain))
    return (await hasMail())
      ? undefined
      : 'The name has no mail server, and falls under the policies of its domain';
  if (plan.asksForRecon) return undefined;
  if (soa.records.length === 0 && !(await hasMail())) return 'The name has no zone of its own in DNS';
  // With split-horizon DNS, the internal zone lacks the public records.
  const isInner = !isTestName(domain) && (await isPrivateHost(domain, createResolve(plan.resolver), signal));
  return isInner ? 'The domain is private; choose this step with --steps to test it anyway' : undefined;
}
