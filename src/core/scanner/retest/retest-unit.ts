import type { Gate } from '../../platform/net/gate.js';
import type { Sender } from '../../platform/net/http/send-options.js';
import type { Scope } from '../../platform/net/scope.js';
import { WithheldError } from '../../platform/net/writes/policy.js';
import type { Evidence } from '../../shared/contracts/finding.js';
import type { Report } from '../../shared/contracts/report.js';
import type { Redactor } from '../../shared/redaction/redact.js';
import type { Callbacks } from '../engine/callbacks.js';
import { applicable, type Check, type CheckInfo, type Detection } from '../engine/check.js';
import type { Notebook } from '../engine/notebook.js';
import type { Plan } from '../engine/plan.js';
import type { ScheduledUnit } from '../engine/recorder.js';
import type { Verdict } from '../engine/retest-rules.js';
import { reasonOfFailure, type ScanContext } from '../engine/running-unit.js';
import type { CoverageNote, Step, Task, Unit } from '../engine/step.js';
import type { Knowledge } from '../intel/knowledge.js';
import { isUrl } from '../places/location.js';
import { evidenceOf } from '../web/pages/evidence.js';
import type { Reproduction } from './earlier-finding.js';
import { outageIn, reachOf } from './reach.js';
import { SameApplication } from './same-application.js';
import type { WatchedHttp, WatchedResponse } from './watched-http.js';

/** A reproduction that is due to run again. */
export interface DueReproduction extends ScheduledUnit {
  step: Step;
  reproduction: Reproduction;
  /** Another unit of the same retest proposed it, and has already reached the place. */
  isFollowUp: boolean;
}

interface RetestOptions {
  sender: Sender;
  checks: ReadonlySet<string>;
  checkOf(id: string): Partial<CheckInfo> | undefined;
  onDetection(check: CheckInfo, detection: Detection): void;
  onFollowUp(task: Task<unknown>, input: unknown): void;
}

/** Runs a unit again for the findings that it once showed. It adds nothing else to the scan. */
export class RetestUnit implements Unit {
  readonly plan: Plan;
  readonly scope: Scope;
  readonly notes: Notebook;
  readonly gate: Gate;
  readonly sender: Sender;
  readonly callbacks: Callbacks;
  readonly signal: AbortSignal;
  readonly endsAt: number;
  readonly redactor: Redactor;
  readonly knowledge: Knowledge;
  readonly onlyChecks: ReadonlySet<string>;
  readonly resumesFrom = null;
  readonly isOverdue = false;
  readonly earlier: Reproduction;
  readonly application: SameApplication;
  private readonly coverage: CoverageNote[] = [];
  /** What passive checks saw, which counts only if the page that they judged was the application's. */
  private readonly judged: [CheckInfo, Detection][] = [];
  private readonly unreached = new Set<string>();
  /** By check: the title of the more serious flaw that has taken its flaw's place. */
  private readonly worsened = new Map<string, string>();
  private readonly stillShown = new Set<string>();
  private failure: string | undefined;
  private isWithheld = false;
  private seen: readonly WatchedResponse[] = [];

  constructor(
    readonly unit: DueReproduction,
    private readonly scan: ScanContext,
    readonly http: WatchedHttp,
    private readonly options: RetestOptions,
  ) {
    this.plan = scan.plan;
    this.scope = scan.scope;
    this.notes = scan.notes;
    this.gate = scan.gate;
    this.sender = options.sender;
    this.callbacks = scan.callbacks;
    this.signal = scan.signal;
    this.endsAt = scan.endsAt;
    this.redactor = scan.redactor;
    this.knowledge = scan.knowledge;
    this.onlyChecks = options.checks;
    this.earlier = unit.reproduction;
    this.application = new SameApplication(unit.reproduction, http);
  }

  async run(): Promise<Map<string, Verdict>> {
    await this.unit.task.run(this.unit.input, this).catch((error: unknown) => {
      this.failure = reasonOfFailure(error, this.signal);
      if (!(error instanceof WithheldError)) return;
      this.isWithheld = true;
      this.scan.withhold(this.unit, { ...error.withheld, found_on: null });
    });
    this.seen = [...this.http.seen];

    const verdicts = new Map<string, Verdict>();
    for (const check of this.onlyChecks) {
      const verdict = await this.verdictOf(check).catch((error: unknown) => ({
        isClear: false,
        reason: reasonOfFailure(error, this.signal),
      }));
      verdicts.set(check, { ...verdict, evidence: this.evidence(verdict.reason) });
    }
    for (const [check, found] of this.judged) if (!this.unreached.has(check.id)) this.report(check, found);
    return verdicts;
  }

