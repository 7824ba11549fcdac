import type { ChildProcess } from 'node:child_process';
import { dueJobs } from '../../core/platform/jobs/timetable.js';
import type { Database } from '../../core/platform/store/sql.js';
import { Alarm } from '../../core/shared/support/alarm.js';
import { endOf, type Parent, spawnProcess, stopProcess } from './spawn.js';

const ROUND_MS = 500;
const AFTER_CRASH_MS = 5000;

/** Sees to it that a process runs the jobs whenever one is due, so that they never slow a request. */
export class JobSupervisor {
  private readonly alarm = new Alarm();
  private child: ChildProcess | undefined;
  private rounds: Promise<void> | undefined;
  private isClosing = false;

  constructor(
    private readonly db: Database,
    private readonly parent: Parent,
  ) {}

  start(): void {
    this.rounds ??= this.keepLooking();
  }

  async close(): Promise<void> {
    this.isClosing = true;
    this.alarm.ring();
    if (this.child) await stopProcess(this.child);
    await this.rounds;
  }

  private async keepLooking(): Promise<void> {
    while (!this.isClosing) {
      const pauseMs = await this.round().catch((err: unknown) => {
        this.parent.log.error({ err }, 'The jobs could not be read');
        return AFTER_CRASH_MS;
      });
      await this.alarm.wait(pauseMs);
    }
  }

  private async round(): Promise<number> {
    if ((await dueJobs(this.db, 1)).length === 0 || this.isClosing) return ROUND_MS;
    const child = spawnProcess('job-process', [], this.parent);
    this.child = child;
    await endOf(child);
    this.child = undefined;
    return child.exitCode === 0 ? ROUND_MS : AFTER_CRASH_MS;
  }
}
