import type { CheckInfo, Detection } from '../../engine/check.js';
import type { CoverageNote, Unit } from '../../engine/step.js';
import { NetError } from '../../net/errors.js';

/** Thrown by a check that could show neither the flaw nor its absence. */
export class Inconclusive extends Error {}

/** Runs active checks in turn, and gives the ids of those that found something. One that fails spares the rest. */
export async function runChecks<Check extends CheckInfo>(
  all: readonly Check[],
  unit: Unit,
  run: (check: Check) => Promise<Detection | undefined>,
  barrier?: () => Promise<CoverageNote | undefined>,
): Promise<string[]> {
  const checks = all.filter(({ id }) => unit.onlyChecks?.has(id) ?? true);
  const [completed, found] = [[], []] as [string[], string[]];
  for (const [index, check] of checks.entries()) {
    try {
      const detection = await run(check);
      if (detection) {
        unit.report(check, detection);
        found.push(check.id);
      }
      completed.push(check.id);
    } catch (error) {
      if (error instanceof Inconclusive) {
        unit.cover({ status: 'partial', reason: error.message, checks: [check.id] });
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
  if (completed.length > 0) {
    const gap = found.length === 0 ? await barrier?.() : undefined;
    unit.cover({ status: 'completed', ...gap, checks: completed });
  }
  return found;
}
