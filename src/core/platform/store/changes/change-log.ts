import type { Topic } from '../../../shared/contracts/changes.js';
import { clockMs } from '../clock.js';
import type { Tables } from '../schema.js';
import { type Database, now } from '../sql.js';
import { upsertAll } from '../upsert.js';

export type LoggedChange = Tables['changes'];

/** However much a process writes, it adds one statement in this time. */
const WRITE_EVERY_MS = 400;
/** Every change is in the log within this time of its `at`. Readers look that far back, and so need no sequence. */
export const SETTLE_MS = 2000;

/**
 * Tells other processes what this one has committed: one row for each topic and audience, with the time of its last
 * change. The rows are written after the commit, so no transaction ever waits for one.
 */
export class ChangeLog {
  private readonly pending = new Map<string, Omit<LoggedChange, 'at'>>();
  private timer: NodeJS.Timeout | undefined;
  private writing: Promise<void> | undefined;
  private writtenAt = Number.NEGATIVE_INFINITY;
  private isClosed = false;

  constructor(private readonly db: Database) {}

  /** The store notes its own writes. Call this only for a change outside the database, once it is made. */
  note(topic: Topic, audience: string): void {
    this.pending.set(`${topic} ${audience}`, { topic, audience });
    this.schedule();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    await this.writing;
    for (let isStored = true; isStored && this.pending.size > 0; ) isStored = await this.write();
  }

  private schedule(): void {
    if (this.timer || this.isClosed || this.pending.size === 0) return;
    const waitMs = Math.max(0, this.writtenAt + WRITE_EVERY_MS - performance.now());
    this.timer = setTimeout(() => {
      this.writing = this.write().then(() => {
        this.timer = undefined;
        this.schedule();
      });
    }, waitMs).unref();
  }

  /** Whether the database took it. What failed, or waited for a lock until its time was too old, stays pending. */
  private async write(): Promise<boolean> {
    // In one order, so that two processes cannot deadlock.
    const notes = [...this.pending].sort(([a], [b]) => (a < b ? -1 : 1));
    this.pending.clear();
    const at = now();
    const rows = notes.map(([, note]) => ({ ...note, at }));
    const isStored = await upsertAll(this.db, 'changes', rows, ['topic', 'audience'], ['at']).then(
      () => true,
      () => false,
    );
    if (!isStored || clockMs() - Date.parse(at) > SETTLE_MS / 2)
      for (const [key, note] of notes) this.pending.set(key, note);
    this.writtenAt = performance.now();
    return isStored;
  }
}

export function changesSince(db: Database, time: number): Promise<LoggedChange[]> {
  return db.selectFrom('changes').selectAll().where('at', '>=', new Date(time).toISOString()).execute();
}
