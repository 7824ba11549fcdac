import { countBySeverity } from '../catalogue/severities.js';
import type { Analysis } from '../contracts/analysis.js';
import type { Report } from '../contracts/report.js';
import { combine, levelOf, MODEL_VERSION, scoreOf } from './model.js';
import { Places } from './places.js';
import { recommend } from './recommend.js';
import { scoreFindings } from './score.js';
import { Stacks } from './stack.js';
import { bodyOf, caveatOf, explanationOf, summaryAround, type Verdict } from './summary.js';

/** Scores a report's outstanding findings and ranks their fixes. The same report gives the same analysis. */
export function analyse(report: Report): Analysis {
  const places = new Places(report);
  const scored = scoreFindings(report.findings, places);
  const points = combine(scored.map((finding) => finding.points));
  const recommendations = recommend(scored, new Stacks(report, places));

  const counts = countBySeverity(scored.map(({ finding }) => finding));
  const verdict: Verdict = {
    risk_level: levelOf(points),
    overall_risk_score: scoreOf(points),
    counts,
    caveat: caveatOf(report, scored),
  };
  return {
    model_version: MODEL_VERSION,
    ...verdict,
    explanation: explanationOf(scored, points),
    critical_vulnerabilities: counts.critical,
    high_vulnerabilities: counts.high,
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
