import { judgeCertificates, type TlsCheck } from '../tls-check.js';

export const certificateExpired: TlsCheck = {
  id: 'tls-certificate-expired',
  title: 'TLS certificate has expired',
  description: 'Clients refuse an expired certificate, or their users learn to click through the warning.',
  severity: 'high',
  cwe: [298],
  remediation: 'Renew the certificate, and automate its renewal.',
  judge: (facts) =>
    judgeCertificates(facts, ({ not_after }) =>
      new Date(not_after) < facts.at
        ? { summary: `The certificate expired on ${not_after.slice(0, 10)}`, grading: 'F' }
        : undefined,
    ),
};
