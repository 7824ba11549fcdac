import type { Project } from '../core/contracts/project.js';
import { resolveFindingId } from '../core/findings/queries.js';
import { DEMO_PROJECT, findProject, getProject, isUnused } from '../core/projects/projects.js';
import { resolveScanId } from '../core/scans/queries.js';
import type { Database } from '../core/store/sql.js';
import type { Flags } from './options.js';
import { tell } from './terminal.js';

export const NO_SCANS = 'No scans yet. Start one with "parapet scan TARGET", or try "parapet demo".';

/** With no project chosen, the demo's scans are shown too: a newcomer's first scan must not seem lost. */
export async function projectsInView(db: Database, name: string | undefined): Promise<string[]> {
  const demo = name === undefined ? await findProject(db, DEMO_PROJECT) : undefined;
  return [(await getProject(db, name)).id, ...(demo ? [demo.id] : [])];
}

/** Findings of two projects are never mixed, so the demo's are shown only until there are others. */
export async function projectInView(db: Database, name: string | undefined): Promise<Project> {
  const project = await getProject(db, name);
  const demo =
    name === undefined && (await isUnused(db, project.id)) ? await findProject(db, DEMO_PROJECT) : undefined;
  if (demo) tell(`This is the project "${demo.name}", since "${project.name}" has nothing yet.`);
  return demo ?? project;
}

/** An id is unique across projects, so only the flag itself narrows the search. */
export async function chooseScan(
  db: Database,
  given: string,
  { project }: Flags,
  deleted = false,
): Promise<string> {
  const projectIds = project === undefined ? undefined : [(await getProject(db, project)).id];
  return resolveScanId(db, given, { projectIds, deleted });
}

/** All are looked up before any is changed. */
export async function chooseScans(
  db: Database,
  given: readonly string[],
  flags: Flags,
  deleted = false,
): Promise<string[]> {
  return [...new Set(await Promise.all(given.map((text) => chooseScan(db, text, flags, deleted))))];
}

export async function chooseFindings(
  db: Database,
  given: readonly string[],
  { project }: Flags,
): Promise<string[]> {
  const projectId = project === undefined ? undefined : (await getProject(db, project)).id;
  return [...new Set(await Promise.all(given.map((text) => resolveFindingId(db, text, projectId))))];
}
