import { mute } from '../../platform/store/changes/announcing.js';
import type { ScanRow } from '../../platform/store/schema.js';
import { type Database, now } from '../../platform/store/sql.js';
import { sleep } from '../../shared/support/abort.js';
import { ParapetError } from '../../shared/support/errors.js';
import { newId } from '../../shared/support/text.js';
import { eraseScan } from '../findings/inventory.js';
import { NO_PROGRESS } from '../scans/lifecycle.js';
import { isAbandoned } from '../scans/queries.js';
import { newRunner } from '../scans/runner.js';

const POLL_MS = 100;
const HEARTBEAT_MS = 2000;
const ERASED_AT_ONCE = 500;

/**
 * The lock on importing into a project. It is the import's own row of `scans`, where an index allows one unfinished
 * import for each project, so imports take turns across processes and machines.
 */
export class ImportLock {
  readonly scanId = newId();
  /** When the lock was acquired. All of the import's sightings have this time. */
  at = now();
  private readonly runner = newRunner();
  private idsMade = 0;
  private heartbeat: NodeJS.Timeout | undefined;

  constructor(
    private readonly db: Database,
    readonly projectId: string,
    private readonly userId: string,
  ) {}

  /** Waits for the project's running import, or clears away one whose process died. */
  async take(signal: AbortSignal, onWait?: () => void): Promise<void> {
    for (let hasTold = false; !(await this.tryToTake()); ) {
      const holder = await this.db
        .selectFrom('scans')
        .selectAll()
        .where((eb) => eb.and({ project_id: this.projectId, kind: 'import', in_inventory: 0 }))
        .executeTakeFirst();
      if (holder && (holder.status !== 'running' || isAbandoned(holder))) await erase(this.db, holder);
      else if (holder) {
        if (!hasTold) onWait?.();
        hasTold = true;
        await sleep(POLL_MS, signal);
      }
    }
    // Keeps the lock during a slow upload. If a heartbeat fails, the next write reports why.
    this.heartbeat = setInterval(() => this.write(async () => {}).catch(() => {}), HEARTBEAT_MS).unref();
  }

  /** Ascending, so that the rows of a batch share the pages of an index. */
  nextId(): string {
    return this.scanId + (this.idsMade++).toString(36).padStart(5, '0');
  }

  /** Stages rows, which no one sees before `finish`. */
  write<Result>(work: (trx: Database) => Promise<Result>): Promise<Result> {
    return this.whileHeld((trx) => mute(trx).then(() => work(trx)));
  }

  /** Runs one transaction, unless the lock has been lost. */
  private whileHeld<Result>(work: (trx: Database) => Promise<Result>): Promise<Result> {
    return this.db.transaction().execute(async (trx) => {
      const held = await trx
        .updateTable('scans')
        .set({ heartbeat_at: now() })
        .where((eb) => eb.and({ id: this.scanId, runner: this.runner }))
        .returning('cancel_requested_at')
        .executeTakeFirst();
      if (!held)
        throw new ParapetError(
          'This import stalled, and another took its place. Nothing was imported. Run it again.',
        );
      if (held.cancel_requested_at) throw new ParapetError('The import was cancelled. Nothing was imported.');
      return work(trx);
    });
  }

  /** Makes the import part of the project, together with `work`. */
  async finish(work: (trx: Database) => Promise<void>): Promise<void> {
    clearInterval(this.heartbeat);
    await this.whileHeld(async (trx) => {
      await trx
        .updateTable('scans')
        .set({ in_inventory: 1, status: 'completed', finished_at: now(), runner: null })
        .where('id', '=', this.scanId)
        .execute();
      await work(trx);
    });
  }

  async abandon(): Promise<void> {
    clearInterval(this.heartbeat);
    await erase(this.db, { id: this.scanId, runner: this.runner });
  }

  private async tryToTake(): Promise<boolean> {
    this.at = now();
    const inserted = await this.db
      .insertInto('scans')
      .values({
        id: this.scanId,
        project_id: this.projectId,
        kind: 'import',
        in_inventory: 0,
        status: 'running',
        runner: this.runner,
        progress: JSON.stringify(NO_PROGRESS),
        last_event: 0,
        started_by: this.userId,
        created_at: this.at,
        started_at: this.at,
        heartbeat_at: this.at,
      })
      .onConflict((conflict) => conflict.doNothing())
      .returning('id')
      .executeTakeFirst();
    return inserted !== undefined;
  }
}

/** Removes an unfinished import, unless it has progressed since it was seen, in short transactions. */
async function erase(
  db: Database,
  { id, runner, heartbeat_at }: Pick<ScanRow, 'id' | 'runner'> & { heartbeat_at?: string },
): Promise<void> {
  const eraser = newRunner();
  const beat = (trx: Database) =>
    trx.updateTable('scans').set({ runner: eraser, heartbeat_at: now() }).where('id', '=', id);
  const taken = await beat(db)
    .where('in_inventory', '=', 0)
    .where('runner', 'is not distinct from', runner)
    .$if(heartbeat_at !== undefined, (query) => query.where('heartbeat_at', '=', heartbeat_at ?? ''))
    .returning('id')
    .executeTakeFirst();
  if (!taken) return;

  for (let after: string | undefined = ''; after !== undefined; ) {
    const from: string = after;
    after = await db.transaction().execute(async (trx) => {
      await beat(trx).execute();
      return eraseSome(trx, id, from);
    });
  }
  await db.transaction().execute((trx) => eraseScan(trx, id));
}

/** Of the next findings after an id, erases those that only this import saw. Returns the last id. */
async function eraseSome(trx: Database, scanId: string, after: string): Promise<string | undefined> {
  const sightings = await trx
    .selectFrom('sightings')
    .select('finding_id')
    .where('scan_id', '=', scanId)
    .where('finding_id', '>', after)
    .orderBy('finding_id')
    .limit(ERASED_AT_ONCE)
    .execute();
  const ids = sightings.map(({ finding_id }) => finding_id);
  if (ids.length === 0) return undefined;
  const seenByOthers = trx
    .selectFrom('sightings')
    .select('finding_id')
    .where('finding_id', 'in', ids)
    .where('scan_id', 'is distinct from', scanId);
  await trx.deleteFrom('findings').where('id', 'in', ids).where('id', 'not in', seenByOthers).execute();
  return ids.at(-1);
}
