import type { Exchange } from '../../platform/callbacks/exchange.js';
import type { Gate } from '../../platform/net/gate.js';
import type { Exchanged } from '../../platform/net/http/exchanged.js';
import type { Scope } from '../../platform/net/scope.js';
import { parseTarget } from '../../platform/net/target.js';
import { Traffic } from '../../platform/net/traffic.js';
import type { Vault } from '../../platform/store/vault.js';
import type { Observation, Withheld } from '../../shared/contracts/observations.js';
import type { Report } from '../../shared/contracts/report.js';
import type { Progress } from '../../shared/contracts/scan.js';
import type { Redactor } from '../../shared/redaction/redact.js';
import { messageOf } from '../../shared/support/errors.js';
import { listSome } from '../../shared/support/text.js';
import type { Knowledge } from '../intel/knowledge.js';
import type { KnownRoutes } from '../places/route.js';
import { Agenda } from './agenda.js';
import type { Batch } from './batch.js';
import { Callbacks } from './callbacks.js';
import { CoverageLog } from './coverage-log.js';
import { HostClocks } from './host-clocks.js';
import { Intake } from './intake.js';
import { Notebook } from './notebook.js';
import { type Ending, Outcomes } from './outcomes.js';
import type { Part } from './part.js';
import type { Plan } from './plan.js';
import { mayWrite, subjectsOf } from './plan.js';
import { gateOf, redactorOf } from './plan-gate.js';
import { awaitTargets } from './readiness.js';
import { Recorder, type ScheduledUnit } from './recorder.js';
import { OrderedHttp, RequestOrder } from './request-order.js';
import type { Covered, ScanContext } from './running-unit.js';
import { RunningUnit } from './running-unit.js';
import type { GiveWay } from './scheduler.js';
import { Scheduler } from './scheduler.js';
import type { EarlierWork, Retester, WebSupport } from './services.js';
import type { CoverageNote, Lead, Step, Task } from './step.js';
import { StepTracker } from './step-tracker.js';
import { ScanStop } from './stop.js';
import { TimeLeft } from './time-left.js';
import { noticesOfWrites, sentWriteOf } from './write-log.js';

/**
 * Shares of `--max-time`: from the first on all tasks share the hosts, at the second, work that waits for others starts,
 * and at the third, the crawl's long units make way for it.
 */
const TIME_SHARES = { byValue: 0.25, beforeCatchUp: 0.6, beforeHurry: 0.7 };

/** The role of a run in a split scan. Empty for a scan that is not split. */
export interface RunRole {
  /** The run takes only this part's units, and sets no step's or scan's status. */
  part?: Part;
  /** The run follows the parts, and does the retests, the analysis and the final statuses. */
  isClosing?: boolean;
  /** How much of the time limit the parts have used. */
  spentMs?: number;
}

interface RunServices {
  vault: Vault;
  exchange: Exchange;
  knownRoutes: KnownRoutes;
  knowledge: Knowledge;
  web: WebSupport;
  onExchange(exchange: Exchanged): void;
  retesterOf(scan: ScanContext): Retester;
  /** Commits what has been found until now, and gives the report. */
  results(): Promise<Report>;
}

/** The work of one scan: it runs units and gathers their results, for the caller to commit. */
export class ScanRun implements ScanContext {
  readonly gate: Gate;
  readonly callbacks: Callbacks;
  readonly scope: Scope;
  readonly notes: Notebook;
  readonly signal: AbortSignal;
  readonly endsAt: number;
  readonly redactor: Redactor;
  readonly recorder: Recorder;
  readonly knowledge: Knowledge;
  readonly web: WebSupport;
  private readonly abort = new AbortController();
  private readonly outcomes: Outcomes;
  private readonly scheduler = new Scheduler<ScheduledUnit>((unit, giveWay) => this.runUnit(unit, giveWay));
  private readonly agenda: Agenda;
  private readonly order: RequestOrder;
  private readonly timeLeft: TimeLeft;
  private readonly intake: Intake;
  private readonly coverage: CoverageLog;
  private readonly clocks: HostClocks;
  private readonly tracker: StepTracker;
  private readonly retester: Retester;
  private readonly traffic = new Traffic((exchange) => this.services.onExchange(exchange));
  private startedAt = performance.now();
  private firstStop: ScanStop | undefined;
  private cookiesRegained: Promise<void> | undefined;

