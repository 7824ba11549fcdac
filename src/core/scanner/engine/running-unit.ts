import { ExternalError } from '../../platform/external/errors.js';
import { NetError, RefusedError, refusalOf } from '../../platform/net/errors.js';
import type { Gate } from '../../platform/net/gate.js';
import type { Scope } from '../../platform/net/scope.js';
import { WithheldError } from '../../platform/net/writes/policy.js';
import type { Observation, Withheld } from '../../shared/contracts/observations.js';
import type { Report } from '../../shared/contracts/report.js';
import type { Redactor } from '../../shared/redaction/redact.js';
import { messageOf } from '../../shared/support/errors.js';
import type { Knowledge } from '../intel/knowledge.js';
import { controlOf, FirstResponses } from '../web/classifier/record-control.js';
import { applicable, type Check, type CheckInfo, type Detection } from './check.js';
import type { Notebook } from './notebook.js';
import type { Plan } from './plan.js';
import type { Job, Recorder } from './recorder.js';
import type { CoverageNote, Lead, StepContext, Task, Unit } from './step.js';
import { ScanStop } from './stop.js';

/** The work that a note of coverage is about. With a key, the note is dropped if that unit runs again. */
export type Covered = Pick<Job, 'task' | 'place'> & { key: string | null };

/** What the units of one scan share. */
export interface Site extends StepContext {
  gate: Gate;
  signal: AbortSignal;
  redactor: Redactor;
  recorder: Recorder;
  knowledge: Knowledge;
  observe(observation: Observation): void;
  share(lead: Lead): void;
  cover(job: Covered, note: CoverageNote): void;
  withhold(job: Job, write: Withheld): void;
  advance(job: Job, amount: number): void;
  results(): Promise<Report>;
  endsAt: number;
}

/** Runs one job. What it yields is held back until it ends or checkpoints, so that it commits together. */
export class RunningUnit implements Unit {
  readonly plan: Plan;
  readonly scope: Scope;
  readonly notes: Notebook;
  readonly gate: Gate;
  readonly http: FirstResponses;
  readonly endsAt: number;
  readonly redactor: Redactor;
  readonly knowledge: Knowledge;
  readonly resumesFrom: unknown;
  readonly onlyChecks = undefined;
  private held: (() => void)[] = [];
  private hasCovered = false;
  private advanced = 0;
  private lastCheckpoint: unknown;

  constructor(
    private readonly job: Job,
    private readonly site: Site,
    readonly signal: AbortSignal = site.signal,
  ) {
    this.plan = site.plan;
    this.scope = site.scope;
    this.notes = site.notes;
    this.gate = site.gate;
    this.http = new FirstResponses(site.gate.http);
    this.endsAt = site.endsAt;
    this.redactor = site.redactor;
    this.knowledge = site.knowledge;
    this.resumesFrom = job.checkpoint ?? null;
    this.lastCheckpoint = this.resumesFrom;
  }

  async run(): Promise<void> {
    let isInterrupted = false;
    try {
      this.signal.throwIfAborted();
      await this.job.task.run(this.job.input, this);
      if (!this.hasCovered) this.cover({ status: 'completed' });
    } catch (error) {
      isInterrupted = this.signal.aborted;
      this.coverFailure(error);
    }
    if (!isInterrupted) this.advance(this.job.size);
    this.release();
    this.site.recorder.unit(
      this.job,
      isInterrupted ? 'interrupted' : 'done',
      isInterrupted ? this.lastCheckpoint : null,
    );
  }

  enqueue<Input>(task: Task<Input>, input: Input): void {
    this.held.push(() => this.site.enqueue(task, input));
  }

  observe(observation: Observation): void {
    this.held.push(() => this.site.observe(observation));
  }

  observeProvisionally(observation: Observation): void {
    this.held.push(() => this.site.recorder.observation(observation, true));
  }

  withhold(write: Withheld): void {
    this.held.push(() => this.site.withhold(this.job, write));
  }

  unwithhold(id: string): void {
    this.held.push(() => this.site.recorder.unwithheld(id));
  }

  judge<Subject>(checks: readonly Check<Subject>[], subject: Subject): void {
    // A step that only supports another collects for it, and reports nothing of its own.
    if (!this.plan.steps.includes(this.job.task.step)) return;
    for (const check of applicable(checks, subject)) {
      try {
        for (const found of check.judge(subject)) this.report(check, found);
      } catch (error) {
        const note: CoverageNote = { status: 'failed', reason: internalError(error), checks: [check.id] };
        this.held.push(() => this.site.cover(this.job, note));
      }
    }
  }

  report(check: CheckInfo, detection: Detection): void {
    if (!this.plan.steps.includes(this.job.task.step)) return;
    const { recorder } = this.site;
    const control = () => controlOf(detection, this.http.kept, this.notes);
    this.held.push(() => recorder.detection(this.job, check, recorder.asStored(check, detection), control));
  }

  share(lead: Lead): void {
    this.held.push(() => this.site.share(lead));
  }

  cover(note: CoverageNote): void {
    if (note.place === undefined) this.hasCovered = true;
    this.held.push(() => this.site.cover(this.job, note));
  }

  results(): Promise<Report> {
    return this.site.results();
  }

  notice(message: string): void {
    this.held.push(() => this.site.recorder.notice(message));
  }

  advance(amount: number): void {
    const counted = Math.min(amount, this.job.size - this.advanced);
    this.advanced += counted;
    this.site.advance(this.job, counted);
  }

  checkpoint(state: unknown): void {
    this.lastCheckpoint = state;
    this.release();
    this.site.recorder.unit(this.job, 'pending', state);
  }

  private release(): void {
    for (const action of this.held.splice(0)) action();
  }

  private coverFailure(error: unknown): void {
    if (this.signal.aborted) {
      if (!this.hasCovered) this.cover({ status: 'partial', reason: messageOf(this.signal.reason) });
    } else if (error instanceof WithheldError) {
      this.withhold({ ...error.withheld, found_on: null });
      this.cover({ status: 'skipped', reason: error.denial.reason });
    } else if (error instanceof RefusedError) {
      this.observe({ kind: 'refusal', data: refusalOf(error.place, error.denial, null) });
      this.cover({ status: error.denial.planned ? 'skipped' : 'failed', reason: error.message });
    } else {
      this.cover({ status: 'failed', reason: reasonOfFailure(error, this.signal) });
    }
  }
}

export function reasonOfFailure(error: unknown, signal: AbortSignal): string {
  if (signal.aborted) return messageOf(signal.reason);
  const isExpected = [NetError, RefusedError, ExternalError, ScanStop].some((kind) => error instanceof kind);
  return isExpected ? messageOf(error) : internalError(error);
}

function internalError(error: unknown): string {
  return `An error in Parapet: ${messageOf(error)}`;
}
