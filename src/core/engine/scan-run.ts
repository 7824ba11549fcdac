import { LIMITS } from '../catalogue/limits.js';
import type { Observation } from '../contracts/observations.js';
import type { Report } from '../contracts/report.js';
import type { Progress } from '../contracts/scan.js';
import type { Gate } from '../net/gate.js';
import type { Scope } from '../net/scope.js';
import { parseTarget } from '../net/target.js';
import type { Vault } from '../store/vault.js';
import { messageOf } from '../support/errors.js';
import type { Redactor } from '../support/redact.js';
import { Admission } from './admission.js';
import type { Ending } from './commit.js';
import { Notebook } from './notebook.js';
import { Outcomes } from './outcomes.js';
import type { Plan } from './plan.js';
import { gateOf, redactorOf } from './plan-gate.js';
import { type Job, Recorder } from './recorder.js';
import { RunningUnit, type Site } from './running-unit.js';
import { Scheduler } from './scheduler.js';
import type { CoverageNote, Lead, Step, Task } from './step.js';
import { StepTracker } from './step-tracker.js';
import { ScanStop } from './stop.js';

/** The work of one scan: it runs units and gathers their results, for the caller to commit. */
export class ScanRun implements Site {
  readonly gate: Gate;
  readonly scope: Scope;
  readonly notes = new Notebook(() => {});
  readonly signal: AbortSignal;
  readonly redactor: Redactor;
  readonly recorder: Recorder;
  private readonly abort = new AbortController();
  private readonly outcomes = new Outcomes();
  private readonly scheduler = new Scheduler<Job>((job) => this.runJob(job));
  private readonly admission: Admission;
  private readonly tracker: StepTracker;
  private readonly startedAt = performance.now();
  /** Places that units passed over. A site can name any number of them. */
  private readonly skippedPlaces = new Set<string>();
  private stopped: ScanStop | undefined;

  constructor(
    readonly plan: Plan,
    private readonly steps: readonly Step[],
    vault: Vault,
    readonly results: () => Promise<Report>,
  ) {
    this.signal = this.abort.signal;
    this.redactor = redactorOf(plan);
    this.recorder = new Recorder(plan, this.redactor, vault);
    this.gate = gateOf(plan, this.signal, {
      onRefusal: (data) => this.observe({ kind: 'refusal', data }),
      onSecrets: (secrets) => this.redactor.learn(secrets),
      onSignInFailure: (reason) => this.stop(new ScanStop('fault', this.redactor.text(reason))),
    });
    this.scope = this.gate.scope;
    this.tracker = new StepTracker(steps, plan, this.recorder, this.outcomes);
    this.admission = new Admission(plan, (job, { place, reason }) => {
      // A secret that has been folded into a pattern can no longer be recognised and removed.
      const holdsSecret = this.redactor.text(job.place) !== job.place;
      this.cover(job, { status: 'skipped', place: holdsSecret ? job.place : place, reason });
    });
  }

  get progress(): Progress {
    const elapsed = Math.round(performance.now() - this.startedAt);
    return { ...this.gate.traffic, elapsed_ms: elapsed, steps: this.tracker.progress };
  }

  /** Resolves when the work is over, however it ended. It never rejects. */
  async run(): Promise<Ending> {
    const { plan, recorder } = this;
    recorder.event({ type: 'scan_started', targets: this.redactor.value(plan.targets), steps: plan.steps });
    for (const notice of plan.notices) recorder.notice(notice);
    this.guard(() => {
      const targets = plan.targets.map(parseTarget);
      for (const step of this.steps) step.start(targets, this);
      this.tracker.settle(this);
    });

    await this.scheduler.idle();
    if (this.stopped) this.tracker.abandon(this.stopped.message);
    const ending = this.outcomes.ending(this.stopped);
    recorder.event({ type: 'scan_finished', ...ending });
    this.abort.abort(new ScanStop('limit', 'The scan is over'));
    await this.gate.close().catch(() => {});
    return ending;
  }

  /** Interrupts the running units and starts no more. The first reason stands. */
  stop(reason: ScanStop): void {
    if (this.signal.aborted) return;
    this.stopped = reason;
    this.scheduler.stop();
    this.abort.abort(reason);
  }

  enqueue<Input>(task: Task<Input>, input: Input): void {
    const job = this.admission.admit(task, input);
    if (!job) return;
    this.tracker.opened(job);
    this.recorder.unit(job, 'pending');
    this.scheduler.add(job);
  }

  observe(observation: Observation): void {
    if (!this.recorder.observation(observation)) return;
    for (const step of this.steps) step.onObservation?.(observation, this);
  }

  share(lead: Lead): void {
    for (const step of this.steps) step.onLead?.(lead, this);
  }

  cover(job: Job, { status, reason, place = job.place, checks = job.task.checks }: CoverageNote): void {
    const step = job.task.step;
    const isAside = status === 'skipped' && place !== job.place;
    if (isAside && this.skippedPlaces.size < LIMITS.refusalsListed) this.skippedPlaces.add(place);
    const listed = isAside && !this.skippedPlaces.has(place) ? 'Further places' : place;
    const checksRun = this.plan.steps.includes(step) ? [...checks] : [];
    this.outcomes.add(
      this.recorder.coverage({ step, checks: checksRun, place: listed, status, reason: reason ?? null }),
    );
  }

  advance(job: Job, amount: number): void {
    this.tracker.advanced(job, amount);
  }

  private async runJob(job: Job): Promise<void> {
    await new RunningUnit(job, this).run().catch((error: unknown) => this.fail(error));
    this.tracker.closed(job);
    if (!this.stopped) this.guard(() => this.tracker.settle(this));
  }

  private guard(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.fail(error);
    }
  }

  private fail(error: unknown): void {
    this.stop(new ScanStop('fault', `An error in Parapet: ${this.redactor.text(messageOf(error))}`));
  }
}
