import type { CheckInfo } from '../../../engine/check.js';

export const unclaimedName: CheckInfo = {
  id: 'cloud-name-unclaimed',
  title: 'Name leads to an unclaimed cloud resource',
  description:
    'The provider has no site or bucket of this name. Whoever creates one there can serve their own content to your users.',
  severity: 'high',
  cwe: [672],
  remediation: 'Remove the DNS record or the reference, or create the resource again in your own account.',
  topics: ['cloud', 'exposure'],
};
