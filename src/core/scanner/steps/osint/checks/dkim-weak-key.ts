import { dnsEvidence } from '../../../dns/dns-evidence.js';
import type { Check } from '../../../engine/check.js';
import type { MailSetup } from '../mail/mail-setup.js';

const MIN_BITS = 1024;
/** Some tools generate 2,047 bits when asked for 2,048. */
const ADVISED_BITS = 2040;

export const dkimWeakKey: Check<MailSetup> = {
  id: 'dkim-weak-key',
  title: 'DKIM key is short',
  description:
    'Whoever factors the key can sign mail as the domain. RSA keys of 512 bits fall in hours, and 1,024 ' +
    "bits are below today's advice.",
  severity: 'low',
  cwe: [326],
  remediation:
    'Sign with an RSA key of 2,048 bits under a new selector, then empty the p= of the old record.',
  topics: ['mail', 'configuration'],
  fix: { action: 'Replace the short DKIM keys' },

  judge: ({ domain, dkim, resolver }) =>
    dkim.keys
      .filter(({ algorithm, bits }) => algorithm === 'rsa' && bits < ADVISED_BITS)
      .map(({ selector, bits, answer }) => ({
        location: domain,
        parameter: selector,
        severity: bits < MIN_BITS ? 'medium' : undefined,
        evidence: dnsEvidence(
          `The selector "${selector}" has an RSA key of ${bits} bits.`,
          [answer],
          resolver,
        ),
      })),
};
