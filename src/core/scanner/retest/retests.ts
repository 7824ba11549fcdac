import { destinationOf } from '../../platform/net/host.js';
import type { Http } from '../../platform/net/http/client.js';
import { SentBy } from '../../platform/net/http/sent-by.js';
import { redirectOf } from '../../platform/net/http-message.js';
import { parsePorts } from '../../platform/net/ports.js';
import { isSameSiteRedirect } from '../../platform/net/scope.js';
import { parseTarget, portsOfUrl } from '../../platform/net/target.js';
import { keyOf } from '../../platform/store/sql.js';
import { SCAN_DEFAULTS } from '../../shared/catalogue/limits.js';
import { STEP_CATALOGUE, type StepId } from '../../shared/catalogue/steps.js';
import { ANONYMOUS } from '../../shared/contracts/sign-in.js';
import type { Absence } from '../engine/batch.js';
import type { CheckInfo } from '../engine/check.js';
import { isReconSubject } from '../engine/domains.js';
import { identityOf } from '../engine/identity.js';
import { isGivenFile, type Plan, SKIPPED_BY_USER, skipsCheck } from '../engine/plan.js';
import type { Verdict } from '../engine/retest-rules.js';
import type { ScanContext } from '../engine/running-unit.js';
import type { Retester } from '../engine/services.js';
import { type Step, senderOf, type Task } from '../engine/step.js';
import { KNOWN_VULNERABILITIES } from '../intel/advisory.js';
import { siteOf } from '../places/location.js';
import type { EarlierFinding, Reproduction } from './earlier-finding.js';
import { onOrigin } from './relocate.js';
import { replay, type ScheduledRetest } from './replay.js';
import { absenceOf, type FindingRetest } from './verdict.js';
import type { WatchedResponse } from './watched-http.js';

/** Every step and check, whether or not this scan runs it. */
interface Registry {
  steps: readonly Step[];
  checks: ReadonlyMap<string, Partial<CheckInfo>>;
}

/** Schedules the reproductions of the earlier findings that a scan has not seen by itself. */
export class Retests implements Retester {
  private readonly undecided: Set<EarlierFinding>;
  private readonly earlyAbsences = new Map<EarlierFinding, Absence | undefined>();
  private readonly fingerprints: Set<string>;
  private readonly identity: string;
  /** Undefined where `-p` sets no bound. */
  private readonly ports: ReadonlySet<number> | undefined;

  constructor(
    findings: readonly EarlierFinding[],
    private readonly scan: ScanContext,
    private readonly registry: Registry,
  ) {
    const { plan } = scan;
    this.undecided = new Set(findings);
    this.fingerprints = new Set(findings.map(({ fingerprint }) => fingerprint));
    this.identity = scan.redactor.text(identityOf(plan));
    this.ports = portsOf(plan);
  }

  start(step: Step, isThorough: boolean): void {
    this.begin(step, { wasSought: isThorough && looksEverywhere(this.scan.plan), isEarly: false });
  }

  startEarly(step: Step): void {
    if (!this.scan.plan.retests) this.begin(step, { wasSought: false, isEarly: true });
  }

  /** Findings that share a unit share its run. */
  private begin(step: Step, moment: Pick<FindingRetest, 'wasSought' | 'isEarly'>): void {
    const units = new Map<string, ScheduledRetest>();
    for (const finding of this.unseen().filter((one) => stepOf(one) === step.id && !this.isSkipped(one))) {
      const retest: FindingRetest = {
        finding,
        rules: this.checkOf(finding.check)?.retest ?? {},
        pending: 0,
        verdicts: [],
        ...moment,
      };
      for (const reproduction of finding.reproductions) {
        const unit = this.unitFor(reproduction, step);
        if (typeof unit === 'string') {
          retest.verdicts.push({ isClear: false, reason: unit, place: reproduction.place });
          continue;
        }
        const shared = units.get(unit.key) ?? unit;
        units.set(unit.key, shared);
        if (!shared.retests.has(retest)) retest.pending++;
        shared.retests.add(retest);
      }
      if (retest.pending === 0) this.conclude(retest);
    }
    for (const unit of units.values()) this.schedule(unit);
  }

