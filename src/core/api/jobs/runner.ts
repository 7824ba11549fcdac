import type { JobHandler } from '../../platform/jobs/job.js';
import {
  claimJob,
  dueJobs,
  type JobKey,
  LEASE_MS,
  releaseJob,
  renewLeases,
} from '../../platform/jobs/timetable.js';
import { fromNow, now } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import { onAbort } from '../../shared/support/abort.js';
import { Alarm } from '../../shared/support/alarm.js';
import { newId } from '../../shared/support/text.js';
import { JOBS } from './registry.js';

const ROUND_MS = 500;
const MAX_RUNNING = 32;
const RETRY_AFTER_MS = 60_000;

export interface RunnerOptions {
  signal: AbortSignal;
  onError(error: unknown, job?: JobKey): void;
  /** `run` returns once no job has been due for this long. By default it keeps running. */
  idleMs?: number;
  /** No other job is run. */
  only?: JobKey;
  jobs?: Record<string, () => Promise<JobHandler>>;
}

interface RunningJob {
  stop: AbortController;
  ended: Promise<void>;
}

/** Runs the jobs that fall due. Any number of processes may do so on one database. */
export class JobRunner {
  private readonly id = newId();
  private readonly runs = new Map<string, RunningJob>();
  private readonly alarm = new Alarm();
  private renewedAt = 0;
  private busyAt = performance.now();

  constructor(
    private readonly store: Store,
    private readonly options: RunnerOptions,
  ) {}

  async run(): Promise<void> {
    const { signal, onError, idleMs = Number.POSITIVE_INFINITY } = this.options;
    const stopListening = onAbort(signal, () => this.alarm.ring());
    const isBusy = (): boolean => this.runs.size > 0 || performance.now() - this.busyAt < idleMs;
    while (!signal.aborted && isBusy()) {
      await this.round().catch(onError);
      await this.alarm.wait(ROUND_MS);
    }
    stopListening();
    const runs = [...this.runs.values()];
    for (const { stop } of runs) stop.abort();
    await Promise.all(runs.map(({ ended }) => ended));
  }

  private async round(): Promise<void> {
    const { db } = this.store;
    await this.keepLeases();
    const { only } = this.options;
    for (const key of only ? [only] : await dueJobs(db, MAX_RUNNING)) {
      if (this.runs.size >= MAX_RUNNING) break;
      if (!this.runs.has(nameOf(key)) && (await claimJob(db, key, this.id))) this.begin(key);
    }
  }

  private async keepLeases(): Promise<void> {
    if (this.runs.size === 0) this.renewedAt = performance.now();
    if (performance.now() - this.renewedAt < LEASE_MS / 4) return;
    const held = new Set((await renewLeases(this.store.db, this.id)).map(nameOf));
    this.renewedAt = performance.now();
    for (const [name, { stop }] of this.runs) if (!held.has(name)) stop.abort();
  }

  private begin(key: JobKey): void {
    const stop = new AbortController();
    const ended = this.perform(key, stop.signal)
      .then((next) => this.release(key, next))
      .finally(() => {
        this.runs.delete(nameOf(key));
        this.busyAt = performance.now();
        this.alarm.ring();
      });
    this.runs.set(nameOf(key), { stop, ended });
  }

  private async perform(key: JobKey, signal: AbortSignal): Promise<string | null> {
    const jobs: NonNullable<RunnerOptions['jobs']> = this.options.jobs ?? JOBS;
    try {
      const job = await jobs[key.kind]?.();
      if (!job) throw new Error(`This version has no job "${key.kind}"`);
      return await job({ store: this.store, signal }, key.subject);
    } catch (error) {
      if (signal.aborted) return now();
      this.options.onError(error, key);
      return fromNow(RETRY_AFTER_MS);
    }
  }

  /** Retries until it succeeds: the lease is renewed with the others, so giving up would hold the job for ever. */
  private async release(key: JobKey, next: string | null): Promise<void> {
    do {
      try {
        return await releaseJob(this.store.db, key, this.id, next);
      } catch (error) {
        this.options.onError(error, key);
        await new Promise((resolve) => setTimeout(resolve, LEASE_MS / 4));
      }
    } while (!this.options.signal.aborted);
  }
}

/** Runs one job here for as long as it is due, unless another process has it. */
export async function runWhileDue(
  store: Store,
  only: JobKey,
  signal: AbortSignal = new AbortController().signal,
): Promise<void> {
  const errors: unknown[] = [];
  await new JobRunner(store, {
    signal,
    only,
    idleMs: ROUND_MS / 2,
    onError: (error) => errors.push(error),
  }).run();
  if (errors.length > 0) throw errors[0];
}

function nameOf({ kind, subject }: JobKey): string {
  return `${kind} ${subject}`;
}
