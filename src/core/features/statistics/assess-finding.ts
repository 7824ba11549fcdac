import type { Database } from '../../platform/store/sql.js';
import type { ChosenFinding } from '../../results/findings/choose.js';
import { getFindings, lastScansOf, noSuchFinding } from '../../results/findings/queries.js';
import { observationsOf } from '../../results/scans/report.js';
import { levelOf, scoreOf } from '../../scanner/analysis/model.js';
import { Places } from '../../scanner/analysis/places.js';
import { recommend } from '../../scanner/analysis/recommend.js';
import { asOpen, scoreFindings } from '../../scanner/analysis/score.js';
import { Stacks } from '../../scanner/analysis/stack.js';
import { CHECKS } from '../../scanner/steps/checks.js';
import type { ResponseOf } from '../../shared/contracts/api/index.js';
import type { Finding } from '../../shared/contracts/finding.js';
import { scoreInProject } from './risk.js';

type Assessment = ResponseOf<'assessFinding'>;

export async function assessFinding(db: Database, { id, projectId }: ChosenFinding): Promise<Assessment> {
  const [scored] = await scoreInProject(db, projectId, (await getFindings(db, [id])).map(asOpen));
  if (!scored) throw noSuchFinding(id);
  const { finding, points, difficulty, explanation } = scored;
  return {
    finding: id,
    score: scoreOf(points),
    risk_level: levelOf(points),
    difficulty,
    explanation,
    fix: await fixOf(db, finding),
  };
}

/** Fix steps for the software in the finding's evidence, and that its last scan detected at its location. */
async function fixOf(db: Database, finding: Finding): Promise<Assessment['fix']> {
  const scanId = (await lastScansOf(db, [finding.id])).get(finding.id);
  const ports = scanId ? await observationsOf(db, scanId, 'port') : [];
  const technologies = scanId ? await observationsOf(db, scanId, 'technology') : [];
  const places = new Places({ hosts: [], subdomains: [] });
  const stacks = new Stacks({ ports, technologies, urls: [], findings: [finding] }, places, CHECKS);
  const [fix] = recommend(scoreFindings([finding], places), stacks, CHECKS);
  return fix ? { action: fix.action, place: fix.place, stack: fix.stack, steps: fix.steps } : null;
}
