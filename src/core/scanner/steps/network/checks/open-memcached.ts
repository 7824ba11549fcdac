import { provenBy } from '../service-check.js';

export const openMemcached = provenBy('open', {
  id: 'memcached-no-authentication',
  title: 'Memcached open without authentication',
  description: 'Anyone who reaches the port can read and replace what is cached, sessions included.',
  severity: 'high',
  cwe: [306],
  remediation:
    'Listen on an internal address only (-l), and require a sign-in with SASL (-S) or an authentication file (-Y).',
  topics: ['authentication', 'exposure'],
});
