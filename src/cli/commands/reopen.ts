import type { InputOf, ScanEntry } from '../../core/contracts/api/index.js';
import { ParapetError } from '../../core/support/errors.js';
import { chooseScan, scansInView } from '../choose.js';
import { loadLayers, mergeLayers } from '../config/layers.js';
import { freshCredentials } from '../credentials.js';
import { launch, planLaunch } from '../launch.js';
import { type Flags, itemsOf, textsOf } from '../options.js';
import { withWorkspace } from '../workspace/open.js';
import type { Workspace } from '../workspace/workspace.js';

type Options = Omit<InputOf<'resumeScan'>, 'id'>;

export function resume([given]: string[], flags: Flags): Promise<number> {
  return reopen(flags, async (workspace, options, project) => {
    const stopped = (): Promise<ScanEntry[]> =>
      scansInView(
        workspace,
        project,
        { kind: ['scan'], status: ['partial_success', 'failed', 'cancelled'] },
        1,
      );
    const [scan] = given === undefined ? await stopped() : [await chooseScan(workspace, given, flags)];
    if (!scan) throw new ParapetError('No scan is waiting to be resumed. See "parapet scans list".');
    return workspace.call('resumeScan', { id: scan.id, ...options });
  });
}

export function addSteps([given = '', ...names]: string[], flags: Flags): Promise<number> {
  return reopen(flags, async (workspace, options) => {
    const { id } = await chooseScan(workspace, given, flags);
    const steps = itemsOf([...names, ...(textsOf(flags.steps) ?? [])]) ?? [];
    return workspace.call('addSteps', { id, steps, authorized: flags.authorized === true, ...options });
  });
}

async function reopen(
  flags: Flags,
  makePending: (workspace: Workspace, options: Options, project: string | undefined) => Promise<ScanEntry>,
): Promise<number> {
  const layers = await loadLayers(flags);
  const settings = mergeLayers(layers);
  const launching = await planLaunch(flags, settings);
  const options = { credentials: await freshCredentials(flags, layers), max_time: settings.max_time };
  return withWorkspace(settings, async (workspace) =>
    launch(workspace, (await makePending(workspace, options, settings.project)).id, launching),
  );
}
