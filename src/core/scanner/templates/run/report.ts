import type { Detection } from '../../engine/check.js';
import type { Unit } from '../../engine/step.js';
import { checkIdsOf, cvesOf, type Signature } from '../signature.js';

/** Reports a match. One with CVEs is a finding for each, known by its site alone, as a version's and an import's are. */
export function reportMatch(signature: Signature, detection: Detection, site: string, unit: Unit): void {
  const { check } = signature;
  const cves = cvesOf(signature);
  // A finding that was stored under the template's own id is tested again under it.
  if (cves.length === 0 || unit.onlyChecks?.has(check.id)) unit.report(check, detection);
  for (const cve of cves) {
    const title = check.title.includes(cve) ? check.title : `${check.title} (${cve})`;
    const known = check.known && { ...check.known, cve: [cve] };
    unit.report({ ...check, id: cve, title, known }, { ...detection, cause: site });
  }
}

export function checksOf(signatures: Iterable<Signature>): string[] {
  return [...new Set([...signatures].flatMap(checkIdsOf))];
}
