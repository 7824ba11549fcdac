import type { ChildProcess } from 'node:child_process';
import { readSettings } from '../../core/platform/settings/settings.js';
import type { Store } from '../../core/platform/store/store.js';
import type { Dispatcher } from '../../core/results/scans/dispatcher.js';
import { failScan } from '../../core/results/scans/lifecycle.js';
import { isSilent, PROCESS_LOST } from '../../core/results/scans/queries.js';
import { recoverScan } from '../../core/results/scans/recover.js';
import { ACTIVE_STATUSES } from '../../core/shared/contracts/scan.js';
import { Alarm } from '../../core/shared/support/alarm.js';
import { EXIT_SUSPENDED, endOf, type Parent, STOP_WITHIN_MS, spawnProcess, stopProcess } from './spawn.js';

const ROUND_MS = 1000;
const MAX_SILENCE_MS = 600_000;

interface ScanProcess {
  child: ChildProcess;
  ended: Promise<void>;
  /** When its scan was last seen to be alive, on a clock that stands still while the machine sleeps. */
  aliveAt: number;
}

type Queued = Awaited<ReturnType<ProcessDispatcher['readQueue']>>[number];

/** Runs each queued scan in a child process of its own, so that a crash in one touches no other. */
export class ProcessDispatcher implements Dispatcher {
  private readonly jobs = new Map<string, ScanProcess>();
  private readonly alarm = new Alarm();
  private rounds: Promise<void> | undefined;
  private isClosing = false;

  constructor(
    private readonly store: Store,
    private readonly parent: Parent,
  ) {}

  async start(): Promise<void> {
    this.rounds = this.keepLooking();
  }

  dispatch(): void {
    this.alarm.ring();
  }

  async close(): Promise<void> {
    this.isClosing = true;
    this.alarm.ring();
    await this.rounds;
    await Promise.all(
      [...this.jobs.values()].map(async ({ child, ended }) => {
        await stopProcess(child);
        await ended;
      }),
    );
  }

  private async keepLooking(): Promise<void> {
    while (!this.isClosing) {
      await this.round().catch((err: unknown) =>
        this.parent.log.error({ err }, 'The queue could not be read'),
      );
      await this.alarm.wait(ROUND_MS);
    }
  }

  private async round(): Promise<void> {
    // A job that ends while the queue is read may have left its row out of date.
    const known = new Set(this.jobs.keys());
    const queue = await this.readQueue();
    this.killHung(queue);
    const others = queue.filter(({ id }) => !known.has(id));
    for (const lost of others.filter((scan) => scan.status === 'running' && isSilent(scan))) {
      await recoverScan(this.store, lost);
      this.parent.log.info({ scanId: lost.id }, 'Scan taken up again');
      this.alarm.ring();
    }

    const running = queue.filter(
      (scan) => known.has(scan.id) || (scan.status === 'running' && !isSilent(scan)),
    );
    const waiting = others.filter(({ status }) => status === 'pending');
    if (waiting.length === 0) return;
    const { max_concurrent_scans } = await readSettings(this.store.db);
    const loadOf = ({ started_by }: Queued): number =>
      running.filter((scan) => scan.started_by === started_by).length;
    while (running.length < max_concurrent_scans && !this.isClosing) {
      // The oldest scan of whoever has the fewest running, so that one user's batch does not hold up the rest.
      const [next] = waiting.toSorted((a, b) => loadOf(a) - loadOf(b));
      if (!next) return;
      running.push(...waiting.splice(waiting.indexOf(next), 1));
      this.launch(next.id);
    }
  }

  private readQueue() {
    return this.store.db
      .selectFrom('scans')
      .select(['id', 'status', 'started_by', 'heartbeat_at', 'runner', 'cancel_requested_at'])
      .where('status', 'in', ACTIVE_STATUSES)
      .where('is_queued', '=', 1)
      .orderBy('heartbeat_at')
      .execute();
  }

  private launch(scanId: string): void {
    const { log } = this.parent;
    const child = spawnProcess('scan-process', [scanId], this.parent);
    log.info({ scanId, scanPid: child.pid }, 'Scan started');
    const ended = endOf(child)
      .then(async () => {
        const { exitCode, signalCode } = child;
        log.info({ scanId, exitCode, signalCode }, 'Scan process ended');
        const goesOn = this.isClosing || exitCode === EXIT_SUSPENDED || signalCode === 'SIGTERM';
        // Trying again could crash again, for ever. The user can resume it.
        if (exitCode !== 0 && !goesOn) await failScan(this.store.db, scanId, PROCESS_LOST);
      })
      .catch((err: unknown) => log.error({ err, scanId }, 'The end of a scan could not be stored'))
      .finally(() => {
        this.jobs.delete(scanId);
        this.alarm.ring();
      });
    this.jobs.set(scanId, { child, ended, aliveAt: performance.now() });
  }

  /** A process that hangs notices neither its time limit nor that its scan was cancelled, and would keep its slot. */
  private killHung(queue: readonly Queued[]): void {
    for (const [scanId, job] of this.jobs) {
      const scan = queue.find(({ id }) => id === scanId);
      if (scan && !isSilent(scan)) job.aliveAt = performance.now();
      if (performance.now() - job.aliveAt > (scan ? MAX_SILENCE_MS : STOP_WITHIN_MS))
        job.child.kill('SIGKILL');
    }
  }
}
