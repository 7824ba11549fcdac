import type { Exchange } from '../../platform/callbacks/exchange.js';
import type { Gate } from '../../platform/net/gate.js';
import type { Scope } from '../../platform/net/scope.js';
import { parseTarget } from '../../platform/net/target.js';
import { Traffic } from '../../platform/net/traffic.js';
import { keyOf } from '../../platform/store/sql.js';
import type { Vault } from '../../platform/store/vault.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import type { StepId } from '../../shared/catalogue/steps.js';
import type { Observation, Withheld } from '../../shared/contracts/observations.js';
import type { Report } from '../../shared/contracts/report.js';
import type { Progress } from '../../shared/contracts/scan.js';
import type { Redactor } from '../../shared/redaction/redact.js';
import { messageOf } from '../../shared/support/errors.js';
import { listSome } from '../../shared/support/text.js';
import type { Knowledge } from '../intel/knowledge.js';
import type { KnownRoutes } from '../places/route.js';
import { Admission } from './admission.js';
import type { Batch } from './batch.js';
import { Callbacks } from './callbacks.js';
import { HostClocks } from './host-clocks.js';
import { Notebook } from './notebook.js';
import { type Ending, Outcomes } from './outcomes.js';
import type { Part } from './part.js';
import type { Plan } from './plan.js';
import { SKIPPED_BY_USER, skipsCheck, subjectsOf } from './plan.js';
import { gateOf, redactorOf } from './plan-gate.js';
import { awaitTargets } from './readiness.js';
import { Recorder, type ScheduledUnit } from './recorder.js';
import { OrderedHttp, RequestOrder } from './request-order.js';
import { type Covered, DISMISSED, RunningUnit, type ScanContext } from './running-unit.js';
import { Scheduler } from './scheduler.js';
import type { EarlierWork, Retester, WebSupport } from './services.js';
import { REASON_CODES } from './services.js';
import type { CoverageNote, DiscoveryKind, Lead, Step, StepContext, Task } from './step.js';
import { StepTracker } from './step-tracker.js';
import { ScanStop } from './stop.js';
import { TimeLeft } from './time-left.js';
import { noticesOfWrites, sentWriteOf } from './write-log.js';

/** Shares of `--max-time`: from the first on all tasks share the hosts, and at the second, work that waits for others starts. */
const TIME_SHARES = { byValue: 0.25, beforeCatchUp: 0.6 };

/** The role of a run in a split scan. Empty for a scan that is not split. */
export interface RunRole {
  /** The run takes only this part's units, and sets no step's or scan's status. */
  part?: Part;
  /** The run follows the parts, and does the retests, the analysis and the final statuses. */
  isClosing?: boolean;
  /** How much of the time limit the parts have used. */
  spentMs?: number;
}

/** The work that the crawl pauses for when time runs short. It is empty until the crawl's running units have ended. */
interface CatchUp {
  units: Set<ScheduledUnit>;
  tasks: Set<Task<unknown> | undefined>;
  isGathering: boolean;
}

