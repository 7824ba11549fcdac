import { provenBy } from '../service-check.js';

export const clearTextSignIn = provenBy('clearText', {
  id: 'clear-text-sign-in',
  title: 'Sign-in without encryption',
  description:
    'The service takes passwords over an unencrypted connection, where anyone on the path can read them.',
  severity: 'medium',
  cwe: [319],
  remediation: 'Require TLS before a sign-in. Replace Telnet with SSH, and FTP with SFTP where you can.',
  topics: ['encryption', 'authentication'],
});
