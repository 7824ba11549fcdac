import { destinationOf } from '../../platform/net/host.js';
import { redirectOf } from '../../platform/net/http-message.js';
import { parsePorts } from '../../platform/net/ports.js';
import { isSameSiteRedirect } from '../../platform/net/scope.js';
import { parseTarget, portsOfUrl } from '../../platform/net/target.js';
import { keyOf } from '../../platform/store/sql.js';
import { SCAN_DEFAULTS } from '../../shared/catalogue/limits.js';
import { STEP_CATALOGUE, type StepId } from '../../shared/catalogue/steps.js';
import { plural } from '../../shared/support/text.js';
import { isReconSubject } from '../engine/domains.js';
import { ANONYMOUS, identityOf } from '../engine/identity.js';
import type { Plan } from '../engine/plan.js';
import { isGivenFile } from '../engine/plan.js';
import type { ScheduledUnit } from '../engine/recorder.js';
import type { ScanContext } from '../engine/running-unit.js';
import type { Step, Task } from '../engine/step.js';
import { familyOf } from '../places/fingerprint.js';
import { siteOf } from '../places/location.js';
import { controlOf } from '../web/classifier/record-control.js';
import { Caveats } from './caveats.js';
import type { EarlierFinding, Witness } from './earlier-finding.js';
import { type Visitor, withTodaysForm } from './refresh-form.js';
import { onOrigin } from './relocate.js';
import { RevisitUnit, type Testimony } from './retest-unit.js';
import { type Watched, WatchedHttp } from './watched-http.js';

/** What DNS, registries and GitHub say is learnt without contacting the name, so it need not be in scope. */
const DOMAIN_STEPS: readonly string[] = [
  'subdomain_scan',
  'osint_intelligence',
  'github_recon',
] satisfies StepId[];

interface Case {
  finding: EarlierFinding;
  /** Units that have yet to speak. */
  awaited: number;
  testimonies: (Testimony & { place: string })[];
  /** The scan has looked everywhere else for the flaw. */
  wasSought: boolean;
}

export interface RevisitJob extends ScheduledUnit {
  witness: Witness;
  cases: Set<Case>;
  isFollowUp: boolean;
  testsApplication: boolean;
  /** It runs on the origin to which its place now redirects, where a flaw has another fingerprint. */
  hasMoved?: boolean;
}

/**
 * Goes back to the earlier findings that a scan has not seen by itself, and runs the units that once showed them.
 * A finding is resolved only if every one of them ran to its end and showed nothing.
 */
export class Revisits {
  private readonly undecided: Set<EarlierFinding>;
  private readonly fingerprints: Set<string>;
  private readonly identity: string;
  /** Undefined where `-p` sets no bound. */
  private readonly ports: ReadonlySet<number> | undefined;

  constructor(
    findings: readonly EarlierFinding[],
    private readonly scan: ScanContext,
  ) {
    const { plan } = scan;
    this.undecided = new Set(findings);
    this.fingerprints = new Set(findings.map(({ fingerprint }) => fingerprint));
    this.identity = scan.redactor.text(identityOf(plan));
    this.ports = portsOf(plan);
  }

  /** For when the step has no work of its own left. Findings that share a unit share its run. */
  start(step: Step, isThorough: boolean): void {
    const jobs = new Map<string, RevisitJob>();
    for (const finding of this.unseen().filter((one) => stepOf(one) === step.id)) {
      const hearing: Case = {
        finding,
        awaited: 0,
        testimonies: [],
        wasSought: isThorough && looksEverywhere(this.scan.plan),
      };
      for (const witness of finding.witnesses) {
        const job = this.jobFor(witness, step);
        if (typeof job === 'string') {
          hearing.testimonies.push({ isClear: false, reason: job, place: witness.place });
          continue;
        }
        const shared = jobs.get(job.key) ?? job;
        jobs.set(job.key, shared);
        if (!shared.cases.has(hearing)) hearing.awaited++;
        shared.cases.add(hearing);
      }
      if (hearing.awaited === 0) this.decide(hearing);
    }
    for (const job of jobs.values()) this.schedule(job);
  }

