import type { ChildProcess } from 'node:child_process';
import { hostname } from 'node:os';
import { readSettings } from '../../core/platform/settings/settings.js';
import { now } from '../../core/platform/store/sql.js';
import type { Store } from '../../core/platform/store/store.js';
import type { ScanJobRow } from '../../core/platform/store/worker-tables.js';
import type { Dispatcher } from '../../core/results/scans/dispatcher.js';
import { SERVER_QUEUE } from '../../core/results/scans/queue-name.js';
import { newRunner } from '../../core/results/scans/runner.js';
import { coordinate } from '../../core/results/workers/coordinator.js';
import { ScanQueues } from '../../core/results/workers/queues.js';
import { deregisterWorker, registerWorker } from '../../core/results/workers/registry.js';
import {
  endScanJob,
  type ScanJobOutcome,
  scanJobsHeldBy,
  takeScanJob,
} from '../../core/results/workers/scan-jobs.js';
import { assertSharesKey, keyIdOf } from '../../core/results/workers/shared-key.js';
import { Alarm } from '../../core/shared/support/alarm.js';
import { newId } from '../../core/shared/support/text.js';
import { VERSION } from '../../core/shared/support/version.js';
import { EXIT_SUSPENDED, endOf, type Parent, spawnProcess, stopProcess } from './spawn.js';

const ROUND_MS = 250;
const REPORT_EVERY_MS = 3000;
const AFTER_FAILURE_MS = 1000;

export interface WorkerRole {
  labels: readonly string[];
  /** How many scans, or parts of scans, it runs at once. By default, the setting `max_concurrent_scans`. */
  slots?: number;
  isServer: boolean;
}

interface RunningJob {
  child: ChildProcess;
  ended: Promise<void>;
  isStopping: boolean;
}

/** A worker: takes jobs from the queue on PostgreSQL, and runs each in a child process. A server there is one too. */
export class QueueDispatcher implements Dispatcher {
  readonly id = newId();
  private readonly runner = newRunner();
  private readonly startedAt = now();
  private readonly queueNames: string[];
  private readonly running = new Map<string, RunningJob>();
  /** Kept until they are stored, which they cannot be while the database is away. */
  private readonly outcomes = new Map<string, ScanJobOutcome>();
  private readonly alarm = new Alarm();
  private rounds: Promise<void> | undefined;
  private reportedAt = Number.NEGATIVE_INFINITY;
  private isClosing = false;

  constructor(
    private readonly store: Store,
    private readonly parent: Parent,
    private readonly role: WorkerRole,
  ) {
    this.queueNames = [...(role.isServer ? [SERVER_QUEUE] : []), ...role.labels];
  }

  async start(): Promise<void> {
    await assertSharesKey(this.store, this.role.isServer);
    const queues = await ScanQueues.open(this.store.db, this.parent.storage.databaseUrl, (err) =>
      this.complain(err),
    );
    for (const queueName of this.queueNames) await queues.create(queueName);
    await this.report();
    this.rounds = this.keepLooking(queues);
  }

  dispatch(): void {
    this.alarm.ring();
  }

  async close(): Promise<void> {
    this.isClosing = true;
    this.alarm.ring();
    await this.rounds;
  }

  private async keepLooking(queues: ScanQueues): Promise<void> {
    while (!this.isClosing) {
      const pauseMs = await this.round(queues).then(
        () => ROUND_MS,
        (err: unknown) => this.complain(err) ?? AFTER_FAILURE_MS,
      );
      await this.alarm.wait(pauseMs);
    }
    await Promise.all([...this.running.values()].map((job) => this.stop(job)));
    await this.settle(queues)
      .then(() => deregisterWorker(this.store.db, this.id))
      .catch((err: unknown) => this.complain(err));
    await queues.close();
  }

  private async round(queues: ScanQueues): Promise<void> {
    const { db } = this.store;
    if (performance.now() - this.reportedAt > REPORT_EVERY_MS) await this.report();
    await this.settle(queues);
    await coordinate(this.store, queues);
    const slots = await this.slots();
    // Another queue comes first each time, so that a busy one starves none.
    this.queueNames.push(...this.queueNames.splice(0, 1));
    for (const queueName of this.queueNames) {
      while (this.running.size < slots && !this.isClosing) {
        const job = await takeScanJob(db, queues, queueName, this.id);
        if (!job) break;
        this.launch(job);
      }
    }
  }

  /** Ends the jobs whose processes are gone, and stops the processes whose jobs have been taken away. */
  private async settle(queues: ScanQueues): Promise<void> {
    const known = [...this.outcomes.keys()];
    const held = await scanJobsHeldBy(this.store.db, this.id);
    for (const job of held) {
      // A job without an outcome was taken just as the connection broke.
      if (!this.running.has(job.job_id ?? ''))
        await endScanJob(this.store.db, queues, job, this.outcomes.get(job.job_id ?? '') ?? 'returned');
    }
    for (const id of known) this.outcomes.delete(id);
    for (const [id, job] of this.running) if (!held.some(({ job_id }) => job_id === id)) void this.stop(job);
  }

  private launch({ scan_id: scanId, part, job_id }: ScanJobRow): void {
    const [id, { log }] = [job_id ?? '', this.parent];
    const child = spawnProcess('scan-process', [scanId, String(part)], this.parent);
    log.info({ scanId, part, scanPid: child.pid }, 'Scan started');
    const ended = endOf(child).then(() => {
      const { exitCode, signalCode } = child;
      log.info({ scanId, part, exitCode, signalCode }, 'Scan process ended');
      const isReturned = this.isClosing || exitCode === EXIT_SUSPENDED || signalCode === 'SIGTERM';
      this.outcomes.set(id, exitCode === 0 ? 'done' : isReturned ? 'returned' : 'lost');
      this.running.delete(id);
      this.alarm.ring();
    });
    this.running.set(id, { child, ended, isStopping: false });
  }

  private async stop(job: RunningJob): Promise<void> {
    if (!job.isStopping) {
      job.isStopping = true;
      await stopProcess(job.child);
    }
    await job.ended;
  }

  private async slots(): Promise<number> {
    return this.role.slots ?? (await readSettings(this.store.db)).max_concurrent_scans;
  }

  private async report(): Promise<void> {
    await registerWorker(this.store.db, {
      id: this.id,
      host: hostname(),
      labels: JSON.stringify(this.role.labels),
      lanes: JSON.stringify(this.queueNames),
      slots: await this.slots(),
      version: VERSION,
      is_server: this.role.isServer ? 1 : 0,
      runner: this.runner,
      key_id: keyIdOf(this.store.vault),
      started_at: this.startedAt,
    });
    this.reportedAt = performance.now();
  }

  private complain(err: unknown): undefined {
    this.parent.log.error({ err }, 'The queue could not be read');
  }
}
