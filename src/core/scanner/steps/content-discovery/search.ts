import * as z from 'zod';
import { RefusedError } from '../../../platform/net/errors.js';
import { formatNumber } from '../../../shared/catalogue/units.js';
import { plural } from '../../../shared/support/text.js';
import type { CoverageNote, Unit } from '../../engine/step.js';
import { visitOf } from '../../web/crawl/visit.js';
import { isPathFailure, type Requester } from '../../web/probing/requester.js';
import type { Calibration } from './calibration.js';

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

  constructor(
    private readonly folder: string,
    private readonly words: readonly string[],
    private readonly calibration: Calibration,
    private readonly requester: Requester,
    private readonly unit: Unit,
  ) {}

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
    while (!this.requester.hasGivenUp && this.calibration.block === undefined) {
      const word = this.words[this.next];
      if (word === undefined) return;
      const offset = this.next++;
      this.underWay[worker] = offset;
      await this.try(new URL(this.folder + this.calibration.spell(word)), offset);
      this.underWay[worker] = Infinity;
      this.unit.advance(1);
    }
  }

  private async try(url: URL, offset: number): Promise<void> {
    try {
      if (await this.calibration.exists(url)) {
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