  constructor(
    readonly plan: Plan,
    private readonly steps: readonly Step[],
    private readonly services: RunServices,
    private readonly role: RunRole = {},
  ) {
    this.knowledge = services.knowledge;
    this.web = services.web;
    const crawl = steps.find(({ isCrawl }) => isCrawl)?.id;
    this.outcomes = new Outcomes(crawl);
    this.order = new RequestOrder(plan);
    this.timeLeft = new TimeLeft(({ step }) => step === crawl);
    this.signal = this.abort.signal;
    this.endsAt = performance.now() + 1000 * (plan.maxTimeSeconds ?? Infinity) - (role.spentMs ?? 0);
    this.clocks = new HostClocks(plan.hostTimeSeconds, this.signal);
    this.redactor = redactorOf(plan);
    this.recorder = new Recorder(plan, this.redactor, services.vault, services.knownRoutes, this.web);
    this.notes = new Notebook((note) => this.recorder.note(note));
    this.gate = this.openGate();
    this.scope = this.gate.scope;
    this.callbacks = new Callbacks(this, services.exchange);
    this.retester = services.retesterOf(this);
    this.tracker = new StepTracker(
      steps,
      plan,
      this.recorder,
      this.outcomes,
      (step) => this.retester.start(step, this.outcomes.isThorough(step)),
      !role.part,
    );
    this.coverage = new CoverageLog(plan, this.recorder, this.outcomes, this.notes);
    this.intake = new Intake(this, steps, this.tracker, role.part);
    this.agenda = new Agenda(this.scheduler, this.tracker, this.timeLeft, mayWrite(plan));
  }

  get progress(): Progress {
    const now = performance.now();
    const leftMs = this.signal.aborted ? null : this.timeLeft.sample(now);
    const { requests, connects } = this.traffic;
    return {
      requests,
      connects,
      elapsed_ms: Math.round(now - this.startedAt),
      left_ms: leftMs && Math.round(Math.max(0, Math.min(leftMs, this.endsAt - now))),
      steps: this.tracker.progress,
    };
  }

  get stopped(): ScanStop | undefined {
    return this.firstStop;
  }

  /** For the last step. By then it is known which earlier findings were not retested, and they count too. */
  results(): Promise<Report> {
    this.retester.close(this.stopped?.message);
    return this.services.results();
  }

  takeBatch(): Batch {
    const batch = this.recorder.takeBatch();
    batch.contacts = this.traffic.takeContacts();
    return batch;
  }

  /** Resolves when the work is over, however it ended. It never rejects. */
  async run(earlier: EarlierWork): Promise<Ending> {
    const { plan, recorder, role, intake } = this;
    recorder.event({
      type: 'scan_started',
      targets: this.redactor.value(subjectsOf(plan)),
      steps: plan.steps,
    });
    for (const notice of [...plan.notices, ...noticesOfWrites(plan)]) recorder.notice(notice);
    this.catching(() => this.recall(earlier));
    await this.callbacks.open();
    if (plan.waitSeconds !== null && !role.isClosing) await this.awaitTargets();
    this.catching(() => {
      intake.resume(earlier);
      const targets = plan.targets.map(parseTarget);
      for (const step of plan.retests ? [] : this.steps) step.start(targets, intake.ownContext);
      for (const handover of earlier.handovers) intake.enqueueStored(handover);
      this.callbacks.deliverTo((followUp) => this.catching(() => intake.enqueueStored(followUp)));
      // Steps that the parts had finished before a stop are finished.
      if (!this.stopped || role.isClosing) this.settle();
    });
    const timers = this.spreadTime();
    await this.scheduler.idle();
    this.callbacks.deliverTo(undefined);
    if (this.callbacks.notice) recorder.notice(this.callbacks.notice);
    for (const timer of timers) clearTimeout(timer);
    if (this.stopped) this.tracker.abandon(this.stopped.message);
    this.retester.close(this.stopped?.message);
    const ending = this.outcomes.ending(this.stopped);
    if (!role.part) recorder.event({ type: 'scan_finished', status: ending.status, reason: ending.reason });
    this.abort.abort(new ScanStop('limit', 'The scan is over'));
    await Promise.allSettled([this.gate.close(), this.callbacks.close()]);
    return ending;
  }

  /** Interrupts the running units and starts no more. The first reason is kept. */
  stop(reason: ScanStop): void {
    if (this.signal.aborted) return;
    this.firstStop = reason;
    this.scheduler.stop();
    this.abort.abort(reason);
  }

  enqueue<Input>(task: Task<Input>, input: Input, source?: Task<unknown>): void {
    this.intake.enqueue(task, input, source);
  }

  releaseQuotas(unit: ScheduledUnit): void {
    this.intake.releaseQuotas(unit);
  }

  observe(observation: Observation): void {
    if (!this.recorder.observation(observation)) return;
    for (const step of this.tracker.consumersOf(observation.kind)) step.onObservation?.(observation, this);
  }

