import { ParapetError } from '../support/errors.js';
import { plural } from '../support/text.js';

const MAX_SHOWN = 10;

/** Gathers what is wrong in a file, so that one error names several lines. */
export class BadLines {
  private readonly problems: string[] = [];

  /** There are more than will be shown, so reading on is of no use. */
  get areMany(): boolean {
    return this.problems.length > MAX_SHOWN;
  }

  add(line: number, problem: string): void {
    this.problems.push(`  line ${line}: ${problem}`);
  }

  /** @param heading Given their count, such as "2 bad rows". */
  assertNone(noun: 'line' | 'row', heading: (count: string) => string): void {
    if (this.problems.length === 0) return;
    const count = this.areMany ? `many bad ${noun}s` : plural(this.problems.length, `bad ${noun}`);
    throw new ParapetError([heading(count), ...this.problems.slice(0, MAX_SHOWN)].join('\n'));
  }
}
