import { detection, type TlsCheck } from '../tls-check.js';
import { MODERN_TLS } from './fixes.js';

export const weakDhGroup: TlsCheck = {
  id: 'tls-weak-dh-group',
  title: 'Weak Diffie-Hellman group',
  description:
    'The keys of connections that use this group are within reach of a well-funded attacker (Logjam).',
  severity: 'medium',
  cwe: [326],
  remediation: 'Use a group of at least 2048 bits, or only ECDHE suites.',
  topics: ['encryption'],
  fix: MODERN_TLS,
  judge(facts) {
    const bits = facts.dh_bits;
    if (bits === null || bits >= 2048) return [];
    return [
      detection(facts, {
        ...(bits < 1024 ? { severity: 'high', grading: 'F' } : { grading: 'B' }),
        summary: `The server's Diffie-Hellman group has ${bits} bits`,
        exchange: {
          request: 'ClientHello: DHE suites',
          response: `ServerKeyExchange: a prime of ${bits} bits`,
        },
        options: "-no_tls1_3 -cipher 'kDHE:@SECLEVEL=0'",
      }),
    ];
  },
};
