import '../support/short-lived.js';
import { existsSync } from 'node:fs';
import type { Api } from '../../core/api/context.js';
import { WHO_EXTENDS_REACH } from '../../core/platform/net/reach.js';
import { splitTargets } from '../../core/platform/net/target.js';
import { parseTargetList } from '../../core/platform/net/target-list/index.js';
import { readNames } from '../../core/scanner/dns/read-names.js';
import { isAppPath } from '../../core/scanner/mobile/app-path.js';
import { LIMITS } from '../../core/shared/catalogue/limits.js';
import { lineOf, MESSAGES } from '../../core/shared/catalogue/messages.js';
import type { ScanEntry, ScanOrder } from '../../core/shared/contracts/api/index.js';
import { type ScanRequest, scanRequestSchema } from '../../core/shared/contracts/request.js';
import { AuthorizationRequiredError, ParapetError } from '../../core/shared/support/errors.js';
import { listSome } from '../../core/shared/support/text.js';
import { loadLayers, mergeLayers } from '../config/layers.js';
import { githubToken, signInOf } from '../scanning/credentials.js';
import { printPreview } from '../scanning/dry-run.js';
import { launch, planLaunch } from '../scanning/launch.js';
import { withAppsUploaded } from '../scanning/scan-apps.js';
import { readScanFiles } from '../scanning/scan-files.js';
import { ask, isYes } from '../support/ask.js';
import { EXIT } from '../support/exit.js';
import { type Flags, textOf, textsOf } from '../support/options.js';
import { nameOfInput, readInput } from '../support/read-input.js';
import { canAsk, canDraw, tell } from '../support/terminal.js';
import { withInk } from '../ui/with-ink.js';
import { withWorkspace } from '../workspace/open.js';

export async function scan(operands: string[], flags: Flags): Promise<number> {
  const layers = await loadLayers(flags);
  const settings = mergeLayers(layers);
  const launching = await planLaunch(flags, settings);
  const options = Object.entries(settings).filter(([key]) => key in scanRequestSchema.shape);
  const lists = textsOf(flags.list) ?? [];
  const given: ScanRequest = {
    ...Object.fromEntries(options),
    ...(await readScanFiles(flags, settings)),
    subdomains: await readSubdomains(textOf(flags.subdomains)),
    ...(await signInOf(flags, layers)),
    github_token: githubToken(),
    har: launching.har === undefined ? undefined : true,
    browser: flags.browser === false ? false : undefined,
    targets: [...operands.flatMap(targetsIn), ...(await readLists(lists))],
  };

  return withWorkspace(settings, async (workspace) => {
    const wantsForm = operands.length + lists.length === 0 && !given.subdomains;
    if (wantsForm && !(canAsk() && canDraw())) {
      throw new ParapetError(`${lineOf(MESSAGES.noTarget)}, as in "parapet scan http://localhost:3000".`);
    }
    const filled = wantsForm ? await askForScan(workspace, given) : given;
    const request = { ...(await withAppsUploaded(workspace, filled)), profile: textOf(flags.profile) };
    if (flags.dryRun) {
      await printPreview(await workspace.call('previewScan', request), launching.output.format);
      return EXIT.done;
    }
    return launch(workspace, (await start(workspace, request)).id, launching);
  });
}

/** A file's name may hold spaces and commas. */
function targetsIn(operand: string): string[] {
  return isAppPath(operand) && existsSync(operand) ? [operand] : splitTargets(operand);
}

async function askForScan(api: Api, request: ScanRequest): Promise<ScanRequest> {
  const { tier, needs_allow_list } = await api.call('listSteps', { project: request.project });
  if (needs_allow_list)
    tell(`This server's allow-list is empty, so you can scan only its practice site. ${WHO_EXTENDS_REACH}`);
  return (await withInk(() => import('../ui/scan-form.js'))).fillInForm(request, tier);
}

async function start(api: Api, request: ScanOrder): Promise<ScanEntry> {
  try {
    return await api.call('startScan', request);
  } catch (error) {
    const mayAsk = error instanceof AuthorizationRequiredError && canAsk();
    if (!mayAsk || !(await confirmAuthorised([...error.subjects, ...(request.scope ?? [])]))) throw error;
    return api.call('startScan', { ...request, authorized: true });
  }
}

async function readSubdomains(path: string | undefined): Promise<string[] | undefined> {
  if (path === undefined) return undefined;
  return readNames(await readInput(path, LIMITS.targetListBytes), nameOfInput(path));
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
