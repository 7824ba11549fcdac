import { dnsEvidence } from '../../../dns/dns-evidence.js';
import type { Check } from '../../../engine/check.js';
import type { MailSetup } from '../mail/mail-setup.js';
import { MAX_LOOKUPS } from '../mail/spf.js';
import { SPF_FIX } from './fixes.js';

export const spfTooManyLookups: Check<MailSetup> = {
  id: 'spf-too-many-lookups',
  title: 'SPF record needs more than 10 DNS look-ups',
  description:
    'Receivers stop at the tenth look-up with a permanent error. Senders listed after it are not vouched ' +
    'for, and the final rule against forgers is never reached.',
  severity: 'low',
  cwe: [290],
  remediation:
    'Remove includes that are no longer used, write "a" and "mx" as ip4 and ip6 terms, or move bulk ' +
    'senders to subdomains with records of their own.',
  topics: ['mail', 'configuration'],
  fix: SPF_FIX,

  judge({ domain, spf, resolver }) {
    if (spf.lookups <= MAX_LOOKUPS) return [];
    const summary = `With the records that it includes, the SPF record of ${domain} takes at least ${spf.lookups} look-ups.`;
    return [{ location: domain, evidence: dnsEvidence(summary, [spf.answer, ...spf.drawnOn], resolver) }];
  },
};
