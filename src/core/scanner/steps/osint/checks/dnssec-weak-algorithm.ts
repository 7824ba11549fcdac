import { dnsEvidence } from '../../../dns/dns-evidence.js';
import type { Check } from '../../../engine/check.js';
import type { Zone } from '../dnssec.js';
import { DNSSEC_FIX } from './fixes.js';

const WEAK_ALGORITHMS = ['1', '3', '5', '6', '7'];
const SHA1_DIGEST = '1';

export const dnssecWeakAlgorithm: Check<Zone> = {
  id: 'dnssec-weak-algorithm',
  title: 'DNSSEC rests on MD5 or SHA-1',
  description:
    'Signatures with these hashes can be forged, and some resolvers treat such a zone as unsigned.',
  severity: 'low',
  cwe: [327],
  remediation:
    'Roll the zone over to algorithm 13 (ECDSA P-256) or 8 (RSA with SHA-256), with a DS record of digest ' +
    'type 2.',
  topics: ['configuration'],
  fix: DNSSEC_FIX,

  judge({ domain, ds, resolver }) {
    const isWeak = (record: string): boolean => {
      const [, algorithm = '', digest] = record.split(' ');
      return WEAK_ALGORITHMS.includes(algorithm) || digest === SHA1_DIGEST;
    };
    if (ds.records.length === 0 || !ds.records.every(({ value }) => isWeak(value))) return [];
    const summary = `Every DS record of ${domain} names an algorithm or a digest that rests on MD5 or SHA-1.`;
    return [{ location: domain, evidence: dnsEvidence(summary, [ds], resolver) }];
  },
};
