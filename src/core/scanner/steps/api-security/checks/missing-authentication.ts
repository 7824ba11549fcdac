import type { CheckInfo } from '../../../engine/check.js';

export const missingAuthentication: CheckInfo = {
  id: 'api-missing-authentication',
  title: 'API operation answers without its declared authentication',
  description:
    'The description of the API says that this operation needs authentication, but it serves a request that carries none.',
  severity: 'high',
  cwe: [306],
  isOneFlawPerUnit: true,
  remediation:
    'Check credentials before the handler runs, for every route by default, and answer 401 without them. ' +
    'If the operation is meant to be public, declare that with "security: []".',
};
