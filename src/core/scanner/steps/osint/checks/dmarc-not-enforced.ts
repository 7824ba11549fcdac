import { dnsEvidence } from '../../../dns/dns-evidence.js';
import type { Check } from '../../../engine/check.js';
import type { MailSetup } from '../mail/mail-setup.js';
import { DMARC_FIX } from './fixes.js';

export const dmarcNotEnforced: Check<MailSetup> = {
  id: 'dmarc-not-enforced',
  title: 'DMARC policy is not enforced',
  description:
    'The policy lets receivers deliver mail that fails it, so the domain or its subdomains can still be ' +
    'forged.',
  severity: 'low',
  cwe: [290],
  remediation:
    'Once the reports show that all real senders pass, set p=quarantine or p=reject, and remove pct and ' +
    'sp=none.',
  topics: ['mail', 'configuration'],
  fix: DMARC_FIX,

  judge({ domain, dmarc, resolver }) {
    if (dmarc.leniency === undefined || dmarc.isInherited) return [];
    return [{ location: domain, evidence: dnsEvidence(`${dmarc.leniency}.`, [dmarc.answer], resolver) }];
  },
};
