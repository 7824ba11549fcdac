import type { Api } from '../../core/api/context.js';
import { readBaseline } from '../../core/results/ci/baseline.js';
import type { Policy } from '../../core/results/ci/policy.js';
import { whyUntested } from '../../core/results/ci/untested.js';
import { untestedByGate } from '../../core/results/formats/export/common/statements.js';
import { LIMITS } from '../../core/shared/catalogue/limits.js';
import type { Finding } from '../../core/shared/contracts/finding.js';
import type { Report } from '../../core/shared/contracts/report.js';
import { decodeFile } from '../../core/shared/readers/decode-file.js';
import { plural } from '../../core/shared/support/text.js';
import type { Settings } from '../config/keys.js';
import { deliver, type Output } from '../output/output.js';
import { nameOfInput, readInput } from '../support/read-input.js';
import { tell } from '../support/terminal.js';

const MAX_NAMED = 10;

/** Reads the baseline now, and not after an hour of scanning. */
export async function loadPolicy({
  fail_on,
  fail_on_possible,
  baseline,
  suppressions,
}: Settings): Promise<Policy> {
  const policy = { failOn: fail_on, failsOnPossible: fail_on_possible, suppressions };
  if (baseline === undefined) return policy;
  const content = decodeFile(await readInput(baseline, LIMITS.baselineBytes));
  return { ...policy, baseline: readBaseline({ name: nameOfInput(baseline), content }) };
}

/** Delivers a report as the policy sees it, says why the gate fails if it does, and gives that report. */
export async function deliverJudged(
  api: Api,
  stored: Report,
  policy: Policy,
  output: Output,
  isPrinted = false,
): Promise<Report> {
  // Applying a policy loads the checks, which a plain report does not need.
  const { report, notices } =
    policy.failOn || policy.baseline || policy.suppressions?.length
      ? (await import('../../core/results/ci/policy.js')).applyPolicy(stored, policy)
      : { report: stored, notices: [] };
  await deliver(api, report, output, isPrinted);
  tell(...notices, ...reasonsToFail(report), ...reasonsToDoubt(report));
  return report;
}

function reasonsToFail({ gate, baseline, findings }: Report): string[] {
  if (!gate || gate.failing.length === 0) return [];
  const what = plural(gate.failing.length, baseline === null ? 'finding' : 'new finding');
  return [
    `Failed on ${what} of severity ${gate.fail_on} or worse:`,
    ...firstOf(gate.failing, findings, (finding) => [lineOf(finding)]),
  ];
}

function reasonsToDoubt(report: Report): string[] {
  const { gate, baseline, findings } = report;
  if (!gate || gate.untested.length === 0) return [];
  return [
    `Incomplete: ${untestedByGate(gate)}:`,
    ...firstOf(gate.untested, findings, (finding) => [
      lineOf(finding),
      `    ${whyUntested(finding, report)}`,
    ]),
    'Test them again, or set them aside by triage or a suppression.' +
      (baseline === null ? '' : ' If a place is gone for good, make the baseline anew.'),
  ];
}

function firstOf(
  ids: readonly string[],
  findings: readonly Finding[],
  linesOf: (finding: Finding) => string[],
): string[] {
  const named = new Set(ids.slice(0, MAX_NAMED));
  return [
    ...findings.filter(({ id }) => named.has(id)).flatMap(linesOf),
    ...(ids.length > named.size ? ['  …'] : []),
  ];
}

function lineOf({ severity, title, parameter, location, fingerprint }: Finding): string {
  return `  [${severity}] ${title}${parameter ? `: ${parameter}` : ''}  ${location}  ${fingerprint}`;
}
