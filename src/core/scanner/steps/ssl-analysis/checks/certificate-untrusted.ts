import { judgeCertificates, type TlsCheck } from '../tls-check.js';
import { certificateSelfSigned } from './certificate-self-signed.js';
import { SOUND_CERTIFICATE } from './fixes.js';

export const certificateUntrusted: TlsCheck = {
  id: 'tls-certificate-untrusted',
  title: 'Untrusted TLS certificate chain',
  description:
    'The certificates that the server sends do not lead to a trusted root, so clients cannot verify it.',
  severity: 'medium',
  cwe: [296],
  retest: { supersededBy: certificateSelfSigned.id },
  remediation:
    'Send every intermediate certificate, from an authority that your clients trust. ' +
    'To have Parapet trust a private authority, give the scan its certificate as a trusted authority.',
  topics: ['encryption'],
  fix: SOUND_CERTIFICATE,
  imported: { title: [/\b(?:SSL|TLS)\b/i, /certificate/i, /cannot be trusted|untrusted/i], rank: 14 },
  judge: (facts) =>
    judgeCertificates(facts, ({ self_signed, trusted, trust_problem }) =>
      trusted || self_signed
        ? undefined
        : { summary: `The certificate is not trusted: ${trust_problem}`, grading: 'distrust' },
    ),
};
