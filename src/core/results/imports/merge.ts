import { confidenceSchema, type ReportedFlaw, SEVERITIES } from '../../shared/contracts/finding.js';

const BETWEEN_SUMMARIES = '\n\n* * *\n\n';
const MAX_SUMMARIES = 5;

export interface ToolReport {
  flaw: ReportedFlaw;
  source: string;
}

/**
 * Merges two reports of one finding in one import. The more severe wins, and the evidence of both is kept. Their order
 * makes no difference.
 */
export function mergeReports(a: ToolReport, b: ToolReport): ToolReport {
  const { flaw, source } = mostSevereFirst(a, b) <= 0 ? a : b;
  const summaries = [a, b].flatMap((account) => account.flaw.evidence.summary.split(BETWEEN_SUMMARIES));
  const summary = [...new Set(summaries)].sort().slice(0, MAX_SUMMARIES).join(BETWEEN_SUMMARIES);
  const exploit_available = a.flaw.exploit_available || b.flaw.exploit_available;
  return { source, flaw: { ...flaw, exploit_available, evidence: { ...flaw.evidence, summary } } };
}

function mostSevereFirst(a: ToolReport, b: ToolReport): number {
  const confidences = confidenceSchema.options;
  return (
    SEVERITIES.indexOf(a.flaw.severity) - SEVERITIES.indexOf(b.flaw.severity) ||
    confidences.indexOf(a.flaw.confidence) - confidences.indexOf(b.flaw.confidence) ||
    (b.flaw.cvss ?? 0) - (a.flaw.cvss ?? 0) ||
    (tieBreakOf(a) <= tieBreakOf(b) ? -1 : 1)
  );
}

/** Uses only the fields that merging leaves unchanged. */
function tieBreakOf({ flaw, source }: ToolReport): string {
  return JSON.stringify([
    source,
    { ...flaw, exploit_available: false, evidence: { ...flaw.evidence, summary: '' } },
  ]);
}