  share(lead: Lead): void {
    this.web.noteCookiePage(lead, this);
    for (const step of this.tracker.consumersOf(lead.kind)) step.onLead?.(lead, this);
  }

  cover(unit: Covered, note: CoverageNote): void {
    this.coverage.cover(unit, note);
  }

  withhold(unit: ScheduledUnit, write: Withheld): void {
    this.coverage.withhold(unit, write);
  }

  schedule(unit: ScheduledUnit, source?: Task<unknown>): void {
    this.tracker.opened(unit);
    this.timeLeft.opened(unit, source);
    this.agenda.add(unit, source);
  }

  isOverdue({ task }: ScheduledUnit): boolean {
    return this.agenda.isOverdue(task);
  }

  advance(unit: ScheduledUnit, amount: number): void {
    this.tracker.advanced(unit, amount);
    this.timeLeft.of(unit.task).done += amount;
  }

  private openGate(): Gate {
    return gateOf(this.plan, this.signal, this.traffic, {
      onRefusal: (data) => this.observe({ kind: 'refusal', data }),
      // A write is logged at once, because a unit that is cut off has still sent it.
      onWrite: (write) =>
        this.recorder.observation({ kind: 'leftover', data: sentWriteOf(write, this.redactor) }),
      notes: this.notes,
      signalOf: (host) => this.clocks.signalOf(host),
      sessionOf: (identity, gate) =>
        this.web.sessionOf(identity, this.plan, {
          gate,
          onFailure: (error) =>
            this.stop(new ScanStop('fault', this.redactor.text(error.describe(identity.name)), error)),
          onSecrets: (secrets) => this.redactor.learn(secrets),
        }),
    });
  }

  private recall(earlier: EarlierWork): void {
    this.recorder.recall(earlier);
    this.notes.recall(earlier.notes);
    this.traffic.requests = earlier.progress.requests;
    this.traffic.connects = earlier.progress.connects;
    this.startedAt -= earlier.progress.elapsed_ms;
    for (const coverage of earlier.coverage) this.outcomes.add(coverage, coverage.code);
    for (const { kind, data } of earlier.observations.values())
      if (kind === 'origin') this.scope.admit(data.origin, data.redirected_from);
  }

  private async awaitTargets(): Promise<void> {
    try {
      const notReady = await awaitTargets(this.plan, () => this.openGate(), this.signal, this.role.part);
      if (notReady.length > 0)
        this.recorder.notice(
          `Still not ready after ${this.plan.waitSeconds} s (--wait): ${listSome(notReady, 3)}.`,
        );
    } catch (error) {
      this.fail(error);
    }
  }

  /** With a time limit, no step may be starved by those that come before it. */
  private spreadTime(): NodeJS.Timeout[] {
    const leftMs = this.endsAt - performance.now();
    if (!Number.isFinite(leftMs)) return [];
    const startLastWork = (): void =>
      this.tracker.finishEarly(this.intake.finalContext, (step) => this.retester.startEarly(step));
    const pauseCrawl = (): void => {
      if (!this.stopped) this.agenda.pauseCrawl(startLastWork);
    };
    return [
      setTimeout(() => this.order.share(), TIME_SHARES.byValue * leftMs),
      setTimeout(() => this.catching(pauseCrawl), TIME_SHARES.beforeCatchUp * leftMs),
      setTimeout(() => this.agenda.hurryCrawl(), TIME_SHARES.beforeHurry * leftMs),
    ];
  }

  private settle(): void {
    this.tracker.settle(this.intake.finalContext);
    this.agenda.startWaiting();
  }

  private async runUnit(unit: ScheduledUnit, giveWay: GiveWay): Promise<void> {
    this.timeLeft.started(unit.task);
    // Cookies are fetched only once a host needs them: a run that has only the analysis left sends nothing.
    if (unit.host !== '')
      this.cookiesRegained ??= this.web.regainCookies(this.notes, this.gate.http, this.role.part);
    await this.cookiesRegained;
    const running = this.clocks.time(unit.host, () => {
      if (unit.run) return unit.run().then(() => this.advance(unit, 1));
      const signal = this.clocks.signalOf(unit.host);
      const http = new OrderedHttp(
        this.gate.http,
        this.order,
        unit.task,
        this.timeLeft.of(unit.task),
        signal,
      );
      return new RunningUnit(unit, this, http, signal, giveWay).run();
    });
    await running.catch((error: unknown) => this.fail(error));
    this.tracker.closed(unit);
    this.timeLeft.ended(unit.task);
    if (!this.stopped) this.catching(() => this.agenda.goOnCatchingUp(unit));
    if (!this.stopped) this.catching(() => this.settle());
  }

  private catching(action: () => void): void {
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
