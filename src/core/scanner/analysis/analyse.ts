import { countBySeverity } from '../../shared/catalogue/severities.js';
import type { Analysis } from '../../shared/contracts/analysis.js';
import type { Report } from '../../shared/contracts/report.js';
import { isWork } from '../engine/outcomes.js';
import type { CheckCatalogue } from '../fixes/guidance.js';
import { combine, levelOf, MODEL_VERSION, scoreOf } from './model.js';
import { Places } from './places.js';
import { recommend } from './recommend.js';
import { type Scored, scoreFindings } from './score.js';
import { Stacks } from './stack.js';
import { bodyOf, caveatOf, explanationOf, summaryAround, type Verdict } from './summary.js';

/** Scores a report's outstanding findings and ranks their fixes. The same report gives the same analysis. */
export function analyse(report: Report, checks: CheckCatalogue): Analysis {
  const places = new Places(report);
  const scored = scoreFindings(report.findings, places);
  const recommendations = recommend(scored, new Stacks(report, places, checks), checks);
  const verdict = verdictOf(report, scored);
  return {
    model_version: MODEL_VERSION,
    ...verdict,
    explanation: explanationOf(scored, pointsOf(scored)),
    critical_vulnerabilities: verdict.counts.critical,
    high_vulnerabilities: verdict.counts.high,
    executive_summary: summaryAround(bodyOf(report, scored, recommendations), verdict),
    written_by: null,
    recommendations,
    scores: scored.map(({ finding, points, difficulty, explanation }) => ({
      finding: finding.id,
      score: scoreOf(points),
      difficulty,
      explanation,
    })),
  };
}

/** The figures of the analysis alone, whether or not the `ai` step ran. */
export function rateReport(report: Report): Verdict | undefined {
  return isRatable(report)
    ? verdictOf(report, scoreFindings(report.findings, new Places(report)))
    : undefined;
}

/** Where nothing was tested or found, a score of 0 would read as clean. */
export function isRatable({ findings, coverage }: Report): boolean {
  return findings.length > 0 || coverage.some(isWork);
}

function verdictOf(report: Report, scored: readonly Scored[]): Verdict {
  const points = pointsOf(scored);
  return {
    risk_level: levelOf(points),
    overall_risk_score: scoreOf(points),
    counts: countBySeverity(scored.map(({ finding }) => finding)),
    caveat: caveatOf(report, scored),
  };
}

function pointsOf(scored: readonly Scored[]): number {
  return combine(scored.map(({ points }) => points));
}
