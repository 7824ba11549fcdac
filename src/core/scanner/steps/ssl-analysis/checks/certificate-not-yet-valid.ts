import { judgeCertificates, type TlsCheck } from '../tls-check.js';
import { SOUND_CERTIFICATE } from './fixes.js';

export const certificateNotYetValid: TlsCheck = {
  id: 'tls-certificate-not-yet-valid',
  title: 'TLS certificate is not valid yet',
  description: 'Clients refuse a certificate whose period of validity has not begun.',
  severity: 'medium',
  cwe: [295],
  remediation: "Check the issuer's clock and issue the certificate again.",
  topics: ['encryption'],
  fix: SOUND_CERTIFICATE,
  judge: (facts) =>
    judgeCertificates(facts, ({ not_before }) =>
      new Date(not_before) > facts.at
        ? { summary: `The certificate is not valid before ${not_before}`, grading: 'F' }
        : undefined,
    ),
};
