import { Queue } from '../../shared/support/queue.js';
import type { Task } from './step.js';

interface HostQueue<Item> {
  host: string;
  waiting: Queue<Item>;
  running: number;
  isListed: boolean;
}

interface TaskQueue<Item> {
  hosts: Map<string, HostQueue<Item>>;
  /** Hosts that have a unit waiting and room to run it. */
  ready: Queue<HostQueue<Item>>;
  running: number;
}

/** Starts units within each task's limits, taking hosts in turn so that a slow one holds up no other. */
export class Scheduler<Item extends { task: Task<unknown>; host: string }> {
  private readonly queues = new Map<Task<unknown>, TaskQueue<Item>>();
  private running = 0;
  private isStopped = false;
  private isDispatchDue = false;
  private onIdle: (() => void) | undefined;

  /** @param run Must not reject. */
  constructor(private readonly run: (unit: Item) => Promise<void>) {}

  add(unit: Item): void {
    const queue: TaskQueue<Item> = this.queues.get(unit.task) ?? {
      hosts: new Map(),
      ready: new Queue(),
      running: 0,
    };
    this.queues.set(unit.task, queue);
    const host = queue.hosts.get(unit.host) ?? {
      host: unit.host,
      waiting: new Queue<Item>(),
      running: 0,
      isListed: false,
    };
    queue.hosts.set(unit.host, host);
    host.waiting.push(unit);
    this.list(unit.task, queue, host);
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

  // Through the event loop, so that thousands of units that end at once cannot starve timers and signals.
  private dispatchSoon(): void {
    if (this.isDispatchDue) return;
    this.isDispatchDue = true;
    setImmediate(() => {
      this.isDispatchDue = false;
      if (!this.isStopped) for (const [task, queue] of this.queues) this.dispatch(task, queue);
      if (this.running === 0) this.onIdle?.();
    });
  }

  private dispatch(task: Task<unknown>, queue: TaskQueue<Item>): void {
    while (queue.running < task.concurrency.total) {
      const host = queue.ready.shift();
      const unit = host?.waiting.shift();
      if (!host || !unit) return;
      host.isListed = false;
      this.count(queue, host, 1);
      this.list(task, queue, host);

      void this.run(unit).then(() => {
        this.count(queue, host, -1);
        if (host.running === 0 && host.waiting.size === 0) queue.hosts.delete(host.host);
        this.list(task, queue, host);
        this.dispatchSoon();
      });
    }
  }

  private count(queue: TaskQueue<Item>, host: HostQueue<Item>, change: number): void {
    this.running += change;
    queue.running += change;
    host.running += change;
  }

  private list(task: Task<unknown>, queue: TaskQueue<Item>, host: HostQueue<Item>): void {
    if (host.isListed || host.waiting.size === 0 || host.running >= task.concurrency.perHost) return;
    host.isListed = true;
    queue.ready.push(host);
  }
}