  private async run(unit: ScheduledRetest): Promise<void> {
    const { gate, recorder } = this.scan;
    const isSignedIn = unit.reproduction.identity !== ANONYMOUS;
    const retests = [...unit.retests].filter(
      ({ finding }) => !unit.isFollowUp || !recorder.hasSeen(finding.fingerprint),
    );
    const sender = senderOf(unit.task);
    const verdicts =
      retests.length === 0
        ? new Map<FindingRetest, Verdict>()
        : await gate.withFreshCookies(isSignedIn, (http) =>
            replay(
              unit,
              retests,
              this.scan,
              { http: new SentBy(http, sender), isSignedIn, redactor: this.scan.redactor },
              {
                sender,
                checkOf: this.checkOf,
                isEarlier: (fingerprint) => this.fingerprints.has(fingerprint),
                onFollowUp: (task, input) => this.followUp(unit, task, input),
                onWithdrawn: (replayed, seen) => this.followMove(replayed, seen, http),
              },
            ),
          );

    for (const [{ finding, isEarly }, verdict] of verdicts)
      if (verdict.isClear || !isEarly) this.cover(unit, finding.check, verdict);
    for (const retest of unit.retests) {
      const verdict = verdicts.get(retest);
      if (verdict) retest.verdicts.push({ ...verdict, place: unit.reproduction.place });
      if (--retest.pending === 0) this.conclude(retest);
    }
  }

  close(stopReason: string | undefined): void {
    for (const finding of this.unseen()) {
      const step = stepOf(finding);
      const isChosen = this.scan.plan.steps.some((id) => id === step);
      const name = step in STEP_CATALOGUE ? STEP_CATALOGUE[step as StepId].name : step;
      const whyNotRun = isChosen && stopReason ? stopReason : `${name} was not run`;
      const reason = this.isSkipped(finding) ? SKIPPED_BY_USER : whyNotRun;
      const absence = this.earlyAbsences.get(finding);
      this.scan.recorder.absence(
        finding.fingerprint,
        absence ?? { findingId: finding.id, change: 'not_retested', reason },
      );
    }
  }

  private schedule(unit: ScheduledRetest): void {
    this.scan.schedule({ ...unit, promise: 2, run: () => this.run(unit) });
  }

  /** A place that has gone over to HTTPS or to `www.` is tested there, where that is in scope. */
  private followMove(unit: ScheduledRetest, seen: readonly WatchedResponse[], http: Http): void {
    const isSignedIn = unit.reproduction.identity !== ANONYMOUS;
    const response = seen.find(({ code }) => code === 'moved')?.response;
    const next = response && redirectOf(response);
    if (!response || !next || unit.hasMoved || !isSameSiteRedirect(response.url, next)) return;
    // Credentials stay with their origin, and an anonymous request proves nothing about a signed-in flaw.
    if (this.scan.scope.check(destinationOf(next)) || (isSignedIn && !http.sendsUserHeaders(next))) return;

    const [input, place] = onOrigin(
      [unit.input, unit.reproduction.place] as const,
      response.url.origin,
      next.origin,
    );
    for (const retest of unit.retests) retest.pending++;
    this.schedule({
      ...this.newUnit(unit.step, unit.task, input, { ...unit.reproduction, place }),
      retests: unit.retests,
      hasMoved: true,
    });
  }

  private readonly checkOf = (id: string): Partial<CheckInfo> | undefined => this.registry.checks.get(id);

  private isSkipped({ check, reproductions: [{ task }] }: EarlierFinding): boolean {
    const { plan } = this.scan;
    if (skipsCheck(plan, check)) return true;
    if (!skipsCheck(plan, KNOWN_VULNERABILITIES) || this.checkOf(check)) return false;
    return this.registry.steps.some(({ tasks }) =>
      tasks.some(({ id, checks }) => id === task && checks.includes(KNOWN_VULNERABILITIES)),
    );
  }

  private unseen(): EarlierFinding[] {
    const { recorder, plan } = this.scan;
    return [...this.undecided].filter(
      (finding) =>
        !recorder.hasSeen(finding.fingerprint) && (plan.retests !== null || this.isInScope(finding)),
    );
  }

