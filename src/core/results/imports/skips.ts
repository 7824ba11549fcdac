import { listSome, plural } from '../../shared/support/text.js';

const MAX_REASONS = 100;
const MAX_NAMED = 100;
const OTHER_REASONS = 'for other reasons';

/** The records of one file that were left out, by reason. */
export class Skips {
  private readonly byReason = new Map<string, { count: number; labels: string[] }>();

  add(label: string, given: string): void {
    const reason = this.byReason.has(given) || this.byReason.size < MAX_REASONS ? given : OTHER_REASONS;
    const skips = this.byReason.get(reason) ?? { count: 0, labels: [] };
    this.byReason.set(reason, skips);
    if (++skips.count <= MAX_NAMED) skips.labels.push(label);
  }

  describe(): string[] {
    return [...this.byReason].map(([reason, { count, labels }]) => {
      const unnamed = count > labels.length ? ` and ${plural(count - labels.length, 'other')}` : '';
      return `skipped ${listSome(labels, MAX_NAMED)}${unnamed}: ${reason}`;
    });
  }
}
