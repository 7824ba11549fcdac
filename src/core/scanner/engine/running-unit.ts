import { ExternalError } from '../../platform/external/errors.js';
import { NetError, RefusedError, refusalOf } from '../../platform/net/errors.js';
import type { Gate } from '../../platform/net/gate.js';
import type { Burst, Sender, SendOptions } from '../../platform/net/http/send-options.js';
import { SentBy } from '../../platform/net/http/sent-by.js';
import { HttpWrapper } from '../../platform/net/http/wrapper.js';
import type { HttpRequest, HttpResponse } from '../../platform/net/http-message.js';
import type { Scope } from '../../platform/net/scope.js';
import { WithheldError } from '../../platform/net/writes/policy.js';
import type { Observation, Withheld } from '../../shared/contracts/observations.js';
import type { Report } from '../../shared/contracts/report.js';
import type { Redactor } from '../../shared/redaction/redact.js';
import { messageOf } from '../../shared/support/errors.js';
import type { Knowledge } from '../intel/knowledge.js';
import { type Callbacks, NoListener } from './callbacks.js';
import { applicable, type Check, type CheckInfo, type Detection } from './check.js';
import type { Notebook } from './notebook.js';
import { type Plan, skipsCheck } from './plan.js';
import type { Recorder, ScheduledUnit } from './recorder.js';
import type { OrderedHttp } from './request-order.js';
import type { GiveWay } from './scheduler.js';
import type { WebSupport } from './services.js';
import { type CoverageNote, type Lead, type StepContext, senderOf, type Task, type Unit } from './step.js';
import { ScanStop } from './stop.js';

/** The work that a note of coverage is about. With a key, the note is dropped if that unit runs again. */
export type Covered = Pick<ScheduledUnit, 'task' | 'place'> & { key: string | null };

/** What the units of one scan share. */
export interface ScanContext extends StepContext {
  gate: Gate;
  callbacks: Callbacks;
  signal: AbortSignal;
  redactor: Redactor;
  recorder: Recorder;
  knowledge: Knowledge;
  web: WebSupport;
  enqueue<Input>(task: Task<Input>, input: Input, source?: Task<unknown>): void;
  schedule(unit: ScheduledUnit, source?: Task<unknown>): void;
  releaseQuotas(unit: ScheduledUnit): void;
  observe(observation: Observation): void;
  share(lead: Lead): void;
  cover(unit: Covered, note: CoverageNote): void;
  withhold(unit: ScheduledUnit, write: Withheld): void;
  isOverdue(unit: ScheduledUnit): boolean;
  advance(unit: ScheduledUnit, amount: number): void;
  results(): Promise<Report>;
  endsAt: number;
}

/** The checkpoint of a dismissed unit. */
export const DISMISSED = 'dismissed';

const MAX_KEPT_RESPONSES = 4;

/** Keeps the first responses that a unit gets, among which is the ordinary one of whatever place it tests. */
class FirstResponses extends HttpWrapper {
  readonly kept: HttpResponse[] = [];

  send(request: HttpRequest, options?: SendOptions): Promise<HttpResponse> {
    const sent = this.http.send(request, options);
    if (this.kept.length >= MAX_KEPT_RESPONSES) return sent;
    return sent.then((response) => {
      if (this.kept.length < MAX_KEPT_RESPONSES) this.kept.push(response);
      return response;
    });
  }

  override sendBurst(urls: readonly URL[], options?: SendOptions): Promise<Burst> {
    return this.http.sendBurst(urls, options);
  }
}

/** Runs one unit. What it yields is held back until it ends or checkpoints, so that it commits together. */
export class RunningUnit implements Unit {
  readonly plan: Plan;
  readonly scope: Scope;
  readonly notes: Notebook;
  readonly gate: Gate;
  readonly callbacks: Callbacks;
  readonly http: FirstResponses;
  readonly sender: Sender;
  readonly endsAt: number;
  readonly redactor: Redactor;
  readonly knowledge: Knowledge;
  readonly resumesFrom: unknown;
  readonly onlyChecks = undefined;
  private held: (() => void)[] = [];
  private hasCovered = false;
  private isDismissed = false;
  private deferral: Promise<void> | undefined;
  private advanced = 0;
  private lastCheckpoint: unknown;

  constructor(
    private readonly unit: ScheduledUnit,
    private readonly scan: ScanContext,
    private readonly ordered: OrderedHttp,
    readonly signal: AbortSignal,
    private readonly giveWay: GiveWay,
  ) {
    this.plan = scan.plan;
    this.scope = scan.scope;
    this.notes = scan.notes;
    this.gate = scan.gate;
    this.callbacks = scan.callbacks;
    this.sender = senderOf(unit.task);
    this.http = new FirstResponses(new SentBy(ordered, this.sender));
    this.endsAt = scan.endsAt;
    this.redactor = scan.redactor;
    this.knowledge = scan.knowledge;
    this.resumesFrom = unit.checkpoint ?? null;
    this.lastCheckpoint = this.resumesFrom;
  }

