import type { ScheduledUnit } from './recorder.js';
import type { RequestCounts } from './request-order.js';
import type { Task } from './step.js';

const WARM_UP_MS = 2000;
const RATE_WINDOW_MS = 10_000;
/** A crawl grows fast while it finds this share of its pages within this time. */
const GROWTH = { share: 0.1, withinMs: 2000 };
/** Until this share of a task is done, its cost is partly assumed: one request for each word of a list. */
const TRUSTED_SHARE = 0.05;
const ASSUMED_REQUESTS_OF_A_UNIT = 8;
const SMOOTHING_MS = 2000;

/** What one task has cost in this run. Work is counted in the sizes of its units. */
class Cost implements RequestCounts {
  sent = 0;
  waiting = 0;
  inFlight = 0;
  work = 0;
  done = 0;
  units = 0;
  ended = 0;
  running = 0;
  mostRunning = 0;
  /** Summed over its units, without the time that they waited for other tasks. */
  busyMs = 0;
  /** The work that its units have given to other tasks of their step. */
  readonly followUps = new Map<Cost, number>();

  /** A running unit that does not tell how far it is counts as half done. */
  get progress(): number {
    return Math.min(this.work, this.done + this.running / 2);
  }
}

interface Sample {
  atMs: number;
  sent: number;
  crawled: number;
}

/**
 * Estimates the time that a scan still needs: the longer of what its expected requests take at the recent rate, and
 * what its slowest task takes by itself.
 */
export class TimeLeft {
  private readonly costs = new Map<Task<unknown>, Cost>();
  private readonly samples: Sample[] = [];
  private startedAt: number | undefined;
  private estimate: number | undefined;

  constructor(private readonly isCrawl: (task: Task<unknown>) => boolean) {}

  of(task: Task<unknown>): Cost {
    const cost = this.costs.get(task) ?? new Cost();
    this.costs.set(task, cost);
    return cost;
  }

  opened({ task, size }: Pick<ScheduledUnit, 'task' | 'size'>, source?: Task<unknown>): void {
    const cost = this.of(task);
    cost.work += size;
    cost.units++;
    // What a crawl has found says little of what its remaining pages hold.
    if (source?.step !== task.step || source === task || this.isCrawl(source)) return;
    const { followUps } = this.of(source);
    followUps.set(cost, (followUps.get(cost) ?? 0) + size);
  }

  started(task: Task<unknown>): void {
    const cost = this.of(task);
    cost.mostRunning = Math.min(task.concurrency.total, Math.max(cost.mostRunning, ++cost.running));
  }

  ended(task: Task<unknown>): void {
    const cost = this.of(task);
    cost.running--;
    cost.ended++;
  }

  /** Call it several times a second. Null while it is too early to say. */
  sample(atMs: number): number | null {
    const sinceMs = atMs - (this.samples.at(-1)?.atMs ?? atMs);
    const now = { atMs, sent: 0, crawled: 0 };
    for (const [task, cost] of this.costs) {
      const active = Math.max(0, cost.running - cost.waiting);
      // A unit that sends requests may be waiting for a lock of one that waits for its turn.
      cost.busyMs +=
        sinceMs * (cost.sent === 0 || task.usesBrowser ? active : Math.min(cost.running, cost.inFlight));
      now.sent += cost.sent;
      if (this.isCrawl(task)) now.crawled += cost.units;
    }
    this.samples.push(now);
    while (atMs - (this.samples[1]?.atMs ?? atMs) > RATE_WINDOW_MS) this.samples.shift();
    if (this.costs.size > 0) this.startedAt ??= atMs;

    const before = this.samples.findLast((sample) => atMs - sample.atMs >= GROWTH.withinMs);
    const isGrowing = now.crawled - (before?.crawled ?? 0) > GROWTH.share * now.crawled;
    if (isGrowing || atMs - (this.startedAt ?? atMs) < WARM_UP_MS) {
      this.estimate = undefined;
      return null;
    }
    const fresh = this.expectedMs(this.samples[0] ?? now, now);
    const carried = Math.max(0, (this.estimate ?? fresh + sinceMs) - sinceMs);
    this.estimate = carried + (fresh - carried) * Math.min(1, sinceMs / SMOOTHING_MS);
    return Math.round(this.estimate);
  }

  private expectedMs(first: Sample, now: Sample): number {
    const left = new Map([...this.costs.values()].map((cost) => [cost, cost.work - cost.progress]));
    for (const source of this.costs.values()) {
      const toCome = (source.units - source.ended) / Math.max(1, source.ended);
      for (const [cost, work] of source.followUps) left.set(cost, (left.get(cost) ?? 0) + work * toCome);
    }

    let [requests, slowestMs] = [0, 0];
    for (const [cost, work] of left) {
      // The first requests of a long unit, such as those that calibrate it, say little about the rest.
      const weight = Math.max(0, TRUSTED_SHARE * cost.work - cost.done);
      const assumed = cost.work > cost.units ? 1 : ASSUMED_REQUESTS_OF_A_UNIT;
      const progress = cost.progress + weight;
      if (progress === 0) continue;
      requests += (work * (cost.sent + assumed * weight)) / progress;
      const atOnce = Math.max(1, Math.min(cost.mostRunning, Math.max(cost.running, work)));
      slowestMs = Math.max(slowestMs, (work * cost.busyMs) / progress / atOnce);
    }
    const sent = now.sent - first.sent;
    return Math.max(slowestMs, sent > 0 ? (requests * (now.atMs - first.atMs)) / sent : 0);
  }
}
