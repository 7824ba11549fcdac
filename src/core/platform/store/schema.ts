import type { Generated } from 'kysely';
import type { StepId } from '../../shared/catalogue/steps.js';
import type { Topic } from '../../shared/contracts/changes.js';
import type { CoverageStatus } from '../../shared/contracts/coverage.js';
import type {
  Attachment,
  FindingChange,
  FindingStatus,
  HistoryEntry,
  Severity,
} from '../../shared/contracts/finding.js';
import type { ObservationKind } from '../../shared/contracts/observations.js';
import type { Scan, ScanReasonCode, ScanStatus, StepState } from '../../shared/contracts/scan.js';
import type { AccountTables } from './account-tables.js';
import type { AssetTables } from './asset-tables.js';
import type { Json, Sealed, Timestamp } from './columns.js';
import type { ComplianceTables } from './compliance-tables.js';
import type { FeedTables } from './feed-tables.js';
import type { MonitoringTables } from './monitoring-tables.js';
import type { OutboxTables } from './outbox-tables.js';
import type { ScheduleTables } from './schedule-tables.js';
import type { TeamTables } from './team-tables.js';
import type { WorkerTables } from './worker-tables.js';

export interface ProjectRow {
  id: string;
  name: string;
  owner_id: string;
  team_id: string | null;
  /** The name in lower case, and its team, or its owner unless that is the data folder's: `Acme` and `acme` are one project. */
  name_key: string;
  description: string;
  rules: Json;
  due_days: Json;
  engagement: Json;
  created_at: Timestamp;
}

export interface ScanRow {
  id: string;
  project_id: string;
  kind: Exclude<Scan['kind'], 'project'>;
  asset: string | null;
  /** Whether what it saw counts for the project: never for an ephemeral scan, and for an import once it is whole. */
  in_inventory: 0 | 1;
  status: ScanStatus;
  reason: string | null;
  reason_code: Generated<ScanReasonCode | null>;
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
  /** The user who last started or resumed the scan. */
  started_by: string | null;
  /** A server runs it, and takes it up again after a restart. */
  is_queued: Generated<0 | 1>;
  /** The name of its queue: see `scans/queue-name.ts`. Null is the queue of its project. */
  lane: Generated<string | null>;
  /** Of an import whose files all say so: when the latest of their results was made. */
  observed_at: Generated<Timestamp | null>;
}

export interface UnitRow {
  scan_id: string;
  key: string;
  step: StepId;
  task: string;
  host: string;
  place: string;
  /** Both are JSON, sealed where it holds a secret. */
  input: string;
  checkpoint: string | null;
  status: 'pending' | 'interrupted' | 'done';
}

export interface CoverageRow {
  scan_id: string;
  key: string;
  /** The key of the unit that recorded it, which records it anew if it runs again. */
  unit: string | null;
  step: StepId;
  checks: Json;
  place: string;
  status: CoverageStatus;
  reason: string | null;
}

export interface ContactRow {
  scan_id: string;
  key: string;
  kind: string;
  host: string;
  address: string;
  lowest_port: number;
  highest_port: number;
  count: number;
  first_at: Timestamp;
  last_at: Timestamp;
}

export interface FindingRow {
  id: string;
  project_id: string;
  fingerprint: string;
  check_id: string;
  /** While set, the finding is in the project's inventory only as long as this scan is. */
  hinges_on: string | null;
  /** These four repeat the first sighting, for filters. */
  title: string;
  location: string;
  host: string | null;
  asset: string | null;
  /** These two also repeat the first sighting. The ids have spaces between them. */
  cves: string | null;
  may_be_patched: 0 | 1;
  /** The rank of its CVEs in KEV and EPSS, by `threatRankOf`. */
  threat_rank: number;
  /** What compliance counts it against, by `topicMaskerFor`. Null until the next assessment works that out. */
  topics: number | null;
  /** Of the latest sighting. A rank is a place in `SEVERITIES`. */
  reported_rank: number;
  /** The severity that a person chose. */
  chosen_rank: number | null;
  severity_reason: string | null;
  status: FindingStatus;
  /** Whether a test resolved it. */
  verified: 0 | 1;
  /** Why a person last set the status. */
  status_reason: string | null;
  accepted_until: string | null;
  assignee: string | null;
  first_seen_at: Timestamp;
  /** When it was found or last came back, from which its due date counts. */
  opened_at: Timestamp;
}

export interface HistoryRow extends HistoryEntry {
  finding_id: string;
  /** Orders the entries of one moment. */
  id: string;
}

