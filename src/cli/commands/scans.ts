import { LIMITS } from '../../core/catalogue/limits.js';
import { isActive, type Scan } from '../../core/contracts/scan.js';
import { CHANGE_COLUMNS, countChanges } from '../../core/formats/export/finding-rows.js';
import { formatCounts } from '../../core/formats/export/summary.js';
import { diffScans } from '../../core/scans/diff.js';
import { cancelScan, deleteScan, purgeDeletedScans, restoreScan } from '../../core/scans/lifecycle.js';
import { getScan, listScans } from '../../core/scans/queries.js';
import { watchScan } from '../../core/scans/watch.js';
import { withStore } from '../../core/store/store.js';
import { ParapetError } from '../../core/support/errors.js';
import { listSome } from '../../core/support/text.js';
import { ask, isYes } from '../ask.js';
import { chooseScan, chooseScans, NO_SCANS, projectsInView } from '../choose.js';
import { loadSettings } from '../config/layers.js';
import { savePreference } from '../config/preferences.js';
import { EXIT } from '../exit.js';
import { follow } from '../follow.js';
import { printListing } from '../listing.js';
import { planLog } from '../log-file.js';
import type { Flags } from '../options.js';
import { planOutput } from '../output.js';
import { canAsk, tell } from '../terminal.js';
import { loadPolicy } from '../verdict.js';

export async function list(_: string[], flags: Flags): Promise<void> {
  const { project } = await loadSettings(flags);
  const items = await withStore(async ({ db }) => {
    await purgeDeletedScans(db);
    const projectIds = flags.all ? undefined : await projectsInView(db, project);
    return listScans(db, { projectIds, deleted: flags.deleted === true });
  });
  const columns = {
    Id: ({ id }: Scan) => id,
    Kind: ({ kind, ephemeral }: Scan) => (ephemeral ? 'ephemeral' : kind),
    Project: (scan: Scan) => scan.project,
    Targets: ({ targets }: Scan) => listSome(targets, 1),
    Status: ({ status, resumable }: Scan) =>
      resumable && status !== 'partial_success' ? `${status} (resumable)` : status,
    Findings: ({ finding_counts }: Scan) => formatCounts(finding_counts) || '0',
    'Started (UTC)': ({ created_at }: Scan) => created_at.slice(0, 16).replace('T', ' '),
  };
  await printListing({ items, columns, whenEmpty: flags.deleted ? 'No deleted scans.' : NO_SCANS }, flags);
}

export async function diff(given: string[], flags: Flags): Promise<void> {
  const { project } = await loadSettings(flags);
  const items = await withStore(async ({ db }) => {
    const [first, second] = await Promise.all(given.map((text) => chooseScan(db, text, flags)));
    if (first && second) return diffScans(db, first, second);

    const scans = await listScans(db, { projectIds: await projectsInView(db, project) });
    const later = first ? await getScan(db, first) : scans.find(({ kind }) => kind === 'scan');
    if (!later) throw new ParapetError(NO_SCANS);
    const subjectOf = (scan: Scan): string =>
      JSON.stringify([scan.project, scan.kind, scan.asset ?? scan.targets]);
    const earlier = scans.find(
      (scan) => scan.created_at < later.created_at && subjectOf(scan) === subjectOf(later),
    );
    if (!earlier)
      throw new ParapetError(`Scan ${later.id} is the first of its targets. Name two scans to compare.`);
    tell(`From scan ${earlier.id} to scan ${later.id}:`);
    return diffScans(db, earlier.id, later.id);
  });
  await printListing({ items, columns: CHANGE_COLUMNS, whenEmpty: 'Neither scan has a finding.' }, flags);
  if (items.length > 0) tell(countChanges(items));
}

export async function watch([given]: string[], flags: Flags): Promise<number> {
  const settings = await loadSettings(flags);
  const output = planOutput(flags, settings);
  const [policy, log] = [await loadPolicy(settings), planLog(flags)];
  return withStore(async ({ db }) => {
    const all = async () => listScans(db, { projectIds: await projectsInView(db, settings.project) });
    const scanId =
      given === undefined
        ? (await all()).find(({ status }) => isActive(status))?.id
        : await chooseScan(db, given, flags);
    if (!scanId) {
      // A pipeline that wants a verdict or a file must not take "nothing to watch" for success.
      if (settings.fail_on || output.files.length > 0)
        throw new ParapetError('No active scans found. Name the scan.');
      tell('No active scans found. Start one with "parapet scan TARGET --detach".');
      return EXIT.done;
    }
    const updates = (signal: AbortSignal) => watchScan(db, scanId, { signal });
    return follow(db, { scanId, updates, ownsScan: false, output, policy, log });
  });
}

export function cancel(given: string[], flags: Flags): Promise<void> {
  return withStore(async ({ db }) => {
    for (const id of await chooseScans(db, given, flags)) {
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
    const ids = await chooseScans(db, given, flags);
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
    for (const id of await chooseScans(db, given, flags, true)) {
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
