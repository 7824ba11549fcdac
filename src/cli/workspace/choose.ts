import type { Api } from '../../core/api/context.js';
import { DEFAULT_PROJECT, DEMO_PROJECT } from '../../core/shared/catalogue/projects.js';
import type { InputOf, ProjectEntry, ScanEntry } from '../../core/shared/contracts/api/index.js';
import { isErrorOfKind } from '../../core/shared/support/errors.js';
import type { Flags } from '../support/options.js';
import { tell } from '../support/terminal.js';
import { everyPage } from './workspace.js';

export const NO_SCANS = 'No scans yet. Start one with "parapet scan TARGET", or try "parapet demo".';

/** With no project chosen, the demo's scans are shown too: a newcomer's first scan must not seem lost. */
export async function scansInView(
  api: Api,
  name: string | undefined,
  search: InputOf<'listScans'> = {},
  most?: number,
): Promise<ScanEntry[]> {
  const demo = name === undefined ? await findDemo(api) : undefined;
  const project = [name ?? DEFAULT_PROJECT, ...(demo ? [demo.id] : [])];
  return everyPage(
    async (paging) => (await api.call('listScans', { project, ...search, ...paging })).scans,
    most,
  );
}

/** Findings of two projects are never mixed, so the demo's are shown only until there are others. */
export async function projectInView(api: Api, name: string | undefined): Promise<ProjectEntry> {
  const project = await api.call('getProject', { project: name });
  const demo = name === undefined && project.is_empty ? await findDemo(api) : undefined;
  if (demo) tell(`This is the project "${demo.name}", since "${project.name}" has nothing yet.`);
  return demo ?? project;
}

/** An id is unique across projects, so only the flag itself narrows the search. */
export function chooseScan(api: Api, id: string, { project }: Flags, deleted = false): Promise<ScanEntry> {
  return api.call('getScan', { id, project, deleted });
}

/** The scan that was named, or else the latest in view that fits the search. */
export async function namedOrLatest(
  api: Api,
  given: string | undefined,
  flags: Flags,
  project: string | undefined,
  search: InputOf<'listScans'>,
): Promise<ScanEntry | undefined> {
  return given === undefined
    ? (await scansInView(api, project, search, 1))[0]
    : chooseScan(api, given, flags);
}

/** All are looked up before any is changed. */
export async function chooseScans(
  api: Api,
  given: readonly string[],
  flags: Flags,
  deleted = false,
): Promise<ScanEntry[]> {
  const scans = new Map<string, ScanEntry>();
  for (const text of given) {
    const scan = await chooseScan(api, text, flags, deleted);
    scans.set(scan.id, scan);
  }
  return [...scans.values()];
}

function findDemo(api: Api): Promise<ProjectEntry | undefined> {
  return api.call('getProject', { project: DEMO_PROJECT }).catch((error: unknown) => {
    if (isErrorOfKind(error, 'not_found')) return undefined;
    throw error;
  });
}
