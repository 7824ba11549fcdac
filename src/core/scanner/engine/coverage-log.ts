import { LIMITS } from '../../shared/catalogue/limits.js';
import type { StepId } from '../../shared/catalogue/steps.js';
import type { Withheld } from '../../shared/contracts/observations.js';
import type { Notebook } from './notebook.js';
import type { Outcomes } from './outcomes.js';
import { type Plan, SKIPPED_BY_USER, skipsAll, skipsCheck } from './plan.js';
import type { Recorder, ScheduledUnit } from './recorder.js';
import type { Covered } from './running-unit.js';
import { REASON_CODES } from './services.js';
import type { CoverageNote } from './step.js';

/** Turns what units say of their work into rows of coverage, and counts those towards the outcomes. */
export class CoverageLog {
  /** Places that units passed over. A site can name any number of them. */
  private readonly skippedPlaces = new Set<string>();
  private readonly listedAsSkipped = new Set<string>();

  constructor(
    private readonly plan: Plan,
    private readonly recorder: Recorder,
    private readonly outcomes: Outcomes,
    private readonly notes: Notebook,
  ) {}

  cover(
    unit: Covered,
    { status, reason, code, place = unit.place, checks = unit.task.checks }: CoverageNote,
  ): void {
    const { plan } = this;
    const step = unit.task.step;
    if (plan.skippedChecks.length > 0) {
      for (const check of checks) if (skipsCheck(plan, check)) this.coverSkipped(step, check);
      if (skipsAll(plan, checks) && !unit.task.collects) return;
    }
    const isOtherPlace = status === 'skipped' && place !== unit.place;
    if (isOtherPlace && this.skippedPlaces.size < LIMITS.refusalsListed) this.skippedPlaces.add(place);
    const listed = isOtherPlace && !this.skippedPlaces.has(place) ? 'Further places' : place;
    const checksRun = plan.steps.includes(step) ? checks.filter((id) => !skipsCheck(plan, id)) : [];
    const coverage = this.recorder.coverage(
      { step, checks: checksRun, place: listed, status, reason: reason ?? null },
      unit.key,
    );
    this.outcomes.add(coverage, code);
    if (code) this.notes.write({ topic: REASON_CODES, key: coverage.reason ?? '', value: code }, Infinity);
  }

  withhold(unit: ScheduledUnit, write: Withheld): void {
    const coverage = this.recorder.withheld(write, unit);
    if (coverage) this.outcomes.add(coverage);
  }

  private coverSkipped(step: StepId, check: string): void {
    if (!this.plan.steps.includes(step) || this.listedAsSkipped.has(`${step} ${check}`)) return;
    this.listedAsSkipped.add(`${step} ${check}`);
    const note = { place: 'All targets', status: 'skipped', reason: SKIPPED_BY_USER } as const;
    this.outcomes.add(this.recorder.coverage({ step, checks: [check], ...note }, null));
  }
}
