import { withAnalysis } from '../../scanner/analysis/current.js';
import { CHECKS } from '../../scanner/steps/checks.js';
import { dayOf } from '../../shared/catalogue/units.js';
import {
  type Finding,
  isAtLeast,
  isOutstanding,
  type Severity,
  wasSeen,
} from '../../shared/contracts/finding.js';
import type { Suppression } from '../../shared/contracts/policy.js';
import { analysisOf, type Report } from '../../shared/contracts/report.js';
import { plural } from '../../shared/support/text.js';
import { compareFindings } from '../findings/compare.js';
import { mostUrgentFirst } from '../findings/describe.js';
import type { Baseline } from './baseline.js';
import { suppressedBy } from './suppressions.js';
import { scopeTestOf } from './untested.js';

/** What a pipeline asks of a report. It needs nothing stored, and stores nothing. */
export interface Policy {
  failOn?: Severity;
  failsOnPossible?: boolean;
  baseline?: Baseline;
  suppressions?: readonly Suppression[];
}

/** The report with the policy applied, and the notices for the user. */
export function applyPolicy(stored: Report, policy: Policy): { report: Report; notices: string[] } {
  const { failOn, baseline, suppressions = [] } = policy;
  const today = dayOf();
  const standing = suppressions.filter(({ expires }) => expires >= today);

  const compared = baseline ? againstBaseline(baseline, stored) : stored.findings;
  const notices: string[] = [];
  const entries = new Map<Finding, Finding['suppression']>();
  for (const suppression of standing) {
    const suppressed = suppressedBy(suppression, compared, stored.scan.created_at);
    notices.push(...suppressed.notices);
    for (const finding of suppressed.findings.filter((one) => !entries.has(one)))
      entries.set(finding, { reason: suppression.reason, expires: suppression.expires });
  }
  const findings = compared.map((finding): Finding => {
    const suppression = entries.get(finding);
    return suppression ? { ...finding, suppression } : finding;
  });
  const gate = failOn ? gateOf(stored, findings, { ...policy, failOn }) : null;

  for (const expired of suppressions.filter(({ expires }) => expires < today)) {
    const back = suppressedBy(expired, findings, stored.scan.created_at).findings.filter(
      (finding) => wasSeen(finding) && !finding.suppression,
    );
    notices.push(
      `The suppression "${expired.reason}" expired on ${expired.expires}, and no longer covers ${plural(back.length, 'finding')}.`,
    );
  }
  if (baseline && baseline.asset !== stored.scan.asset && stored.scan.kind === 'scan') {
    notices.push(
      'The baseline was made with another --asset than this scan, so none of its findings can match.',
    );
  }
  const report = { ...stored, findings, gate, baseline: baseline?.scanId ?? null };
  // A baseline adds the findings of its own that were not retested.
  return { report: baseline && analysisOf(report) ? withAnalysis(report, CHECKS) : report, notices };
}

/** Keeps findings made since the baseline, even if this scan could not reach them. */
function againstBaseline(baseline: Baseline, stored: Report): Finding[] {
  const compared = compareFindings(baseline, stored);
  const listed = new Set(compared.map(({ id }) => id));
  const unreached = stored.findings.filter(({ id, change }) => change === 'not_retested' && !listed.has(id));
  return [...compared, ...unreached].sort(mostUrgentFirst);
}

function gateOf(
  stored: Report,
  findings: readonly Finding[],
  policy: Policy & { failOn: Severity },
): Report['gate'] {
  const { failOn, baseline, failsOnPossible = false } = policy;
  const grave = findings.filter(
    (finding) =>
      isOutstanding(finding) &&
      isAtLeast(finding.severity, failOn) &&
      finding.suppression === null &&
      (finding.confidence !== 'possible' || failsOnPossible),
  );
  const isOfProject = stored.scan.kind === 'project';
  const failing = grave.filter((finding) =>
    baseline ? wasSeen(finding) && finding.change !== 'unchanged' : wasSeen(finding) || isOfProject,
  );
  const unseen = isOfProject ? [] : grave.filter((finding) => !wasSeen(finding));
  const untested = unseen.length > 0 ? unseen.filter(scopeTestOf(stored)) : [];
  return { fail_on: failOn, failing: failing.map(({ id }) => id), untested: untested.map(({ id }) => id) };
}
