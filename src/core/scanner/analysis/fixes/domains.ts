import type { Fix } from '../../fixes/fix.js';

export const DOMAIN_FIXES: readonly Fix[] = [
  {
    checks: ['spf-missing', 'spf-invalid', 'spf-too-many-lookups', 'spf-allows-anyone', 'spf-neutral'],
    action: 'Publish a sound SPF record',
  },
  { checks: ['dmarc-missing', 'dmarc-invalid', 'dmarc-not-enforced'], action: 'Enforce a DMARC policy' },
  { checks: ['dkim-weak-key'], action: 'Replace the short DKIM keys' },
  {
    checks: ['mta-sts-missing', 'mta-sts-broken', 'mta-sts-not-enforced'],
    action: 'Require TLS for incoming mail with MTA-STS',
  },
  { checks: ['caa-missing'], action: 'Name your certificate authorities in DNS' },
  {
    checks: ['dnssec-missing', 'dnssec-broken', 'dnssec-weak-algorithm'],
    action: 'Sign the zone with DNSSEC',
  },
  { checks: ['domain-expiring'], action: 'Renew the domain' },
  { checks: ['domain-transfer-unlocked'], action: 'Lock the domain against transfers' },
  { checks: ['dangling-cname'], action: 'Remove DNS aliases that lead nowhere' },
  { checks: ['security-txt-missing', 'security-txt-invalid'], action: 'Publish a current security.txt' },
];
