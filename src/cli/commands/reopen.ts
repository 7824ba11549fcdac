import type { InputOf, ScanEntry } from '../../core/shared/contracts/api/index.js';
import { isAllowable } from '../../core/shared/contracts/writes.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import { plural } from '../../core/shared/support/text.js';
import { parseSettings } from '../config/keys.js';
import { loadLayers, mergeLayers } from '../config/layers.js';
import { freshCredentials } from '../scanning/credentials.js';
import { launch, planLaunch } from '../scanning/launch.js';
import { type Flags, itemsOf, textsOf } from '../support/options.js';
import { tell } from '../support/terminal.js';
import { chooseScan, namedOrLatest } from '../workspace/choose.js';
import { withWorkspace } from '../workspace/open.js';
import type { Workspace } from '../workspace/workspace.js';

type Options = Omit<InputOf<'resumeScan'>, 'id'>;

export function resume([given]: string[], flags: Flags): Promise<number> {
  return reopen(flags, async (workspace, options, project) => {
    const status: ScanEntry['status'][] = ['partial_success', 'failed', 'cancelled'];
    const scan = await namedOrLatest(workspace, given, flags, project, { kind: ['scan'], status });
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

/** Only this command's flags apply, since settings are meant for new scans. */
export function allow([given = '', ...ids]: string[], flags: Flags): Promise<number> {
  const { submit } = parseSettings({ submit: flags.submit }, () => '--submit');
  return reopen(flags, async (workspace, options) => {
    const { id } = await chooseScan(workspace, given, flags);
    const requests = itemsOf(ids) ?? [];
    if (flags.allowWrites) {
      const { withheld } = await workspace.call('listWithheld', { id });
      for (const request of withheld.filter(isAllowable)) requests.push(request.id);
    }
    if (requests.length === 0 && !submit?.length) {
      throw new ParapetError(
        flags.allowWrites
          ? `Scan ${id} withholds nothing that can be allowed.`
          : `Name requests by their ids, or with --submit PATTERN or --allow-writes. See "parapet scans withheld ${id}".`,
      );
    }
    const scan = await workspace.call('allowWithheld', { id, requests, submit, ...options });
    tell(`Testing ${plural(scan.allowed, 'request')} that may change data.`);
    return scan;
  });
}

async function reopen(
  flags: Flags,
  makePending: (workspace: Workspace, options: Options, project: string | undefined) => Promise<ScanEntry>,
): Promise<number> {
  const layers = await loadLayers(flags);
  const settings = mergeLayers(layers);
  const launching = await planLaunch(flags, settings);
  const options = {
    credentials: await freshCredentials(flags, layers),
    max_time: settings.max_time,
    har: launching.har === undefined ? undefined : true,
  };
  return withWorkspace(settings, async (workspace) =>
    launch(workspace, (await makePending(workspace, options, settings.project)).id, launching),
  );
}
