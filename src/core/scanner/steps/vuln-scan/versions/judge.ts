import { listSome } from '../../../../shared/support/text.js';
import type { Unit } from '../../../engine/step.js';
import { KNOWN_VULNERABILITIES } from '../../../intel/advisory.js';
import { hasWholeVersion, type Software } from '../../../intel/software.js';
import { END_OF_LIFE } from '../../../known-flaws/checks/end-of-life.js';
import { concerns, gapInDataOn, reportKnownFlaws, type Shown } from '../../../known-flaws/match.js';

export const VERSION_CHECKS = [KNOWN_VULNERABILITIES, END_OF_LIFE];

/**
 * Matches what a place shows now, and says what could not be matched.
 * @param earlier What it showed when the unit was made.
 */
export async function judgeVersions(
  earlier: readonly Software[],
  now: readonly Shown[],
  unit: Unit,
): Promise<void> {
  for (const shown of now) if (shown.software.product) await reportKnownFlaws(shown, unit);
  const current = ({ name }: Software): Software | undefined =>
    now.find(({ software }) => software.name === name)?.software;
  if (unit.onlyChecks) return coverRetest(unit.onlyChecks, earlier, current, unit);

  const tested = new Set<string>();
  const gaps = new Set<string>();
  for (const before of earlier) {
    const software = current(before) ?? { ...before, version: null };
    const { advisories, unversioned, cycles } = await unit.knowledge.dataOf(software);
    if (cycles.length > 0 && software.version !== null) tested.add(END_OF_LIFE);
    if (advisories.length === 0) gaps.add(`The advisory data holds nothing on ${software.name}`);
    else if (hasWholeVersion(software)) tested.add(KNOWN_VULNERABILITIES);
    else gaps.add(`${software.name} does not tell its whole version`);
    if (!software.product || !hasWholeVersion(software)) continue;

    const gap = await gapInDataOn(software, unit);
    if (gap) gaps.add(gap);
    if (unversioned.length > 0)
      gaps.add(
        `NVD names ${software.name} without versions to compare in ${listSome(unversioned.toReversed(), 5)}`,
      );
  }
  if (tested.size > 0) unit.cover({ status: 'completed', checks: [...tested] });
  if (gaps.size > 0)
    unit.cover({ status: 'skipped', reason: [...gaps].join('; '), checks: [KNOWN_VULNERABILITIES] });
}

/** Hiding a version fixes nothing, and neither does losing an advisory. */
async function coverRetest(
  checks: ReadonlySet<string>,
  earlier: readonly Software[],
  current: (software: Software) => Software | undefined,
  unit: Unit,
): Promise<void> {
  for (const check of checks) {
    const concerned: Software[] = [];
    for (const software of earlier) if (await concerns(check, software, unit)) concerned.push(software);
    const hidden = concerned.find(
      (software) => !hasWholeVersion(current(software) ?? { ...software, version: null }),
    );
    const reason = hidden
      ? `${hidden.name} no longer tells its version`
      : 'The advisory data no longer lists this flaw';
    if (hidden || concerned.length === 0) unit.cover({ status: 'skipped', reason, checks: [check] });
  }
}
