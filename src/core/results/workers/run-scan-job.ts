import type { Store } from '../../platform/store/store.js';
import { stepsOf } from '../../scanner/steps/registry.js';
import { executeRun, executeScan } from '../scans/execute.js';
import { withCurrentPlan } from '../scans/run-queued.js';
import { type ScanJobKey, WHOLE } from './scan-jobs.js';
import { partsFor, splitOf, splitScan } from './split.js';
import { claimClosing, claimPart } from './split-runs.js';

/** Runs a worker's job: a whole scan, one part, or the closing run, as far as the scan still needs it. */
export function runScanJob(store: Store, { scan_id: scanId, part }: ScanJobKey): Promise<void> {
  const { db } = store;
  return withCurrentPlan(store, scanId, async (plan) => {
    const steps = stepsOf(plan);
    const split = await splitOf(db, scanId);
    if (part !== WHOLE) {
      const own = steps.filter(({ isLast }) => !isLast);
      if (split) await executeRun(store, await claimPart(db, split, part, plan), plan, own);
      return;
    }
    if (split) return executeRun(store, await claimClosing(db, split, plan), plan, steps);
    const parts = await partsFor(db, plan);
    return parts > 1 ? splitScan(db, scanId, plan, steps, parts) : executeScan(store, scanId, plan, steps);
  });
}
