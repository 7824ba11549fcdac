import { idsOf } from './check.js';
import { skipsCheck } from './plan.js';
import type { Unit } from './step.js';

/** The checks that a unit is to run: in a retest only its own, and in a scan all that the user has not skipped. */
export function wantedOf<Item extends { id: string }>(checks: readonly Item[], unit: Unit): Item[] {
  const skipped = idsOf(checks).filter((id) => skipsCheck(unit.plan, id));
  if (skipped.length > 0 && !unit.onlyChecks) unit.cover({ status: 'skipped', checks: skipped });
  return checks.filter(({ id }) => unit.onlyChecks?.has(id) ?? !skipped.includes(id));
}
