import type { Database } from '../../platform/store/sql.js';
import { placesInProject } from '../../results/findings/known-places.js';
import { combine, levelOf, type Rating, scoreOf } from '../../scanner/analysis/model.js';
import { type Scored, scoreFindings } from '../../scanner/analysis/score.js';
import type { Statistics } from '../../shared/contracts/api/index.js';
import type { Finding } from '../../shared/contracts/finding.js';

/** Beyond so many, further findings hardly move the score. */
export const FINDINGS_SCORED = 500;

export type Risk = Pick<Statistics, 'risk_score' | 'risk_level'>;

/** Scores findings by what their project knows, apart from any one scan. */
export async function scoreInProject(
  db: Database,
  projectId: string,
  findings: readonly Finding[],
): Promise<Scored[]> {
  return scoreFindings(findings, await placesInProject(db, projectId, findings));
}

/** @param ratings Null where there is nothing to judge. */
export function riskOf(ratings: readonly Rating[] | null): Risk {
  if (!ratings) return { risk_score: null, risk_level: null };
  const points = combine(ratings.map((rating) => rating.points).sort((a, b) => b - a));
  return { risk_score: scoreOf(points), risk_level: levelOf(points) };
}
