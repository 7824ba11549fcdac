import type { Api } from '../core/api/context.js';
import { LIMITS } from '../core/catalogue/limits.js';
import { readBaseline } from '../core/ci/baseline.js';
import { applyPolicy, type Policy } from '../core/ci/policy.js';
import type { Report } from '../core/contracts/report.js';
import { decodeFile } from '../core/support/decode-file.js';
import { plural } from '../core/support/text.js';
import type { Settings } from './config/keys.js';
import { deliver, type Output } from './output.js';
import { nameOfInput, readInput } from './read-input.js';
import { tell } from './terminal.js';

const MOST_NAMED = 10;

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
  const { report, notices } = applyPolicy(stored, policy);
  await deliver(api, report, output, isPrinted);
  tell(...notices, ...reasonsToFail(report));
  return report;
}

function reasonsToFail({ gate, baseline, findings }: Report): string[] {
  if (!gate || gate.failing.length === 0) return [];
  const ids = new Set(gate.failing.slice(0, MOST_NAMED));
  const what = plural(gate.failing.length, baseline === null ? 'finding' : 'new finding');
  const lines = findings
    .filter(({ id }) => ids.has(id))
    .map(
      ({ severity, title, parameter, location, fingerprint }) =>
        `  [${severity}] ${title}${parameter ? `: ${parameter}` : ''}  ${location}  ${fingerprint}`,
    );
  return [
    `Failed on ${what} of severity ${gate.fail_on} or worse:`,
    ...lines,
    ...(gate.failing.length > ids.size ? ['  …'] : []),
  ];
}
