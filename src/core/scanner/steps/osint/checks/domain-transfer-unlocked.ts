import { isAddress } from '../../../../platform/net/address.js';
import type { Registration } from '../../../../shared/contracts/recon.js';
import type { Check } from '../../../engine/check.js';
import { registrationEvidence } from './registration-evidence.js';

export const domainTransferUnlocked: Check<Registration> = {
  id: 'domain-transfer-unlocked',
  title: 'Domain has no transfer lock',
  description: 'Whoever gets hold of its transfer code can move the domain to another registrar.',
  severity: 'info',
  cwe: [284],
  remediation: 'Turn on the transfer lock at the registrar.',
  topics: ['configuration'],
  fix: { action: 'Lock the domain against transfers' },

  // Many country registries have no such lock.
  appliesTo: ({ subject, status }) =>
    !isAddress(subject) && status.length > 0 && !/\.[a-z]{2}$/.test(subject),

  judge(registration) {
    const { subject, status } = registration;
    if (status.some((state) => /transfer ?prohibited|locked/.test(state))) return [];
    const summary = `No status of ${subject} prohibits a transfer.`;
    return [{ location: subject, evidence: registrationEvidence(summary, registration) }];
  },
};
