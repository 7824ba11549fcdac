import { testingHours } from '../../access/projects/hours.js';
import { Exchange } from '../../platform/callbacks/exchange.js';
import { sharingRates } from '../../platform/rates/broker.js';
import { clockMs } from '../../platform/store/clock.js';
import { retryDuringOutage } from '../../platform/store/outage.js';
import type { Store } from '../../platform/store/store.js';
import type { Batch } from '../../scanner/engine/batch.js';
import type { Ending } from '../../scanner/engine/outcomes.js';
import type { Plan } from '../../scanner/engine/plan.js';
import { ScanRun } from '../../scanner/engine/scan-run.js';
import type { Step } from '../../scanner/engine/step.js';
import { CANCELLED, ScanStop } from '../../scanner/engine/stop.js';
import { Knowledge } from '../../scanner/intel/knowledge.js';
import { Retests } from '../../scanner/retest/retests.js';
import { CHECKS } from '../../scanner/steps/checks.js';
import { STEPS } from '../../scanner/steps/registry.js';
import { WEB_SUPPORT } from '../../scanner/web/engine-support.js';
import type { Progress } from '../../shared/contracts/scan.js';
import { onAbort, unlessAborted } from '../../shared/support/abort.js';
import { Alarm } from '../../shared/support/alarm.js';
import { messageOf, ParapetError } from '../../shared/support/errors.js';
import { expireAcceptances } from '../findings/acceptances.js';
import { loadKnownRoutes } from '../findings/known-routes.js';
import { TrafficRecorder } from '../traffic/recorder.js';
import { tallyOf } from '../traffic/stored.js';
import { type ClaimedRun, claimScan } from './claim.js';
import { LeaseLostError } from './commit.js';
import { loadEarlierFindings } from './earlier-findings.js';
import { loadEarlierWork } from './earlier-work.js';
import { Pauses } from './pauses.js';
import { buildReport } from './report.js';
import { HEARTBEAT_LAPSE_MS } from './runner.js';

const COMMIT_INTERVAL_MS = 100;

export interface ExecuteOptions {
  /** Cancels the scan. What was found is kept. */
  signal?: AbortSignal;
  /** Also called for a heartbeat that has nothing to commit. */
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
  await executeRun(store, await claimScan(store.db, scanId, plan, steps), plan, steps, options);
}

/** Runs what has been claimed: a whole scan, a part of one, or what closes it after its parts. */
export async function executeRun(
  store: Store,
  claimed: ClaimedRun,
  plan: Plan,
  steps: readonly Step[],
  options: ExecuteOptions = {},
): Promise<void> {
  const { scanId } = claimed.lease;
  const routedChecks = steps
    .flatMap(({ tasks }) => tasks)
    .flatMap((task) => (task.hasRoutes ? task.checks : []));
  const [earlierFindings, earlierWork, knownRoutes, tally] = await withHeartbeat(claimed, options, () =>
    Promise.all([
      claimed.part ? [] : loadEarlierFindings(store, scanId, plan),
      loadEarlierWork(store, scanId, claimed.part),
      loadKnownRoutes(store.db, plan.project.id, routedChecks),
      tallyOf(store.db, scanId),
    ]),
  );
  const alarm = new Alarm();
  const awaitingCommit: (() => void)[] = [];
  const results: ScanRun['results'] = async () => {
    await unlessAborted(
      new Promise<void>((resolve) => {
        awaitingCommit.push(resolve);
        alarm.ring();
      }),
      run.signal,
    );
    return buildReport(store.db, scanId);
  };
  const run: ScanRun = new ScanRun(
    plan,
    steps,
    {
      vault: store.vault,
      exchange: new Exchange(store, scanId),
      knownRoutes,
      knowledge: new Knowledge(store.db),
      web: WEB_SUPPORT,
      onExchange: (exchange) => traffic.record(exchange),
      retesterOf: (scan) => new Retests(earlierFindings, scan, { steps: STEPS, checks: CHECKS }),
      results,
    },
    claimed,
  );
  const traffic = new TrafficRecorder(plan, run.redactor, tally, claimed.part?.count);
  if (tally.size === 0) traffic.count('earlier', earlierWork.progress.requests);

  const pauses = new Pauses();
  const isOpen = testingHours(plan.rules);
  const commit = committer(claimed);
  let finished: Ending | undefined;
  const stopWatching = watchLimits(run, claimed, options.signal);
  const over = sharingRates(store.db, () => run.run(earlierWork)).then((ending) => {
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
      const pausedMs = pauses.totalMs();
      const { progress } = run;
      progress.elapsed_ms -= pausedMs;
      const batch = Object.assign(run.takeBatch(), { traffic: traffic.take() });
      const stop = await commit(batch, progress, ending, run.stopped);
      for (const resolve of waiters) resolve();
      options.onCommit?.();
      if (ending) return;
      if (stop) run.stop(stop);
      if (!isOpen(new Date())) run.stop(new ScanStop('limit', "The project's testing hours ended"));
    }
  } catch (error) {
    run.stop(new ScanStop('fault', messageOf(error)));
    await over;
    if (error instanceof LeaseLostError) throw error;
    throw new ParapetError(
      `The scan stopped because its results could not be stored: ${messageOf(error)}\nOnce that is fixed, go on with: parapet scans resume ${scanId}`,
    );
  } finally {
    stopWatching();
    pauses.stop();
  }
}

/** Keeps the lease while a large scan is loaded, which can take longer than a lease lasts. */
async function withHeartbeat<Result>(
  claimed: ClaimedRun,
  { onCommit }: ExecuteOptions,
  work: () => Promise<Result>,
): Promise<Result> {
  let lastBeat: Promise<void> | undefined;
  const timer = setInterval(() => {
    lastBeat = claimed.beat().then(onCommit, () => {});
  }, HEARTBEAT_LAPSE_MS / 4);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    await lastBeat;
  }
}

/** A commit may have been made although the connection was lost. Its unique timestamp shows whether it was. */
function committer(claimed: ClaimedRun) {
  let lastMs = clockMs();
  return (
    batch: Batch,
    progress: Progress,
    ending?: Ending,
    stop?: ScanStop,
  ): Promise<ScanStop | undefined> => {
    const nowMs = clockMs();
    // A clock that has been set back is followed.
    lastMs = Math.abs(nowMs - lastMs) < COMMIT_INTERVAL_MS ? Math.max(nowMs, lastMs + 1) : nowMs;
    const at = new Date(lastMs).toISOString();
    return retryDuringOutage(async (isRepeated) =>
      isRepeated && (await claimed.lastCommitAt()) === at
        ? undefined
        : claimed.commit({ batch, progress, ending, stop, at }),
    );
  };
}

function watchLimits(run: ScanRun, { stop }: ClaimedRun, signal: AbortSignal | undefined): () => void {
  const outOfTime = (): void =>
    run.stop(
      new ScanStop('limit', `The time limit of ${run.plan.maxTimeSeconds} s (--max-time) was reached`),
    );
  const leftMs = run.endsAt - performance.now();
  if (stop) run.stop(stop);
  if (leftMs <= 0) outOfTime();
  const timer = Number.isFinite(leftMs) ? setTimeout(outOfTime, Math.max(0, leftMs)) : undefined;
  const stopListening = signal && onAbort(signal, () => run.stop(new ScanStop('cancelled', CANCELLED)));
  return () => {
    clearTimeout(timer);
    stopListening?.();
  };
}
