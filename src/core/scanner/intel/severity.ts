import type { Severity } from '../../shared/contracts/finding.js';
import { severityOfScore } from '../../shared/cvss.js';

/** A flaw that nobody has rated yet is taken as medium. */
export function severityOf(score: number | null, vector: string | null): Severity {
  const severity = severityOfScore(score) ?? 'medium';
  // CVSS 2 knows nothing above high.
  return severity === 'critical' && vector?.startsWith('AV:') ? 'high' : severity;
}
