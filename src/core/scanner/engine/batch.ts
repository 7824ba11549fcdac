import type { Contact } from '../../platform/net/traffic.js';
import type { AbsenceRow, PlaceRow, Tables, UnitRow } from '../../platform/store/schema.js';
import type { Coverage } from '../../shared/contracts/coverage.js';
import type { EventBody } from '../../shared/contracts/events.js';
import type { Evidence, ReportedFlaw } from '../../shared/contracts/finding.js';
import type { Observation } from '../../shared/contracts/observations.js';
import type { StepState } from '../../shared/contracts/scan.js';

export interface Sighting {
  id: string;
  flaw: ReportedFlaw;
  /** When the tool saw it, where an imported file says so. */
  observedAt?: string | null;
}

export type SightingPlace = Pick<PlaceRow, 'sighting_id' | 'place'> & Partial<Omit<PlaceRow, 'key'>>;

/** What a scan can say of an earlier finding that it did not see. */
export interface Absence {
  findingId: string;
  change: AbsenceRow['change'];
  reason: string;
  evidence?: Evidence;
  /** When an imported file was made. */
  observedAt?: string | undefined;
}

/** More of a scan's record of its HTTP requests. */
export interface TrafficBatch {
  chunks: string[];
  /** To add to the scan's counts. */
  tally: Map<string, number>;
}

/** Results that are committed in one transaction. Under one key, the last entry counts. */
export class Batch {
  readonly units = new Map<string, Omit<UnitRow, 'scan_id'>>();
  readonly observations = new Map<string, { observation: Observation; isProvisional: boolean }>();
  readonly coverage = new Map<string, Coverage & { unit: string | null }>();
  /** The keys of observations, and of their coverage, that no longer hold. */
  readonly retracted = new Set<string>();
  readonly steps = new Map<string, StepState>();
  readonly sightings: Sighting[] = [];
  /** Further reports of a CVE that the scan has seen, each under the id of its sighting. */
  readonly corroborations: Sighting[] = [];
  readonly places: SightingPlace[] = [];
  contacts = new Map<string, Contact>();
  traffic: TrafficBatch | undefined;
  readonly absences = new Map<string, Absence>();
  readonly notes: string[] = [];
  readonly handovers: Omit<Tables['handovers'], 'scan_id'>[] = [];
  /** A finding's event is known only once the finding is stored, so its fingerprint is a placeholder. */
  readonly events: (EventBody | { type: 'sighting'; fingerprint: string })[] = [];
}
