import type { UnitRow } from '../../platform/store/schema.js';
import { keyOf } from '../../platform/store/sql.js';
import type { Vault } from '../../platform/store/vault.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import type { StepId } from '../../shared/catalogue/steps.js';
import { type Coverage, isGap } from '../../shared/contracts/coverage.js';
import type { EventBody } from '../../shared/contracts/events.js';
import type { ReportedFlaw } from '../../shared/contracts/finding.js';
import type { Observation, Withheld } from '../../shared/contracts/observations.js';
import type { StepState } from '../../shared/contracts/scan.js';
import type { Redactor } from '../../shared/redaction/redact.js';
import { newId } from '../../shared/support/text.js';
import { assetNameAt } from '../places/asset-name.js';
import { fingerprintOf, parameterKeyOf } from '../places/fingerprint.js';
import { fingerprintOnRoute, type KnownRoutes } from '../places/route.js';
import { type Absence, Batch } from './batch.js';
import type { CheckInfo, Detection } from './check.js';
import type { Control } from './control.js';
import { identityOf } from './identity.js';
import type { Note } from './notebook.js';
import { type BoundedList, boundedListOf, keyPartsOf, redactObservation } from './observations.js';
import type { Plan } from './plan.js';
import type { EarlierWork, WebSupport } from './services.js';
import type { DiscoveryKind, Task } from './step.js';

/** A task with its input, as the scheduler holds it. */
export interface ScheduledUnit {
  key: string;
  task: Task<unknown>;
  input: unknown;
  host: string;
  place: string;
  size: number;
  promise?: number;
  waitsFor?: DiscoveryKind;
  /** Where an earlier run of the scan left it. */
  checkpoint?: unknown;
  /** For a retest: runs in place of the task. */
  run?(): Promise<void>;
}

type Placed = 'fingerprint' | 'location' | 'asset' | 'parameter' | 'evidence';

/** Gathers a scan's results into batches. Everything that is stored passes here, and is redacted here. */
export class Recorder {
  private batch = new Batch();
  private readonly sightings = new Map<string, { sightingId: string; places: Set<string> }>();
  private readonly observed = new Set<string>();
  /** Observations of an earlier run. A unit that runs again may complete them, but they are not announced again. */
  private readonly announced = new Set<string>();
  private readonly noticed = new Set<string>();
  private readonly listed = new Map<string, number>();
  private gathered: ReadonlySet<string> = new Set();

  private readonly identity: string;

  constructor(
    private readonly plan: Plan,
    private readonly redactor: Redactor,
    private readonly vault: Vault,
    private readonly knownRoutes: KnownRoutes,
    private readonly web: WebSupport,
  ) {
    this.identity = identityOf(plan);
  }

  recall({ observations, sightings, gathered }: EarlierWork): void {
    this.gathered = gathered;
    for (const [key, observation] of observations) {
      this.announced.add(key);
      const list = boundedListOf(observation);
      if (list) this.count(list);
    }
    for (const { id, fingerprint, places } of sightings)
      this.sightings.set(fingerprint, { sightingId: id, places: new Set(places) });
  }

  takeBatch(): Batch {
    const batch = this.batch;
    this.batch = new Batch();
    return batch;
  }

  event(body: EventBody): void {
    this.batch.events.push(body);
  }

  notice(message: string): void {
    if (this.noticed.has(message)) return;
    this.noticed.add(message);
    this.event({ type: 'notice', message: this.redactor.text(message) });
  }

  step(state: StepState): void {
    this.batch.steps.set(state.id, state);
    this.event(
      state.status === 'running'
        ? { type: 'step_started', step: state.id }
        : { type: 'step_finished', step: state },
    );
  }

  unit(unit: ScheduledUnit, status: UnitRow['status'], checkpoint: unknown = null): void {
    this.batch.units.set(unit.key, {
      key: unit.key,
      step: unit.task.step,
      task: unit.task.id,
      host: unit.host,
      place: this.redactor.text(unit.place),
      input: this.storable(unit.input),
      checkpoint: checkpoint === null ? null : this.storable(checkpoint),
      status,
    });
  }

  handover({ key, task, input }: ScheduledUnit): void {
    this.batch.handovers.push({ key, task: task.id, input: this.storable(input) });
  }

  /** Returns true if the observation is new. */
  observation(observation: Observation, isProvisional = false): boolean {
    const list = boundedListOf(observation);
    if (list && this.isFull(list)) return false;
    const redacted = redactObservation(observation, this.redactor);
    const key = keyOf(observation.kind, ...keyPartsOf(redacted));
    const isAnnounced = this.announced.has(key);
    if (this.observed.has(key) || (isAnnounced && isProvisional)) return false;
    if (list && !isAnnounced) this.count(list);

    this.batch.observations.set(key, { observation: redacted, isProvisional });
    if (isProvisional) return false;
    this.observed.add(key);
    if (isAnnounced) return false;
    this.event({ type: 'observation', observation: redacted });
    return true;
  }

  /** Gives the coverage as it is stored. */
  coverage({ place, reason, ...rest }: Coverage, unit: string | null): Coverage {
    const coverage = {
      ...rest,
      place: this.redactor.text(place),
      reason: reason && this.redactor.text(reason),
    };
    this.batch.coverage.set(keyOf(rest.step, place, rest.status, ...rest.checks), { ...coverage, unit });
    if (isGap(coverage)) this.event({ type: 'coverage', coverage });
    return coverage;
  }

