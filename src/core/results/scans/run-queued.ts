import { getUser } from '../../access/accounts/users.js';
import { canChange } from '../../access/projects/access.js';
import { readSettings } from '../../platform/settings/settings.js';
import type { Store } from '../../platform/store/store.js';
import type { Plan } from '../../scanner/engine/plan.js';
import { stepsOf } from '../../scanner/steps/registry.js';
import { ParapetError } from '../../shared/support/errors.js';
import { LeaseLostError } from './commit.js';
import { confine } from './confine.js';
import { executeScan } from './execute.js';
import { assertTestingHours, failScan, loadPlan } from './lifecycle.js';
import { ownBrowser } from './plan-access.js';
import { renewPlanRules } from './renew-plan.js';

export function runQueuedScan(store: Store, scanId: string): Promise<void> {
  return withCurrentPlan(store, scanId, (plan) => executeScan(store, scanId, plan, stepsOf(plan)));
}

/** A queued scan runs under the rules of the moment it starts, since it may have waited long. */
export async function withCurrentPlan(
  store: Store,
  scanId: string,
  run: (plan: Plan) => Promise<void>,
): Promise<void> {
  let plan: Plan;
  try {
    plan = await currentPlan(store, scanId);
  } catch (error) {
    if (!(error instanceof ParapetError)) throw error;
    return failScan(store.db, scanId, error.message);
  }
  await run(plan).catch((error: unknown) => {
    // The scan was cancelled or taken over, and may be pending again already. That is not a failure.
    if (!(error instanceof LeaseLostError)) throw error;
  });
}

async function currentPlan(store: Store, scanId: string): Promise<Plan> {
  const { db } = store;
  const { started_by } = await db
    .selectFrom('scans')
    .select('started_by')
    .where('id', '=', scanId)
    .executeTakeFirstOrThrow();
  if (started_by === null) throw new ParapetError('The account that started it was deleted');
  const user = await getUser(db, started_by);
  const plan = await confine(db, await renewPlanRules(db, await loadPlan(store, scanId)), user);
  if (!(await canChange(db, user, plan.project.id)))
    throw new ParapetError('The account that started it may no longer scan in this project');
  assertTestingHours(plan);

  const { scan_timeout } = await readSettings(db);
  const granted = user.role === 'admin' ? (plan.maxTimeSeconds ?? 0) : 0;
  // It may have been planned on another machine.
  const browser = plan.browser === 'off' ? 'off' : ownBrowser();
  return { ...plan, browser, hostTimeSeconds: Math.max(scan_timeout, granted) };
}
