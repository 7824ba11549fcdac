import type { Gate } from '../../platform/net/gate.js';
import type { Scope } from '../../platform/net/scope.js';
import { WithheldError } from '../../platform/net/writes/policy.js';
import type { Evidence } from '../../shared/contracts/finding.js';
import type { Report } from '../../shared/contracts/report.js';
import type { Redactor } from '../../shared/redaction/redact.js';
import { applicable, type Check, type CheckInfo, type Detection } from '../engine/check.js';
import type { Notebook } from '../engine/notebook.js';
import type { Plan } from '../engine/plan.js';
import type { ScheduledUnit } from '../engine/recorder.js';
import { reasonOfFailure, type ScanContext } from '../engine/running-unit.js';
import type { CoverageNote, Task, Unit } from '../engine/step.js';
import type { Knowledge } from '../intel/knowledge.js';
import { isUrl } from '../places/location.js';
import { evidenceOf } from '../web/pages/evidence.js';
import type { Witness } from './earlier-finding.js';
import { NO_CONTROL, outageIn, type Way, wayTo } from './reach.js';
import { SameApplication } from './same-application.js';
import type { Watched, WatchedHttp } from './watched-http.js';
import { worseThan } from './worse.js';

/** What one unit can say of a check that showed nothing. */
export interface Testimony {
  isClear: boolean;
  /** How the place answered, if nothing else went wrong. One that is withdrawn yields to places that are clear. */
  way?: Way['is'];
  reason: string;
  evidence?: Evidence;
}

export interface Hearing {
  checks: ReadonlySet<string>;
  witness: Witness;
  testsApplication: boolean;
  /** Another unit of the same revisit proposed it, and has vouched for the way there. */
  isFollowUp: boolean;
  onDetection(check: CheckInfo, detection: Detection): void;
  onFollowUp(task: Task<unknown>, input: unknown): void;
}

/** Runs a unit again for the findings that it once showed. It adds nothing else to the scan. */
export class RevisitUnit implements Unit {
  readonly plan: Plan;
  readonly scope: Scope;
  readonly notes: Notebook;
  readonly gate: Gate;
  readonly signal: AbortSignal;
  readonly endsAt: number;
  readonly redactor: Redactor;
  readonly knowledge: Knowledge;
  readonly onlyChecks: ReadonlySet<string>;
  readonly resumesFrom = null;
  readonly earlier: Witness;
  readonly application: SameApplication;
  private readonly coverage: CoverageNote[] = [];
  /** What passive checks saw, which counts only if the page that they judged was the application's. */
  private readonly judged: [CheckInfo, Detection][] = [];
  private readonly barred = new Set<string>();
  /** By check: the title of the graver flaw that has taken its flaw's place. */
  private readonly worsened = new Map<string, string>();
  private readonly stillShown = new Set<string>();
  private failure: string | undefined;
  private isWithheld = false;
  private seen: readonly Watched[] = [];

  constructor(
    private readonly job: ScheduledUnit,
    private readonly scan: ScanContext,
    readonly http: WatchedHttp,
    private readonly hearing: Hearing,
  ) {
    this.plan = scan.plan;
    this.scope = scan.scope;
    this.notes = scan.notes;
    this.gate = scan.gate;
    this.signal = scan.signal;
    this.endsAt = scan.endsAt;
    this.redactor = scan.redactor;
    this.knowledge = scan.knowledge;
    this.onlyChecks = hearing.checks;
    this.earlier = hearing.witness;
    this.application = new SameApplication(hearing.witness, http);
  }

  async run(): Promise<Map<string, Testimony>> {
    await this.job.task.run(this.job.input, this).catch((error: unknown) => {
      this.failure = reasonOfFailure(error, this.signal);
      if (!(error instanceof WithheldError)) return;
      this.isWithheld = true;
      this.scan.withhold(this.job, { ...error.withheld, found_on: null });
    });
    this.seen = [...this.http.seen];

    const testimonies = new Map<string, Testimony>();
    for (const check of this.onlyChecks) {
      const testimony = await this.testify(check).catch((error: unknown) => ({
        isClear: false,
        reason: reasonOfFailure(error, this.signal),
      }));
      testimonies.set(check, { ...testimony, evidence: this.evidence(testimony.reason) });
    }
    for (const [check, found] of this.judged) if (!this.barred.has(check.id)) this.report(check, found);
    return testimonies;
  }

  /** Only another way to show the same flaw is followed, as timing is for an injection. */
  enqueue<Input>(task: Task<Input>, input: Input): void {
    const isOtherWay = task.id !== this.job.task.id && task.checks.some((id) => this.onlyChecks.has(id));
    if (isOtherWay && !this.hearing.isFollowUp) this.hearing.onFollowUp(task, input);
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
      const worse = worseThan(check, subject);
      if (worse) this.worsened.set(check.id, worse.title);
    }
  }

  report(check: CheckInfo, detection: Detection): void {
    const stored = this.scan.recorder.asStored(check, detection);
    this.hearing.onDetection(check, stored);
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

  observeProvisionally(): void {}
  withhold(): void {}
  unwithhold(): void {}
  share(): void {}
  advance(): void {}
  checkpoint(): void {}

  /** Whether the one flaw that a check can find here is still there, perhaps as another finding. */
  stillShows(check: string): boolean {
    return this.stillShown.has(check);
  }

  private async testify(check: string): Promise<Testimony> {
    const block = outageIn(this.seen);
    if (block !== undefined) this.barred.add(check);
    const doubt =
      this.failure ?? block ?? this.seen.find(({ response }) => response.cut !== null)?.response.cut;
    // A header that is mended on every other page is not kept open by one action link that once showed it.
    const yields = this.isWithheld && this.job.task.step === 'web_crawl';
    if (doubt) return { isClear: false, way: yields ? 'withdrawn' : undefined, reason: doubt };

    const { provesReach = false, readsRefusals } = this.job.task;
    if ((provesReach || !this.hearing.isFollowUp) && !readsRefusals) {
      const { witness, testsApplication } = this.hearing;
      const { place } = witness;
      const way = await wayTo(this.seen, {
        isExposure: this.job.task.isExposure?.(check) ?? false,
        isPassive: this.job.task.step === 'web_crawl',
        needsApplication: testsApplication,
        provesReach,
        witness,
        path: isUrl(place) ? new URL(place).pathname : undefined,
        application: this.application,
        http: this.http,
      });
      // To see it again is how a finding without a control gets one.
      if ((way.is === 'barred' && way.reason !== NO_CONTROL) || way.is === 'withdrawn')
        this.barred.add(check);
      if (way.is !== 'open')
        return {
          isClear: way.is === 'ended',
          way: way.is,
          reason: way.reason,
        };
    }

    // A note of another place that names no check is about a link that was not followed.
    const gap = this.coverage.find(
      ({ status, place, checks }) =>
        status !== 'completed' && (checks ? checks.includes(check) : place === undefined),
    );
    if (gap) return { isClear: false, way: 'open', reason: gap.reason ?? 'The check did not run to its end' };
    const worse = this.worsened.get(check);
    if (worse) return { isClear: false, reason: `It has given way to something worse: ${worse}` };
    return { isClear: true, way: 'open', reason: 'The check ran again, and no longer shows it' };
  }

  /** The last request, which is a probe where there is one, and the first, which is its control. */
  private evidence(summary: string): Evidence | undefined {
    const direct = this.seen.filter(({ isLanding }) => !isLanding);
    const [first, last] = [direct[0], direct.at(-1)];
    if (!first || !last) return undefined;
    return evidenceOf(summary, first === last ? [last] : [last, first], this.redactor);
  }
}
