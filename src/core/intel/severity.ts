import type { Severity } from '../contracts/finding.js';
import { severityOfScore } from '../formats/import/cvss.js';

/** A flaw that nobody has rated yet is taken as medium. */
export function severityOf(score: number | null, vector: string | null): Severity {
  const severity = severityOfScore(score) ?? 'medium';
  // CVSS 2 knows nothing above high.
  return severity === 'critical' && vector?.startsWith('AV:') ? 'high' : severity;
}
