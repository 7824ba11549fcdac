import { dnsEvidence } from '../../../dns/dns-evidence.js';
import type { Check } from '../../../engine/check.js';
import type { MailSetup } from '../mail/mail-setup.js';
import { DMARC_FIX } from './fixes.js';

export const dmarcMissing: Check<MailSetup> = {
  id: 'dmarc-missing',
  title: 'No DMARC policy',
  description:
    'Nothing tells receivers to refuse mail that shows this domain in its From line and fails SPF and ' +
    'DKIM, so it can be forged for phishing.',
  severity: 'medium',
  cwe: [290],
  remediation:
    'Publish "v=DMARC1; p=none; rua=mailto:ADDRESS" as a TXT record at _dmarc, read the reports, then ' +
    'move to p=reject. A domain that sends no mail can start at p=reject.',
  topics: ['mail', 'configuration'],
  fix: DMARC_FIX,

  judge({ domain, dmarc, servers, resolver }) {
    if (dmarc.texts.length > 0 || dmarc.isInherited) return [];
    const evidence = dnsEvidence(
      `_dmarc.${domain} has no TXT record that starts with v=DMARC1.`,
      [dmarc.answer],
      resolver,
    );
    return [{ location: domain, severity: servers.length === 0 ? 'low' : undefined, evidence }];
  },
};
