import { renewalWindowMs } from '../../../../shared/contracts/tls.js';
import { judgeCertificates, type TlsCheck } from '../tls-check.js';
import { certificateExpired } from './certificate-expired.js';
import { SOUND_CERTIFICATE } from './fixes.js';

export const certificateExpiring: TlsCheck = {
  id: 'tls-certificate-expiring',
  title: 'TLS certificate expires soon',
  description:
    'The certificate is close to its end, and past the point at which automatic renewal usually acts.',
  severity: 'low',
  cwe: [324],
  retest: { supersededBy: certificateExpired.id },
  remediation: 'Renew the certificate, and check that automatic renewal works.',
  topics: ['encryption'],
  fix: SOUND_CERTIFICATE,
  judge: (facts) =>
    judgeCertificates(facts, ({ not_before, not_after }) => {
      const left = Date.parse(not_after) - facts.at.getTime();
      const isDue = left >= 0 && left < renewalWindowMs({ not_before, not_after });
      return isDue
        ? { summary: `The certificate expires on ${not_after.slice(0, 10)}`, grading: 'A' }
        : undefined;
    }),
};