  async run(job: RevisitJob): Promise<void> {
    const { gate, recorder } = this.scan;
    const isSignedIn = job.witness.identity !== ANONYMOUS;
    const cases = [...job.cases].filter(
      ({ finding }) => !job.isFollowUp || !recorder.hasSeen(finding.fingerprint),
    );
    const testimonies =
      cases.length === 0
        ? new Map<Case, Testimony>()
        : await gate.withFreshCookies(isSignedIn, (http) =>
            this.hear(job, cases, { http, isSignedIn, redactor: this.scan.redactor }),
          );

    for (const [{ finding }, testimony] of testimonies) this.cover(job, finding.check, testimony);
    for (const hearing of job.cases) {
      const testimony = testimonies.get(hearing);
      if (testimony) hearing.testimonies.push({ ...testimony, place: job.witness.place });
      if (--hearing.awaited === 0) this.decide(hearing);
    }
  }

  /** At the end of the scan: whatever was neither seen nor decided was not retested. */
  close(stopReason: string | undefined): void {
    for (const finding of this.unseen()) {
      const step = stepOf(finding);
      const isChosen = this.scan.plan.steps.some((id) => id === step);
      const name = step in STEP_CATALOGUE ? STEP_CATALOGUE[step as StepId].name : step;
      const reason = isChosen && stopReason ? stopReason : `${name} was not run`;
      this.scan.recorder.absence(finding.fingerprint, {
        findingId: finding.id,
        change: 'not_retested',
        reason,
      });
    }
  }

  private schedule(job: RevisitJob): void {
    this.scan.schedule({ ...job, run: () => this.run(job) });
  }

  private async hear(stored: RevisitJob, cases: Case[], visitor: Visitor): Promise<Map<Case, Testimony>> {
    const { recorder } = this.scan;
    const job = { ...stored, input: await withTodaysForm(stored.input, visitor) };
    const watched = new WatchedHttp(visitor.http);
    const shown = new Set<string>();
    const unlisted = new Set<string>();
    const unit = new RevisitUnit(job, this.scan, watched, {
      checks: new Set(cases.map(({ finding }) => finding.check)),
      witness: job.witness,
      testsApplication: job.testsApplication,
      isFollowUp: job.isFollowUp,
      onDetection: (check, detection) => {
        shown.add(check.id);
        // A retest has not crawled, so what the scan stored knows the site better.
        const responses = watched.seen.map(({ response }) => response);
        const control = () => job.witness.control ?? controlOf(detection, responses, this.scan.notes);
        const shownAs = recorder.fingerprintOf(check, detection);
        // The request that once showed a flaw shows the same one, whatever its route is now taken to be.
        const own = cases
          .map(({ finding }) => finding)
          .filter((one) => familyOf(one.fingerprint) === familyOf(shownAs));
        for (const { fingerprint, route } of own.length > 0
          ? own
          : [{ ...detection, fingerprint: shownAs }]) {
          if (!this.fingerprints.has(fingerprint)) continue;
          recorder.detection(
            job,
            check,
            { ...detection, route: route ?? detection.route },
            control,
            job.witness.identity,
            fingerprint,
          );
          if (!recorder.hasSeen(fingerprint)) unlisted.add(fingerprint);
        }
      },
      onFollowUp: (task, input) => this.followUp(job, task, input),
    });
    const byCheck = await unit.run();
    if ([...byCheck.values()].every(({ way }) => way === 'withdrawn'))
      this.followMove(job, watched.seen, visitor);

    const caveats = new Caveats(job, watched, unit.application);
    const byCase = new Map<Case, Testimony>();
    for (const hearing of cases) {
      const { finding, wasSought } = hearing;
      const testimony = byCheck.get(finding.check);
      if (job.hasMoved && shown.has(finding.check))
        byCase.set(hearing, { isClear: false, reason: `It has moved to ${job.witness.place}` });
      else if (unlisted.has(finding.fingerprint))
        byCase.set(hearing, {
          isClear: false,
          reason: 'It still shows, among more findings than are listed',
        });
      else if (unit.stillShows(finding.check) && !recorder.hasSeen(finding.fingerprint))
        byCase.set(hearing, { isClear: false, reason: 'It still shows there, in another form' });
      // A flaw that has shown again was reached, however its page looks now.
      else if (unit.stillShows(finding.check))
        this.scan.cover(job, { status: 'completed', checks: [finding.check] });
      else if (testimony) byCase.set(hearing, await caveats.weigh(testimony, finding, wasSought));
    }
    return byCase;
  }

