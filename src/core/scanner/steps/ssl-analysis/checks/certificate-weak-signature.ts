import { judgeCertificates, type TlsCheck } from '../tls-check.js';
import { SOUND_CERTIFICATE } from './fixes.js';

export const certificateWeakSignature: TlsCheck = {
  id: 'tls-certificate-weak-signature',
  title: 'Weak signature algorithm in TLS certificate',
  description: 'Collisions can be found in this hash, so a certificate signed with it could be forged.',
  severity: 'medium',
  cwe: [328],
  remediation: 'Issue the certificate again, signed with SHA-256 or better.',
  topics: ['encryption'],
  fix: SOUND_CERTIFICATE,
  judge: (facts) =>
    judgeCertificates(facts, (certificate) => {
      // A root is trusted for its key; its signature on itself is never checked.
      const signed = [certificate, ...certificate.chain.filter(({ self_signed }) => !self_signed)];
      const weak = signed.find(({ signature_algorithm }) => /^(?:MD\d|SHA-1) /.test(signature_algorithm));
      if (!weak) return undefined;
      const summary = `"${weak.subject}" is signed with ${weak.signature_algorithm}`;
      return weak.signature_algorithm.startsWith('MD')
        ? { summary, severity: 'high', grading: 'F' }
        : { summary, grading: 'C' };
    }),
};
