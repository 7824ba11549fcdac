import { dnsEvidence } from '../../../dns/dns-evidence.js';
import type { Check } from '../../../engine/check.js';
import type { MailSetup } from '../mail/mail-setup.js';
import { SPF_FIX } from './fixes.js';

export const spfNeutral: Check<MailSetup> = {
  id: 'spf-neutral',
  title: 'SPF record says nothing of other senders',
  description:
    'The record ends in "?all" or has no "all", so receivers treat mail from a forger as if there were no ' +
    'record.',
  severity: 'low',
  cwe: [290],
  remediation: 'End the record with "-all" or "~all".',
  topics: ['mail', 'configuration'],
  fix: SPF_FIX,

  judge({ domain, spf, dmarc, resolver }) {
    if (spf.fallback !== '?') return [];
    const summary = `A sender that the SPF record of ${domain} does not list gets the result "neutral".`;
    const evidence = dnsEvidence(summary, [spf.answer, ...spf.drawnOn], resolver);
    return [{ location: domain, severity: dmarc.isEnforced ? 'info' : undefined, evidence }];
  },
};
