import type { Policy } from '../../core/results/ci/policy.js';
import { toJsonLine } from '../../core/results/formats/export/json.js';
import { STEP_CATALOGUE } from '../../core/shared/catalogue/steps.js';
import { formatDuration } from '../../core/shared/catalogue/units.js';
import type { ScanUpdate } from '../../core/shared/contracts/events.js';
import { badgeOf } from '../../core/shared/contracts/scan.js';
import { ScanView } from '../../core/shared/contracts/scan-view.js';
import { listSome, plural } from '../../core/shared/support/text.js';
import type { Output } from '../output/output.js';
import { EXIT, exitCodeOf } from '../support/exit.js';
import { interruptible } from '../support/interrupt.js';
import { canDraw, print, tell } from '../support/terminal.js';
import type { Monitor } from '../ui/monitor.js';
import { withInk } from '../ui/with-ink.js';
import type { Workspace } from '../workspace/workspace.js';
import { writeHar } from './har-file.js';
import { writeLog } from './log-file.js';
import { saveSignInScreenshot } from './sign-in-screenshot.js';
import { deliverJudged } from './verdict.js';

const PLAIN_PROGRESS_MS = 10_000;

export interface Following {
  scanId: string;
  /** Whether Ctrl-C stops the scan, or only the watching of it. */
  ownsScan: boolean;
  output: Output;
  policy: Policy;
  /** Where to write the engagement log. */
  log?: string;
  har?: string;
}

/** Shows a scan as it goes, delivers its report, and gives the exit code. */
export function follow(
  workspace: Workspace,
  { scanId, ownsScan, output, policy, log, har }: Following,
): Promise<number> {
  return interruptible(async (signal) => {
    const view = new ScanView(scanId);
    const streams = output.format === 'jsonl';
    const hint = ownsScan
      ? 'Ctrl-C stops the scan and keeps what was found'
      : 'Ctrl-C stops watching; the scan goes on';
    const draws = canDraw() && !(streams && process.stdout.isTTY);
    const monitor = draws
      ? (await withInk(() => import('../ui/monitor.js'))).startMonitor(view, hint)
      : plainMonitor(view);
    try {
      const updates = ownsScan
        ? workspace.run(scanId, signal)
        : await workspace.call('watchScan', { id: scanId }, { signal });
      for await (const update of updates) {
        monitor.show(update, view.apply(update));
        if (streams && update.type !== 'progress') await print(toJsonLine(update));
      }
    } finally {
      await monitor.close();
    }

    if (signal.aborted && !ownsScan) return EXIT.interrupted;
    const report = await deliverJudged(
      workspace,
      await workspace.call('getResults', { id: scanId }),
      policy,
      output,
      streams,
    );
    await saveSignInScreenshot(workspace, report.scan);
    await writeLog(workspace, [scanId], log);
    await writeHar(workspace, scanId, har);
    return signal.aborted && report.scan.status === 'cancelled' ? EXIT.interrupted : exitCodeOf(report);
  });
}

/** Whole lines on stderr, for pipes and logs. */
function plainMonitor(view: ScanView): Monitor {
  let toldAt = 0;
  const lineOf = (update: ScanUpdate): string | undefined => {
    if (update.type === 'scan_started')
      return `[${badgeOf(view.status)}] ${listSome(update.targets, 3)} (scan ${view.scanId})`;
    if (update.type === 'scan_finished') return `[${badgeOf(update.status)}] ${update.reason ?? ''}`.trim();
    if (update.type === 'step_finished')
      return `[step] ${STEP_CATALOGUE[update.step.id].name}: ${update.step.status}`;
    if (update.type !== 'progress' || update.elapsed_ms - toldAt < PLAIN_PROGRESS_MS) return undefined;
    toldAt = update.elapsed_ms;
    const steps = update.steps.map(({ id, done, total }) => `${id} ${done}/${total}`);
    return `[progress] ${formatDuration(toldAt)}, ${plural(update.requests, 'request')}, ${steps.join(', ')}, time left: ${view.timeLeft}`;
  };

  return {
    show(update, line) {
      const text = line ? `[${line.tag}] ${line.text}` : lineOf(update);
      if (text) tell(text);
      if (update.type === 'scan_finished' && view.withheld) tell(`[withheld] ${view.withheld.message}`);
    },
    close: async () => {},
  };
}
