import { provenBy } from '../service-check.js';

export const anonymousFtp = provenBy('anonymous', {
  id: 'ftp-anonymous',
  title: 'Anonymous FTP allowed',
  description: 'Anyone can sign in and fetch whatever the guest account may read.',
  severity: 'medium',
  cwe: [284],
  remediation:
    'Turn anonymous access off ("anonymous_enable=NO" in vsftpd). If it is meant, keep it read-only and to public files.',
  topics: ['authentication', 'exposure'],
});
