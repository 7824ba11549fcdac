/** Sees to it that queued scans are run. The scans table is the truth, so a lost call delays a scan and loses none. */
export interface Dispatcher {
  /** Takes up what was queued or running before, and goes on looking for work. */
  start(): Promise<void>;
  dispatch(scanId: string): void;
  /** Stops its scans in such a way that the next start goes on with them. */
  close(): Promise<void>;
}
