import { formatEndpoint } from '../../../../platform/net/host.js';
import type { Check } from '../../../engine/check.js';
import type { TlsPlace } from '../handshaker.js';
import { opensslCommand } from '../tls-check.js';

export const starttlsMissing: Check<TlsPlace & { request: string; response: string }> = {
  id: 'starttls-missing',
  title: 'Service offers no encryption',
  description: 'The service refuses to switch to TLS, so passwords and data cross the network as they are.',
  severity: 'low',
  cwe: [319],
  remediation: 'Give the service a certificate and require TLS, or close it in favour of its TLS port.',
  topics: ['encryption'],
  fix: {
    action: 'Offer TLS',
    advice: {
      postfix:
        'set smtpd_tls_cert_file and smtpd_tls_key_file, and smtpd_tls_security_level to "may", or to "encrypt" for submission.',
      dovecot: 'name the certificate and its key, and set "ssl = required".',
      postgresql: 'set "ssl = on" in postgresql.conf, and change "host" to "hostssl" in pg_hba.conf.',
    },
  },
  judge: (refusal) => [
    {
      location: formatEndpoint(refusal),
      evidence: {
        summary: `The ${refusal.starttls} service refused ${refusal.request}`,
        exchanges: [{ request: refusal.request, response: refusal.response }],
        command: opensslCommand(refusal, ''),
      },
    },
  ],
};
