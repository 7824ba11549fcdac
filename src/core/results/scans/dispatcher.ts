/** Runs queued scans. The scans table is the source of truth, so a lost `dispatch` only delays a scan. */
export interface Dispatcher {
  /** Takes up what was queued or running before, and goes on looking for work. */
  start(): Promise<void>;
  dispatch(scanId: string): void;
  /** Suspends its scans, so that the next start resumes them. */
  close(): Promise<void>;
}
