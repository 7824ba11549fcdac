import { keyOf } from '../../platform/store/sql.js';
import { detach, listSome } from '../../shared/support/text.js';
import type { Scanned, ScanSubject } from '../formats/import/record.js';
import { latestOf } from '../formats/import/time.js';

/** Records come host by host, so most have the key of the one before. */
let last = { projectId: '', source: '', name: '', key: '' };

export function subjectKeyOf(projectId: string, source: string, { name }: ScanSubject): string {
  if (last.name !== name || last.source !== source || last.projectId !== projectId)
    last = { projectId, source, name, key: keyOf(projectId, source, name) };
  return last.key;
}

export interface Reached extends Scanned {
  key: string;
  /** When the subject was scanned, if the file says so. */
  at: string | undefined;
}

/** What one file shows that its tool scanned completely. `--complete` closes findings only there. */
export class ImportCoverage {
  private readonly scanned = new Map<string, Reached>();
  private readonly unfinished = new Map<string, string>();
  private doubt: string | undefined;

  constructor(private readonly projectId: string) {}

  add({ source, subject, reaches }: Scanned, at: string | undefined): void {
    const key = subjectKeyOf(this.projectId, source, subject);
    const known = this.scanned.get(key);
    if (known) known.at = latestOf(known.at, at);
    else
      this.scanned.set(key, {
        key,
        source,
        reaches,
        at,
        subject: { ...subject, name: detach(subject.name) },
      });
  }

  /** Without a subject, nothing in the file counts as scanned. */
  distrust(reason: string, subject?: ScanSubject): void {
    if (subject) this.unfinished.set(detach(subject.name), reason);
    else this.doubt ??= reason;
  }

  /** @param at For the subjects that have no time of their own. */
  list(at: string | undefined): Reached[] {
    if (this.doubt) return [];
    return [...this.scanned.values()]
      .filter(({ subject }) => !this.unfinished.has(subject.name))
      .map((reached) => ({ ...reached, at: reached.at ?? at }));
  }

  /** Why less is closed than the user may expect. */
  caveat(): string | undefined {
    if (this.doubt) return `nothing is closed, because ${this.doubt}`;
    const left = [...this.unfinished].map(([name, reason]) => `${name} (${reason})`);
    if (left.length > 0) return `nothing is closed on ${listSome(left, 5)}`;
    return this.scanned.size === 0
      ? 'nothing is closed, because it does not show what was scanned'
      : undefined;
  }
}
