import type { Gate } from '../../platform/net/gate.js';
import type { Scope } from '../../platform/net/scope.js';
import { parseTarget } from '../../platform/net/target.js';
import { Traffic } from '../../platform/net/traffic.js';
import { keyOf } from '../../platform/store/sql.js';
import type { Vault } from '../../platform/store/vault.js';
import type { KnownRoutes } from '../../results/findings/known-routes.js';
import type { Role } from '../../results/scans/claim.js';
import type { Ending } from '../../results/scans/commit.js';
import type { EarlierFinding } from '../../results/scans/earlier-findings.js';
import type { EarlierWork } from '../../results/scans/earlier-work.js';
import { subjectsOf } from '../../results/scans/plan-apps.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import type { Observation, Withheld } from '../../shared/contracts/observations.js';
import type { Report } from '../../shared/contracts/report.js';
import type { Progress } from '../../shared/contracts/scan.js';
import type { Redactor } from '../../shared/redaction/redact.js';
import { messageOf } from '../../shared/support/errors.js';
import { listSome } from '../../shared/support/text.js';
import type { Knowledge } from '../intel/knowledge.js';
import { type RevisitJob, Revisits } from '../retest/retests.js';
import { noteCookiePage, regainCookies } from '../web/sign-in/cookie-pages.js';
import { Admission } from './admission.js';
import type { Batch } from './batch.js';
import { HostClocks } from './host-clocks.js';
import { Notebook } from './notebook.js';
import { Outcomes } from './outcomes.js';
import type { Plan } from './plan.js';
import { gateOf, redactorOf } from './plan-gate.js';
import { awaitTargets } from './readiness.js';
import { type Job, Recorder } from './recorder.js';
import { type Covered, RunningUnit, type Site } from './running-unit.js';
import { Scheduler } from './scheduler.js';
import type { CoverageNote, Lead, Step, StepContext, Task } from './step.js';
import { StepTracker } from './step-tracker.js';
import { ScanStop } from './stop.js';
import { entryOfWrite, noticesOfWrites } from './write-log.js';

/** The work of one scan: it runs units and gathers their results, for the caller to commit. */
export class ScanRun implements Site {
  readonly gate: Gate;
  readonly scope: Scope;
  readonly notes: Notebook;
  readonly signal: AbortSignal;
  readonly endsAt: number;
  readonly redactor: Redactor;
  readonly recorder: Recorder;
  private readonly abort = new AbortController();
  private readonly outcomes = new Outcomes();
  private readonly scheduler = new Scheduler<Job | RevisitJob>((job) => this.runJob(job));
  private readonly waiting: Job[] = [];
  private readonly admission: Admission;
  private readonly tasks: Map<string, Task<unknown>>;
  private readonly clocks: HostClocks;
  private readonly tracker: StepTracker;
  private readonly revisits: Revisits;
  private readonly traffic = new Traffic();
  private startedAt = performance.now();
  /** Places that units passed over. A site can name any number of them. */
  private readonly skippedPlaces = new Set<string>();
  private firstStop: ScanStop | undefined;
  private cookiesRegained: Promise<void> | undefined;
  /** Digests of the units of earlier runs, with their whole inputs. */
  private readonly recalledInputs = new Set<string>();

  constructor(
    readonly plan: Plan,
    private readonly steps: readonly Step[],
    vault: Vault,
    earlierFindings: readonly EarlierFinding[],
    knownRoutes: KnownRoutes,
    readonly knowledge: Knowledge,
    private readonly committedResults: () => Promise<Report>,
    private readonly role: Role = {},
  ) {
    this.signal = this.abort.signal;
    this.endsAt = performance.now() + 1000 * (plan.maxTimeSeconds ?? Infinity) - (role.spentMs ?? 0);
    this.clocks = new HostClocks(plan.hostTimeSeconds, this.signal);
    this.tasks = new Map(steps.flatMap((step) => step.tasks).map((task) => [task.id, task]));
    this.redactor = redactorOf(plan);
    this.recorder = new Recorder(plan, this.redactor, vault, knownRoutes);
    this.notes = new Notebook((note) => this.recorder.note(note));
    this.gate = this.openGate();
    this.scope = this.gate.scope;
    this.revisits = new Revisits(earlierFindings, this, (job) => this.schedule(job));
    this.tracker = new StepTracker(
      steps,
      plan,
      this.recorder,
      this.outcomes,
      (step) => this.revisits.start(step, this.outcomes.isThorough(step)),
      !role.part,
    );
    this.admission = new Admission(plan, (job, { place, reason }) => {
      // A secret that has been folded into a pattern can no longer be recognised and removed.
      const holdsSecret = this.redactor.text(job.place) !== job.place;
      this.cover(job, { status: 'skipped', place: holdsSecret ? job.place : place, reason });
    });
  }