  /** A place that has gone over to HTTPS or to `www.` is tested there, where that is in scope. */
  private followMove(job: RevisitJob, seen: readonly Watched[], { http, isSignedIn }: Visitor): void {
    const response = seen.find(({ code }) => code === 'moved')?.response;
    const next = response && redirectOf(response);
    if (!response || !next || job.hasMoved || !isSameSiteRedirect(response.url, next)) return;
    // Credentials stay with their origin, and a stranger cannot speak for the user.
    if (this.scan.scope.check(destinationOf(next)) || (isSignedIn && !http.sendsUserHeaders(next))) return;

    const [input, place] = onOrigin(
      [job.input, job.witness.place] as const,
      response.url.origin,
      next.origin,
    );
    for (const hearing of job.cases) hearing.awaited++;
    this.schedule({
      ...this.newJob(job.task, input, { ...job.witness, place }, job.testsApplication),
      cases: job.cases,
      hasMoved: true,
    });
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
    const isOfDomain = DOMAIN_STEPS.includes(stepOf(finding));
    return finding.witnesses.some(({ place }) => {
      const site = siteOf(place);
      if (isGivenFile(place, plan)) return true;
      if (!site) return false;
      if (site.port === undefined)
        return scope.coversHost(site.host) || (isOfDomain && isReconSubject(site.host, plan));
      return !scope.check({ ...site, port: site.port })?.allowWith;
    });
  }

  /** Or the reason why the unit cannot speak for the finding in this scan. */
  private jobFor(witness: Witness, step: Step): RevisitJob | string {
    const task = step.tasks.find(({ id }) => id === witness.task);
    const input = task?.input.safeParse(witness.input);
    if (!task || !input?.success) return 'This version of Parapet cannot repeat the check that found it';

    const port = siteOf(witness.place)?.port;
    if (port !== undefined && !this.scan.plan.retests && this.ports?.has(port) === false)
      return `Port ${port} was not scanned`;
    const identity = step.ignoresSignIn ? ANONYMOUS : witness.identity;
    if (identity !== ANONYMOUS && identity !== this.identity) {
      return `It was found signed in as ${identity}, and this scan is signed in as ${this.identity}`;
    }
    return this.newJob(task, input.data, { ...witness, identity }, step.testsApplication ?? false);
  }

  private newJob(
    task: Task<unknown>,
    input: unknown,
    witness: Witness,
    testsApplication: boolean,
  ): RevisitJob {
    const { host, place } = task.describe(input, this.scan.plan);
    const key = keyOf(
      'revisit',
      task.id,
      witness.identity,
      witness.errorStatus,
      witness.place,
      JSON.stringify(input),
    );
    return {
      key,
      task,
      input,
      host,
      place,
      size: 1,
      witness,
      cases: new Set(),
      isFollowUp: false,
      testsApplication,
    };
  }

  private followUp(job: RevisitJob, task: Task<unknown>, input: unknown): void {
    const cases = new Set([...job.cases].filter(({ finding }) => task.checks.includes(finding.check)));
    for (const hearing of cases) hearing.awaited++;
    this.schedule({
      ...this.newJob(task, input, job.witness, job.testsApplication),
      isFollowUp: true,
      cases,
      hasMoved: job.hasMoved,
    });
  }

  /** A scan is not incomplete for a place that only an earlier one knew. A retest is. */
  private cover(job: RevisitJob, check: string, { isClear, way, reason }: Testimony): void {
    const isOneOfMany =
      way === 'withdrawn' && [...job.cases].every(({ finding }) => finding.witnesses.length > 1);
    const status = this.scan.plan.retests && !isOneOfMany ? 'failed' : 'skipped';
    // Under no unit, so that a resumed scan drops the note and tries again.
    const unit = { ...job, key: isClear ? job.key : null };
    this.scan.cover(
      unit,
      isClear
        ? { status: 'completed', checks: [check] }
        : { status, checks: [check], reason: `Not retested: ${reason}` },
    );
  }

  private decide({ finding, testimonies }: Case): void {
    this.undecided.delete(finding);
    const clear = testimonies.find(({ isClear }) => isClear);
    const doubt = testimonies.find(({ isClear, way }) => !isClear && !(way === 'withdrawn' && clear));
    const telling = doubt ?? clear;
    if (!telling || this.scan.recorder.hasSeen(finding.fingerprint)) return;

    const places = finding.witnesses.length;
    const where = doubt ? telling.place : plural(places, 'place');
    this.scan.recorder.absence(finding.fingerprint, {
      findingId: finding.id,
      change: doubt ? 'not_retested' : 'resolved',
      reason: places > 1 ? `${telling.reason} (${where})` : telling.reason,
      evidence: telling.evidence,
    });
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
function stepOf({ witnesses }: EarlierFinding): string {
  return witnesses[0].task.replace(/\..*/, '');
}
