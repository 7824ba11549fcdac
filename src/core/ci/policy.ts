import { withAnalysis } from '../analysis/current.js';
import { dayOf } from '../catalogue/units.js';
import { type Finding, isAtLeast, isOutstanding, type Severity, wasSeen } from '../contracts/finding.js';
import type { Suppression } from '../contracts/policy.js';
import { analysisOf, type Report } from '../contracts/report.js';
import { compareFindings } from '../findings/compare.js';
import { plural } from '../support/text.js';
import type { Baseline } from './baseline.js';
import { suppresses } from './suppressions.js';
import { scopeTestOf } from './untested.js';

/** What a pipeline asks of a report. It needs nothing stored, and stores nothing. */
export interface Policy {
  failOn?: Severity;
  failsOnPossible?: boolean;
  baseline?: Baseline;
  suppressions?: readonly Suppression[];
}

/** The report as the policy sees it, and what the user should know of that. */
export function applyPolicy(stored: Report, policy: Policy): { report: Report; notices: string[] } {
  const { failOn, baseline, suppressions = [] } = policy;
  const today = dayOf();
  const standing = suppressions.filter(({ expires }) => expires >= today);

  const compared = baseline ? compareFindings(baseline, stored) : stored.findings;
  const findings = compared.map((finding): Finding => {
    const match = standing.find((suppression) => suppresses(suppression, finding));
    return match ? { ...finding, suppression: { reason: match.reason, expires: match.expires } } : finding;
  });
  const gate = failOn ? gateOf(stored, findings, { ...policy, failOn }) : null;

  const notices = suppressions
    .filter(({ expires }) => expires < today)
    .map((expired) => {
      const back = findings.filter(
        (finding) => wasSeen(finding) && !finding.suppression && suppresses(expired, finding),
      );
      return `The suppression "${expired.reason}" expired on ${expired.expires}, and no longer covers ${plural(back.length, 'finding')}.`;
    });
  if (baseline && baseline.asset !== stored.scan.asset && stored.scan.kind === 'scan') {
    notices.push(
      'The baseline was made with another --asset than this scan, so none of its findings can match.',
    );
  }
  const report = { ...stored, findings, gate, baseline: baseline?.scanId ?? null };
  // A baseline adds the findings of its own that were not retested.
  return { report: baseline && analysisOf(report) ? withAnalysis(report) : report, notices };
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
