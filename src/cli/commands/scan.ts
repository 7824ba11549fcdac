import { LIMITS } from '../../core/catalogue/limits.js';
import { type ScanRequest, scanRequestSchema } from '../../core/contracts/request.js';
import { splitTargets } from '../../core/net/target.js';
import { parseTargetList } from '../../core/net/target-list/index.js';
import { planScan } from '../../core/scans/plan-scan.js';
import { submitScan } from '../../core/scans/submit.js';
import { withStore } from '../../core/store/store.js';
import { listSome } from '../../core/support/text.js';
import { ask, isYes } from '../ask.js';
import { loadSettings } from '../config/layers.js';
import { loginOf } from '../credentials.js';
import { printPlan } from '../dry-run.js';
import { EXIT, reportError } from '../exit.js';
import { launch, planLaunch } from '../launch.js';
import { type Flags, textsOf } from '../options.js';
import { nameOfInput, readInput } from '../read-input.js';
import { readScanFiles } from '../scan-files.js';
import { canAsk, canDraw, tell } from '../terminal.js';

/** It is bundled apart, so only its own copy of `reportError` knows its errors. */
export function scan(operands: string[], flags: Flags): Promise<number> {
  return run(operands, flags).catch(reportError);
}

async function run(operands: string[], flags: Flags): Promise<number> {
  const settings = await loadSettings(flags);
  const launching = await planLaunch(flags, settings);
  const options = Object.entries(settings).filter(([key]) => key in scanRequestSchema.shape);
  const lists = textsOf(flags.list) ?? [];
  let request: ScanRequest = {
    ...Object.fromEntries(options),
    ...(await readScanFiles(flags)),
    login: loginOf(settings),
    browser: flags.browser !== false,
    allow_writes: flags.allowWrites === true,
    targets: [...operands.flatMap(splitTargets), ...(await readLists(lists))],
  };

  if (operands.length + lists.length === 0 && canAsk() && canDraw()) {
    const { fillInForm } = await import('../ui/scan-form.js');
    request = await fillInForm(request);
  }

  return withStore(async (store) => {
    if (flags.dryRun) {
      await printPlan(await planScan(store.db, request), launching.output.format);
      return EXIT.done;
    }
    const scanId = await submitScan(store, request, { confirm: canAsk() ? confirmAuthorised : undefined });
    return launch(store, scanId, launching);
  });
}

async function readLists(paths: readonly string[]): Promise<string[]> {
  const lists: string[][] = [];
  for (const path of paths) {
    const { targets, notices } = parseTargetList(
      await readInput(path, LIMITS.targetListBytes),
      nameOfInput(path),
    );
    tell(...notices);
    lists.push(targets);
  }
  return lists.flat();
}

async function confirmAuthorised(subjects: string[]): Promise<boolean> {
  tell(`This is the project's first scan of ${listSome(subjects, 10)}.`);
  return isYes(
    await ask('Do you own these systems, or have permission to test them? Your answer is recorded. [y/N]'),
  );
}
