import { NetError } from '../../../platform/net/errors.js';
import { groupBy } from '../../../shared/support/group.js';
import { NoListener } from '../../engine/callbacks.js';
import { type CheckInfo, type Detection, idsOf } from '../../engine/check.js';
import type { CoverageNote, Unit } from '../../engine/step.js';
import { wantedOf } from '../../engine/wanted-checks.js';

/** Thrown by a check that could show neither the flaw nor its absence. */
export class Inconclusive extends Error {
  /** @param status `skipped` where no further scan could tell more. */
  constructor(
    message: string,
    readonly status: 'partial' | 'skipped' = 'partial',
  ) {
    super(message);
  }
}

/** Runs active checks in turn, and gives the ids of those that found something. One that fails spares the rest. */
export async function runChecks<Check extends CheckInfo>(
  all: readonly Check[],
  unit: Unit,
  run: (check: Check) => Promise<Detection | undefined>,
  gapOf?: (check: Check, hasFound: boolean) => Promise<CoverageNote | undefined>,
): Promise<string[]> {
  const checks = wantedOf(all, unit);
  const [completed, found] = [[], []] as [Check[], string[]];
  for (const [index, check] of checks.entries()) {
    unit.sender.check = check.id;
    try {
      const detection = await run(check);
      if (detection) {
        unit.report(check, detection);
        found.push(check.id);
      }
      completed.push(check);
    } catch (error) {
      if (error instanceof Inconclusive || error instanceof NoListener) {
        unit.cover({ status: error.status, reason: error.message, checks: [check.id] });
        continue;
      }
      if (!(error instanceof NetError)) throw error;
      // After a time-out, each further check would only wait as long again.
      const goesOn = error.kind === 'reset' || error.kind === 'protocol';
      const failed = goesOn ? [check] : checks.slice(index);
      unit.cover({ status: 'failed', reason: error.message, checks: failed.map(({ id }) => id) });
      if (!goesOn) break;
    }
  }
  unit.sender.check = undefined;
  const notes: (CoverageNote & { id: string })[] = [];
  for (const check of completed) {
    const gap = found.includes(check.id) ? undefined : await gapOf?.(check, found.length > 0);
    notes.push({ status: 'completed', ...gap, id: check.id });
  }
  for (const alike of groupBy(notes, ({ status, reason }) => `${status} ${reason}`).values()) {
    const [{ status, reason }] = alike as [(typeof notes)[number]];
    unit.cover({ status, reason, checks: idsOf(alike) });
  }
  return found;
}
