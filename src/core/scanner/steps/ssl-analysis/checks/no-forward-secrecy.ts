import { listSome } from '../../../../shared/support/text.js';
import { keyExchangeOf } from '../../../protocols/tls/suites.js';
import { detection, type TlsCheck } from '../tls-check.js';
import { MODERN_TLS } from './fixes.js';

export const noForwardSecrecy: TlsCheck = {
  id: 'tls-no-forward-secrecy',
  title: 'TLS without forward secrecy',
  description:
    "No suite uses a fresh key for each connection, so whoever gets the server's key can read recorded traffic.",
  severity: 'low',
  cwe: [326],
  remediation: 'Enable TLS 1.3, or ECDHE suites in TLS 1.2.',
  topics: ['encryption'],
  fix: MODERN_TLS,
  judge(facts) {
    const suites = [...new Set(facts.protocols.flatMap(({ ciphers }) => ciphers))];
    const hasTls13 = facts.protocols.some(({ version }) => version === 'TLSv1.3');
    if (!facts.isComplete || hasTls13 || suites.length === 0) return [];
    if (suites.some((suite) => keyExchangeOf(suite).includes('DHE'))) return [];
    return [
      detection(facts, {
        summary: 'No accepted suite gives forward secrecy',
        grading: 'B',
        exchange: { request: 'ClientHello: every known suite', response: `Accepted: ${listSome(suites, 5)}` },
        options: "-cipher 'ECDHE:DHE:@SECLEVEL=0'",
      }),
    ];
  },
};
