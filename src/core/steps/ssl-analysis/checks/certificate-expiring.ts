import { judgeCertificates, type TlsCheck } from '../tls-check.js';

const WARNING_MS = 30 * 24 * 60 * 60 * 1000;

export const certificateExpiring: TlsCheck = {
  id: 'tls-certificate-expiring',
  title: 'TLS certificate expires soon',
  description:
    'The certificate is close to its end, and past the point at which automatic renewal usually acts.',
  severity: 'low',
  cwe: [324],
  remediation: 'Renew the certificate, and check that automatic renewal works.',
  judge: (facts) =>
    judgeCertificates(facts, ({ not_before, not_after }) => {
      const left = Date.parse(not_after) - facts.at.getTime();
      // Short-lived certificates are always near their end, and are renewed with a third of their life left.
      const isDue =
        left >= 0 && left < Math.min(WARNING_MS, (Date.parse(not_after) - Date.parse(not_before)) / 3);
      return isDue
        ? { summary: `The certificate expires on ${not_after.slice(0, 10)}`, grading: 'A' }
        : undefined;
    }),
};