  /** What is excluded still belongs to the scan's targets, and shows as not retested. */
  private isInScope(finding: EarlierFinding): boolean {
    const { scope, plan } = this.scan;
    const isOfDomain = this.registry.steps.find(({ id }) => id === stepOf(finding))?.looksUpNames;
    return finding.reproductions.some(({ place }) => {
      const site = siteOf(place);
      if (isGivenFile(place, plan)) return true;
      if (!site) return false;
      if (site.port === undefined)
        return scope.coversHost(site.host) || (isOfDomain && isReconSubject(site.host, plan));
      return !scope.check({ ...site, port: site.port })?.allowWith;
    });
  }

  /** Gives the unit to run, or the reason why this scan cannot run it. */
  private unitFor(reproduction: Reproduction, step: Step): ScheduledRetest | string {
    const task = step.tasks.find(({ id }) => id === reproduction.task);
    const input = task?.input.safeParse(reproduction.input);
    if (!task || !input?.success)
      return 'This version of Parapet cannot repeat the check that found the flaw';

    const port = siteOf(reproduction.place)?.port;
    if (port !== undefined && !this.scan.plan.retests && this.ports?.has(port) === false)
      return `Port ${port} was not scanned`;
    const identity = step.ignoresSignIn ? ANONYMOUS : reproduction.identity;
    if (identity !== ANONYMOUS && identity !== this.identity) {
      return `The flaw was found signed in as ${identity}, and this scan is signed in as ${this.identity}`;
    }
    return this.newUnit(step, task, input.data, { ...reproduction, identity });
  }

  private newUnit(
    step: Step,
    task: Task<unknown>,
    input: unknown,
    reproduction: Reproduction,
  ): ScheduledRetest {
    const { host, place } = task.describe(input, this.scan.plan);
    const { identity, errorStatus } = reproduction;
    const key = keyOf('retest', task.id, identity, errorStatus, reproduction.place, JSON.stringify(input));
    return {
      key,
      step,
      task,
      input,
      host,
      place,
      size: 1,
      reproduction,
      retests: new Set(),
      isFollowUp: false,
    };
  }

  private followUp(unit: ScheduledRetest, task: Task<unknown>, input: unknown): void {
    const retests = new Set([...unit.retests].filter(({ finding }) => task.checks.includes(finding.check)));
    for (const retest of retests) retest.pending++;
    this.schedule({
      ...this.newUnit(unit.step, task, input, unit.reproduction),
      isFollowUp: true,
      retests,
      hasMoved: unit.hasMoved,
    });
  }

  /** A scan is not incomplete for a place that only an earlier one knew. A retest is. */
  private cover(unit: ScheduledRetest, check: string, { isClear, reach, reason }: Verdict): void {
    const isOneOfMany =
      reach === 'withdrawn' && [...unit.retests].every(({ finding }) => finding.reproductions.length > 1);
    const status = this.scan.plan.retests && !isOneOfMany ? 'failed' : 'skipped';
    // Under no unit, so that a resumed scan drops the note and tries again.
    this.scan.cover(
      { ...unit, key: isClear ? unit.key : null },
      isClear
        ? { status: 'completed', checks: [check] }
        : { status, checks: [check], reason: `Not retested: ${reason}` },
    );
  }

  private conclude(retest: FindingRetest): void {
    const { recorder } = this.scan;
    const { finding } = retest;
    const absence = absenceOf(retest);
    if (retest.isEarly) return void this.earlyAbsences.set(finding, absence);
    this.undecided.delete(finding);
    if (absence && !recorder.hasSeen(finding.fingerprint)) recorder.absence(finding.fingerprint, absence);
  }
}

function portsOf({ ports, targets }: Plan): Set<number> | undefined {
  if (ports === null) return undefined;
  const named = targets.map(parseTarget).flatMap((target) => {
    if (target.kind === 'url') return portsOfUrl(target);
    return target.kind === 'service' ? [target.port] : [];
  });
  return new Set([...parsePorts(ports), ...named]);
}

function looksEverywhere({ retests, depth, maxPages }: Plan): boolean {
  return retests === null && depth >= SCAN_DEFAULTS.depth && maxPages >= SCAN_DEFAULTS.maxPages;
}

/** A task's id starts with its step's. */
function stepOf({ reproductions }: EarlierFinding): string {
  return reproductions[0].task.replace(/\..*/, '');
}
