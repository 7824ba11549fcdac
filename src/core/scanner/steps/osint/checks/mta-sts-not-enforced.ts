import type { Check } from '../../../engine/check.js';
import { evidenceOf } from '../../../web/pages/evidence.js';
import type { StsPolicy } from '../mail/sts-policy.js';
import { MTA_STS_FIX } from './fixes.js';

export const mtaStsNotEnforced: Check<StsPolicy> = {
  id: 'mta-sts-not-enforced',
  title: 'MTA-STS policy is not enforced',
  description: 'Senders deliver mail without verified TLS while the mode is testing or none.',
  severity: 'info',
  cwe: [319],
  remediation: 'Once TLS reports show no failures, set "mode: enforce", and change the id in the TXT record.',
  topics: ['mail', 'configuration'],
  fix: MTA_STS_FIX,

  judge({ domain, response, fields, redactor }) {
    const mode = fields.get('mode')?.[0];
    if (typeof response === 'string' || (mode !== 'testing' && mode !== 'none')) return [];
    const evidence = evidenceOf(
      `The mode is ${mode}.`,
      [{ response, excerpt: response.body.toString() }],
      redactor,
    );
    return [{ location: domain, evidence }];
  },
};
