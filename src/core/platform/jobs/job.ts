import type { Store } from '../store/store.js';

/** Stored with each job. `api/jobs/registry.ts` must have a handler for every one. */
export type JobKind =
  | 'retention'
  | 'schedule'
  | 'monitors'
  | 'certificates'
  | 'exploited'
  | 'siem'
  | 'outbox'
  | 'tickets'
  | 'feeds'
  | 'compliance';

export interface JobContext {
  store: Store;
  /** Aborts when the process stops, or another has taken the job over. */
  signal: AbortSignal;
}

/**
 * A background job on one subject, such as a schedule. One process at a time runs it. If that process dies the job runs
 * again, so it must be idempotent. Returns when the job is next due, or null for never.
 */
export type JobHandler = (context: JobContext, subject: string) => Promise<string | null>;
