import type { Json, Timestamp } from './columns.js';

export interface WorkerRow {
  id: string;
  host: string;
  labels: Json;
  /** The queues that it takes from. */
  lanes: Json;
  slots: number;
  version: string;
  is_server: 0 | 1;
  /** Names its process, as a scan's runner does. */
  runner: string;
  /** Tells whether two workers have the same key for stored credentials. */
  key_id: string;
  started_at: Timestamp;
  last_seen_at: Timestamp;
}

/** Where a queued scan, or a part of one, is on its way through pg-boss. */
export interface ScanJobRow {
  scan_id: string;
  /** `WHOLE` for all of the scan. */
  part: number;
  /** How often a worker took the job and lost it. */
  attempts: number;
  /** The name of its queue. */
  lane: string;
  /** Null while it is neither on offer nor taken. */
  job_id: string | null;
  worker_id: string | null;
  offered_at: Timestamp;
}

export interface SplitRow {
  scan_id: string;
  /** The scan's runner token while this split is valid. */
  runner: string;
  parts: number;
  started_at: Timestamp;
  /** The milliseconds of the scan's earlier runs, which its time limit does not count. */
  elapsed_before: number;
  /** Why all parts are to stop, once one of them has had to. */
  stop: Json | null;
  /** Digests of the events that every part would send, and that one already has. */
  announced: Json;
}

export interface ScanPartRow {
  scan_id: string;
  part: number;
  status: 'pending' | 'running' | 'done';
  runner: string | null;
  heartbeat_at: Timestamp;
  progress: Json;
}

export interface WorkerTables {
  workers: WorkerRow;
  scan_jobs: ScanJobRow;
  scan_splits: SplitRow;
  scan_parts: ScanPartRow;
  /** Units that a part has found for another's host. The run that closes the scan does them. The input is JSON, sealed where it holds a secret. */
  handovers: { scan_id: string; key: string; task: string; input: string };
  /** One row for each process: its shares of the rates of the hosts that it is scanning. */
  rate_shares: { id: string; shares: Json; expires_at: Timestamp };
}
