import type { AssetStatus } from '../../shared/contracts/asset.js';
import type { HistoryRange } from '../../shared/contracts/monitoring.js';
import type { WarningStatus, WarningType } from '../../shared/contracts/warning.js';
import type { Json, Timestamp } from './columns.js';

export interface MonitorRow {
  asset_id: string;
  project_id: string;
  /** The user whose allow-list applies. Null once that user is deleted. */
  enabled_by: string | null;
  /** In `-p` syntax. Null follows the services that scans find. */
  ports: string | null;
  interval_seconds: number;
  due_at: Timestamp;
  /** Null while there is no verdict. */
  status: Exclude<AssetStatus, 'unknown'> | null;
  /** Checks in a row in which no service answered. */
  failures: number;
  checked_at: Timestamp | null;
  /** When the last check becomes stale. */
  stale_at: Timestamp | null;
  response_us: number | null;
  services: Json;
  /** Why the monitor could not check when it was last due. */
  pause: string | null;
}

export interface ConnectorRow {
  id: string;
  project_id: string;
  asset_id: string;
  created_at: Timestamp;
  /** Null once it is used or revoked. */
  token_hash: string | null;
  token_expires_at: Timestamp;
  /** Set from enrolment to revocation. */
  credential_hash: string | null;
  enrolled_at: Timestamp | null;
  revoked_at: Timestamp | null;
  reported_at: Timestamp | null;
  version: string | null;
  metrics: Json | null;
}

/** The readings of one stretch of time, summed. */
export interface SampleRow {
  asset_id: string;
  /** Each has one writer at a time. */
  source: 'monitor' | 'connector';
  span: HistoryRange;
  at: Timestamp;
  totals: Json;
}

export interface WarningRow {
  id: string;
  project_id: string;
  key: string;
  asset_id: string | null;
  finding_id: string | null;
  type: WarningType;
  /** A place in `SEVERITIES`. */
  rank: number;
  title: string;
  description: string;
  source: string;
  attack_vector: string;
  affected_services: Json;
  indicators: Json;
  status: WarningStatus;
  occurrences: number;
  first_seen_at: Timestamp;
  last_seen_at: Timestamp;
  /** When it was last announced: on opening, coming back or growing worse. */
  raised_at: Timestamp;
  handled_at: Timestamp | null;
  /** Null where its cause went away. */
  handled_by: string | null;
  note: string | null;
}

export interface ServedCertificateRow {
  project_id: string;
  host: string;
  port: number;
  certificate: Json;
  scanned_at: Timestamp;
  /** When the expiry warning next becomes more severe. */
  review_at: Timestamp | null;
}

export interface MonitoringTables {
  monitors: MonitorRow;
  connectors: ConnectorRow;
  samples: SampleRow;
  warnings: WarningRow;
  /** How each TCP port of a host stood when a scan last tested it, in `-p` syntax. A port in neither never was. */
  port_baselines: {
    project_id: string;
    host: string;
    shut_ports: string;
    open_ports: string;
    scanned_at: Timestamp;
  };
  served_certificates: ServedCertificateRow;
}