  /** Records a withheld write, and returns its coverage if it is new. That is kept under the key of the list's entry. */
  withheld(write: Withheld, { task, key: unitKey }: ScheduledUnit): Coverage | undefined {
    const key = keyOf('withheld', write.id);
    if (this.observed.has(key)) return undefined;
    this.observation({ kind: 'withheld', data: write });
    if (!this.observed.has(key)) return undefined;
    this.batch.retracted.delete(key);
    const { method, url, reason } = write;
    const coverage: Coverage = {
      step: task.step,
      checks: [],
      place: `${method} ${this.redactor.text(url)}`,
      status: 'skipped',
      reason: `Withheld: ${reason}`,
    };
    this.batch.coverage.set(key, { ...coverage, unit: unitKey });
    return coverage;
  }

  unwithheld(id: string): void {
    const key = keyOf('withheld', id);
    const wasListed = [this.observed.delete(key), this.announced.delete(key)].includes(true);
    if (!wasListed) return;
    this.batch.observations.delete(key);
    this.batch.coverage.delete(key);
    this.batch.retracted.add(key);
  }

  note(note: Note): void {
    this.batch.notes.push(this.storable(note));
  }

  absence(fingerprint: string, absence: Absence): void {
    const { reason, evidence } = this.redactor.value(absence);
    this.batch.absences.set(fingerprint, { ...absence, reason, evidence });
  }

  /** A place that has a finding of its own keeps it, with its id and triage. */
  asStored(check: CheckInfo, detection: Detection): Detection {
    if (!detection.formerly) return detection;
    const former = { ...detection, cause: undefined, parameter: undefined, ...detection.formerly };
    return this.gathered.has(this.fingerprintOf(check, former)) ? former : detection;
  }

  hasSeen(fingerprint: string): boolean {
    return this.sightings.has(fingerprint);
  }

  /** Made from the unredacted location, so that the fingerprint does not change with the user's credentials. */
  fingerprintOf(check: CheckInfo, { cause, location, parameter, route }: Detection): string {
    const place = cause ?? location;
    const redacted = parameter === undefined ? null : parameterKeyOf(this.redactor.removeKnown(parameter));
    const plain = fingerprintOf(check.id, place, redacted, assetNameAt(place, this.plan.asset));
    return route === undefined ? plain : fingerprintOnRoute(plain, this.redacted(route), this.knownRoutes);
  }

  /** The first detection of a fingerprint gives the evidence; later ones add their places, and may strengthen a CVE's. */
  detection(
    unit: ScheduledUnit,
    check: CheckInfo,
    detection: Detection,
    control: () => Control | undefined,
    identity = this.identity,
    fingerprint = this.fingerprintOf(check, detection),
  ): void {
    const location = this.redactor.text(detection.location);
    const parameter = detection.parameter === undefined ? null : this.redactor.text(detection.parameter);
    const place = this.redactor.text(detection.place ?? detection.location);

    const flaw = (): ReportedFlaw => ({
      ...describe(unit.task.step, check, detection),
      fingerprint,
      location,
      asset: assetNameAt(detection.cause ?? detection.location, this.plan.asset),
      parameter,
      route: detection.route && this.redacted(detection.route),
      evidence: this.redactor.value(detection.evidence),
    });

    let sighting = this.sightings.get(fingerprint);
    if (sighting && check.known?.cve.length && !sighting.places.has(place))
      this.batch.corroborations.push({ id: sighting.sightingId, flaw: flaw() });
    if (!sighting) {
      const list = { name: `findings of ${check.id} at ${location}`, limit: LIMITS.findingsPerPlace };
      if (this.isFull(list)) return;
      this.count(list);
      sighting = { sightingId: newId(), places: new Set() };
      this.sightings.set(fingerprint, sighting);
      this.batch.sightings.push({ id: sighting.sightingId, flaw: flaw() });
      this.batch.events.push({ type: 'sighting', fingerprint });
      // A retest for another finding may come upon one that has just been found absent.
      this.batch.absences.delete(fingerprint);
    }

    if (sighting.places.size >= LIMITS.placesPerFinding || sighting.places.has(place)) return;
    sighting.places.add(place);
    this.batch.places.push({
      sighting_id: sighting.sightingId,
      place,
      task: unit.task.id,
      input: this.storable(unit.input),
      identity: this.redactor.text(identity),
      shut_status: this.web.errorStatusIn(detection.evidence),
      control: this.storableControl(control()),
    });
  }

  private redacted(route: string): string {
    return this.redactor.url(`/?${route}`).slice(2);
  }

  /** An input must stay whole to be run again, so one that holds a secret is encrypted instead. */
  private storable(value: unknown): string {
    const json = JSON.stringify(value);
    return this.redactor.holdsSecret(json) ? this.vault.seal(json) : json;
  }

  private storableControl(control: Control | undefined): string | null {
    const known = control?.known.filter(({ path }) => this.redactor.text(path) === path);
    return control ? JSON.stringify({ ...control, known }) : null;
  }

  private isFull({ name, limit }: BoundedList): boolean {
    const isFull = (this.listed.get(name) ?? 0) >= limit;
    if (isFull) this.notice(`There are more than ${limit} ${name}; only the first are listed.`);
    return isFull;
  }

  private count({ name }: BoundedList): void {
    this.listed.set(name, (this.listed.get(name) ?? 0) + 1);
  }
}

function describe(step: StepId, check: CheckInfo, detection: Detection): Omit<ReportedFlaw, Placed> {
  return {
    step,
    check: check.id,
    title: check.title,
    description: check.description,
    severity: detection.severity ?? check.severity,
    confidence: detection.confidence ?? 'confirmed',
    cwe: [...check.cwe],
    cve: [],
    cvss: null,
    cvss_vector: null,
    component: null,
    references: [],
    exploit_available: false,
    remediation: check.remediation,
    ...check.known,
  };
}
