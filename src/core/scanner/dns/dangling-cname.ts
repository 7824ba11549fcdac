import { isPrivateName, isTestName } from '../../platform/external/private-names.js';
import type { DnsAnswer } from '../../platform/net/dns-query/answer.js';
import type { Check, Detection } from '../engine/check.js';
import { registeredDomainOf } from '../engine/domains.js';
import { dnsEvidence } from './dns-evidence.js';

export interface AliasChain {
  name: string;
  /** The CNAME answers, from the name on. */
  links: readonly DnsAnswer[];
  /** For the address of the last alias. */
  end: DnsAnswer;
  /** For the name servers of the last alias's registered domain. */
  ofDomain: DnsAnswer | undefined;
  resolver: string | null;
}

export const danglingCname: Check<AliasChain> = {
  id: 'dangling-cname',
  title: 'DNS alias points to a name that does not exist',
  description:
    'A CNAME record leads to a name that is gone. Whoever can register that name, or claim it at its provider, ' +
    'can serve their own content under yours, get certificates for it and read cookies set for the whole domain.',
  severity: 'medium',
  cwe: [672],
  remediation:
    'Delete the CNAME record, or claim the name that it points to again. When a service is retired, remove its DNS record first.',
  topics: ['exposure', 'configuration'],
  fix: { action: 'Remove DNS aliases that lead nowhere' },

  judge(chain) {
    const { name, links, end, ofDomain, resolver } = chain;
    const [first, ...rest] = links;
    if (!first || end.rcode !== 'NXDOMAIN') return [];
    const { why, ...weight } = weigh(chain);
    const summary = `${name} is an alias of ${end.name}, which does not exist. ${why}`;
    const answers = [first, ...rest, end, ...(ofDomain ? [ofDomain] : [])] as const;
    return [{ location: name, ...weight, evidence: dnsEvidence(summary, answers, resolver) }];
  },
};

function weigh({
  name,
  end,
  ofDomain,
}: AliasChain): Pick<Detection, 'severity' | 'confidence'> & { why: string } {
  const domain = registeredDomainOf(end.name);
  if (domain === registeredDomainOf(name))
    return { severity: 'info', why: 'It lies in the same domain, so no third party can claim it.' };
  if (isPrivateName(end.name) && !isTestName(end.name))
    return { severity: 'info', why: 'It is a private name, which may exist inside a network.' };
  // At a provider, each tenant's name is a domain of its own in the list of public suffixes.
  return ofDomain?.rcode === 'NXDOMAIN' && ofDomain.aliases.length === 0
    ? {
        severity: 'high',
        confidence: 'likely',
        why: `Nobody holds ${domain} in DNS, so it may be free to claim.`,
      }
    : { confidence: 'likely', why: `Whether a third party can claim it depends on who runs ${domain}.` };
}
