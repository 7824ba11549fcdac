import { dnsEvidence } from '../../../dns/dns-evidence.js';
import type { Check } from '../../../engine/check.js';
import type { Zone } from '../dnssec.js';
import { DNSSEC_FIX } from './fixes.js';

export const dnssecMissing: Check<Zone> = {
  id: 'dnssec-missing',
  title: 'DNSSEC is not in effect',
  description: 'Resolvers cannot verify the answers for this domain, so forged ones go unnoticed.',
  severity: 'info',
  cwe: [345],
  remediation: 'Have the DNS provider sign the zone, and give its DS record to the registrar.',
  topics: ['configuration'],
  fix: DNSSEC_FIX,

  judge({ domain, ds, keys, resolver }) {
    if (ds.records.length > 0) return [];
    const state = keys.records.length > 0 ? 'has keys, but' : 'has no keys, and';
    const summary = `The zone ${domain} ${state} its parent has no DS record for it.`;
    return [{ location: domain, evidence: dnsEvidence(summary, [ds, keys], resolver) }];
  },
};
