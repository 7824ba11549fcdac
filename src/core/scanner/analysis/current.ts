import type { Analysis } from '../../shared/contracts/analysis.js';
import { analysisOf, type Report } from '../../shared/contracts/report.js';
import type { CheckCatalogue } from '../fixes/guidance.js';
import { analyse, isRatable } from './analyse.js';
import { bodyIn, summaryAround } from './summary.js';

/**
 * Analyses the report's findings as they now stand. From an earlier analysis, only a language model's prose
 * is kept, and only while all that the model was told still holds.
 */
export function withAnalysis(report: Report, checks: CheckCatalogue): Report {
  if (!isRatable(report)) return report;
  const [earlier, current] = [analysisOf(report), analyse(report, checks)];
  if (!earlier?.written_by || premisesOf(earlier) !== premisesOf(current))
    return { ...report, analysis: current };

  const analysis = {
    ...current,
    written_by: earlier.written_by,
    executive_summary: summaryAround(bodyIn(earlier), current),
    recommendations: current.recommendations.map((recommendation, index) => ({
      ...recommendation,
      description: earlier.recommendations[index]?.description ?? recommendation.description,
    })),
  };
  return { ...report, analysis };
}

function premisesOf({ overall_risk_score, caveat, scores, recommendations }: Analysis): string {
  return JSON.stringify([
    overall_risk_score,
    caveat === null,
    scores.map(({ finding, score }) => [finding, score]),
    recommendations.map(({ severity, findings }) => [severity, findings]),
  ]);
}
