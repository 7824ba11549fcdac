import { provenBy } from '../service-check.js';

export const openPostgresql = provenBy('open', {
  id: 'postgresql-no-authentication',
  title: 'PostgreSQL open without authentication',
  description:
    'The server believes whatever role a client names. A superuser can read every database and run commands on the machine.',
  severity: 'critical',
  cwe: [306],
  remediation:
    'Replace "trust" with "scram-sha-256" in the host lines of pg_hba.conf, give each role a password, and reload.',
  topics: ['authentication', 'exposure'],
});
