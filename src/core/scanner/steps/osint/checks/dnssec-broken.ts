import { dnsEvidence } from '../../../dns/dns-evidence.js';
import type { Check } from '../../../engine/check.js';
import { isAnchored, type Zone } from '../dnssec.js';
import { DNSSEC_FIX } from './fixes.js';

export const dnssecBroken: Check<Zone> = {
  id: 'dnssec-broken',
  title: 'DNSSEC chain of trust is broken',
  description:
    'The parent zone vouches for a key that the zone does not have. Resolvers that validate refuse every ' +
    'name in the domain.',
  severity: 'medium',
  cwe: [345],
  remediation:
    'Give the registrar the DS record of the key that signs the zone today, or remove the DS record.',
  topics: ['configuration'],
  fix: DNSSEC_FIX,

  judge(zone) {
    const { domain, ds, keys, resolver } = zone;
    if (ds.records.length === 0 || isAnchored(zone)) return [];
    const evidence = dnsEvidence(
      `No DS record of ${domain} is the digest of one of its keys.`,
      [ds, keys],
      resolver,
    );
    // Some forwarders drop keys on the way.
    return [{ location: domain, confidence: keys.records.length === 0 ? 'likely' : undefined, evidence }];
  },
};
