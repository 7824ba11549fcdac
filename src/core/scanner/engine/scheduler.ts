import { Queue } from '../../shared/support/queue.js';
import type { Task } from './step.js';

interface HostLine<Job> {
  host: string;
  waiting: Queue<Job>;
  running: number;
  isListed: boolean;
}

interface TaskLine<Job> {
  hosts: Map<string, HostLine<Job>>;
  /** Hosts that have a job waiting and room to run it. */
  ready: Queue<HostLine<Job>>;
  running: number;
}

/** Starts jobs within each task's limits, taking hosts in turn so that a slow one holds up no other. */
export class Scheduler<Job extends { task: Task<unknown>; host: string }> {
  private readonly lines = new Map<Task<unknown>, TaskLine<Job>>();
  private running = 0;
  private isStopped = false;
  private isDispatchDue = false;
  private onIdle: (() => void) | undefined;

  /** @param run Must not reject. */
  constructor(private readonly run: (job: Job) => Promise<void>) {}

  add(job: Job): void {
    const line: TaskLine<Job> = this.lines.get(job.task) ?? {
      hosts: new Map(),
      ready: new Queue(),
      running: 0,
    };
    this.lines.set(job.task, line);
    const host = line.hosts.get(job.host) ?? {
      host: job.host,
      waiting: new Queue<Job>(),
      running: 0,
      isListed: false,
    };
    line.hosts.set(job.host, host);
    host.waiting.push(job);
    this.list(job.task, line, host);
    this.dispatchSoon();
  }

  /** Starts nothing more. */
  stop(): void {
    this.isStopped = true;
    this.dispatchSoon();
  }

  /** Resolves once nothing is running and nothing more will start. */
  idle(): Promise<void> {
    this.dispatchSoon();
    return new Promise((resolve) => {
      this.onIdle = resolve;
    });
  }

  // Through the event loop, so that thousands of jobs that end at once cannot starve timers and signals.
  private dispatchSoon(): void {
    if (this.isDispatchDue) return;
    this.isDispatchDue = true;
    setImmediate(() => {
      this.isDispatchDue = false;
      if (!this.isStopped) for (const [task, line] of this.lines) this.dispatch(task, line);
      if (this.running === 0) this.onIdle?.();
    });
  }

  private dispatch(task: Task<unknown>, line: TaskLine<Job>): void {
    while (line.running < task.concurrency.total) {
      const host = line.ready.shift();
      const job = host?.waiting.shift();
      if (!host || !job) return;
      host.isListed = false;
      this.count(line, host, 1);
      this.list(task, line, host);

      void this.run(job).then(() => {
        this.count(line, host, -1);
        if (host.running === 0 && host.waiting.size === 0) line.hosts.delete(host.host);
        this.list(task, line, host);
        this.dispatchSoon();
      });
    }
  }

  private count(line: TaskLine<Job>, host: HostLine<Job>, change: number): void {
    this.running += change;
    line.running += change;
    host.running += change;
  }

  private list(task: Task<unknown>, line: TaskLine<Job>, host: HostLine<Job>): void {
    if (host.isListed || host.waiting.size === 0 || host.running >= task.concurrency.perHost) return;
    host.isListed = true;
    line.ready.push(host);
  }
}