export interface PlaceRow {
  sighting_id: string;
  key: string;
  place: string;
  /** The unit that reproduces the finding there: running it again is a retest. Null if no built-in check found it. */
  task: string | null;
  input: string | null;
  /** Who the scan was signed in as. */
  identity: string | null;
  /** The page's status, if the finding was on an error page or a block page even then. */
  shut_status: number | null;
  /** What ordinary requests got there, as JSON. Null in data of format 11, and for a place that is no URL. */
  control: string | null;
}

/** An earlier finding that a scan, a retest or a complete import did not see. */
export interface AbsenceRow {
  scan_id: string;
  finding_id: string;
  change: Extract<FindingChange, 'resolved' | 'not_retested'>;
  reason: string;
  evidence: Json | null;
  at: Timestamp;
  /** When the tool missed it, where an imported file says so. */
  observed_at: Timestamp | null;
}

export interface Tables
  extends AccountTables,
    FeedTables,
    AssetTables,
    ScheduleTables,
    MonitoringTables,
    OutboxTables,
    ComplianceTables,
    TeamTables,
    WorkerTables {
  migrations: { version: number; name: string; applied_at: Timestamp };
  /** When each topic last changed. The audience is a project, a team, a user, the admins or everyone. */
  changes: { topic: Topic; audience: string; at: Timestamp };
  settings: { key: string; value: Json };
  /** The timetable of background jobs. While one runs, `due_at` is null unless it was enqueued again. */
  duties: {
    kind: string;
    subject: string;
    due_at: Timestamp | null;
    runner: string | null;
    lease_until: Timestamp | null;
  };
  callback_listeners: { address: Json; is_server: 0 | 1; expires_at: Timestamp };
  callback_calls: { token: string; protocol: string; at: Timestamp; call: Json };
  projects: ProjectRow;
  authorizations: { project_id: string; subject: string; confirmed_by: string; confirmed_at: Timestamp };
  scans: ScanRow;
  /** Apart from `scans`, whose row is rewritten at every heartbeat, since a plan can run to megabytes. */
  scan_plans: {
    scan_id: string;
    targets: Json;
    scope: Json;
    plan: Sealed;
    /** Of the page at which its sign-in failed: a PNG image in base64. */
    screenshot: Generated<string | null>;
  };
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
  /** JSON, sealed where it holds a secret. */
  notes: { scan_id: string; position: number; note: string };
  contacts: ContactRow;
  /** A scan's HTTP requests and responses. `entries` is a JSON list, deflated and in base64. */
  traffic: { scan_id: string; position: number; entries: string };
  traffic_tallies: { scan_id: string; name: string; amount: number };
  observations: {
    scan_id: string;
    key: string;
    kind: ObservationKind;
    is_provisional: Generated<0 | 1>;
    /** Of those that describe an asset. */
    host: string | null;
    data: Json;
  };
  coverage: CoverageRow;
  events: { scan_id: string; seq: number; at: Timestamp; body: Json };
  findings: FindingRow;
  /** Read-only counts of findings by kind. `hinges_on` is empty for none. */
  finding_tallies: {
    project_id: string;
    status: FindingStatus;
    rank: number;
    hinges_on: string;
    count: number;
  };
  /** The hosts that answered a scan or that a finding names. `scan_id` is empty for a person's finding. */
  seen_hosts: { project_id: string; host: string; scan_id: string; address: string | null };
  finding_history: HistoryRow;
  /** The content is in base64. */
  attachments: Attachment & { finding_id: string; added_at: Timestamp; content: string };
  /** What one scan, import or person saw of a finding. Never updated. */
  sightings: {
    id: string;
    finding_id: string;
    /** Null for what a person recorded. */
    scan_id: string | null;
    source: string;
    seen_at: Timestamp;
    /** When the tool saw it, where an imported file says so. */
    observed_at: Timestamp | null;
    change: FindingChange;
    severity: Severity;
    /** A `ReportedFlaw`. */
    flaw: Json;
  };
  /** A tool behind an imported sighting. One import may hold several tools' reports of the same finding. */
  sighting_sources: {
    sighting_id: string;
    /** Stands for the project, the tool, and the host or file that it scanned. */
    subject_key: string;
    source: string;
    /** The fingerprint that the finding would have under its host's other name. */
    alias: string | null;
    /** A later, complete import from the tool did not list it. */
    withdrawn: 0 | 1;
  };
  sighting_places: PlaceRow;
  absences: AbsenceRow;
  import_files: { scan_id: string; digest: string };
  /** The hosts and files of which an import held all that its tool found. */
  import_subjects: { scan_id: string; subject_key: string; observed_at: Timestamp };
}
