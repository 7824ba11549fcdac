import { dnsEvidence } from '../../../dns/dns-evidence.js';
import type { Check } from '../../../engine/check.js';
import type { Zone } from '../dnssec.js';

export const caaMissing: Check<Zone> = {
  id: 'caa-missing',
  title: 'No CAA record limits who issues certificates',
  description:
    'Any certificate authority may issue for the domain, so an attacker needs to deceive only the least ' +
    'careful one.',
  severity: 'info',
  cwe: [295],
  remediation: 'Publish a CAA record such as 0 issue "letsencrypt.org" for each authority that you use.',
  topics: ['configuration'],
  fix: { action: 'Name your certificate authorities in DNS' },

  judge({ domain, caa, resolver }) {
    if (caa.records.some(({ value }) => /^\d+ issue /i.test(value))) return [];
    return [
      {
        location: domain,
        evidence: dnsEvidence(`${domain} has no CAA record with the tag "issue".`, [caa], resolver),
      },
    ];
  },
};
