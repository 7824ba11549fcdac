import type { Duty } from '../../platform/jobs/duty.js';
import {
  claimDuty,
  type DutyKey,
  dueDuties,
  LEASE_MS,
  releaseDuty,
  renewLeases,
} from '../../platform/jobs/timetable.js';
import { fromNow, now } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import { onAbort } from '../../shared/support/abort.js';
import { Alarm } from '../../shared/support/alarm.js';
import { newId } from '../../shared/support/text.js';
import { DUTIES } from './registry.js';

const ROUND_MS = 500;
const AT_ONCE = 32;
const RETRY_AFTER_MS = 60_000;

export interface RunnerOptions {
  signal: AbortSignal;
  onError(error: unknown, duty?: DutyKey): void;
  /** It returns once nothing has been due for so long. By default it stays. */
  idleMs?: number;
  duties?: Record<string, () => Promise<Duty>>;
}

interface Run {
  stop: AbortController;
  ended: Promise<void>;
}

/** Runs the duties that fall due. Any number of processes may do so on one database. */
export class DutyRunner {
  private readonly id = newId();
  private readonly runs = new Map<string, Run>();
  private readonly alarm = new Alarm();
  private renewedAt = 0;
  private busyAt = performance.now();

  constructor(
    private readonly store: Store,
    private readonly options: RunnerOptions,
  ) {}

  async run(): Promise<void> {
    const { signal, onError, idleMs = Number.POSITIVE_INFINITY } = this.options;
    const stopListening = onAbort(signal, () => this.alarm.ring());
    while (!signal.aborted && performance.now() - this.busyAt < idleMs) {
      await this.round().catch(onError);
      await this.alarm.wait(ROUND_MS);
    }
    stopListening();
    const runs = [...this.runs.values()];
    for (const { stop } of runs) stop.abort();
    await Promise.all(runs.map(({ ended }) => ended));
  }

  private async round(): Promise<void> {
    const { db } = this.store;
    await this.keepLeases();
    for (const key of await dueDuties(db, AT_ONCE)) {
      if (this.runs.size >= AT_ONCE) break;
      if (!this.runs.has(nameOf(key)) && (await claimDuty(db, key, this.id))) this.begin(key);
    }
    if (this.runs.size > 0) this.busyAt = performance.now();
  }

  private async keepLeases(): Promise<void> {
    if (this.runs.size === 0) this.renewedAt = performance.now();
    if (performance.now() - this.renewedAt < LEASE_MS / 4) return;
    const held = new Set((await renewLeases(this.store.db, this.id)).map(nameOf));
    this.renewedAt = performance.now();
    for (const [name, { stop }] of this.runs) if (!held.has(name)) stop.abort();
  }

  private begin(key: DutyKey): void {
    const stop = new AbortController();
    const ended = this.perform(key, stop.signal)
      .then((next) => this.release(key, next))
      .finally(() => {
        this.runs.delete(nameOf(key));
        this.busyAt = performance.now();
        this.alarm.ring();
      });
    this.runs.set(nameOf(key), { stop, ended });
  }

  private async perform(key: DutyKey, signal: AbortSignal): Promise<string | null> {
    const duties: NonNullable<RunnerOptions['duties']> = this.options.duties ?? DUTIES;
    try {
      const duty = await duties[key.kind]?.();
      if (!duty) throw new Error(`This version has no duty "${key.kind}"`);
      return await duty({ store: this.store, signal }, key.subject);
    } catch (error) {
      if (signal.aborted) return now();
      this.options.onError(error, key);
      return fromNow(RETRY_AFTER_MS);
    }
  }

  /** Until this succeeds the lease is renewed with the others, so giving up would hold the duty for ever. */
  private async release(key: DutyKey, next: string | null): Promise<void> {
    do {
      try {
        return await releaseDuty(this.store.db, key, this.id, next);
      } catch (error) {
        this.options.onError(error, key);
        await new Promise((resolve) => setTimeout(resolve, LEASE_MS / 4));
      }
    } while (!this.options.signal.aborted);
  }
}

function nameOf({ kind, subject }: DutyKey): string {
  return `${kind} ${subject}`;
}
