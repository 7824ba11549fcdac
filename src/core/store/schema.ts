import type { StepId } from '../catalogue/steps.js';
import type { CoverageStatus } from '../contracts/coverage.js';
import type { Confidence, FindingChange, FindingStatus, Severity } from '../contracts/finding.js';
import type { ObservationKind } from '../contracts/observations.js';
import type { ScanStatus, StepState } from '../contracts/scan.js';

// Only text and integers, which SQLite and PostgreSQL treat alike.
type Json = string;
/** ISO 8601 in UTC, so that text order is time order. */
type Timestamp = string;
/** Written by `Vault.seal`. */
type Sealed = string;

export interface ProjectRow {
  id: string;
  name: string;
  /** The name in lower case: `Acme` and `acme` are one project. */
  name_key: string;
  description: string;
  rules: Json;
  created_at: Timestamp;
}

export interface ScanRow {
  id: string;
  project_id: string;
  status: ScanStatus;
  reason: string | null;
  created_at: Timestamp;
  started_at: Timestamp | null;
  finished_at: Timestamp | null;
  /** The token of the process that may write this scan's results. */
  runner: string | null;
  heartbeat_at: Timestamp;
  cancel_requested_at: Timestamp | null;
  progress: Json;
  last_event: number;
  deleted_at: Timestamp | null;
}

export interface UnitRow {
  scan_id: string;
  key: string;
  step: StepId;
  task: string;
  host: string;
  place: string;
  /** JSON, sealed where it holds a secret. */
  input: string;
  checkpoint: Json | null;
  status: 'pending' | 'interrupted' | 'done';
}

export interface CoverageRow {
  scan_id: string;
  key: string;
  step: StepId;
  checks: Json;
  place: string;
  status: CoverageStatus;
  reason: string | null;
}

export interface FindingRow {
  id: string;
  project_id: string;
  fingerprint: string;
  check_id: string;
  status: FindingStatus;
  first_seen_at: Timestamp;
  last_seen_at: Timestamp;
}

/** What one scan saw of a finding. Never updated. */
export interface SightingRow {
  id: string;
  finding_id: string;
  scan_id: string;
  source: string;
  seen_at: Timestamp;
  change: FindingChange;
  step: StepId;
  title: string;
  description: string;
  severity: Severity;
  confidence: Confidence;
  location: string;
  parameter: string | null;
  cwe: Json;
  cve: Json;
  cvss: Json;
  exploit_available: 0 | 1;
  evidence: Json;
  remediation: string;
  /** The task and input that found it: running them again is a retest. */
  task: string;
  input: string;
}

export interface Tables {
  migrations: { version: number; name: string; applied_at: Timestamp };
  settings: { key: string; value: Json };
  projects: ProjectRow;
  authorizations: { project_id: string; subject: string; confirmed_by: string; confirmed_at: Timestamp };
  scans: ScanRow;
  /** Apart from `scans`, whose row is rewritten at every heartbeat, since a plan can run to megabytes. */
  scan_plans: { scan_id: string; targets: Json; plan: Sealed };
  scan_steps: {
    scan_id: string;
    step: StepId;
    position: number;
    status: StepState['status'];
    reason: string | null;
  };
  /** The checks that each task stood for when the scan ran, to name those of units that never did. */
  scan_tasks: { scan_id: string; task: string; checks: Json };
  units: UnitRow;
  observations: { scan_id: string; key: string; kind: ObservationKind; data: Json };
  coverage: CoverageRow;
  events: { scan_id: string; seq: number; at: Timestamp; body: Json };
  findings: FindingRow;
  finding_history: {
    id: string;
    finding_id: string;
    status: FindingStatus;
    at: Timestamp;
    actor: string;
    scan_id: string | null;
    note: string | null;
  };
  sightings: SightingRow;
  sighting_places: { sighting_id: string; key: string; place: string };
}
