import { provenBy } from '../service-check.js';

export const openRedis = provenBy('open', {
  id: 'redis-no-authentication',
  title: 'Redis open without authentication',
  description:
    'Anyone who reaches the port can read and change its keys, and can often make the server write files or run code.',
  severity: 'critical',
  cwe: [306],
  remediation:
    'Set requirepass or give the default user a password in the ACL, keep protected-mode on, and bind Redis to an internal address.',
  topics: ['authentication', 'exposure'],
});
