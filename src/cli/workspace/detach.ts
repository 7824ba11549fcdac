import { spawn } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { withStore } from '../../core/api/open-store.js';
import { homeFolder } from '../../core/platform/store/home.js';
import type { Database } from '../../core/platform/store/sql.js';
import { executeScan } from '../../core/results/scans/execute.js';
import { failScan, loadPlan } from '../../core/results/scans/lifecycle.js';
import { getScan } from '../../core/results/scans/queries.js';
import { stepsOf } from '../../core/scanner/steps/registry.js';
import { IN_BACKGROUND } from '../../core/shared/support/background.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import { packageFile } from '../../core/shared/support/package-file.js';
import { interruptible } from '../support/interrupt.js';

const NOT_STARTED = 'The background process could not be started';

/** Hands a pending scan to a process of its own, and returns once that has taken it up. */
export async function detach(db: Database, scanId: string): Promise<void> {
  const child = spawn(process.execPath, [packageFile('dist/cli/main.cjs'), 'run-detached', scanId], {
    ...IN_BACKGROUND,
    stdio: 'ignore',
    env: { ...process.env, PARAPET_HOME: homeFolder() },
  });
  let isGone = false;
  for (const event of ['exit', 'error']) child.once(event, () => (isGone = true));

  while (!isGone && (await getScan(db, scanId)).status === 'pending') await delay(25);
  child.unref();
  if ((await getScan(db, scanId)).status !== 'pending') return;
  await failScan(db, scanId, NOT_STARTED);
  throw new ParapetError(`${NOT_STARTED}. Run the scan without --detach to see why.`);
}

export function runDetached([scanId = '']: string[]): Promise<void> {
  return withStore(async (store) => {
    const plan = await loadPlan(store, scanId);
    await interruptible((signal) => executeScan(store, scanId, plan, stepsOf(plan), { signal }));
  });
}