  get progress(): Progress {
    const elapsed = Math.round(performance.now() - this.startedAt);
    const { requests, connects } = this.traffic;
    return { requests, connects, elapsed_ms: elapsed, steps: this.tracker.progress };
  }

  get stopped(): ScanStop | undefined {
    return this.firstStop;
  }

  /** For the last step. By then it is known which earlier findings were not retested, and they count too. */
  results(): Promise<Report> {
    this.revisits.close(this.stopped?.message);
    return this.committedResults();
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
    this.guard(() => this.recall(earlier));
    if (plan.waitSeconds !== null && !role.isClosing) await this.awaitTargets();
    this.guard(() => {
      this.takeUp(earlier);
      const targets = plan.targets.map(parseTarget);
      for (const step of plan.retests ? [] : this.steps) step.start(targets, this.ownWork);
      this.takeOver(earlier);
      // Steps that the parts had finished before a stop are finished.
      if (!this.stopped || role.isClosing) this.settle();
    });
    await this.scheduler.idle();
    if (this.stopped) this.tracker.abandon(this.stopped.message);
    this.revisits.close(this.stopped?.message);
    const ending = this.outcomes.ending(this.stopped);
    if (!role.part) recorder.event({ type: 'scan_finished', ...ending });
    this.abort.abort(new ScanStop('limit', 'The scan is over'));
    await this.gate.close().catch(() => {});
    return ending;
  }

  /** Interrupts the running units and starts no more. The first reason stands. */
  stop(reason: ScanStop): void {
    if (this.signal.aborted) return;
    this.firstStop = reason;
    this.scheduler.stop();
    this.abort.abort(reason);
  }

  enqueue<Input>(task: Task<Input>, input: Input): void {
    const job = this.admission.admit(task, input);
    if (!job) return;
    if (!this.isOwn(task, input)) {
      this.recorder.handover(job);
      return;
    }
    this.recorder.unit(job, 'pending');
    this.schedule(job);
  }

  observe(observation: Observation): void {
    if (!this.recorder.observation(observation)) return;
    for (const step of this.steps) step.onObservation?.(observation, this);
  }

  share(lead: Lead): void {
    if (lead.kind === 'page') noteCookiePage(lead.data, this);
    for (const step of this.steps) step.onLead?.(lead, this);
  }

  cover(job: Covered, { status, reason, place = job.place, checks = job.task.checks }: CoverageNote): void {
    const step = job.task.step;
    const isAside = status === 'skipped' && place !== job.place;
    if (isAside && this.skippedPlaces.size < LIMITS.refusalsListed) this.skippedPlaces.add(place);
    const listed = isAside && !this.skippedPlaces.has(place) ? 'Further places' : place;
    const checksRun = this.plan.steps.includes(step) ? [...checks] : [];
    this.outcomes.add(
      this.recorder.coverage(
        { step, checks: checksRun, place: listed, status, reason: reason ?? null },
        job.key,
      ),
    );
  }

  withhold(job: Job, write: Withheld): void {
    const coverage = this.recorder.withheld(write, job);
    if (coverage) this.outcomes.add(coverage);
  }

  advance(job: Job, amount: number): void {
    this.tracker.advanced(job, amount);
  }

