import { judgeCertificates, type TlsCheck } from '../tls-check.js';
import { SOUND_CERTIFICATE } from './fixes.js';

export const certificateSelfSigned: TlsCheck = {
  id: 'tls-certificate-self-signed',
  title: 'Self-signed TLS certificate',
  description:
    'Nobody vouches for the certificate, so anyone on the path can present one that looks as good.',
  severity: 'medium',
  cwe: [295],
  remediation: 'Use a certificate from a public authority, or from a private one that your clients trust.',
  topics: ['encryption'],
  fix: SOUND_CERTIFICATE,
  imported: { title: [/\b(?:SSL|TLS)\b/i, /certificate/i, /self[ -]signed/i], rank: 12 },
  judge: (facts) =>
    judgeCertificates(facts, ({ self_signed, trusted }) =>
      self_signed && !trusted
        ? { summary: 'The certificate is self-signed', grading: 'distrust' }
        : undefined,
    ),
};
