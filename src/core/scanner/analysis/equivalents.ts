import type { Finding } from '../../shared/contracts/finding.js';
import type { Fix } from '../fixes/fix.js';
import type { CheckCatalogue } from '../fixes/guidance.js';

/** Finds the fix of the built-in check that a finding comes from, or that an imported one is equivalent to. */
export function fixFinder(checks: CheckCatalogue): (finding: Finding) => Fix | undefined {
  const equivalents = [...checks.values()]
    .flatMap(({ fix, imported }) => (imported ? [{ fix, rank: Number.MAX_VALUE, ...imported }] : []))
    .sort((a, b) => a.rank - b.rank);

  return ({ check, title, cwe, cve }) => {
    const own = checks.get(check)?.fix;
    if (own) return own;
    const titled = equivalents.find((one) => one.title?.every((pattern) => pattern.test(title)));
    // A CVE is a flaw in someone else's code, which is patched and not rewritten.
    if (cve.length > 0) return titled?.hasCves ? titled.fix : undefined;
    return (titled ?? cwe.map((id) => equivalents.find((one) => one.cwe?.includes(id))).find(Boolean))?.fix;
  };
}
