import type { Policy } from '../core/ci/policy.js';
import { buildReport } from '../core/scans/report.js';
import { runScan } from '../core/scans/run-scan.js';
import type { Store } from '../core/store/store.js';
import type { Settings } from './config/keys.js';
import { detach } from './detach.js';
import { EXIT } from './exit.js';
import { follow } from './follow.js';
import { planLog } from './log-file.js';
import type { Flags } from './options.js';
import { deliver, type Output, planOutput } from './output.js';
import { print, tell } from './terminal.js';
import { loadPolicy } from './verdict.js';

/** How a scan is to be run and reported. */
export interface Launch {
  isDetached: boolean;
  output: Output;
  policy: Policy;
  log: string | undefined;
}

/** Finds every mistake that can be found before a scan is stored. */
export async function planLaunch(flags: Flags, settings: Settings): Promise<Launch> {
  const output = planOutput(flags, settings);
  return {
    isDetached: flags.detach === true,
    output,
    policy: await loadPolicy(settings),
    log: planLog(flags),
  };
}

/** Runs a pending scan, here or in the background, and gives the exit code. */
export async function launch(
  store: Store,
  scanId: string,
  { isDetached, ...reporting }: Launch,
): Promise<number> {
  if (!isDetached) {
    const updates = (signal: AbortSignal) => runScan(store, scanId, signal);
    return follow(store.db, { scanId, updates, ownsScan: true, ...reporting });
  }
  await detach(store.db, scanId);
  if (reporting.output.format === 'json')
    await deliver(store.db, await buildReport(store.db, scanId), reporting.output);
  else await print(`${scanId}\n`);
  tell(`The scan runs in the background. Follow it with: parapet scans watch ${scanId}`);
  return EXIT.done;
}
