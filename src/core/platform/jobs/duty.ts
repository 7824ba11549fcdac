import type { Store } from '../store/store.js';

export interface DutyContext {
  store: Store;
  /** Aborts when the process stops, or another has taken the duty over. */
  signal: AbortSignal;
}

/**
 * Work in the background on one subject, such as a schedule. One process at a time runs it. If that process dies it
 * is run again, so it must be safe to repeat. It gives the time when it is next due, or null for never.
 */
export type Duty = (context: DutyContext, subject: string) => Promise<string | null>;
