import {
  badgeOf,
  type ScanEvent,
  type ScanUpdate,
  STEP_CATALOGUE,
} from '../../../core/shared/contracts/index.js';
import { type LogLine, ScanView } from '../../../core/shared/contracts/scan-view.js';
import { printable } from '../../../core/shared/contracts/text.js';

export interface LogEntry {
  tag: LogLine['tag'] | 'scan' | 'step' | 'url';
  text: string;
  at: string;
}

/** The log lines that only the dashboard shows. The terminal has a panel for the steps instead. */
function detailOf(event: ScanEvent): Omit<LogEntry, 'at'> | undefined {
  const sentence = (...parts: (string | null)[]): string => parts.filter(Boolean).join(': ');
  switch (event.type) {
    case 'scan_started':
      return { tag: 'scan', text: sentence('Started', event.targets.join(', ')) };
    case 'scan_finished':
      return { tag: 'scan', text: sentence(badgeOf(event.status), event.reason) };
    case 'step_started':
      return { tag: 'step', text: sentence(STEP_CATALOGUE[event.step].name, 'started') };
    case 'step_finished':
      return {
        tag: 'step',
        text: sentence(STEP_CATALOGUE[event.step.id].name, event.step.status, event.step.reason),
      };
    case 'observation': {
      const { kind, data } = event.observation;
      return kind === 'url'
        ? { tag: 'url', text: `${data.status ?? '---'} ${data.method} ${data.url}` }
        : undefined;
    }
    default:
      return undefined;
  }
}

/** A scan's log. It only grows, and in place, so that a line costs the same however many there are. */
export class ScanLog {
  readonly view: ScanView;
  readonly entries: LogEntry[] = [];
  /** Without the URLs. */
  readonly highlights: LogEntry[] = [];
  lastEvent = 0;

  constructor(scanId: string) {
    this.view = new ScanView(scanId);
  }

  apply(update: ScanUpdate): void {
    const shared = this.view.apply(update);
    if (update.type === 'progress') return;
    this.lastEvent = update.seq;
    const line = shared ?? detailOf(update);
    if (!line) return;
    const entry = { tag: line.tag, text: printable(line.text), at: update.at };
    this.entries.push(entry);
    if (entry.tag !== 'url') this.highlights.push(entry);
  }
}

const clock = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium' });

export function timeOf({ at }: LogEntry): string {
  return clock.format(new Date(at));
}

export function textOf(entries: readonly LogEntry[]): string {
  return entries.map(({ at, tag, text }) => `${at} ${tag.toUpperCase().padEnd(8)} ${text}\n`).join('');
}
