import { dnsEvidence } from '../../../dns/dns-evidence.js';
import type { Check } from '../../../engine/check.js';
import type { MailSetup } from '../mail/mail-setup.js';
import { SPF_FIX } from './fixes.js';

export const spfAllowsAnyone: Check<MailSetup> = {
  id: 'spf-allows-anyone',
  title: 'SPF record lets anyone send as the domain',
  description:
    'Mail from any server, or from a large part of the internet, passes SPF for this domain, and with it ' +
    'DMARC.',
  severity: 'high',
  cwe: [290],
  remediation: 'List only the servers that send your mail, and end the record with "-all" or "~all".',
  topics: ['mail', 'configuration'],
  fix: SPF_FIX,

  judge({ domain, spf, resolver }) {
    if (spf.openings.length === 0) return [];
    const summary = `Any sender passes through ${spf.openings.join(' and ')}.`;
    return [{ location: domain, evidence: dnsEvidence(summary, [spf.answer, ...spf.drawnOn], resolver) }];
  },
};