  /** For what every part works out alike, so that none need hand it over. */
  private get ownWork(): StepContext {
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
  private get lastWork(): StepContext {
    const enqueue: StepContext['enqueue'] = (task, input) => {
      if (!this.isOwn(task, input)) return;
      if (!this.recalledInputs.has(keyOf(task.id, JSON.stringify(input)))) this.admission.forget(task, input);
      this.enqueue(task, input);
    };
    return { ...this.ownWork, enqueue };
  }

  private openGate(): Gate {
    return gateOf(this.plan, this.signal, this.traffic, {
      onRefusal: (data) => this.observe({ kind: 'refusal', data }),
      // At once, and not with its unit's results: a unit that is cut off has still sent it.
      onWrite: (write) =>
        this.recorder.observation({ kind: 'leftover', data: entryOfWrite(write, this.redactor) }),
      notes: this.notes,
      signalOf: (host) => this.clocks.signalOf(host),
      onSecrets: (secrets) => this.redactor.learn(secrets),
      onSignInFailure: (reason) => this.stop(new ScanStop('fault', this.redactor.text(reason))),
    });
  }

  private recall(earlier: EarlierWork): void {
    this.recorder.recall(earlier);
    this.notes.recall(earlier.notes);
    this.traffic.requests = earlier.progress.requests;
    this.traffic.connects = earlier.progress.connects;
    this.startedAt -= earlier.progress.elapsed_ms;
    for (const coverage of earlier.coverage) this.outcomes.add(coverage);
    for (const { kind, data } of earlier.observations.values())
      if (kind === 'origin') this.scope.admit(data.origin, data.redirected_from);
  }

  /** Goes on where an earlier run stopped: what it finished is not run again. */
  private takeUp(earlier: EarlierWork): void {
    for (const { task: id, input, checkpoint, isDone } of earlier.units) {
      const own = this.ownUnit(id, input);
      if (!own) continue;
      this.recalledInputs.add(keyOf(id, JSON.stringify(input)));
      const job = this.admission.admit(own.task, own.input);
      if (job && isDone) this.tracker.recall(job);
      else if (job) this.schedule({ ...job, checkpoint });
    }
    // For steps that were added since. The others propose units that are known already.
    const work = this.ownWork;
    for (const observation of earlier.observations.values()) {
      for (const step of this.steps) step.onObservation?.(observation, work);
    }
  }

  private takeOver({ handovers }: EarlierWork): void {
    for (const { task, input } of handovers) {
      const own = this.ownUnit(task, input);
      if (own) this.enqueue(own.task, own.input);
    }
  }

  private ownUnit(taskId: string, stored: unknown): Pick<Job, 'task' | 'input'> | undefined {
    const task = this.tasks.get(taskId);
    const input = task?.input.parse(stored);
    return task && this.isOwn(task, input) ? { task, input } : undefined;
  }

  private async awaitTargets(): Promise<void> {
    try {
      const silent = await awaitTargets(this.plan, () => this.openGate(), this.signal, this.role.part);
      if (silent.length > 0)
        this.recorder.notice(
          `Still not ready after ${this.plan.waitSeconds} s (--wait): ${listSome(silent, 3)}.`,
        );
    } catch (error) {
      this.fail(error);
    }
  }

  private schedule(job: Job | RevisitJob): void {
    this.tracker.opened(job);
    if (job.waitsFor) this.waiting.push(job);
    else this.scheduler.add(job);
  }

  private startWaiting(): void {
    const isFree = ({ waitsFor = [] }: Job): boolean => !waitsFor.some((step) => this.tracker.hasWork(step));
    // They all wait for the same steps, so the first speaks for the rest.
    if (this.waiting[0] && isFree(this.waiting[0]))
      for (const job of this.waiting.splice(0)) this.scheduler.add(job);
  }

  private settle(): void {
    this.tracker.settle(this.lastWork);
    this.startWaiting();
  }

  private async runJob(job: Job | RevisitJob): Promise<void> {
    // Not before a host needs them: a run that has only the analysis left sends nothing.
    if (job.host !== '') this.cookiesRegained ??= regainCookies(this.notes, this.gate.http, this.role.part);
    await this.cookiesRegained;
    const running = this.clocks.time(job.host, () =>
      'witness' in job
        ? this.revisits.run(job).then(() => this.advance(job, 1))
        : new RunningUnit(job, this, this.clocks.signalOf(job.host)).run(),
    );
    await running.catch((error: unknown) => this.fail(error));
    this.tracker.closed(job);
    if (!this.stopped) this.guard(() => this.settle());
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
