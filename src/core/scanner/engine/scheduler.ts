import { Queue } from '../../shared/support/queue.js';
import type { Task } from './step.js';

/** A deferred unit keeps its responses in memory, so a task has only so many: 150 of large pages, 1,000 of small. */
const DEFERRED_BYTES = { inAll: 15_000_000, least: 15_000, most: 100_000 };

export type GiveWay = (heldBytes: number) => Promise<void>;

interface HostQueue<Item> {
  host: string;
  /** By promise. */
  waiting: Queue<Item>[];
  /** Resumes the units that have given way. They come after all that have not begun. */
  deferred: Queue<() => void>;
  size: number;
  running: number;
  isListed: boolean;
}

interface TaskQueue<Item> {
  hosts: Map<string, HostQueue<Item>>;
  /** Hosts that have a unit waiting and room to run it. */
  ready: Queue<HostQueue<Item>>;
  running: number;
  deferredBytes: number;
}

/** Starts units within each task's limits, the most promising first, taking hosts in turn so that a slow one holds up no other. */
export class Scheduler<Item extends { task: Task<unknown>; host: string; promise?: number }> {
  private readonly queues = new Map<Task<unknown>, TaskQueue<Item>>();
  private paused: readonly Task<unknown>[] = [];
  private running = 0;
  private isStopped = false;
  private isDispatchDue = false;
  private onIdle: (() => void) | undefined;

  /** @param run Must not reject. */
  constructor(private readonly run: (unit: Item, giveWay: GiveWay) => Promise<void>) {}

  add(unit: Item): void {
    const queue: TaskQueue<Item> = this.queues.get(unit.task) ?? {
      hosts: new Map(),
      ready: new Queue(),
      deferredBytes: 0,
      running: 0,
    };
    this.queues.set(unit.task, queue);
    const host = queue.hosts.get(unit.host) ?? {
      host: unit.host,
      waiting: [],
      deferred: new Queue(),
      size: 0,
      running: 0,
      isListed: false,
    };
    queue.hosts.set(unit.host, host);
    const { promise = 0 } = unit;
    host.waiting[promise] ??= new Queue();
    host.waiting[promise].push(unit);
    host.size++;
    this.list(unit.task, queue, host);
    this.dispatchSoon();
  }

  /** Starts no unit of these tasks, until it is called with others. */
  pause(tasks: readonly Task<unknown>[]): void {
    this.paused = tasks;
    this.dispatchSoon();
  }

  /** Starts nothing more. */
  stop(): void {
    this.isStopped = true;
    for (const queue of this.queues.values())
      for (const host of queue.hosts.values()) while (host.deferred.size > 0) host.deferred.shift()?.();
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
    if (this.paused.includes(task)) return;
    while (queue.running < task.concurrency.total) {
      const host = queue.ready.shift();
      if (!host) return;
      const unit = host.waiting.findLast((units) => units?.size)?.shift();
      host.size--;
      host.isListed = false;
      if (unit) this.count(queue, host, 1);
      else host.deferred.shift()?.();
      this.list(task, queue, host);
      if (!unit) continue;

      void this.run(unit, (bytes) => this.giveWay(task, queue, host, bytes)).then(() => {
        this.count(queue, host, -1);
        if (host.running === 0 && host.size === 0) queue.hosts.delete(host.host);
        this.list(task, queue, host);
        this.dispatchSoon();
      });
    }
  }

  private async giveWay(
    task: Task<unknown>,
    queue: TaskQueue<Item>,
    host: HostQueue<Item>,
    heldBytes: number,
  ): Promise<void> {
    if (this.isStopped || queue.deferredBytes >= DEFERRED_BYTES.inAll) return;
    const bytes = Math.min(Math.max(heldBytes, DEFERRED_BYTES.least), DEFERRED_BYTES.most);
    await new Promise<void>((resume) => {
      host.deferred.push(() => {
        queue.deferredBytes -= bytes;
        this.count(queue, host, 1);
        resume();
      });
      queue.deferredBytes += bytes;
      host.size++;
      this.count(queue, host, -1);
      this.list(task, queue, host);
      this.dispatchSoon();
    });
  }

  private count(queue: TaskQueue<Item>, host: HostQueue<Item>, change: number): void {
    this.running += change;
    queue.running += change;
    host.running += change;
  }

  private list(task: Task<unknown>, queue: TaskQueue<Item>, host: HostQueue<Item>): void {
    if (host.isListed || host.size === 0 || host.running >= task.concurrency.perHost) return;
    host.isListed = true;
    queue.ready.push(host);
  }
}
