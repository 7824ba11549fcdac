import { listScans } from '../../core/scans/queries.js';
import { addSteps as addStepsTo, type ReopenOptions, resumeScan } from '../../core/scans/reopen.js';
import { type Store, withStore } from '../../core/store/store.js';
import { ParapetError } from '../../core/support/errors.js';
import { chooseScan, projectsInView } from '../choose.js';
import { loadLayers, mergeLayers } from '../config/layers.js';
import { freshCredentials } from '../credentials.js';
import { launch, planLaunch } from '../launch.js';
import { type Flags, itemsOf, textsOf } from '../options.js';

export function resume([given]: string[], flags: Flags): Promise<number> {
  return reopen(flags, async (store, options, project) => {
    const stopped = async () =>
      (await listScans(store.db, { projectIds: await projectsInView(store.db, project) })).find(
        ({ resumable }) => resumable,
      );
    const id = given === undefined ? (await stopped())?.id : await chooseScan(store.db, given, flags);
    if (id === undefined) throw new ParapetError('No scan is waiting to be resumed.');
    await resumeScan(store, id, options);
    return id;
  });
}

export function addSteps([given = '', ...steps]: string[], flags: Flags): Promise<number> {
  return reopen(flags, async (store, options) => {
    const id = await chooseScan(store.db, given, flags);
    await addStepsTo(store, id, itemsOf([...steps, ...(textsOf(flags.steps) ?? [])]) ?? [], options);
    return id;
  });
}

async function reopen(
  flags: Flags,
  makePending: (store: Store, options: ReopenOptions, project: string | undefined) => Promise<string>,
): Promise<number> {
  const layers = await loadLayers(flags);
  const settings = mergeLayers(layers);
  const launching = await planLaunch(flags, settings);
  const options = { credentials: await freshCredentials(flags, layers), maxTime: settings.max_time };
  return withStore(async (store) =>
    launch(store, await makePending(store, options, settings.project), launching),
  );
}
