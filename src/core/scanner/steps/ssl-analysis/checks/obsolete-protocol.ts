import type { TlsVersion } from '../../../../shared/contracts/tls.js';
import { detection, type TlsCheck, type Weakness } from '../tls-check.js';
import { MODERN_TLS } from './fixes.js';

const ANY_SUITE = "-cipher 'ALL:COMPLEMENTOFALL:@SECLEVEL=0'";

const OBSOLETE: Partial<Record<TlsVersion, Pick<Weakness, 'severity' | 'grading' | 'options'>>> = {
  SSLv2: { severity: 'high', grading: 'F', options: null },
  SSLv3: { severity: 'high', grading: 'D', options: null },
  'TLSv1.0': { grading: 'B', options: `-tls1 ${ANY_SUITE}` },
  'TLSv1.1': { grading: 'B', options: `-tls1_1 ${ANY_SUITE}` },
};

export const obsoleteProtocol: TlsCheck = {
  id: 'tls-obsolete-protocol',
  title: 'Obsolete TLS protocol version',
  description:
    'SSL 2, SSL 3, TLS 1.0 and TLS 1.1 are deprecated, and each has attacks that no setting cures.',
  severity: 'medium',
  cwe: [327],
  remediation: 'Accept only TLS 1.2 and TLS 1.3.',
  topics: ['encryption'],
  testsTopic: 'encryption',
  fix: MODERN_TLS,
  imported: {
    title: [
      /\bTLS ?(?:v|version )?1\.[01]\b|\bSSL ?(?:v|version )[23]\b|deprecated TLS/i,
      /protocol|detect/i,
    ],
    rank: 17,
  },
  judge(facts) {
    const hasNothingNewer = facts.isComplete && facts.protocols.every(({ version }) => OBSOLETE[version]);
    return facts.protocols.flatMap(({ version, ciphers }) => {
      const obsolete = OBSOLETE[version];
      if (!obsolete) return [];
      return detection(facts, {
        ...obsolete,
        grading: hasNothingNewer && obsolete.grading === 'B' ? 'C' : obsolete.grading,
        parameter: version,
        summary: `The server accepts ${version}${hasNothingNewer ? ', and neither TLS 1.2 nor TLS 1.3' : ''}`,
        exchange: {
          request: `ClientHello: ${version}`,
          response: `ServerHello: ${[version, ...ciphers.slice(0, 1)].join(', ')}`,
        },
      });
    });
  },
};
