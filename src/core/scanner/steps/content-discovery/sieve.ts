import { BURST_SIZE } from '../../../platform/net/http/connections.js';
import type { Unit } from '../../engine/step.js';
import { ABSENT } from './calibration.js';

/** From 2,000 guesses a second, handling each by itself costs more than all else. */
const FAST = { guesses: 100, withinMs: 50 };
const NONE: ReadonlySet<URL> = new Set();

/** Pipelines guesses where a server turns them down very fast. Whatever is not plainly absent is left to be asked alone. */
export class Sieve {
  private count = 0;
  private since = performance.now();
  private isFast = false;
  private hasFailed = false;

  constructor(private readonly unit: Pick<Unit, 'http'>) {}

  /** How many guesses to take together. */
  get size(): number {
    return this.isFast && !this.hasFailed ? BURST_SIZE : 1;
  }

  noteAbsent(count = 1): void {
    this.count += count;
    if (this.count < FAST.guesses) return;
    const now = performance.now();
    this.isFast = (now - this.since) / this.count < FAST.withinMs / FAST.guesses;
    [this.count, this.since] = [0, now];
  }

  async absentAmong(urls: readonly URL[]): Promise<ReadonlySet<URL>> {
    if (urls.length < 2) return NONE;
    const { statuses, hasFailed } = await this.unit.http.sendBurst(urls, {
      isGuess: true,
      wantsBody: () => false,
    });
    const absent = new Set(urls.filter((url) => ABSENT.includes(statuses.get(url) ?? 0)));
    // Where few are absent, most would be asked for twice.
    this.hasFailed ||= hasFailed || absent.size < statuses.size / 2;
    this.noteAbsent(absent.size);
    return absent;
  }
}
