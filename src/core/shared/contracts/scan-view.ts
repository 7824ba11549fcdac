import { STEP_CATALOGUE, type StepId } from '../catalogue/steps.js';
import type { ScanEvent, ScanUpdate } from './events.js';
import { SEVERITIES, type Severity } from './finding.js';
import type { Observation } from './observations.js';
import type { Progress, Scan, ScanStatus, StepState } from './scan.js';
import { formatEndpoint, printable } from './text.js';
import { originalUrlOf, type WithheldSummary } from './writes.js';

export interface LogLine {
  tag: Severity | 'port' | 'tls' | 'name' | 'gap' | 'withheld' | 'write' | 'note';
  /** Safe to show. */
  text: string;
}

const RATE_WINDOW_MS = 2000;
const MAX_GAPS_LOGGED = 20;
const MAX_WRITES_LOGGED = 20;

/** What a scan's events add up to so far, for any monitor to show. */
export class ScanView {
  status: ScanStatus = 'pending';
  targets: string[] = [];
  readonly steps = new Map<StepId, StepState>();
  readonly counts = Object.fromEntries(SEVERITIES.map((severity) => [severity, 0])) as Scan['finding_counts'];
  progress: Progress = { requests: 0, connects: 0, elapsed_ms: 0, steps: [] };
  /** Known once the scan is over. */
  withheld: WithheldSummary | undefined;
  private readonly writesLogged = { withheld: new Set<string>(), write: new Set<string>() };
  private readonly recent: Progress[] = [];
  private gaps = 0;

  constructor(readonly scanId: string) {}

  /** Gives the line that the update adds to the log, if it adds one. */
  apply(update: ScanUpdate): LogLine | undefined {
    if (update.type === 'progress') {
      this.progress = update;
      this.recent.push(update);
      while (update.elapsed_ms - (this.recent[1]?.elapsed_ms ?? update.elapsed_ms) > RATE_WINDOW_MS)
        this.recent.shift();
      return undefined;
    }
    const line = this.applyEvent(update);
    return line && { ...line, text: printable(line.text) };
  }

  /** In round figures, since it is an estimate. */
  get timeLeft(): string {
    const { left_ms } = this.progress;
    if (typeof left_ms !== 'number') return 'estimating';
    const seconds = 5 * Math.max(1, Math.round(left_ms / 5000));
    if (seconds < 90) return `about ${seconds} s`;
    const minutes = Math.round(seconds / 60);
    return minutes < 90 ? `about ${minutes} min` : `about ${(minutes / 60).toFixed(1)} h`;
  }

  /** A second, over the last few seconds. */
  rateOf(counter: 'requests' | 'connects'): number {
    const since =
      this.recent.length > 1 && this.recent[0] ? this.recent[0] : { requests: 0, connects: 0, elapsed_ms: 0 };
    const elapsed = this.progress.elapsed_ms - since.elapsed_ms;
    return elapsed > 0 ? Math.round((1000 * (this.progress[counter] - since[counter])) / elapsed) : 0;
  }

  private applyEvent(event: ScanEvent): LogLine | undefined {
    switch (event.type) {
      case 'scan_started':
        this.status = 'running';
        this.targets = event.targets;
        this.withheld = undefined;
        for (const id of event.steps) this.steps.set(id, { id, status: 'pending', reason: null });
        return undefined;
      case 'step_started':
        this.steps.set(event.step, { id: event.step, status: 'running', reason: null });
        return undefined;
      case 'step_finished':
        this.steps.set(event.step.id, event.step);
        return undefined;
      case 'scan_finished':
        this.status = event.status;
        this.withheld = event.withheld_summary;
        return undefined;
      case 'finding': {
        const { severity, title, parameter, location } = event.finding;
        this.counts[severity]++;
        return { tag: severity, text: `${title}${parameter ? `: ${parameter}` : ''}  ${location}` };
      }
      case 'coverage':
        if (++this.gaps > MAX_GAPS_LOGGED) return undefined;
        return {
          tag: 'gap',
          text: `${STEP_CATALOGUE[event.coverage.step].name}, ${event.coverage.place}: ${event.coverage.reason}`,
        };
      case 'notice':
        return { tag: 'note', text: event.message };
      case 'observation':
        return this.lineOfWrite(event.observation) ?? lineOf(event.observation);
    }
  }

  /** One line a request, and only for the first few: probes send each many times. */
  private lineOfWrite({ kind, data }: Observation): LogLine | undefined {
    if (kind !== 'withheld' && kind !== 'leftover') return undefined;
    const tag = kind === 'withheld' ? kind : 'write';
    const request = `${data.method} ${kind === 'withheld' ? data.url : originalUrlOf(data)}`;
    const logged = this.writesLogged[tag];
    if (logged.size >= MAX_WRITES_LOGGED || logged.has(request)) return undefined;
    logged.add(request);
    return { tag, text: kind === 'withheld' ? `${request}: ${data.reason}` : request };
  }
}

function lineOf({ kind, data }: Observation): LogLine | undefined {
  switch (kind) {
    case 'port':
      return {
        tag: 'port',
        text: [formatEndpoint(data), data.service, data.product, data.version].filter(Boolean).join(' '),
      };
    case 'tls': {
      const versions = data.protocols.map(({ version }) => version).join(' ');
      return { tag: 'tls', text: `${formatEndpoint(data)} grade ${data.grade ?? 'unknown'}, ${versions}` };
    }
    case 'subdomain':
      return { tag: 'name', text: `${data.name} ${data.addresses.join(' ') || '(no address)'}` };
    case 'origin':
      return {
        tag: 'note',
        text: `${data.redirected_from} redirects to ${data.origin}, which stays in scope.`,
      };
    default:
      return undefined;
  }
}
