import { judgeCertificates, type TlsCheck } from '../tls-check.js';
import { SOUND_CERTIFICATE } from './fixes.js';

export const certificateExpired: TlsCheck = {
  id: 'tls-certificate-expired',
  title: 'TLS certificate has expired',
  description: 'Clients refuse an expired certificate, or their users learn to click through the warning.',
  severity: 'high',
  cwe: [298],
  remediation: 'Renew the certificate, and automate its renewal.',
  topics: ['encryption'],
  fix: SOUND_CERTIFICATE,
  imported: { title: [/\b(?:SSL|TLS)\b/i, /\bexpir(?:ed|y)\b/i], rank: 13 },
  judge: (facts) =>
    judgeCertificates(facts, ({ not_after }) =>
      new Date(not_after) < facts.at
        ? { summary: `The certificate expired on ${not_after.slice(0, 10)}`, grading: 'F' }
        : undefined,
    ),
};
