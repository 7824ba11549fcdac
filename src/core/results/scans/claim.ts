import { type Database, now } from '../../platform/store/sql.js';
import type { Batch } from '../../scanner/engine/batch.js';
import type { Ending } from '../../scanner/engine/outcomes.js';
import type { Plan } from '../../scanner/engine/plan.js';
import type { RunRole } from '../../scanner/engine/scan-run.js';
import type { Step } from '../../scanner/engine/step.js';
import { CANCELLED, ScanStop } from '../../scanner/engine/stop.js';
import type { Progress } from '../../shared/contracts/scan.js';
import { resultListeners } from '../findings/listeners.js';
import { commitBatch, type Lease, LeaseLostError } from './commit.js';
import { newRunner } from './runner.js';

export interface Commit {
  batch: Batch;
  progress: Progress;
  /** Given once the run is over. */
  ending: Ending | undefined;
  /** Given once the run has been stopped. */
  stop: ScanStop | undefined;
  at: string;
}

/** One process's run of a scan, and how it stores results. */
export interface ClaimedRun extends RunRole {
  lease: Lease;
  /** Why the scan was stopped before this run began. */
  stop?: ScanStop;
  /** Returns the reason to stop, if there is one. Throws once the lease is lost. */
  commit(commit: Commit): Promise<ScanStop | undefined>;
  beat(): Promise<void>;
  /** Waits for a commit that is under way. For PostgreSQL, where one can outlive its connection. */
  lastCommitAt(): Promise<string | undefined>;
}

export async function claimScan(
  db: Database,
  scanId: string,
  plan: Plan,
  steps: readonly Step[],
): Promise<ClaimedRun> {
  const lease = leaseOf(scanId, plan, newRunner());
  await db.transaction().execute((trx) => startScan(trx, lease, plan, steps));
  return wholeRun(db, lease);
}

export function leaseOf(scanId: string, plan: Plan, runner: string): Lease {
  return {
    scanId,
    projectId: plan.project.id,
    runner,
    isEphemeral: plan.isEphemeral,
    onEnd: (trx) => resultListeners().scanEnded(trx, scanId, plan),
  };
}

export async function startScan(
  trx: Database,
  { scanId, runner }: Lease,
  plan: Plan,
  steps: readonly Step[],
): Promise<void> {
  const { numUpdatedRows } = await trx
    .updateTable('scans')
    .set((eb) => ({
      status: 'running',
      reason: null,
      reason_code: null,
      runner,
      started_at: eb.fn.coalesce('started_at', eb.val(now())),
      heartbeat_at: now(),
    }))
    .where('id', '=', scanId)
    .where('status', '=', 'pending')
    .executeTakeFirstOrThrow();
  if (numUpdatedRows === 0n) throw new LeaseLostError(`Scan ${scanId} is not waiting to be run.`);

  const tasks = steps.flatMap((step) => step.tasks);
  const rows = tasks.map(({ id, step, checks }) => ({
    scan_id: scanId,
    task: id,
    checks: JSON.stringify(plan.steps.includes(step) ? checks : []),
  }));
  await trx.deleteFrom('scan_tasks').where('scan_id', '=', scanId).execute();
  await trx.insertInto('scan_tasks').values(rows).execute();
}

/** For the process that holds the scan's own lease. */
export function wholeRun(db: Database, lease: Lease): ClaimedRun {
  const { scanId, runner } = lease;
  return {
    lease,
    commit: (commit) => commitWhole(db, lease, commit),
    async beat() {
      await db
        .updateTable('scans')
        .set({ heartbeat_at: now() })
        .where((eb) => eb.and({ id: scanId, runner }))
        .execute();
    },
    async lastCommitAt() {
      const scan = db.selectFrom('scans').select('heartbeat_at').where('id', '=', scanId);
      return (await scan.forUpdate().executeTakeFirst())?.heartbeat_at;
    },
  };
}

export async function commitWhole(
  db: Database,
  lease: Lease,
  { batch, progress, ending, at }: Commit,
): Promise<ScanStop | undefined> {
  const { isCancelRequested } = await commitBatch(db, lease, batch, progress, ending, at);
  return isCancelRequested ? new ScanStop('cancelled', CANCELLED) : undefined;
}
