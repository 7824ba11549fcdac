import { keyOf } from '../../platform/store/sql.js';
import type { Plan } from './plan.js';
import type { ScheduledUnit } from './recorder.js';
import type { Quota, Task } from './step.js';

/** Decides which proposed units become work: each once, and none past a quota. */
export class Admission {
  private readonly admitted = new Set<string>();
  private readonly counts = new Map<string, number>();
  private readonly exceeded = new Set<string>();

  /** @param onExceeded Called once for each quota, with the first unit that it kept out. */
  constructor(
    private readonly plan: Plan,
    private readonly onExceeded: (unit: ScheduledUnit, quota: Quota) => void,
  ) {}

  /** Lets a unit be admitted once more. */
  forget<Input>(task: Task<Input>, input: Input): void {
    this.admitted.delete(this.unitOf(task, input).key);
  }

  admit<Input>(task: Task<Input>, input: Input): ScheduledUnit | undefined {
    const unit = this.unitOf(task, input);
    if (this.admitted.has(unit.key)) return undefined;

    const quotas = this.quotasOf(unit);
    const full = quotas.find(({ quota, key }) => (this.counts.get(key) ?? 0) >= quota.limit);
    if (full) {
      if (!this.exceeded.has(full.key)) this.onExceeded(unit, full.quota);
      this.exceeded.add(full.key);
      return undefined;
    }
    this.count(quotas, 1);
    this.admitted.add(unit.key);
    return unit;
  }

  /** For a unit of an earlier run, which was admitted by what held then. */
  readmit<Input>(task: Task<Input>, input: Input, counts: boolean): ScheduledUnit {
    const unit = this.unitOf(task, input);
    if (counts) this.count(this.quotasOf(unit), 1);
    this.admitted.add(unit.key);
    return unit;
  }

  release(unit: ScheduledUnit): void {
    this.count(this.quotasOf(unit), -1);
  }

  private quotasOf({ task, input }: ScheduledUnit): { quota: Quota; key: string }[] {
    const quotas = task.quotas?.(input, this.plan) ?? [];
    return quotas.map((quota) => ({
      quota,
      key: `${task.id} ${quota.counts ?? quota.place} ${quota.reason}`,
    }));
  }

  private count(quotas: readonly { key: string }[], change: number): void {
    for (const { key } of quotas) this.counts.set(key, (this.counts.get(key) ?? 0) + change);
  }

  private unitOf<Input>(task: Task<Input>, input: Input): ScheduledUnit {
    const { host, place, identity = place, size = 1, promise, waitsFor } = task.describe(input, this.plan);
    return { key: keyOf(task.id, identity), task, input, host, place, size, promise, waitsFor };
  }
}
