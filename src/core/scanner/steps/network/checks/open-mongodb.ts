import { provenBy } from '../service-check.js';

export const openMongodb = provenBy('open', {
  id: 'mongodb-no-authentication',
  title: 'MongoDB open without authentication',
  description: 'Anyone who reaches the port can read, change and drop every database.',
  severity: 'critical',
  cwe: [306],
  remediation:
    'Create an administrator, set security.authorization to enabled, and limit net.bindIp to internal addresses.',
  topics: ['authentication', 'exposure'],
});
