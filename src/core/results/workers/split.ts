import { type SqlBool, sql } from 'kysely';
import { formatCallback } from '../../platform/callbacks/address.js';
import { serverCallback } from '../../platform/callbacks/relay.js';
import { clockMs } from '../../platform/store/clock.js';
import { type Database, now } from '../../platform/store/sql.js';
import type { SplitRow } from '../../platform/store/worker-tables.js';
import { sitesOf } from '../../scanner/engine/part.js';
import type { Plan } from '../../scanner/engine/plan.js';
import type { Step } from '../../scanner/engine/step.js';
import { CANCELLED, ScanStop } from '../../scanner/engine/stop.js';
import { newId } from '../../shared/support/text.js';
import { leaseOf, startScan } from '../scans/claim.js';
import { NO_PROGRESS } from '../scans/lifecycle.js';
import { progressOf } from '../scans/queries.js';
import { queueNameOf } from '../scans/queue-name.js';
import { hasLapsed } from '../scans/runner.js';
import { liveWorkers } from './registry.js';

const PREFIX = 'split';
const MAX_PARTS = 32;

/** While its parts run, a scan's runner is a token of no process. Replacing it ends every part's right to write. */
export function isSplit(runner: string | null): boolean {
  return runner?.startsWith(`${PREFIX} `) ?? false;
}

/** Into how many parts a scan is worth splitting, among the workers that are there now. */
export async function partsFor(db: Database, plan: Plan): Promise<number> {
  // Sign-ins from several processes may end one another, and a limit over all hosts is kept by one process.
  if (plan.retests || plan.isPractice || plan.identities.length > 0 || plan.rates.globalRate !== null)
    return 1;
  // A callback address leads to one machine. Only the server listens for as long as every part runs.
  const served = plan.callback && (await serverCallback(db));
  if (plan.callback && formatCallback(plan.callback) !== (served && formatCallback(served))) return 1;
  const workers = (await liveWorkers(db)).filter(({ queueNames }) =>
    queueNames.includes(queueNameOf(plan.rules)),
  );
  if (workers.length < 2) return 1;
  return Math.min(
    sitesOf(plan).size,
    workers.reduce((sum, { slots }) => sum + slots, 0),
    MAX_PARTS,
  );
}

/** Starts a scan as parts that wait for workers. The caller is then done: nothing waits for them. */
export function splitScan(
  db: Database,
  scanId: string,
  plan: Plan,
  steps: readonly Step[],
  parts: number,
): Promise<void> {
  const runner = `${PREFIX} ${newId()}`;
  return db.transaction().execute(async (trx) => {
    await startScan(trx, leaseOf(scanId, plan, runner), plan, steps);
    const earlier = progressOf(
      await trx.selectFrom('scans').select('progress').where('id', '=', scanId).executeTakeFirstOrThrow(),
    );
    await trx.deleteFrom('scan_splits').where('scan_id', '=', scanId).execute();
    await trx
      .insertInto('scan_splits')
      .values({
        scan_id: scanId,
        runner,
        parts,
        started_at: now(),
        elapsed_before: earlier.elapsed_ms,
        announced: '[]',
      })
      .execute();
    const rows = Array.from({ length: parts }, (_, part) => ({
      scan_id: scanId,
      part,
      status: 'pending' as const,
      heartbeat_at: now(),
      // The first part carries the counts of the scan's earlier runs.
      progress: JSON.stringify(part === 0 ? { ...earlier, elapsed_ms: 0, steps: [] } : NO_PROGRESS),
    }));
    await trx.insertInto('scan_parts').values(rows).execute();
  });
}

/** The scan's split, unless the scan has been ended or taken over since. */
export function splitOf(db: Database, scanId: string): Promise<SplitRow | undefined> {
  return db
    .selectFrom('scan_splits')
    .innerJoin('scans', (join) =>
      join.onRef('scans.id', '=', 'scan_id').onRef('scans.runner', '=', 'scan_splits.runner'),
    )
    .selectAll('scan_splits')
    .where('scan_id', '=', scanId)
    .executeTakeFirst();
}

export async function dropStaleSplits(db: Database): Promise<void> {
  await db
    .deleteFrom('scan_splits')
    .where(
      sql<SqlBool>`not exists (select 1 from scans where id = scan_id and scans.runner = scan_splits.runner)`,
    )
    .execute();
}

/** Revokes the lease of each part that has stopped its heartbeat, and abandons the parts of a stopped scan. */
export async function reviewParts(
  db: Database,
  scan: { id: string; cancel_requested_at: string | null },
): Promise<{ waiting: number[]; lost: number[]; isOver: boolean }> {
  const own = db.updateTable('scan_parts').where('scan_id', '=', scan.id);
  if (scan.cancel_requested_at !== null || (await splitOf(db, scan.id))?.stop)
    await own.set({ status: 'done' }).where('status', '=', 'pending').execute();

  const parts = await db
    .selectFrom('scan_parts')
    .select(['part', 'status', 'runner', 'heartbeat_at'])
    .where('scan_id', '=', scan.id)
    .orderBy('part')
    .execute();
  const lost: number[] = [];
  for (const { part, heartbeat_at } of parts.filter((each) => each.status === 'running' && hasLapsed(each))) {
    const taken = own
      .set({ status: 'pending', runner: null })
      .where((eb) => eb.and({ part, heartbeat_at, status: 'running' }));
    if (await taken.returning('part').executeTakeFirst()) lost.push(part);
  }
  return {
    waiting: parts.filter(({ status }) => status === 'pending').map(({ part }) => part),
    lost,
    isOver: parts.length > 0 && parts.every(({ status }) => status === 'done'),
  };
}

export function spentMsOf({ started_at }: SplitRow): number {
  return Math.max(0, Math.round(clockMs() - Date.parse(started_at)));
}

export function stopOf({ stop }: SplitRow, cancelRequestedAt: string | null): ScanStop | undefined {
  if (cancelRequestedAt !== null) return new ScanStop('cancelled', CANCELLED);
  if (stop === null) return undefined;
  const { kind, message }: Pick<ScanStop, 'kind' | 'message'> = JSON.parse(stop);
  return new ScanStop(kind, message);
}
