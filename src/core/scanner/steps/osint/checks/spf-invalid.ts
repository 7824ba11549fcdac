import { dnsEvidence } from '../../../dns/dns-evidence.js';
import type { Check } from '../../../engine/check.js';
import type { MailSetup } from '../mail/mail-setup.js';
import { SPF_FIX } from './fixes.js';

export const spfInvalid: Check<MailSetup> = {
  id: 'spf-invalid',
  title: 'SPF record is invalid',
  description:
    'Receivers end with a permanent error, so the record neither vouches for real mail nor stops forged ' +
    'mail.',
  severity: 'low',
  cwe: [290],
  remediation:
    'Keep one SPF record for each name, correct its terms, and remove those that name domains which are ' +
    'gone.',
  topics: ['mail', 'configuration'],
  fix: SPF_FIX,

  judge({ domain, spf, resolver }) {
    if (spf.errors.length === 0) return [];
    const summary = `${[...new Set(spf.errors)].join('. ')}.`;
    return [{ location: domain, evidence: dnsEvidence(summary, [spf.answer, ...spf.drawnOn], resolver) }];
  },
};
