import type { CheckInfo } from '../../../engine/check.js';

export const publicDescription: CheckInfo = {
  id: 'api-description-public',
  title: 'API description is public',
  description: 'Anyone can read which operations the API has, and what each of them takes.',
  severity: 'info',
  cwe: [200],
  remediation:
    'Unless the API is meant for the public, serve its description only after a sign-in, or not at all.',
};
