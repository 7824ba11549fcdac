import { STEP_CATALOGUE } from '../../shared/catalogue/steps.js';
import { formatNumber } from '../../shared/catalogue/units.js';
import type { Analysis, Recommendation } from '../../shared/contracts/analysis.js';
import { isGap } from '../../shared/contracts/coverage.js';
import { SEVERITIES } from '../../shared/contracts/finding.js';
import type { Report } from '../../shared/contracts/report.js';
import type { Scan } from '../../shared/contracts/scan.js';
import { listSome, plural } from '../../shared/support/text.js';
import { levelOf, MODEL_VERSION, spell } from './model.js';
import type { Scored } from './score.js';

const FIXES_NAMED = 3;

export type RiskSummary = Pick<Analysis, 'risk_level' | 'overall_risk_score' | 'counts' | 'caveat'>;

/** The figures come first and the caveat last, whoever wrote what lies between. */
export function summaryAround(body: string, risk: RiskSummary): string {
  return [headlineOf(risk), body, risk.caveat].filter(Boolean).join(' ');
}

/** What lies between the figures and the caveat. */
export function bodyIn(analysis: Analysis): string {
  const { executive_summary: summary, caveat } = analysis;
  return summary.slice(headlineOf(analysis).length, summary.length - (caveat?.length ?? 0)).trim();
}

function headlineOf({ risk_level, overall_risk_score, counts, caveat }: RiskSummary): string {
  const present = SEVERITIES.filter((severity) => counts[severity] > 0);
  const total = present.reduce((sum, severity) => sum + counts[severity], 0);
  if (total === counts.info && caveat) return 'The risk is unknown, because testing is incomplete.';
  if (total === 0) return 'No finding is open.';

  const tally = present.map((severity) => `${formatNumber(counts[severity])} ${severity}`);
  const risk = `${caveat ? 'at least ' : ''}${risk_level}, ${overall_risk_score.toFixed(1)} out of 10`;
  return `The risk is ${risk}, from ${plural(total, 'open finding')} (${tally.join(', ')}).`;
}

export function bodyOf(report: Report, scored: readonly Scored[], fixes: readonly Recommendation[]): string {
  const [worst] = scored;
  const urgent = fixes.slice(0, FIXES_NAMED).filter(({ score }) => score > 0);
  const ended = urgent.reduce((sum, { findings }) => sum + findings.length, 0);
  const accepted = report.findings.filter(({ status }) => status === 'accepted').length;
  const sentences = [
    worst?.points && `The most serious is "${worst.finding.title}" at ${worst.place.name}.`,
    urgent.length > 0 &&
      `To end ${plural(ended, 'finding')}, start here: ${urgent.map(({ title }) => title).join('; ')}.`,
    accepted > 0 && `The score leaves out ${plural(accepted, 'accepted risk')}.`,
    !worst?.points && reachOf(report),
  ];
  return sentences.filter(Boolean).join(' ');
}

/** A result with nothing to fix covers only what was tested. */
function reachOf({ scan, scans }: Report): string {
  const steps = [scan, ...scans].flatMap(testingSteps).filter(({ status }) => status === 'completed');
  const names = [...new Set(steps.map(({ id }) => STEP_CATALOGUE[id].name))];
  if (names.length > 0) return `This speaks only for the steps that ran to their end: ${names.join(', ')}.`;
  return [scan, ...scans].some(({ kind }) => kind === 'import')
    ? 'This speaks only for what was imported.'
    : '';
}

/** The analysis runs inside its scan, so its own step and a status of `running` say nothing. */
export function caveatOf({ scan, scans, coverage }: Report, scored: readonly Scored[]): string | null {
  const gaps = new Set(
    coverage.filter((entry) => entry.step !== 'ai' && isGap(entry)).map(({ place }) => place),
  );
  const unfinished = unfinishedSteps(scan).map(({ id }) => STEP_CATALOGUE[id].name);
  const incomplete = scans.filter((one) => unfinishedSteps(one).length > 0).length;
  const stale = scored.filter(({ finding }) => finding.change === 'not_retested').length;

  const missing = [
    unfinished.length > 0 && `${listSome(unfinished, 3)} did not finish`,
    gaps.size > 0 && `${plural(gaps.size, 'place')} could not be tested in full`,
    incomplete > 0 && `${plural(incomplete, 'scan')} of the project did not finish`,
  ].filter(Boolean);
  if (missing.length === 0 && ['partial_success', 'failed', 'cancelled'].includes(scan.status))
    missing.push('the scan did not finish');
  if (missing.length === 0 && scored.length === 0 && !hasTested(scan) && !scans.some(hasTested)) {
    missing.push('nothing was tested');
  }
  const sentences = [
    missing.length > 0 &&
      `The results are incomplete: ${missing.join('; ')}. There may be flaws that they miss.`,
    stale > 0 && `The score includes ${plural(stale, 'earlier finding')} not tested again.`,
  ];
  return sentences.filter(Boolean).join(' ') || null;
}

export function explanationOf([worst, ...others]: readonly Scored[], points: number): string {
  const model = `Model ${MODEL_VERSION}:`;
  if (!worst?.points) return `${model} no open finding carries a risk, so the score is 0.0.`;
  const own = `the worst finding scores ${spell(worst.points)} (${worst.explanation.replace(/\.$/, '')})`;
  const first = `${model} ${own}, which sets the level ${levelOf(points)}.`;
  if (others.length === 0) return first;
  const added = `${plural(others.length, 'other finding adds', 'other findings add')} ${spell(points - worst.points)}`;
  return `${first} ${added}; further findings never raise the level.`;
}

function testingSteps({ steps }: Scan): Scan['steps'] {
  return steps.filter(({ id }) => id !== 'ai');
}

function unfinishedSteps(scan: Scan): Scan['steps'] {
  return testingSteps(scan).filter(({ status }) => status !== 'completed' && status !== 'skipped');
}

function hasTested(scan: Scan): boolean {
  if (scan.kind === 'import' || scan.kind === 'retest') return true;
  return testingSteps(scan).some(({ status }) => status === 'completed');
}