  get isOverdue(): boolean {
    return this.scan.isOverdue(this.unit);
  }

  async run(): Promise<void> {
    let isInterrupted = false;
    try {
      this.signal.throwIfAborted();
      const hasBrowser = this.plan.browser !== 'off' && this.plan.browser !== null;
      if (this.unit.task.usesBrowser && hasBrowser) await this.ordered.awaitTab(this.unit.host);
      await this.unit.task.run(this.unit.input, this);
      if (!this.hasCovered) this.cover({ status: 'completed' });
    } catch (error) {
      isInterrupted = this.signal.aborted;
      this.coverFailure(error);
    }
    if (!isInterrupted) this.advance(this.unit.size);
    this.release();
    this.scan.recorder.unit(
      this.unit,
      isInterrupted ? 'interrupted' : 'done',
      isInterrupted ? this.lastCheckpoint : this.isDismissed ? DISMISSED : null,
    );
  }

  enqueue<Input>(task: Task<Input>, input: Input): void {
    this.held.push(() => this.scan.enqueue(task, input, this.unit.task));
  }

  defer(heldBytes: number): Promise<void> {
    this.ordered.defer();
    // What it has found is not kept waiting.
    if (this.held.length > 0 && !this.deferral) this.checkpoint(this.lastCheckpoint);
    this.deferral ??= this.giveWay(heldBytes);
    return this.deferral;
  }

  reuse(response: HttpResponse | undefined): HttpResponse | undefined {
    if (response) this.http.kept.push(response);
    return response;
  }

  alone<Result>(url: URL, work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    return this.ordered.alone(url, work, signal);
  }

  observe(observation: Observation): void {
    this.held.push(() => this.scan.observe(observation));
  }

  observeProvisionally(observation: Observation): void {
    this.held.push(() => this.scan.recorder.observation(observation, true));
  }

  withhold(write: Withheld): void {
    this.held.push(() => this.scan.withhold(this.unit, write));
  }

  unwithhold(id: string): void {
    this.held.push(() => this.scan.recorder.unwithheld(id));
  }

  judge<Subject>(checks: readonly Check<Subject>[], subject: Subject): void {
    // A step that only supports another collects for it, and reports nothing of its own.
    if (!this.plan.steps.includes(this.unit.task.step)) return;
    for (const check of applicable(checks, subject)) {
      try {
        for (const found of check.judge(subject)) this.report(check, found);
      } catch (error) {
        const note: CoverageNote = { status: 'failed', reason: internalError(error), checks: [check.id] };
        this.held.push(() => this.scan.cover(this.unit, note));
      }
    }
  }

  report(check: CheckInfo, detection: Detection): void {
    if (!this.plan.steps.includes(this.unit.task.step) || skipsCheck(this.plan, check.id)) return;
    const { recorder } = this.scan;
    const control = () => this.scan.web.controlOf(detection, this.http.kept, this.notes);
    this.held.push(() => recorder.detection(this.unit, check, recorder.asStored(check, detection), control));
  }

  share(lead: Lead): void {
    this.held.push(() => this.scan.share(lead));
  }

  cover(note: CoverageNote): void {
    if (note.place === undefined) this.hasCovered = true;
    this.held.push(() => this.scan.cover(this.unit, note));
  }

  dismiss(note: CoverageNote): void {
    this.hasCovered = true;
    this.isDismissed = true;
    this.cover(note);
    this.held.push(() => this.scan.releaseQuotas(this.unit));
  }

  results(): Promise<Report> {
    return this.scan.results();
  }

  notice(message: string): void {
    this.held.push(() => this.scan.recorder.notice(message));
  }

  advance(amount: number): void {
    const counted = Math.min(amount, this.unit.size - this.advanced);
    this.advanced += counted;
    this.scan.advance(this.unit, counted);
  }

  checkpoint(state: unknown): void {
    this.lastCheckpoint = state;
    this.release();
    this.scan.recorder.unit(this.unit, 'pending', state);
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
    } else if (error instanceof NoListener) {
      this.cover({ status: error.status, reason: error.message });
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
  const isExpected = [NetError, RefusedError, ExternalError, ScanStop, NoListener].some(
    (kind) => error instanceof kind,
  );
  return isExpected ? messageOf(error) : internalError(error);
}

function internalError(error: unknown): string {
  return `An error in Parapet: ${messageOf(error)}`;
}
