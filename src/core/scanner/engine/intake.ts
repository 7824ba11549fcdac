import { keyOf } from '../../platform/store/sql.js';
import { Admission } from './admission.js';
import type { Part } from './part.js';
import { skipsAll } from './plan.js';
import type { ScheduledUnit } from './recorder.js';
import { DISMISSED, type ScanContext } from './running-unit.js';
import type { EarlierWork } from './services.js';
import type { Step, StepContext, Task } from './step.js';
import type { StepTracker } from './step-tracker.js';

/** Makes units of what steps propose and of what earlier runs left, and hands over those of other parts. */
export class Intake {
  private readonly admission: Admission;
  private readonly tasks: Map<string, Task<unknown>>;
  /** Digests of the units of earlier runs, with their whole inputs. */
  private readonly recalledInputs = new Set<string>();

  constructor(
    private readonly scan: ScanContext,
    steps: readonly Step[],
    private readonly tracker: StepTracker,
    private readonly part: Part | undefined,
  ) {
    this.tasks = new Map(steps.flatMap((step) => step.tasks).map((task) => [task.id, task]));
    this.admission = new Admission(scan.plan, (unit, { place, reason }) => {
      // A secret inside a quota's URL pattern can no longer be recognised and removed.
      const holdsSecret = scan.redactor.text(unit.place) !== unit.place;
      scan.cover(unit, { status: 'skipped', place: holdsSecret ? unit.place : place, reason });
    });
  }

  /** For units that every part of a split scan derives by itself, so that none is handed over. */
  get ownContext(): StepContext {
    const { plan, scope, notes } = this.scan;
    const enqueue: StepContext['enqueue'] = (task, input) => {
      if (this.isOwn(task, input)) this.enqueue(task, input);
    };
    return { plan, scope, notes, enqueue };
  }

  /** A step's last work draws on all that came before it, so it runs again if this run has added to that. */
  get finalContext(): StepContext {
    const enqueue: StepContext['enqueue'] = (task, input) => {
      if (!this.isOwn(task, input)) return;
      if (!this.recalledInputs.has(keyOf(task.id, JSON.stringify(input)))) this.admission.forget(task, input);
      this.enqueue(task, input);
    };
    return { ...this.ownContext, enqueue };
  }

  enqueue<Input>(task: Task<Input>, input: Input, source?: Task<unknown>): void {
    const { scan } = this;
    const unit = this.admission.admit(task, input);
    if (!unit) return;
    if (!task.collects && skipsAll(scan.plan, task.checks)) {
      scan.cover({ ...unit, key: null }, { status: 'skipped' });
    } else if (this.isOwn(task, input)) {
      scan.recorder.unit(unit, 'pending');
      scan.schedule(unit, source);
    } else scan.recorder.handover(unit);
  }

  enqueueStored({ task, input }: { task: string; input?: unknown }): void {
    const own = this.ownUnit(task, input);
    if (own) this.enqueue(own.task, own.input);
  }

  releaseQuotas(unit: ScheduledUnit): void {
    this.admission.release(unit);
  }

  /** Schedules the units that an earlier run left unfinished. */
  resume(earlier: EarlierWork): void {
    for (const { key, task: id, input, checkpoint, isDone } of earlier.units) {
      const own = this.ownUnit(id, input);
      if (!own) continue;
      this.recalledInputs.add(keyOf(id, JSON.stringify(input)));
      const unit = this.admission.readmit(own.task, own.input, checkpoint !== DISMISSED);
      if (isDone) this.tracker.recall(unit);
      // It keeps its stored key, which an earlier version may have made in another way.
      else this.scan.schedule({ ...unit, key, checkpoint });
    }
    // For steps that were added since. The others propose units that are known already.
    const work = this.ownContext;
    for (const observation of earlier.observations.values()) {
      for (const step of this.tracker.consumersOf(observation.kind)) step.onObservation?.(observation, work);
    }
  }

  private isOwn<Input>(task: Task<Input>, input: Input): boolean {
    const { part } = this;
    return !part || part.ownerOf(task, input) === part.index;
  }

  private ownUnit(taskId: string, stored: unknown): Pick<ScheduledUnit, 'task' | 'input'> | undefined {
    const task = this.tasks.get(taskId);
    const input = task?.input.parse(stored);
    return task && this.isOwn(task, input) ? { task, input } : undefined;
  }
}
