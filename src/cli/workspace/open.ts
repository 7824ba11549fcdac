import type { CallName, InputOf, ResponseOf } from '../../core/shared/contracts/api/index.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import { LOCAL, type Settings } from '../config/keys.js';
import { loadGlobalSettings } from '../config/layers.js';
import type { Flags } from '../support/options.js';
import type { Workspace } from './workspace.js';

export async function withWorkspace<Result>(
  { server }: Pick<Settings, 'server'>,
  work: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  if (server === undefined && process.env.PARAPET_TOKEN) {
    throw new ParapetError(
      'PARAPET_TOKEN is set, but no server. Add --server URL, or --server local for the data folder.',
    );
  }
  const workspace =
    server === undefined || server === LOCAL
      ? await (await import('./folder.js')).openFolder()
      : (await import('./remote.js')).openServer(server);
  try {
    return await work(workspace);
  } finally {
    await workspace.close();
  }
}

/** For a command that needs no setting but the server and the project. */
export async function inWorkspace<Result>(
  flags: Flags,
  work: (workspace: Workspace, project: string | undefined) => Promise<Result>,
): Promise<Result> {
  const settings = await loadGlobalSettings(flags);
  return withWorkspace(settings, (workspace) => work(workspace, settings.project));
}

/** For a command that makes one call. */
export function callOnce<Name extends CallName>(
  flags: Flags,
  name: Name,
  input: InputOf<Name>,
): Promise<ResponseOf<Name>> {
  return inWorkspace(flags, (api) => api.call(name, input));
}

/** The same, for a call that takes the project of the settings. */
export const callInProject: typeof callOnce = (flags, name, input) =>
  inWorkspace(flags, (api, project) => api.call(name, { ...input, project }));
