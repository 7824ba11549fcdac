import { basename } from 'node:path';
import { type Actor, folderOwner } from '../accounts/actor.js';
import { audit } from '../accounts/audit.js';
import { queueScan } from '../assets/queue.js';
import { LIMITS } from '../catalogue/limits.js';
import type { EventBody } from '../contracts/events.js';
import type { FindingChange } from '../contracts/finding.js';
import type { ImportSummary, ScopeSummary } from '../contracts/report.js';
import { expireAcceptances } from '../findings/acceptances.js';
import { afterFindingsChanged } from '../findings/aftermath.js';
import { countSightings } from '../findings/sightings.js';
import { tooLarge } from '../formats/import/read/problems.js';
import { chooseProject } from '../projects/access.js';
import { type Database, inChunks } from '../store/sql.js';
import type { Store } from '../store/store.js';
import { NEVER_ABORTS } from '../support/abort.js';
import { compareNaturally, listSome } from '../support/text.js';
import { closeMissing } from './close.js';
import { FileReading, type ImportFile, type ImportProgress, refusalOf } from './read-file.js';
import { seenBy } from './stage-claims.js';
import { Stager } from './stager.js';
import { Turn } from './turn.js';

const NO_SCOPE: ScopeSummary = { included: [], excluded: [], ports: null, identities: [] };

export interface ImportOptions {
  actor?: Actor;
  project?: string | undefined;
  /** The files hold all that their tools found, so what they no longer list is closed. */
  isComplete?: boolean;
  signal?: AbortSignal;
  onProgress?(progress: ImportProgress): void;
  /** Another import of the project has to end first. */
  onWait?(): void;
}

export interface Imported {
  scanId: string;
  summary: ImportSummary;
  /** The records that were skipped, and why less was closed than asked. */
  notices: string[];
}

/** Adds other tools' results to a project: those of all the files, or on any failure none. It contacts no host. */
export async function importFiles(
  store: Store,
  files: readonly ImportFile[],
  options: ImportOptions = {},
): Promise<Imported> {
  const { actor = folderOwner(), isComplete = false, signal = NEVER_ABORTS, onProgress } = options;
  const oversized = files.find(({ size = 0 }) => size > LIMITS.importBytes);
  if (oversized) throw refusalOf(oversized, tooLarge());
  const { id: projectId } = await chooseProject(store.db, actor, options.project, 'change');
  await expireAcceptances(store.db);

  const turn = new Turn(store.db, projectId, actor.id);
  await turn.take(signal, options.onWait);
  try {
    const stager = new Stager(turn);
    const readings = files.map(
      (file) => new FileReading(file, stager, { projectId, isComplete, signal, onProgress }),
    );
    for (const reading of readings) await reading.run();

    const format = [...new Set(readings.map((reading) => reading.format))].join(',');
    const notices = readings.flatMap((reading) => reading.notices());
    const plan = store.vault.seal(JSON.stringify({ files: files.map(({ name }) => name), isComplete }));
    const reached = readings.flatMap(({ reach }) => reach.list());
    signal.throwIfAborted();
    await turn.finish(async (trx) => {
      await describeImport(trx, turn, { targets: targetsOf(readings), plan, notices });
      await audit(
        trx,
        actor,
        'scan.import',
        turn.scanId,
        listSome(
          files.map(({ name }) => name),
          5,
        ),
      );
      await countSightings(trx, seenBy(turn, 'import'));
      await queueScan(trx, turn.scanId);
      if (isComplete) await closeMissing(trx, turn, reached, stager.setAside);
      await afterFindingsChanged(trx, projectId);
    });
    return { scanId: turn.scanId, summary: { format, ...stager.tally }, notices };
  } catch (error) {
    // What cannot be erased now stays hidden, and the next import erases it.
    await turn.abandon().catch(() => {});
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

/** A file that speaks of no host stands for itself. */
function targetsOf(readings: readonly FileReading[]): string[] {
  const names = readings.flatMap(({ targets, file }) =>
    targets.size > 0 ? [...targets] : [basename(file.name)],
  );
  return [...new Set(names)].sort(compareNaturally);
}

/** Written last: without its row of `scan_plans`, no listing shows a scan. */
async function describeImport(
  trx: Database,
  { scanId, at }: Turn,
  { targets, plan, notices }: { targets: string[]; plan: string; notices: readonly string[] },
): Promise<void> {
  await trx
    .insertInto('scan_plans')
    .values({ scan_id: scanId, targets: JSON.stringify(targets), scope: JSON.stringify(NO_SCOPE), plan })
    .execute();
  const events = notices.map((message, index) => {
    const body: EventBody = { type: 'notice', message };
    return { scan_id: scanId, seq: index + 1, at, body: JSON.stringify(body) };
  });
  await inChunks(events, (chunk) => trx.insertInto('events').values(chunk).execute());
  await trx.updateTable('scans').set({ last_event: events.length }).where('id', '=', scanId).execute();
}
