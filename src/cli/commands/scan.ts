import { LIMITS } from '../../core/catalogue/limits.js';
import type { ScanRequest } from '../../core/contracts/request.js';
import { splitTargets } from '../../core/net/target.js';
import { parseTargetList } from '../../core/net/target-list/index.js';
import { planScan } from '../../core/scans/plan-scan.js';
import { buildReport } from '../../core/scans/report.js';
import { runScan } from '../../core/scans/run-scan.js';
import { submitScan } from '../../core/scans/submit.js';
import { withStore } from '../../core/store/store.js';
import { ParapetError } from '../../core/support/errors.js';
import { listSome } from '../../core/support/text.js';
import { ask, isYes } from '../ask.js';
import { loadSettings } from '../config/layers.js';
import { detach } from '../detach.js';
import { printPlan } from '../dry-run.js';
import { EXIT } from '../exit.js';
import { follow } from '../follow.js';
import { type Flags, textsOf } from '../options.js';
import { deliver, planOutput } from '../output.js';
import { nameOfInput, readInput } from '../read-input.js';
import { readScanFiles } from '../scan-files.js';
import { canAsk, canDraw, print, tell } from '../terminal.js';

export async function scan(operands: string[], flags: Flags): Promise<number> {
  const {
    format,
    fail_on: failOn,
    skipDeleteConfirmation: _,
    login_url,
    login_user,
    ...options
  } = await loadSettings(flags);
  const output = planOutput(flags, { format });
  const lists = textsOf(flags.list) ?? [];
  let request: ScanRequest = {
    ...options,
    ...(await readScanFiles(flags)),
    login: loginOf(login_url, login_user),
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
      await printPlan(await planScan(store.db, request), output.format);
      return EXIT.done;
    }
    const scanId = await submitScan(store, request, { confirm: canAsk() ? confirmAuthorised : undefined });
    if (!flags.detach) {
      return follow(store.db, {
        scanId,
        updates: (signal) => runScan(store, scanId, signal),
        ownsScan: true,
        output,
        failOn,
      });
    }

    await detach(store.db, scanId);
    if (output.format === 'json') await deliver(store.db, await buildReport(store.db, scanId), output);
    else await print(`${scanId}\n`);
    tell(`The scan runs in the background. Follow it with: parapet scans watch ${scanId}`);
    return EXIT.done;
  });
}

/** The password has no flag, which every user of the machine could read. */
function loginOf(url: string | undefined, user: string | undefined): ScanRequest['login'] {
  if (url === undefined && user === undefined) return undefined;
  const password = process.env.PARAPET_LOGIN_PASSWORD;
  if (url === undefined || user === undefined || !password) {
    throw new ParapetError(
      'A sign-in needs --login-url, --login-user and the variable PARAPET_LOGIN_PASSWORD.',
    );
  }
  return { url, user, password };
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
