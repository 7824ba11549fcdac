import type { StepId } from '../../shared/catalogue/steps.js';
import type { Progress } from '../../shared/contracts/scan.js';
import type { Outcomes } from './outcomes.js';
import type { Plan } from './plan.js';
import type { Recorder, ScheduledUnit } from './recorder.js';
import type { DiscoveryKind, Step, StepContext, Task } from './step.js';

interface Tracked {
  step: Step;
  state: 'waiting' | 'running' | 'finished';
  /** What is still to be started when it next has no work, in order. */
  finalizers: ((work: StepContext) => void)[];
  /** The first of those has been started. */
  isEnding?: boolean;
  /** The steps that produce what it consumes. */
  suppliers: Tracked[];
  openUnits: number;
  done: number;
  total: number;
}

/** Follows each step's units, and announces when the step starts and when nothing can add to it. */
export class StepTracker {
  private readonly tracked: Map<StepId, Tracked>;
  private readonly producers = new Map<DiscoveryKind, Tracked[]>();
  private readonly consumers = new Map<DiscoveryKind, Step[]>();

  constructor(
    steps: readonly Step[],
    private readonly plan: Plan,
    private readonly recorder: Recorder,
    private readonly outcomes: Outcomes,
    retest: (step: Step) => void,
    /** False for a part of a scan, which cannot know the status of a whole step. */
    private readonly concludes = true,
  ) {
    const track = (step: Step): Tracked => {
      const finalizers = [(work: StepContext) => step.afterwards?.(work)];
      if (plan.steps.includes(step.id)) finalizers.push(() => retest(step));
      return { step, state: 'waiting', finalizers, suppliers: [], openUnits: 0, done: 0, total: 0 };
    };
    this.tracked = new Map(steps.map((step) => [step.id, track(step)]));
    for (const one of this.tracked.values())
      for (const kind of one.step.produces?.(plan) ?? [])
        this.producers.set(kind, [...(this.producers.get(kind) ?? []), one]);
    for (const { step, suppliers } of this.tracked.values()) {
      for (const kind of step.consumes?.(plan) ?? []) {
        this.consumers.set(kind, [...this.consumersOf(kind), step]);
        suppliers.push(...(this.producers.get(kind) ?? []));
      }
    }
  }

  get progress(): Progress['steps'] {
    return [...this.tracked.values()].map(({ step, done, total }) => ({ id: step.id, done, total }));
  }

  opened(unit: ScheduledUnit): void {
    const tracked = this.of(unit);
    tracked.openUnits++;
    tracked.total += unit.size;
    if (tracked.state !== 'running' && this.isChosen(tracked)) {
      this.recorder.step({ id: tracked.step.id, status: 'running', reason: null });
    }
    tracked.state = 'running';
  }

  /** Counts a unit that an earlier run has done. */
  recall(unit: ScheduledUnit): void {
    const tracked = this.of(unit);
    tracked.total += unit.size;
    tracked.done += unit.size;
  }

  advanced(unit: ScheduledUnit, amount: number): void {
    this.of(unit).done += amount;
  }

  closed(unit: ScheduledUnit): void {
    this.of(unit).openUnits--;
  }

  tasksProducing(kind: DiscoveryKind): Task<unknown>[] {
    return this.producers.get(kind)?.flatMap(({ step }) => step.tasks) ?? [];
  }

  /** Starts the last work of unfinished steps on what is known so far. It is still started again at their end. */
  finishEarly(work: StepContext, retest: (step: Step) => void): void {
    for (const tracked of this.tracked.values()) {
      const { step, isEnding } = tracked;
      if (isEnding || step.isLast) continue;
      if (!step.isCrawl) step.afterwards?.(work);
      if (this.isChosen(tracked)) retest(step);
    }
  }

  /** Whether a step that produces this kind has work. */
  isProducing(kind: DiscoveryKind): boolean {
    return this.producers.get(kind)?.some(({ openUnits }) => openUnits > 0) ?? false;
  }

  consumersOf(kind: DiscoveryKind): readonly Step[] {
    return this.consumers.get(kind) ?? [];
  }

  /** Finishes the steps that have no work left and can get no more. */
  settle(work: StepContext): void {
    for (const tracked of this.tracked.values()) {
      if (tracked.state === 'finished' || this.isBusy(tracked, new Set())) continue;
      if (tracked.step.isLast && !this.isAllElseOver()) continue;
      tracked.isEnding = true;
      while (tracked.openUnits === 0 && tracked.finalizers.length > 0) tracked.finalizers.shift()?.(work);
      if (tracked.openUnits > 0) continue;

      const gap = this.concludes && tracked.step.overallGap?.(this.outcomes.of(tracked.step.id));
      if (gap) {
        const coverage = {
          step: tracked.step.id,
          checks: [],
          place: 'All targets',
          status: 'failed' as const,
          reason: gap,
        };
        this.outcomes.add(this.recorder.coverage(coverage, null));
      }
      this.finish(tracked);
    }
  }

  /** After a stop: a step that had not finished did not run to its end. */
  abandon(reason: string): void {
    for (const tracked of this.tracked.values()) {
      if (tracked.state === 'finished' || !this.isChosen(tracked) || !this.concludes) continue;
      if (this.hadNothingToDo(tracked)) {
        this.finish(tracked);
        continue;
      }
      this.recorder.step({
        id: tracked.step.id,
        status: tracked.state === 'running' || tracked.done > 0 ? 'partial' : 'failed',
        reason,
      });
    }
  }

  /** The steps that find its places are over and found none. It was only waiting for its other suppliers. */
  private hadNothingToDo({ step, state, total }: Tracked): boolean {
    if (state !== 'waiting' || total > 0 || step.isLast || this.plan.retests) return false;
    const needed = this.neededBy(step);
    return (
      needed.length > 0 && needed.every((id) => (this.tracked.get(id)?.state ?? 'finished') === 'finished')
    );
  }

  private finish(tracked: Tracked): void {
    tracked.state = 'finished';
    if (this.isChosen(tracked) && this.concludes)
      this.recorder.step(this.outcomes.stateOf(tracked.step, this.neededBy(tracked.step)));
  }

  private isAllElseOver(): boolean {
    return [...this.tracked.values()].every(({ step, state }) => step.isLast || state === 'finished');
  }

  /** Whether it has work, or may yet be given some by another step. */
  private isBusy(tracked: Tracked, visited: Set<Tracked>): boolean {
    if (visited.has(tracked)) return false;
    visited.add(tracked);
    return tracked.openUnits > 0 || tracked.suppliers.some((other) => this.isBusy(other, visited));
  }

  /** Directly, or through another step. */
  private neededBy(step: Step): StepId[] {
    const needed = new Set([...step.needs, ...(step.drawsOn ?? []).filter((id) => this.tracked.has(id))]);
    for (const id of needed) for (const next of this.tracked.get(id)?.step.needs ?? []) needed.add(next);
    return [...needed];
  }

  private isChosen({ step }: Tracked): boolean {
    return this.plan.steps.includes(step.id);
  }

  private of(unit: ScheduledUnit): Tracked {
    const tracked = this.tracked.get(unit.task.step);
    if (!tracked) throw new Error(`The step ${unit.task.step} is not part of this scan`);
    return tracked;
  }
}
