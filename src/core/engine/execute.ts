import { expireAcceptances } from '../findings/acceptances.js';
import { Knowledge } from '../intel/knowledge.js';
import { testingHours } from '../projects/hours.js';
import { buildReport } from '../scans/report.js';
import { type Database, now } from '../store/sql.js';
import type { Store } from '../store/store.js';
import { onAbort, unlessAborted } from '../support/abort.js';
import { Alarm } from '../support/alarm.js';
import { messageOf, ParapetError } from '../support/errors.js';
import { reclaimMemoryIfGrown } from '../support/reclaim.js';
import { warnAfterScan } from '../warnings/after-scan.js';
import { commitBatch, type Ending, type Lease, LeaseLostError } from './commit.js';
import { loadEarlierWork } from './earlier-work.js';
import type { Plan } from './plan.js';
import { loadEarlierFindings } from './revisit/earlier-findings.js';
import { newRunner } from './runner.js';
import { ScanRun } from './scan-run.js';
import type { Step } from './step.js';
import { CANCELLED, ScanStop } from './stop.js';

const COMMIT_INTERVAL_MS = 100;

export interface ExecuteOptions {
  /** Cancels the scan. What was found is kept. */
  signal?: AbortSignal;
  onCommit?(): void;
}

/** Runs a stored, pending scan to its end in this process. Every commit is also its heartbeat. */
export async function executeScan(
  store: Store,
  scanId: string,
  plan: Plan,
  steps: readonly Step[],
  options: ExecuteOptions = {},
): Promise<void> {
  await expireAcceptances(store.db);
  const earlierFindings = await loadEarlierFindings(store, scanId, plan);
  const knowledge = new Knowledge(store.db);
  const alarm = new Alarm();
  const awaitingCommit: (() => void)[] = [];
  const run: ScanRun = new ScanRun(plan, steps, store.vault, earlierFindings, knowledge, async () => {
    await unlessAborted(
      new Promise<void>((resolve) => {
        awaitingCommit.push(resolve);
        alarm.ring();
      }),
      run.signal,
    );
    return buildReport(store.db, scanId);
  });
  const lease = await claim(store.db, scanId, plan, steps);

  const isOpen = testingHours(plan.rules);
  let finished: Ending | undefined;
  const earlierWork = await loadEarlierWork(store, scanId);
  const stopWatching = watchLimits(run, options.signal);
  const over = run.run(earlierWork).then((ending) => {
    finished = ending;
    alarm.ring();
  });
  // The start is on record before the first request.
  alarm.ring();

  try {
    for (;;) {
      await alarm.wait(COMMIT_INTERVAL_MS);
      const ending = finished;
      const waiters = awaitingCommit.splice(0);
      const { isCancelRequested } = await commitBatch(store.db, lease, run.takeBatch(), run.progress, ending);
      for (const resolve of waiters) resolve();
      options.onCommit?.();
      if (ending) return;
      reclaimMemoryIfGrown();
      if (isCancelRequested) run.stop(new ScanStop('cancelled', CANCELLED));
      if (!isOpen(new Date())) run.stop(new ScanStop('limit', "The project's testing hours ended"));
    }
  } catch (error) {
    run.stop(new ScanStop('fault', messageOf(error)));
    await over;
    if (error instanceof LeaseLostError) throw error;
    throw new ParapetError(`The scan stopped because its results could not be stored: ${messageOf(error)}`);
  } finally {
    stopWatching();
  }
}

async function claim(db: Database, scanId: string, plan: Plan, steps: readonly Step[]): Promise<Lease> {
  const runner = newRunner();
  await db.transaction().execute(async (trx) => {
    const { numUpdatedRows } = await trx
      .updateTable('scans')
      .set((eb) => ({
        status: 'running',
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
  });
  return {
    scanId,
    projectId: plan.project.id,
    runner,
    isEphemeral: plan.isEphemeral,
    onEnd: (trx) => warnAfterScan(trx, scanId, plan),
  };
}

function watchLimits(run: ScanRun, signal: AbortSignal | undefined): () => void {
  const seconds = run.plan.maxTimeSeconds;
  const outOfTime = (): void =>
    run.stop(new ScanStop('limit', `The time limit of ${seconds} s (--max-time) was reached`));
  const timer = seconds === null ? undefined : setTimeout(outOfTime, seconds * 1000);
  const stopListening = signal && onAbort(signal, () => run.stop(new ScanStop('cancelled', CANCELLED)));
  return () => {
    clearTimeout(timer);
    stopListening?.();
  };
}
