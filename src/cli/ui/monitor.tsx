import { Box, render, Static, Text } from 'ink';
import type { ReactElement } from 'react';
import { formatCounts } from '../../core/results/formats/export/summary/index.js';
import { STEP_CATALOGUE } from '../../core/shared/catalogue/steps.js';
import { formatDuration } from '../../core/shared/catalogue/units.js';
import type { ScanUpdate } from '../../core/shared/contracts/events.js';
import { badgeOf, isActive, type StepState } from '../../core/shared/contracts/scan.js';
import type { LogLine, ScanView } from '../../core/shared/contracts/scan-view.js';
import { listSome, plural, printable } from '../../core/shared/support/text.js';
import { VERSION } from '../../core/shared/support/version.js';
import { widthOf } from '../support/terminal.js';
import { colourOfStatus, SEVERITY_COLOURS } from './colours.js';

export interface Monitor {
  show(update: ScanUpdate, line: LogLine | undefined): void;
  close(): Promise<void>;
}

const FRAME_MS = 100;
const WIDEST_BAR = 20;
/** What a step's row needs beside its bar, and the panel beside its steps. */
const OTHER_COLUMNS = 52;
const OTHER_ROWS = 7;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';

const TAG_COLOURS: Record<LogLine['tag'], string> = {
  ...SEVERITY_COLOURS,
  port: 'green',
  tls: 'green',
  name: 'green',
  gap: 'magenta',
  withheld: 'gray',
  write: 'yellow',
  note: 'cyan',
};

const STEP_LOOKS: Record<StepState['status'], { mark: string; colour: string }> = {
  pending: { mark: '·', colour: 'gray' },
  running: { mark: '', colour: 'cyan' },
  completed: { mark: '✓', colour: 'green' },
  skipped: { mark: '–', colour: 'gray' },
  partial: { mark: '!', colour: 'yellow' },
  failed: { mark: '✗', colour: 'red' },
};

const BY_INTEREST: StepState['status'][] = [
  'running',
  'failed',
  'partial',
  'pending',
  'completed',
  'skipped',
];

interface ScanMonitorProps {
  view: ScanView;
  log: LogLine[];
  hint: string;
  size: { columns: number; rows: number };
}

/** The log scrolls away above a panel that is redrawn in place. */
export function ScanMonitor({ view, log, hint, size }: ScanMonitorProps): ReactElement {
  const steps = stepsThatFit([...view.steps.values()], size.rows - OTHER_ROWS - (view.withheld ? 1 : 0));
  const hidden = view.steps.size - steps.length;
  const barWidth = Math.max(0, Math.min(WIDEST_BAR, size.columns - OTHER_COLUMNS));
  const colour = colourOfStatus(view.status);
  return (
    <>
      <Static items={log}>{(line, index) => <LogRow key={index} line={line} />}</Static>
      <Box flexDirection="column" borderStyle="round" borderColor={colour} paddingX={1}>
        <Text wrap="truncate">
          <Text inverse bold color={colour}>{` ${badgeOf(view.status)} `}</Text>{' '}
          <Text bold>{printable(listSome(view.targets, 2))}</Text>
        </Text>
        {steps.map((step) => (
          <StepRow key={step.id} step={step} view={view} barWidth={barWidth} />
        ))}
        {hidden > 0 && <Text dimColor>and {plural(hidden, 'more step')}</Text>}
        <Text wrap="truncate">{trafficOf(view)}</Text>
        <Text wrap="truncate">
          Findings: {formatCounts(view.counts) || (isActive(view.status) ? 'none yet' : 'none')}
        </Text>
        {view.withheld && (
          <Text color="yellow" wrap="truncate">
            Withheld: {plural(view.withheld.count, 'request')}
            {view.withheld.allowable > 0 && ' (allow with --submit PATTERN or --allow-writes)'}
          </Text>
        )}
        <Text dimColor wrap="truncate">
          Parapet v{VERSION} · {isActive(view.status) ? hint : `scan ${view.scanId}`}
        </Text>
      </Box>
    </>
  );
}

/** A panel as tall as the terminal cannot be redrawn in place. One row is kept to count what is left out. */
function stepsThatFit(steps: StepState[], rows: number): StepState[] {
  if (steps.length <= rows) return steps;
  const byInterest = steps.toSorted((a, b) => BY_INTEREST.indexOf(a.status) - BY_INTEREST.indexOf(b.status));
  const kept = byInterest.slice(0, Math.max(0, rows - 1));
  return steps.filter((step) => kept.includes(step));
}

function LogRow({ line }: { line: LogLine }): ReactElement {
  return (
    <Text>
      <Text bold color={TAG_COLOURS[line.tag]}>
        {line.tag.toUpperCase().padEnd(9)}
      </Text>
      {line.text}
    </Text>
  );
}

interface StepRowProps {
  step: StepState;
  view: ScanView;
  barWidth: number;
}

function StepRow({ step, view, barWidth }: StepRowProps): ReactElement {
  const { done = 0, total = 0 } = view.progress.steps.find(({ id }) => id === step.id) ?? {};
  const filled = total === 0 ? 0 : Math.floor((barWidth * done) / total);
  const { mark, colour } = STEP_LOOKS[step.status];
  const spinner = SPINNER[Math.floor(view.progress.elapsed_ms / FRAME_MS) % SPINNER.length];
  return (
    <Text wrap="truncate">
      <Text color={colour}>{mark || spinner}</Text> {STEP_CATALOGUE[step.id].name.padEnd(24)}
      <Text color={colour}>{'█'.repeat(filled)}</Text>
      <Text dimColor>{'░'.repeat(barWidth - filled)}</Text> {total > 0 && `${done}/${total} `}
      <Text color={colour}>{step.status === 'pending' ? 'waiting' : step.status}</Text>
    </Text>
  );
}

function trafficOf(view: ScanView): string {
  const { requests, connects, elapsed_ms } = view.progress;
  const rate = (counter: 'requests' | 'connects'): string =>
    isActive(view.status) ? ` (${view.rateOf(counter)}/s)` : '';
  const parts = [formatDuration(elapsed_ms), plural(requests, 'request') + rate('requests')];
  if (connects > 0) parts.push(plural(connects, 'connect') + rate('connects'));
  if (view.status === 'running') parts.splice(1, 0, `time left: ${view.timeLeft}`);
  return parts.join(' · ');
}

/** Draws on a clock of its own, so that a burst of events costs one frame. */
export function startMonitor(view: ScanView, hint: string): Monitor {
  const log: LogLine[] = [];
  const frame = (): ReactElement => {
    const size = { columns: widthOf(process.stderr), rows: process.stderr.rows || 24 };
    return <ScanMonitor view={view} log={[...log]} hint={hint} size={size} />;
  };
  const app = render(frame(), { stdout: process.stderr, exitOnCtrlC: false, patchConsole: false });
  const clock = setInterval(() => app.rerender(frame()), FRAME_MS);
  const exited = app.waitUntilExit();

  return {
    show(_, line) {
      if (line) log.push(line);
    },
    async close() {
      clearInterval(clock);
      app.rerender(frame());
      app.unmount();
      await exited;
    },
  };
}
