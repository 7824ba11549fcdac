import { detach, listSome, plural } from '../../shared/support/text.js';
import type { ScanSubject } from '../formats/import/record.js';

const MAX_NAMED = 5;

/** The failures that one file reports, so that a lack of findings there is not taken as clean. */
export class Failures {
  private readonly reasons = new Set<string>();
  private readonly subjects = new Map<string, string>();
  private readonly silent = new Set<string>();
  private readonly firstUnreadable: string[] = [];
  private unreadable = 0;

  addUnfinished(reason: string, subject?: ScanSubject): void {
    if (subject) this.subjects.set(detach(subject.name), reason);
    else this.reasons.add(reason);
  }

  addUnreadable(label: string): void {
    if (++this.unreadable <= MAX_NAMED) this.firstUnreadable.push(label);
  }

  /** A sweep of a range is bound to meet some hosts that do not answer. */
  addSilent({ name }: ScanSubject): void {
    this.silent.add(detach(name));
  }

  /** The failures that the file's skipped records do not already explain. */
  ofScan(targets: ReadonlySet<string>): string[] {
    const subjects = [...this.subjects].map(([name, reason]) => `${name} (${reason})`);
    const isAllSilent = this.silent.size > 0 && [...targets].every((name) => this.silent.has(name));
    return [
      ...[...this.reasons].slice(0, MAX_NAMED),
      ...(subjects.length > 0 ? [`its scan did not finish on ${listSome(subjects, MAX_NAMED)}`] : []),
      ...(isAllSilent ? ['no host answered'] : []),
    ];
  }

  ofRecords(): string[] {
    const others = this.unreadable - this.firstUnreadable.length;
    const named = this.firstUnreadable.join(', ') + (others > 0 ? ` and ${plural(others, 'other')}` : '');
    return this.unreadable > 0 ? [`${named} cannot be read`] : [];
  }
}
