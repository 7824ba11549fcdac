import type { Policy } from '../../core/results/ci/policy.js';
import type { Settings } from '../config/keys.js';
import { deliver, type Output, planOutput } from '../output/output.js';
import { EXIT } from '../support/exit.js';
import type { Flags } from '../support/options.js';
import { print, tell } from '../support/terminal.js';
import type { Workspace } from '../workspace/workspace.js';
import { follow } from './follow.js';
import { planHar, writeHarLater } from './har-file.js';
import { planLog } from './log-file.js';
import { loadPolicy } from './verdict.js';

/** How a scan is to be run and reported. */
export interface Launch {
  isDetached: boolean;
  output: Output;
  policy: Policy;
  log: string | undefined;
  har: string | undefined;
}

/** Finds every mistake that can be found before a scan is stored. */
export async function planLaunch(flags: Flags, settings: Settings): Promise<Launch> {
  const output = planOutput(flags, settings);
  return {
    isDetached: flags.detach === true,
    output,
    policy: await loadPolicy(settings),
    log: planLog(flags),
    har: await planHar(flags, settings.har),
  };
}

/** Runs a pending scan, here or in the background, and gives the exit code. */
export async function launch(
  workspace: Workspace,
  scanId: string,
  { isDetached, ...reporting }: Launch,
): Promise<number> {
  if (!isDetached) {
    if (workspace.server) tell(`Scan ${scanId} is queued on ${workspace.server}.`);
    return follow(workspace, { scanId, ownsScan: true, ...reporting });
  }
  await workspace.detach(scanId);
  if (reporting.har !== undefined) writeHarLater(workspace, scanId, reporting.har);
  if (reporting.output.format === 'json')
    await deliver(workspace, await workspace.call('getResults', { id: scanId }), reporting.output);
  else await print(`${scanId}\n`);
  tell(`The scan runs in the background. Follow it with: parapet scans watch ${scanId}`);
  if (reporting.har !== undefined) tell(`${reporting.har} is written when it ends.`);
  return EXIT.done;
}
