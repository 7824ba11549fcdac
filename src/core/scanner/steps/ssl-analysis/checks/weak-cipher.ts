import type { Severity } from '../../../../shared/contracts/finding.js';
import type { Grade } from '../../../../shared/contracts/tls.js';
import { listSome } from '../../../../shared/support/text.js';
import { detection, type TlsCheck } from '../tls-check.js';
import { MODERN_TLS } from './fixes.js';

interface Kind {
  name: string;
  flaw: string;
  suites: RegExp;
  severity: Severity;
  grading: Grade;
  /** OpenSSL's word for the kind, where it still has such suites. */
  cipherString?: string;
}

const KINDS: readonly Kind[] = [
  {
    name: 'NULL',
    flaw: 'without encryption',
    suites: /_NULL_|^TLS_SHA\d+_SHA/,
    severity: 'high',
    grading: 'F',
    cipherString: 'eNULL',
  },
  {
    name: 'anonymous',
    flaw: 'without authentication',
    suites: /_anon_/,
    severity: 'high',
    grading: 'F',
    cipherString: 'aNULL',
  },
  { name: 'export', flaw: 'of export strength', suites: /EXPORT/, severity: 'high', grading: 'F' },
  { name: 'DES', flaw: 'with 56-bit DES', suites: /_DES_(?:CBC|64)/, severity: 'high', grading: 'F' },
  { name: 'RC4', flaw: 'with RC4', suites: /_RC4_/, severity: 'medium', grading: 'C' },
  {
    name: '64-bit blocks',
    flaw: 'with 64-bit blocks (Sweet32)',
    suites: /3DES|EDE3|_IDEA_|_RC2_/,
    severity: 'medium',
    grading: 'C',
  },
];

export const weakCipher: TlsCheck = {
  id: 'tls-weak-cipher',
  title: 'Weak TLS cipher suites',
  description:
    'The server accepts cipher suites whose traffic can be read or forged by an attacker on the path.',
  severity: 'medium',
  cwe: [327],
  remediation: 'Accept only suites with ECDHE and AES-GCM or ChaCha20-Poly1305, and those of TLS 1.3.',
  topics: ['encryption'],
  fix: MODERN_TLS,
  imported: {
    title: [/\b(?:SSL|TLS)\b/i, /cipher/i, /\b(?:weak|medium strength|vulnerable|RC4|anonymous|null)\b/i],
    rank: 16,
    hasCves: true,
  },
  judge: (facts) =>
    KINDS.flatMap(({ name, flaw, suites, severity, grading, cipherString }) => {
      const accepted = facts.protocols
        .toReversed()
        .flatMap(({ version, ciphers }) =>
          ciphers.filter((suite) => suites.test(suite)).map((suite) => ({ version, suite })),
        );
      const [first] = accepted;
      if (!first) return [];
      return detection(facts, {
        parameter: name,
        severity,
        grading,
        summary: `The server accepts suites ${flaw}: ${listSome([...new Set(accepted.map(({ suite }) => suite))], 3)}`,
        exchange: {
          request: `ClientHello: ${first.version}, offering ${first.suite}`,
          response: `ServerHello: ${first.version}, ${first.suite}`,
        },
        options: cipherString ? `-no_tls1_3 -cipher '${cipherString}:@SECLEVEL=0'` : null,
      });
    }),
};
