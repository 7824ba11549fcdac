import { basename } from 'node:path';
import { type Actor, folderOwner } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { chooseProject } from '../../access/projects/access.js';
import { inBulk } from '../../platform/store/bulk.js';
import { type Database, inChunks, storable } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import type { ImportTool } from '../../shared/catalogue/formats.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import type { EventBody } from '../../shared/contracts/events.js';
import type { FindingChange } from '../../shared/contracts/finding.js';
import type { ImportSummary, ScopeSummary } from '../../shared/contracts/report.js';
import { tooLarge } from '../../shared/readers/problems.js';
import { shownTarget } from '../../shared/redaction/shown-target.js';
import { NEVER_ABORTS } from '../../shared/support/abort.js';
import { compareNaturally, listSome, plural } from '../../shared/support/text.js';
import { expireAcceptances } from '../findings/acceptances.js';
import { resultListeners } from '../findings/listeners.js';
import { countSightings } from '../findings/sightings.js';
import { latestOf } from '../formats/import/time.js';
import { closeMissing } from './close.js';
import { ImportLock } from './lock.js';
import { FileReading, type ImportFile, type ImportProgress, refusalOf } from './read-file.js';
import { holdBackOldEvidence, rememberImport } from './recency.js';
import { seenBy } from './stage-claims.js';
import { Stager } from './stager.js';

const MAX_GAPS_NAMED = 10;
const NO_SCOPE: ScopeSummary = { included: [], excluded: [], ports: null, identities: [] };

export interface ImportOptions {
  actor?: Actor;
  project?: string | undefined;
  /** The files hold all that their tools found, so what they no longer list is closed. */
  isComplete?: boolean;
  /** The format that the user says the files have. */
  tool?: ImportTool | undefined;
  signal?: AbortSignal;
  onProgress?(progress: ImportProgress): void;
  /** Another import of the project has to end first. */
  onWait?(): void;
}

export interface Imported {
  scanId: string;
  summary: ImportSummary;
  /** What failed, the records that were skipped, and why less was changed than the files say. */
  notices: string[];
}

/** Adds other tools' results to a project: those of all the files, or on any failure none. It contacts no host. */
export async function importFiles(
  store: Store,
  files: readonly ImportFile[],
  options: ImportOptions = {},
): Promise<Imported> {
  const { actor = folderOwner(), isComplete = false, tool, signal = NEVER_ABORTS, onProgress } = options;
  const oversized = files.find(({ size = 0 }) => size > LIMITS.importBytes);
  if (oversized) throw refusalOf(oversized, tooLarge());
  const { id: projectId } = await chooseProject(store.db, actor, options.project, 'change');
  await expireAcceptances(store.db);

  const lock = new ImportLock(store.db, projectId, actor.id);
  await lock.take(signal, options.onWait);
  try {
    const stager = new Stager(lock);
    const readings = files.map(
      (file) => new FileReading(file, stager, { projectId, isComplete, tool, signal, onProgress }),
    );
    for (const reading of readings) await inBulk(store, () => reading.run());

    const format = [...new Set(readings.map((reading) => reading.format))].join(',');
    const notices = readings.flatMap((reading) => reading.notices());
    const plan = store.vault.seal(JSON.stringify({ files: files.map(({ name }) => name), isComplete }));
    const reached = readings.flatMap((reading) => reading.reached());
    const undated = readings.filter(({ hasUndated }) => hasUndated).map(({ digest }) => digest);
    signal.throwIfAborted();
    await lock.finish(async (trx) => {
      await audit(
        trx,
        actor,
        'scan.import',
        lock.scanId,
        listSome(
          files.map(({ name }) => name),
          5,
        ),
      );
      notices.push(...(await holdBackOldEvidence(trx, lock, undated)));
      await rememberImport(trx, lock, undated, reached);
      await countSightings(trx, seenBy(lock, 'import'));
      const leftOpen = isComplete ? await closeMissing(trx, lock, reached, stager.setAside) : 0;
      notices.push(...noticesOfAge(leftOpen, stager.superseded));
      await describeImport(trx, lock, readings, { plan, notices });
      await resultListeners().scanRecounted(trx, lock.scanId);
      await resultListeners().findingsChanged(trx, projectId);
    });
    return { scanId: lock.scanId, summary: { format, ...stager.tally }, notices };
  } catch (error) {
    // What cannot be erased now stays hidden, and the next import erases it.
    await lock.abandon().catch(() => {});
    throw error;
  }
}

/** How many findings an import changed in each way, without reading them. */
export async function changesOfImport(db: Database, scanId: string): Promise<Map<FindingChange, number>> {
  const changes = new Map<FindingChange, number>();
  const seen = db.selectFrom('sightings').select('finding_id').where('scan_id', '=', scanId);
  for (const table of ['sightings', 'absences'] as const) {
    const rows = await db
      .selectFrom(table)
      .select((eb) => ['change', eb.fn.countAll().as('count')])
      .where('scan_id', '=', scanId)
      .$if(table === 'absences', (query) => query.where('finding_id', 'not in', seen))
      .groupBy('change')
      .execute();
    for (const { change, count } of rows) changes.set(change, Number(count));
  }
  return changes;
}

export async function openPortsOfImport(db: Database, scanId: string): Promise<number> {
  const { count } = await db
    .selectFrom('observations')
    .select((eb) => eb.fn.countAll().as('count'))
    .where((eb) => eb.and({ scan_id: scanId, kind: 'port' }))
    .executeTakeFirstOrThrow();
  return Number(count);
}

function noticesOfAge(leftOpen: number, superseded: number): string[] {
  return [
    leftOpen > 0 &&
      `These results are older than the last report of ${plural(leftOpen, 'finding')} that they lack, so they close nothing there.`,
    superseded > 0 &&
      `Left out ${plural(superseded, 'finding')} that a newer, complete report no longer lists.`,
  ].filter((notice) => notice !== false);
}

/** A file that names no host is its own target. */
function targetsOf(readings: readonly FileReading[]): string[] {
  const names = readings.flatMap(({ targets, file }) =>
    targets.size > 0 ? [...targets].map(shownTarget) : [basename(file.name)],
  );
  return [...new Set(names)].sort(compareNaturally);
}

/** Written last: without its row of `scan_plans`, no listing shows a scan. */
async function describeImport(
  trx: Database,
  { scanId, at }: ImportLock,
  readings: readonly FileReading[],
  { plan, notices }: { plan: string; notices: readonly string[] },
): Promise<void> {
  await trx
    .insertInto('scan_plans')
    .values({
      scan_id: scanId,
      targets: JSON.stringify(targetsOf(readings)),
      scope: JSON.stringify(NO_SCOPE),
      plan,
    })
    .execute();
  const events = notices.map((message, index) => {
    const body: EventBody = { type: 'notice', message };
    return { scan_id: scanId, seq: index + 1, at, body: JSON.stringify(body) };
  });
  await inChunks(events, (chunk) => trx.insertInto('events').values(chunk).execute());

  const gaps = readings.flatMap((reading) => reading.gaps());
  const isDated = readings.every(({ hasUndated }) => !hasUndated);
  await trx
    .updateTable('scans')
    .set({
      last_event: events.length,
      status: gaps.length > 0 ? 'partial_success' : 'completed',
      reason: storable(gaps.slice(0, MAX_GAPS_NAMED).join('; ')) || null,
      observed_at: (isDated && readings.map(({ latest }) => latest).reduce(latestOf, undefined)) || null,
    })
    .where('id', '=', scanId)
    .execute();
}
