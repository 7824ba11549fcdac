import { CHANGE_COLUMNS, countChanges } from '../../core/results/formats/export/common/finding-rows.js';
import { formatCounts } from '../../core/results/formats/export/summary/index.js';
import { LIMITS } from '../../core/shared/catalogue/limits.js';
import { minuteOf } from '../../core/shared/catalogue/units.js';
import type { Withheld } from '../../core/shared/contracts/observations.js';
import { isActive, type Scan } from '../../core/shared/contracts/scan.js';
import { isAllowable } from '../../core/shared/contracts/writes.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import { listSome } from '../../core/shared/support/text.js';
import { loadSettings } from '../config/layers.js';
import { savePreference } from '../config/preferences.js';
import { printListing } from '../output/listing.js';
import { planOutput } from '../output/output.js';
import { follow } from '../scanning/follow.js';
import { planHar } from '../scanning/har-file.js';
import { planLog } from '../scanning/log-file.js';
import { loadPolicy } from '../scanning/verdict.js';
import { ask, isYes } from '../support/ask.js';
import { EXIT } from '../support/exit.js';
import type { Flags } from '../support/options.js';
import { canAsk, tell } from '../support/terminal.js';
import { chooseScan, chooseScans, NO_SCANS, namedOrLatest, scansInView } from '../workspace/choose.js';
import { inWorkspace, withWorkspace } from '../workspace/open.js';

export async function list(_: string[], flags: Flags): Promise<void> {
  const settings = await loadSettings(flags);
  const search = { all: flags.all === true, deleted: flags.deleted === true };
  const items = await withWorkspace(settings, (api) => scansInView(api, settings.project, search));
  const columns = {
    Id: ({ id }: Scan) => id,
    Kind: ({ kind, ephemeral }: Scan) => (ephemeral ? 'ephemeral' : kind),
    Project: (scan: Scan) => scan.project,
    Targets: ({ targets }: Scan) => listSome(targets, 1),
    Status: ({ status, resumable }: Scan) =>
      resumable && status !== 'partial_success' ? `${status} (resumable)` : status,
    Findings: ({ finding_counts, status }: Scan) =>
      formatCounts(finding_counts) || (status === 'completed' ? '0' : '-'),
    'Started (UTC)': ({ created_at }: Scan) => minuteOf(created_at),
  };
  await printListing(flags, { items, columns, whenEmpty: flags.deleted ? 'No deleted scans.' : NO_SCANS });
}

export async function diff(given: string[], flags: Flags): Promise<void> {
  const settings = await loadSettings(flags);
  const items = await withWorkspace(settings, async (api) => {
    const named = await Promise.all(given.map((text) => chooseScan(api, text, flags)));
    const [later, earlier] =
      named.length > 0 ? named.toReversed() : await scansInView(api, settings.project, { kind: ['scan'] }, 1);
    if (!later) throw new ParapetError(NO_SCANS);
    const { from, to, findings } = await api.call('diffScans', { id: later.id, from: earlier?.id });
    if (!earlier) tell(`From scan ${from} to scan ${to}:`);
    return findings;
  });
  await printListing(flags, { items, columns: CHANGE_COLUMNS, whenEmpty: 'Neither scan has a finding.' });
  if (items.length > 0) tell(countChanges(items));
}

export async function withheld([given]: string[], flags: Flags): Promise<void> {
  const settings = await loadSettings(flags);
  const { id, items } = await withWorkspace(settings, async (api) => {
    const scan = await namedOrLatest(api, given, flags, settings.project, { kind: ['scan'] });
    if (!scan) throw new ParapetError(NO_SCANS);
    return { id: scan.id, items: (await api.call('listWithheld', { id: scan.id })).withheld };
  });
  const columns = {
    Id: (request: Withheld) => request.id,
    Request: ({ method, url }: Withheld) => `${method} ${url}`,
    Fields: ({ fields }: Withheld) => fields.join(', '),
    Reason: (request: Withheld) => request.reason + (isAllowable(request) ? '' : ' (cannot be allowed)'),
  };
  await printListing(flags, { items, columns, whenEmpty: `Scan ${id} withholds no request.` });
  if (items.some(isAllowable))
    tell(`To test some, which may change data: parapet scans allow ${id} ID... (or --submit PATTERN)`);
}

export async function watch([given]: string[], flags: Flags): Promise<number> {
  const settings = await loadSettings(flags);
  const output = planOutput(flags, settings);
  const [policy, log, har] = [await loadPolicy(settings), planLog(flags), await planHar(flags)];
  return withWorkspace(settings, async (workspace) => {
    const scan = await namedOrLatest(workspace, given, flags, settings.project, {
      status: ['pending', 'running'],
    });
    if (!scan) {
      // A pipeline that wants a verdict or a file must not take "nothing to watch" for success.
      if (settings.fail_on || output.files.length > 0 || har !== undefined)
        throw new ParapetError('No active scans found. Name the scan.');
      tell('No active scans found. Start one with "parapet scan TARGET --detach".');
      return EXIT.done;
    }
    return follow(workspace, { scanId: scan.id, ownsScan: false, output, policy, log, har });
  });
}

export function cancel(given: string[], flags: Flags): Promise<void> {
  return inWorkspace(flags, async (api) => {
    for (const { id, status: before } of await chooseScans(api, given, flags)) {
      const { status } = await api.call('cancelScan', { id });
      tell(
        isActive(before) && status === 'cancelled'
          ? `Scan ${id} was cancelled. What it found is kept.`
          : `Scan ${id} had already ended (${status}).`,
      );
    }
  });
}

export async function remove(given: string[], flags: Flags): Promise<void> {
  const { skipDeleteConfirmation, server } = await loadSettings(flags);
  await withWorkspace({ server }, async (api) => {
    const ids = (await chooseScans(api, given, flags)).map(({ id }) => id);
    if (!flags.yes && !skipDeleteConfirmation && canAsk() && !(await confirmDeletion(ids))) {
      tell('Nothing was deleted.');
      return;
    }
    for (const id of ids) {
      await api.call('deleteScan', { id });
      tell(
        `Scan Deleted: ${id} is hidden, and is purged after ${LIMITS.daysBeforePurge} days. To undo: parapet scans restore ${id}`,
      );
    }
  });
}

export function restore(given: string[], flags: Flags): Promise<void> {
  return inWorkspace(flags, async (api) => {
    for (const { id } of await chooseScans(api, given, flags, true)) {
      await api.call('restoreScan', { id });
      tell(`Scan ${id} was restored.`);
    }
  });
}

async function confirmDeletion(ids: readonly string[]): Promise<boolean> {
  const answer = await ask(`Delete ${listSome(ids, 5)}? [y]es, [N]o, or [a]lways ("Don't remind me again"):`);
  const isAlways = /^a(?:lways)?$/i.test(answer);
  if (isAlways) await savePreference('skipDeleteConfirmation', true);
  return isAlways || isYes(answer);
}
