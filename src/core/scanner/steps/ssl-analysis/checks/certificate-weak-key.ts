import { judgeCertificates, type TlsCheck } from '../tls-check.js';
import { SOUND_CERTIFICATE } from './fixes.js';

export const certificateWeakKey: TlsCheck = {
  id: 'tls-certificate-weak-key',
  title: 'Weak key in TLS certificate',
  description: 'A key this short may be broken, which would let an attacker pose as the server.',
  severity: 'medium',
  cwe: [326],
  remediation:
    'Issue the certificate again with an RSA key of at least 2048 bits, or an elliptic-curve key of 256.',
  topics: ['encryption'],
  fix: SOUND_CERTIFICATE,
  judge: (facts) =>
    judgeCertificates(facts, (certificate) => {
      for (const { key_type, key_bits, subject } of [certificate, ...certificate.chain]) {
        const [broken, weak] = /^(?:RSA|DSA|DH)/.test(key_type) ? [1024, 2048] : [160, 224];
        if (key_bits === null || key_bits >= weak) continue;
        const summary = `"${subject}" has a ${key_bits}-bit ${key_type} key`;
        return key_bits < broken ? { summary, severity: 'high', grading: 'F' } : { summary, grading: 'C' };
      }
      return undefined;
    }),
};