  /** Only another technique for the same flaw is followed, such as timing for an injection. */
  enqueue<Input>(task: Task<Input>, input: Input): void {
    const isOtherWay = task.id !== this.unit.task.id && task.checks.some((id) => this.onlyChecks.has(id));
    if (isOtherWay && !this.unit.isFollowUp) this.options.onFollowUp(task, input);
  }

  observe: Unit['observe'] = (observation) => {
    if (observation.kind === 'advisories') this.scan.recorder.observation(observation);
  };

  judge<Subject>(checks: readonly Check<Subject>[], subject: Subject): void {
    for (const check of applicable(checks, subject)) {
      for (const found of this.onlyChecks.has(check.id) ? check.judge(subject) : [])
        this.judged.push([check, found]);
    }
    for (const check of checks.filter(({ id }) => this.onlyChecks.has(id))) {
      const worse = this.options.checkOf(check.retest?.supersededBy ?? '') as Check<Subject> | undefined;
      if (worse && (worse.appliesTo?.(subject) ?? true) && worse.judge(subject).length > 0)
        this.worsened.set(check.id, worse.title);
    }
  }

  report(check: CheckInfo, detection: Detection): void {
    const stored = this.scan.recorder.asStored(check, detection);
    this.options.onDetection(check, stored);
    if (check.isOneFlawPerUnit) this.stillShown.add(check.id);
  }

  cover(note: CoverageNote): void {
    this.coverage.push(note);
  }

  notice(message: string): void {
    this.scan.recorder.notice(message);
  }

  results(): Promise<Report> {
    return this.scan.results();
  }

  reuse(): undefined {}

  alone<Result>(_: URL, work: () => Promise<Result>): Promise<Result> {
    return work();
  }

  async defer(): Promise<void> {}
  observeProvisionally(): void {}
  withhold(): void {}
  unwithhold(): void {}
  share(): void {}
  advance(): void {}
  checkpoint(): void {}
  dismiss(): void {}

  /** Whether the one flaw that a check can find here is still there, perhaps as another finding. */
  stillShows(check: string): boolean {
    return this.stillShown.has(check);
  }

  isExposure(check: string): boolean {
    return (this.unit.task.retest?.isExposure || this.options.checkOf(check)?.retest?.isExposure) ?? false;
  }

  private async verdictOf(check: string): Promise<Verdict> {
    const { task, step, reproduction, isFollowUp } = this.unit;
    const block = outageIn(this.seen);
    if (block !== undefined) this.unreached.add(check);
    const doubt =
      this.failure ?? block ?? this.seen.find(({ response }) => response.cut !== null)?.response.cut;
    // A header that is fixed on every other page is not kept open by one action link that once showed it.
    const yields = this.isWithheld && step.isCrawl;
    if (doubt) return { isClear: false, reach: yields ? 'withdrawn' : undefined, reason: doubt };

    const { provesReach = false, readsRefusals } = task.retest ?? {};
    if ((provesReach || !isFollowUp) && !readsRefusals) {
      const { place } = reproduction;
      const reach = await reachOf(this.seen, {
        isExposure: this.isExposure(check),
        isCrawl: step.isCrawl ?? false,
        needsApplication: step.testsApplication ?? false,
        provesReach,
        reproduction,
        path: isUrl(place) ? new URL(place).pathname : undefined,
        application: this.application,
        http: this.http,
      });
      // A finding without a control gets one by being seen again.
      if ((reach.is === 'blocked' && !reach.lacksControl) || reach.is === 'withdrawn')
        this.unreached.add(check);
      if (reach.is !== 'reached')
        return {
          isClear: reach.is === 'gone',
          reach: reach.is,
          reason: reach.reason,
        };
    }

    // A note of another place that names no check is about a link that was not followed.
    const gap = this.coverage.find(
      ({ status, place, checks }) =>
        status !== 'completed' && (checks ? checks.includes(check) : place === undefined),
    );
    if (gap)
      return {
        isClear: false,
        reach: 'reached',
        code: gap.code,
        reason: gap.reason ?? 'The check did not run to its end',
      };
    const worse = this.worsened.get(check);
    if (worse)
      return { isClear: false, reason: `The flaw has been replaced by a more serious one: ${worse}` };
    return { isClear: true, reach: 'reached', reason: 'The check ran again, and no longer shows the flaw' };
  }

  /** The last request, which is a probe where there is one, and the first, which is its control. */
  private evidence(summary: string): Evidence | undefined {
    const direct = this.seen.filter(({ isLanding }) => !isLanding);
    const [first, last] = [direct[0], direct.at(-1)];
    if (!first || !last) return undefined;
    return evidenceOf(summary, first === last ? [last] : [last, first], this.redactor);
  }
}
