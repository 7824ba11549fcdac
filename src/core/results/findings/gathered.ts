import type { Database } from '../../platform/store/sql.js';
import { canonicalPlace } from '../../scanner/places/fingerprint.js';
import { CHECKS } from '../../scanner/steps/checks.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import { type Finding, isAtLeast, type Severity } from '../../shared/contracts/finding.js';
import { IN_INVENTORY } from './inventory.js';

/** Whether a check reports the places of one cause as one finding. Projects and baselines may hold one for each. */
export function gathers(check: string): boolean {
  return CHECKS.get(check)?.gathersUpTo !== undefined;
}

/** The fingerprints of a project's findings of those checks, whatever their status. */
export async function loadGatheredFingerprints(db: Database, scanId: string): Promise<Set<string>> {
  const rows = await db
    .selectFrom('findings')
    .select('fingerprint')
    .where('project_id', 'in', db.selectFrom('scans').select('project_id').where('id', '=', scanId))
    .where('check_id', 'in', [...CHECKS.keys()].filter(gathers))
    .where(IN_INVENTORY)
    .execute();
  return new Set(rows.map(({ fingerprint }) => fingerprint));
}

/** Whether a finding is an earlier one under another fingerprint: it shares a place with it, and is no worse. */
export function continues(finding: Finding, earlier: Finding): boolean {
  const highest = CHECKS.get(finding.check)?.gathersUpTo;
  if (!highest || finding.check !== earlier.check || finding.asset !== earlier.asset) return false;
  const severity = reportedSeverityOf(finding);
  if (!isAtLeast(highest, severity) || !isAtLeast(reportedSeverityOf(earlier), severity)) return false;

  // If the list of places is full, any place on the site may have been left out.
  const isFull = finding.places.length >= LIMITS.placesPerFinding;
  const keyOf = (place: string): string => {
    const [endpoint, path] = canonicalPlace(place);
    return `${finding.asset ?? endpoint} ${isFull ? '' : path}`;
  };
  const places = new Set(finding.places.map(keyOf));
  return earlier.places.some((place) => places.has(keyOf(place)));
}

function reportedSeverityOf({ original_severity, severity }: Finding): Severity {
  return original_severity ?? severity;
}
