import { dnsEvidence } from '../../../dns/dns-evidence.js';
import type { Check } from '../../../engine/check.js';
import type { MailSetup } from '../mail/mail-setup.js';
import { SPF_FIX } from './fixes.js';

export const spfMissing: Check<MailSetup> = {
  id: 'spf-missing',
  title: 'No SPF record',
  description:
    'The domain does not say which servers may send its mail, so receivers cannot tell them from a ' +
    "forger's.",
  severity: 'low',
  cwe: [290],
  remediation:
    'Publish a TXT record such as "v=spf1 mx include:PROVIDER -all" that lists every sender. For a domain ' +
    'that sends no mail, publish "v=spf1 -all".',
  topics: ['mail', 'configuration'],
  testsTopic: 'mail',
  fix: SPF_FIX,

  judge({ domain, spf, dmarc, resolver }) {
    if (spf.texts.length > 0) return [];
    const softened = dmarc.isEnforced
      ? ' DMARC still stops forged mail, so only mail with a DKIM signature arrives.'
      : '';
    const evidence = dnsEvidence(
      `${domain} has no TXT record that starts with v=spf1.${softened}`,
      [spf.answer],
      resolver,
    );
    return [{ location: domain, severity: dmarc.isEnforced ? 'info' : undefined, evidence }];
  },
};
