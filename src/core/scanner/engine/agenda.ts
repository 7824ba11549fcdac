import type { ScheduledUnit } from './recorder.js';
import type { Scheduler } from './scheduler.js';
import type { DiscoveryKind, Task } from './step.js';
import type { StepTracker } from './step-tracker.js';
import type { TimeLeft } from './time-left.js';

/** The work that the crawl pauses for when time runs short. */
interface CatchUp {
  units: Set<ScheduledUnit>;
  tasks: Set<Task<unknown> | undefined>;
  state: 'due' | 'gathering' | 'running';
  /** The crawl's running units have had their time to end. */
  isOverdue?: boolean;
  startLastWork(): void;
}

/** Holds back the units that wait for a discovery, until nothing produces it any more or time runs short. */
export class Agenda {
  private readonly waiting = new Map<DiscoveryKind, ScheduledUnit[]>();
  private catchUp: CatchUp | undefined;

  constructor(
    private readonly scheduler: Scheduler<ScheduledUnit>,
    private readonly tracker: StepTracker,
    private readonly timeLeft: TimeLeft,
    /** Writes must not run beside the crawl. Reads may. */
    private readonly mayWrite: boolean,
  ) {}

  add(unit: ScheduledUnit, source?: Task<unknown>): void {
    const followsCatchUp = this.catchUp?.tasks.has(source);
    if (followsCatchUp || this.catchUp?.state === 'gathering') this.catchUpWith(unit);
    else if (!unit.waitsFor) this.scheduler.add(unit);
    else if (this.waiting.has(unit.waitsFor)) this.waiting.get(unit.waitsFor)?.push(unit);
    else this.waiting.set(unit.waitsFor, [unit]);
  }

  startWaiting(): void {
    for (const [kind, units] of this.waiting)
      if (!this.tracker.isProducing(kind)) for (const unit of units.splice(0)) this.scheduler.add(unit);
  }

  /** Pauses the crawl for the units that wait on it, and for those that `startLastWork` adds. */
  pauseCrawl(startLastWork: () => void): void {
    this.catchUp = { units: new Set(), tasks: new Set(), state: 'due', startLastWork };
    this.scheduler.pause(this.crawlTasks);
    this.goOnCatchingUp();
  }

  /** A running unit of the crawl may hold up the catching up, or have a tab that it needs. */
  hurryCrawl(): void {
    if (this.catchUp) this.catchUp.isOverdue = true;
  }

  isOverdue(task: Task<unknown>): boolean {
    return this.catchUp?.isOverdue === true && this.crawlTasks.includes(task);
  }

  /** The crawl goes on once all that it has paused for has ended. */
  goOnCatchingUp(ended?: ScheduledUnit): void {
    const { catchUp } = this;
    if (!catchUp) return;
    if (catchUp.state === 'due') {
      if (this.mayWrite && this.crawlTasks.some((task) => this.timeLeft.of(task).running > 0)) return;
      catchUp.state = 'gathering';
      // Those that wait for pages are paused with the crawl, and could never catch up.
      for (const [kind, units] of this.waiting)
        if (kind !== 'page') for (const unit of units.splice(0)) this.catchUpWith(unit);
      catchUp.startLastWork();
      catchUp.state = 'running';
    } else if (ended) catchUp.units.delete(ended);
    if (catchUp.units.size > 0) return;
    this.catchUp = undefined;
    this.scheduler.pause([]);
  }

  private get crawlTasks(): Task<unknown>[] {
    return this.tracker.tasksProducing('request_template');
  }

  private catchUpWith(unit: ScheduledUnit): void {
    this.scheduler.add(unit);
    // A retest of the crawl's own is paused with it.
    if (this.crawlTasks.includes(unit.task)) return;
    this.catchUp?.units.add(unit);
    if (!unit.run) this.catchUp?.tasks.add(unit.task);
  }
}
