import type { Finding } from '../../shared/contracts/finding.js';
import { FIX_OF_CHECK } from './fixes/registry.js';

const ABSENT = /\b(?:missing|not (?:set|enforced)|without|absent|no)\b/i;

/** Other tools file these under broad CWEs, or under none. Every pattern of an entry has to match. */
const BY_TITLE: readonly [check: string, ...patterns: RegExp[]][] = [
  ['cookie-without-httponly', /cookie/i, /http-?only/i, ABSENT],
  ['cookie-without-samesite', /cookie/i, /samesite/i, ABSENT],
  ['cookie-without-secure', /cookie/i, /\bsecure\b/i, ABSENT],
  ['missing-x-frame-options', /x-frame-options|anti-clickjacking/i, ABSENT],
  ['missing-content-security-policy', /content[ -]security[ -]policy(?!.*frame-ancestors)/i, ABSENT],
  ['missing-strict-transport-security', /strict[ -]transport[ -]security|\bHSTS\b/i, ABSENT],
  ['missing-x-content-type-options', /x-content-type-options/i, ABSENT],
  ['missing-referrer-policy', /referrer-policy/i, ABSENT],
  ['dom-xss', /\bDOM\b/i, /\bXSS\b|cross[ -]site scripting/i],
  ['clickjacking', /^frameable response|\bclickjacking\)?$/i],
  ['sql-injection', /^(?:blind )?SQL injection\b/i],
  ['command-injection', /^(?:remote )?(?:OS )?command injection\b/i],
  ['reflected-xss', /^(?:reflected |stored )?cross[ -]site scripting\b/i],
  ['path-traversal', /^(?:file )?(?:path|directory) traversal\b/i],
  ['open-redirect', /^open redirect/i],
  ['directory-listing', /^directory (?:listing|browsing)\b/i],
  ['password-over-http', /^cleartext submission of password/i],
  ['tls-certificate-self-signed', /\b(?:SSL|TLS)\b/i, /certificate/i, /self[ -]signed/i],
  ['tls-certificate-expired', /\b(?:SSL|TLS)\b/i, /\bexpir(?:ed|y)\b/i],
  ['tls-certificate-untrusted', /\b(?:SSL|TLS)\b/i, /certificate/i, /cannot be trusted|untrusted/i],
  ['tls-certificate-name-mismatch', /\b(?:SSL|TLS)\b/i, /certificate/i, /wrong hostname|mismatch/i],
  [
    'tls-weak-cipher',
    /\b(?:SSL|TLS)\b/i,
    /cipher/i,
    /\b(?:weak|medium strength|vulnerable|RC4|anonymous|null)\b/i,
  ],
  [
    'tls-obsolete-protocol',
    /\bTLS ?(?:v|version )?1\.[01]\b|\bSSL ?(?:v|version )[23]\b|deprecated TLS/i,
    /protocol|detect/i,
  ],
];

/** Only the weaknesses that have one usual fix. */
const BY_CWE = new Map([
  [22, 'path-traversal'],
  [23, 'path-traversal'],
  [78, 'command-injection'],
  [79, 'reflected-xss'],
  [89, 'sql-injection'],
  [113, 'crlf-injection'],
  [352, 'csrf'],
  [548, 'directory-listing'],
  [601, 'open-redirect'],
  [614, 'cookie-without-secure'],
  [942, 'cors-misconfiguration'],
  [1004, 'cookie-without-httponly'],
  [1275, 'cookie-without-samesite'],
  [1336, 'template-injection'],
]);

/** The check of ours that a finding comes from or amounts to, if there is one. */
export function equivalentCheck({ check, title, cwe, cve }: Finding): string | undefined {
  if (FIX_OF_CHECK.has(check)) return check;
  const [titled] = BY_TITLE.find(([, ...patterns]) => patterns.every((pattern) => pattern.test(title))) ?? [];
  // A CVE is a flaw in someone else's code, which is patched and not rewritten. Weak suites have CVEs too.
  if (cve.length > 0) return titled === 'tls-weak-cipher' ? titled : undefined;
  return titled ?? cwe.map((id) => BY_CWE.get(id)).find(Boolean);
}