interface RunServices {
  vault: Vault;
  exchange: Exchange;
  knownRoutes: KnownRoutes;
  knowledge: Knowledge;
  web: WebSupport;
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
  private readonly waiting = new Map<DiscoveryKind, ScheduledUnit[]>();
  private catchUp: CatchUp | undefined;
  private readonly order: RequestOrder;
  private readonly timeLeft: TimeLeft;
  private readonly admission: Admission;
  private readonly tasks: Map<string, Task<unknown>>;
  private readonly clocks: HostClocks;
  private readonly tracker: StepTracker;
  private readonly retester: Retester;
  private readonly traffic = new Traffic();
  private startedAt = performance.now();
  /** Places that units passed over. A site can name any number of them. */
  private readonly skippedPlaces = new Set<string>();
  private readonly listedAsSkipped = new Set<string>();
  private firstStop: ScanStop | undefined;
  private cookiesRegained: Promise<void> | undefined;
  /** Digests of the units of earlier runs, with their whole inputs. */
  private readonly recalledInputs = new Set<string>();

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
    this.tasks = new Map(steps.flatMap((step) => step.tasks).map((task) => [task.id, task]));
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
    this.admission = new Admission(plan, (unit, { place, reason }) => {
      // A secret inside a quota's URL pattern can no longer be recognised and removed.
      const holdsSecret = this.redactor.text(unit.place) !== unit.place;
      this.cover(unit, { status: 'skipped', place: holdsSecret ? unit.place : place, reason });
    });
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
    const { plan, recorder, role } = this;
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
      this.resumeUnits(earlier);
      const targets = plan.targets.map(parseTarget);
      for (const step of plan.retests ? [] : this.steps) step.start(targets, this.ownContext);
      this.acceptHandovers(earlier);
      this.callbacks.deliverTo((followUp) => this.catching(() => this.enqueueStored(followUp)));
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
    const unit = this.admission.admit(task, input);
    if (!unit) return;
    if (!task.collects && this.areSkipped(task.checks)) {
      this.cover({ ...unit, key: null }, { status: 'skipped' });
      return;
    }
    if (!this.isOwn(task, input)) {
      this.recorder.handover(unit);
      return;
    }
    this.recorder.unit(unit, 'pending');
    this.schedule(unit, source);
  }

  releaseQuotas(unit: ScheduledUnit): void {
    this.admission.release(unit);
  }

  observe(observation: Observation): void {
    if (!this.recorder.observation(observation)) return;
    for (const step of this.tracker.consumersOf(observation.kind)) step.onObservation?.(observation, this);
  }

  share(lead: Lead): void {
    this.web.noteCookiePage(lead, this);
    for (const step of this.tracker.consumersOf(lead.kind)) step.onLead?.(lead, this);
  }

  cover(
    unit: Covered,
    { status, reason, code, place = unit.place, checks = unit.task.checks }: CoverageNote,
  ): void {
    const step = unit.task.step;
    if (this.plan.skippedChecks.length > 0) {
      for (const check of checks) if (skipsCheck(this.plan, check)) this.coverSkipped(step, check);
      if (this.areSkipped(checks) && !unit.task.collects) return;
    }
    const isOtherPlace = status === 'skipped' && place !== unit.place;
    if (isOtherPlace && this.skippedPlaces.size < LIMITS.refusalsListed) this.skippedPlaces.add(place);
    const listed = isOtherPlace && !this.skippedPlaces.has(place) ? 'Further places' : place;
    const checksRun = this.plan.steps.includes(step) ? checks.filter((id) => !skipsCheck(this.plan, id)) : [];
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

  advance(unit: ScheduledUnit, amount: number): void {
    this.tracker.advanced(unit, amount);
    this.timeLeft.of(unit.task).done += amount;
  }

  private areSkipped(checks: readonly string[]): boolean {
    return checks.length > 0 && checks.every((id) => skipsCheck(this.plan, id));
  }

  private coverSkipped(step: StepId, check: string): void {
    if (!this.plan.steps.includes(step) || this.listedAsSkipped.has(`${step} ${check}`)) return;
    this.listedAsSkipped.add(`${step} ${check}`);
    const note = { place: 'All targets', status: 'skipped', reason: SKIPPED_BY_USER } as const;
    this.outcomes.add(this.recorder.coverage({ step, checks: [check], ...note }, null));
  }

  /** For units that every part of a split scan derives by itself, so that none is handed over. */
  private get ownContext(): StepContext {
    const enqueue: StepContext['enqueue'] = (task, input) => {
      if (this.isOwn(task, input)) this.enqueue(task, input);
    };
    return { plan: this.plan, scope: this.scope, notes: this.notes, enqueue };
  }

  private isOwn<Input>(task: Task<Input>, input: Input): boolean {
    const { part } = this.role;
    return !part || part.ownerOf(task, input) === part.index;
  }

  /** A step's last work draws on all that came before it, so it runs again if this run has added to that. */
  private get finalContext(): StepContext {
    const enqueue: StepContext['enqueue'] = (task, input) => {
      if (!this.isOwn(task, input)) return;
      if (!this.recalledInputs.has(keyOf(task.id, JSON.stringify(input)))) this.admission.forget(task, input);
      this.enqueue(task, input);
    };
    return { ...this.ownContext, enqueue };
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

  /** Schedules the units that an earlier run left unfinished. */
  private resumeUnits(earlier: EarlierWork): void {
    for (const { key, task: id, input, checkpoint, isDone } of earlier.units) {
      const own = this.ownUnit(id, input);
      if (!own) continue;
      this.recalledInputs.add(keyOf(id, JSON.stringify(input)));
      const unit = this.admission.readmit(own.task, own.input, checkpoint !== DISMISSED);
      if (isDone) this.tracker.recall(unit);
      // It keeps its stored key, which an earlier version may have made in another way.
      else this.schedule({ ...unit, key, checkpoint });
    }
    // For steps that were added since. The others propose units that are known already.
    const work = this.ownContext;
    for (const observation of earlier.observations.values()) {
      for (const step of this.tracker.consumersOf(observation.kind)) step.onObservation?.(observation, work);
    }
  }

  private acceptHandovers({ handovers }: EarlierWork): void {
    for (const handover of handovers) this.enqueueStored(handover);
  }

  private enqueueStored({ task, input }: { task: string; input?: unknown }): void {
    const own = this.ownUnit(task, input);
    if (own) this.enqueue(own.task, own.input);
  }

  private ownUnit(taskId: string, stored: unknown): Pick<ScheduledUnit, 'task' | 'input'> | undefined {
    const task = this.tasks.get(taskId);
    const input = task?.input.parse(stored);
    return task && this.isOwn(task, input) ? { task, input } : undefined;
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

  schedule(unit: ScheduledUnit, source?: Task<unknown>): void {
    this.tracker.opened(unit);
    this.timeLeft.opened(unit, source);
    const followsCatchUp = this.catchUp?.tasks.has(source);
    if (followsCatchUp || this.catchUp?.isGathering) this.catchUpWith(unit);
    else if (!unit.waitsFor) this.scheduler.add(unit);
    else if (this.waiting.has(unit.waitsFor)) this.waiting.get(unit.waitsFor)?.push(unit);
    else this.waiting.set(unit.waitsFor, [unit]);
  }

  private startWaiting(): void {
    for (const [kind, units] of this.waiting)
      if (!this.tracker.isProducing(kind)) for (const unit of units.splice(0)) this.scheduler.add(unit);
  }

  /** With a time limit, no step may be starved by those that come before it. */
  private spreadTime(): NodeJS.Timeout[] {
    const leftMs = this.endsAt - performance.now();
    if (!Number.isFinite(leftMs)) return [];
    const pauseCrawl = (): void => {
      this.catchUp = { units: new Set(), tasks: new Set(), isGathering: false };
      this.scheduler.pause(this.tracker.tasksProducing('request_template'));
      this.catching(() => this.goOnCatchingUp());
    };
    return [
      setTimeout(() => this.order.share(), TIME_SHARES.byValue * leftMs),
      setTimeout(pauseCrawl, TIME_SHARES.beforeCatchUp * leftMs),
    ];
  }

  /** Writes must not run beside the crawl, so it goes on only when they have ended. */
  private goOnCatchingUp(ended?: ScheduledUnit): void {
    const { catchUp } = this;
    if (!catchUp || this.stopped) return;
    if (catchUp.units.size === 0) {
      const crawling = this.tracker.tasksProducing('request_template');
      if (crawling.some((task) => this.timeLeft.of(task).running > 0)) return;
      catchUp.isGathering = true;
      // Those that wait for pages are paused with the crawl, and could never catch up.
      for (const [kind, units] of this.waiting)
        if (kind !== 'page') for (const unit of units.splice(0)) this.catchUpWith(unit);
      this.tracker.finishEarly(this.finalContext);
      catchUp.isGathering = false;
    } else if (ended) catchUp.units.delete(ended);
    if (catchUp.units.size > 0) return;
    this.catchUp = undefined;
    this.scheduler.pause([]);
  }

  private catchUpWith(unit: ScheduledUnit): void {
    this.catchUp?.units.add(unit);
    this.catchUp?.tasks.add(unit.task);
    this.scheduler.add(unit);
  }

  private settle(): void {
    this.tracker.settle(this.finalContext);
    this.startWaiting();
  }

  private async runUnit(unit: ScheduledUnit, giveWay: () => Promise<void>): Promise<void> {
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
    this.catching(() => this.goOnCatchingUp(unit));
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
