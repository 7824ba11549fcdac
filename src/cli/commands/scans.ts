import { LIMITS } from '../../core/catalogue/limits.js';
import { isActive, type Scan } from '../../core/contracts/scan.js';
import { formatCounts } from '../../core/formats/export/summary.js';
import { DEMO_PROJECT, findProject, getProject } from '../../core/projects/projects.js';
import { cancelScan, deleteScan, purgeDeletedScans, restoreScan } from '../../core/scans/lifecycle.js';
import { getScan, listScans, resolveScanId } from '../../core/scans/queries.js';
import { buildReport } from '../../core/scans/report.js';
import { watchScan } from '../../core/scans/watch.js';
import type { Database } from '../../core/store/sql.js';
import { withStore } from '../../core/store/store.js';
import { ParapetError } from '../../core/support/errors.js';
import { listSome } from '../../core/support/text.js';
import { ask, isYes } from '../ask.js';
import { loadSettings } from '../config/layers.js';
import { savePreference } from '../config/preferences.js';
import { EXIT } from '../exit.js';
import { follow } from '../follow.js';
import { printListing } from '../listing.js';
import type { Flags } from '../options.js';
import { deliver, planOutput } from '../output.js';
import { canAsk, tell } from '../terminal.js';

const NO_SCANS = 'No scans yet. Start one with "parapet scan TARGET", or try "parapet demo".';

export async function list(_: string[], flags: Flags): Promise<void> {
  const { project } = await loadSettings(flags);
  const items = await withStore(async ({ db }) => {
    await purgeDeletedScans(db);
    const projectIds = flags.all ? undefined : await projectsInView(db, project);
    return listScans(db, { projectIds, deleted: flags.deleted === true });
  });
  const columns = {
    Id: ({ id }: Scan) => id,
    Project: (scan: Scan) => scan.project,
    Targets: ({ targets }: Scan) => listSome(targets, 1),
    Status: ({ status }: Scan) => status,
    Findings: ({ finding_counts }: Scan) => formatCounts(finding_counts) || '0',
    'Started (UTC)': ({ created_at }: Scan) => created_at.slice(0, 16).replace('T', ' '),
  };
  await printListing({ items, columns, whenEmpty: flags.deleted ? 'No deleted scans.' : NO_SCANS }, flags);
}

export async function show([given]: string[], flags: Flags): Promise<void> {
  const settings = await loadSettings(flags);
  const output = planOutput(flags, settings);
  await withStore(async ({ db }) => {
    const latest = async () =>
      listScans(db, { projectIds: await projectsInView(db, settings.project), limit: 1 });
    const scanId = given === undefined ? (await latest())[0]?.id : await resolve(db, given, flags);
    if (!scanId) throw new ParapetError(NO_SCANS);
    await deliver(db, await buildReport(db, scanId), output);
  });
}

export async function watch([given]: string[], flags: Flags): Promise<number> {
  const settings = await loadSettings(flags);
  const output = planOutput(flags, settings);
  return withStore(async ({ db }) => {
    const all = async () => listScans(db, { projectIds: await projectsInView(db, settings.project) });
    const scanId =
      given === undefined
        ? (await all()).find(({ status }) => isActive(status))?.id
        : await resolve(db, given, flags);
    if (!scanId) {
      // A pipeline that wants a verdict or a file must not take "nothing to watch" for success.
      if (settings.fail_on || output.files.length > 0)
        throw new ParapetError('No active scans found. Name the scan.');
      tell('No active scans found. Start one with "parapet scan TARGET --detach".');
      return EXIT.done;
    }
    const updates = (signal: AbortSignal) => watchScan(db, scanId, { signal });
    return follow(db, { scanId, updates, ownsScan: false, output, failOn: settings.fail_on });
  });
}

export function cancel(given: string[], flags: Flags): Promise<void> {
  return withStore(async ({ db }) => {
    for (const id of await resolveAll(db, given, flags)) {
      const wasActive = isActive((await getScan(db, id)).status);
      const { status } = await cancelScan(db, id);
      tell(
        wasActive && status === 'cancelled'
          ? `Scan ${id} was cancelled. What it found is kept.`
          : `Scan ${id} had already ended (${status}).`,
      );
    }
  });
}

export async function remove(given: string[], flags: Flags): Promise<void> {
  const { skipDeleteConfirmation } = await loadSettings(flags);
  await withStore(async ({ db }) => {
    const ids = await resolveAll(db, given, flags);
    if (!flags.yes && !skipDeleteConfirmation && canAsk() && !(await confirmDeletion(ids))) {
      tell('Nothing was deleted.');
      return;
    }
    for (const id of ids) {
      await deleteScan(db, id);
      tell(
        `Scan Deleted: ${id} is hidden, and is purged after ${LIMITS.daysBeforePurge} days. To undo: parapet scans restore ${id}`,
      );
    }
  });
}

export function restore(given: string[], flags: Flags): Promise<void> {
  return withStore(async ({ db }) => {
    for (const id of await resolveAll(db, given, flags, true)) {
      await restoreScan(db, id);
      tell(`Scan ${id} was restored.`);
    }
  });
}

async function confirmDeletion(ids: readonly string[]): Promise<boolean> {
  const answer = await ask(`Delete ${listSome(ids, 5)}? [y]es, [N]o, or [a]lways ("Don't remind me again"):`);
  const isAlways = answer === 'a' || answer === 'always';
  if (isAlways) await savePreference('skipDeleteConfirmation', true);
  return isAlways || isYes(answer);
}

/** With no project chosen, the demo's scans are shown too: a newcomer's first scan must not seem lost. */
async function projectsInView(db: Database, name: string | undefined): Promise<string[]> {
  const demo = name === undefined ? await findProject(db, DEMO_PROJECT) : undefined;
  return [(await getProject(db, name)).id, ...(demo ? [demo.id] : [])];
}

/** An id is unique across projects, so only the flag itself narrows the search. */
async function resolve(db: Database, given: string, { project }: Flags, deleted = false): Promise<string> {
  const projectIds = project === undefined ? undefined : [(await getProject(db, project)).id];
  return resolveScanId(db, given, { projectIds, deleted });
}

/** All are looked up before any is changed. */
async function resolveAll(
  db: Database,
  given: readonly string[],
  flags: Flags,
  deleted = false,
): Promise<string[]> {
  return [...new Set(await Promise.all(given.map((text) => resolve(db, text, flags, deleted))))];
}
