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
import { bodyOf, caveatOf, explanationOf, type RiskSummary, summaryAround } from './summary.js';

/** Scores a report's outstanding findings and ranks their fixes. The same report gives the same analysis. */
export function analyse(report: Report, checks: CheckCatalogue): Analysis {
  const places = new Places(report);
  const scored = scoreFindings(report.findings, places);
  const recommendations = recommend(scored, new Stacks(report, places, checks), checks);
  const risk = riskOf(report, scored);
  return {
    model_version: MODEL_VERSION,
    ...risk,
    explanation: explanationOf(scored, pointsOf(scored)),
    critical_vulnerabilities: risk.counts.critical,
    high_vulnerabilities: risk.counts.high,
    executive_summary: summaryAround(bodyOf(report, scored, recommendations), risk),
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
export function rateReport(report: Report): RiskSummary | undefined {
  return isRatable(report) ? riskOf(report, scoreFindings(report.findings, new Places(report))) : undefined;
}

/** A report with nothing tested or found gets no score, since 0 would read as clean. */
export function isRatable({ findings, coverage }: Report): boolean {
  return findings.length > 0 || coverage.some(isWork);
}

function riskOf(report: Report, scored: readonly Scored[]): RiskSummary {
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
