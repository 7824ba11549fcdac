import { dnsEvidence } from '../../../dns/dns-evidence.js';
import type { Check } from '../../../engine/check.js';
import type { MailSetup } from '../mail/mail-setup.js';
import { DMARC_FIX } from './fixes.js';

export const dmarcInvalid: Check<MailSetup> = {
  id: 'dmarc-invalid',
  title: 'DMARC record is invalid',
  description: 'Receivers enforce no policy from it, so mail in the name of the domain can be forged.',
  severity: 'medium',
  cwe: [290],
  remediation: 'Keep one TXT record at _dmarc, in the form "v=DMARC1; p=reject; rua=mailto:ADDRESS".',
  topics: ['mail', 'configuration'],
  fix: DMARC_FIX,

  judge({ domain, dmarc, resolver }) {
    if (dmarc.error === undefined || dmarc.isInherited) return [];
    return [{ location: domain, evidence: dnsEvidence(`${dmarc.error}.`, [dmarc.answer], resolver) }];
  },
};
