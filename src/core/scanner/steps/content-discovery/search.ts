import * as z from 'zod';
import { RefusedError } from '../../../platform/net/errors.js';
import { formatNumber } from '../../../shared/catalogue/units.js';
import { plural } from '../../../shared/support/text.js';
import type { CoverageNote, Unit } from '../../engine/step.js';
import { visitOf } from '../../web/crawl/visit.js';
import { isPathFailure, type Requester } from '../../web/probing/requester.js';
import type { Calibration } from './calibration.js';
import { Sieve } from './sieve.js';

const WORDS_AT_ONCE = 40;
const CHECKPOINT_MS = 100;

const checkpointSchema = z.object({ offset: z.int() }).catch({ offset: 0 });

/** Tries a list of words in one folder. It keeps counts, and nothing for each word. */
export class Search {
  private next = 0;
  /** The offset that each worker is at. */
  private readonly underWay: number[] = Array(WORDS_AT_ONCE).fill(Infinity);
  private answered = 0;
  private firstMissed = Infinity;
  private readonly leftAlone = new Map<string, number>();
  private readonly sieve: Sieve;

  constructor(
    private readonly folder: string,
    private readonly words: readonly string[],
    private readonly calibration: Calibration,
    private readonly requester: Requester,
    private readonly unit: Unit,
  ) {
    this.sieve = new Sieve(unit);
  }

  async run(): Promise<void> {
    this.next = checkpointSchema.parse(this.unit.resumesFrom).offset;
    this.answered = this.next;
    this.unit.advance(this.next);

    const checkpoint = (): void =>
      this.unit.checkpoint({ offset: Math.min(this.next, this.firstMissed, ...this.underWay) });
    const timer = setInterval(checkpoint, CHECKPOINT_MS);
    const ends = await Promise.allSettled(this.underWay.map((_, worker) => this.work(worker)));
    clearInterval(timer);
    checkpoint();
    for (const end of ends) if (end.status === 'rejected') throw end.reason;

    if (this.leftAlone.size > 0) {
      const counts = [...this.leftAlone].map(([reason, count]) => `${reason} (${plural(count, 'word')})`);
      this.unit.cover({ status: 'skipped', place: `${this.folder}*`, reason: counts.join('; ') });
    }
    this.unit.cover(this.outcome());
  }

  private async work(worker: number): Promise<void> {
    while (this.goesOn && this.next < this.words.length) {
      const start = this.next;
      const words = this.words.slice(start, start + this.sieve.size);
      this.next += words.length;
      this.underWay[worker] = start;
      const urls = words.map((word) => new URL(this.folder + this.calibration.spell(word)));
      const absent = await this.sieve.absentAmong(urls);
      this.answered += absent.size;
      for (const url of urls.filter((one) => !absent.has(one))) {
        if (!this.goesOn) return;
        await this.try(url, start + urls.indexOf(url));
      }
      this.underWay[worker] = Infinity;
      this.unit.advance(words.length);
    }
  }

  private get goesOn(): boolean {
    return !this.requester.hasGivenUp && this.calibration.block === undefined;
  }

  private async try(url: URL, offset: number): Promise<void> {
    try {
      if (await this.calibration.exists(url, () => this.sieve.noteAbsent())) {
        this.unit.share({
          kind: 'link',
          data: visitOf(url.href, 'found', { isUnlinked: true, foundOn: this.folder, depth: 1 }),
        });
      }
      this.answered++;
    } catch (error) {
      if (!isPathFailure(error)) throw error;
      if (error instanceof RefusedError) this.leaveAlone(error.denial.reason);
      else this.firstMissed = Math.min(this.firstMissed, offset);
    }
  }

  private leaveAlone(reason: string): void {
    this.leftAlone.set(reason, (this.leftAlone.get(reason) ?? 0) + 1);
  }

  private outcome(): CoverageNote {
    const missed = [...this.leftAlone.values()].reduce(
      (left, count) => left - count,
      this.words.length - this.answered,
    );
    const { block } = this.calibration;
    if (missed === 0 && block === undefined) return { status: 'completed' };
    const share = `${formatNumber(missed)} of ${plural(this.words.length, 'word')}`;
    return {
      status: this.answered > 0 ? 'partial' : 'failed',
      reason: `${share} could not be tried: ${block ?? this.requester.lastFailure}`,
    };
  }
}
