import { STEP_CATALOGUE } from '../../../../shared/catalogue/steps.js';
import { formatDuration, formatNumber } from '../../../../shared/catalogue/units.js';
import type { Report } from '../../../../shared/contracts/report.js';
import type { Scan } from '../../../../shared/contracts/scan.js';
import { groupBy } from '../../../../shared/support/group.js';
import { listSome } from '../../../../shared/support/text.js';
import {
  advisoryAgeOf,
  capitalised,
  factsOf,
  notAttemptedIn,
  periodOf,
  STATUS_NAMES,
  scopeOf,
  somePlaces,
  type Untested,
  untestedOf,
} from '../common/statements.js';
import { type Block, facts, heading, paragraphs, type Section } from './blocks.js';
import { titledTable } from './inventory.js';

const MAX_SCANS = 30;
const MAX_REFUSALS = 20;

export function scopeSection(report: Report): Section {
  const untested = untestedOf(report);
  const notAttempted = notAttemptedIn(report);
  const blocks = [
    facts([...scopeOf(report), ...effortOf(report.scan)]),
    ...scansOf(report),
    ...stepsOf(report.scan),
    ...(notAttempted ? [heading('Not tested'), ...paragraphs(notAttempted)] : []),
    ...untestedTable('Gaps: meant to be tested, and not finished', untested, true),
    ...untestedTable('Left out: past a bound of the plan, or not applicable', untested, false),
    ...refusalsOf(report),
    heading('Advisory data'),
    ...paragraphs(advisoryAgeOf(report)),
  ];
  return { id: 'scope', title: 'Scope and Limits', blocks };
}

function effortOf(scan: Scan): [string, string][] {
  if (scan.kind === 'project' || scan.kind === 'import') return [];
  const { start, end } = periodOf(scan);
  return factsOf({
    Requests: formatNumber(scan.requests),
    Duration: scan.finished_at && formatDuration(Date.parse(end) - Date.parse(start)),
  });
}

function scansOf({ scans }: Report): Block[] {
  const columns = [
    { name: 'Date', width: 13 },
    { name: 'Of', width: 27, kind: 'code' as const },
    { name: 'Used for', width: 32 },
    { name: 'Status', width: 13 },
    { name: 'Id', width: 15, kind: 'code' as const },
  ];
  const rows = scans.map((scan) => [
    periodOf(scan).start.slice(0, 10),
    listSome(scan.targets, 3),
    scan.steps.map(({ id }) => STEP_CATALOGUE[id].name).join(', ') || capitalised(scan.kind),
    STATUS_NAMES[scan.status],
    scan.id,
  ]);
  return titledTable('Scans and imports that this report draws on', columns, rows, MAX_SCANS);
}

function stepsOf({ kind, steps }: Scan): Block[] {
  // A retest borrows single checks from steps, and covers none of them.
  if (kind === 'retest') return [];
  const columns = [
    { name: 'Step', width: 28 },
    { name: 'Status', width: 14 },
    { name: 'What it covers, or why it fell short', width: 58 },
  ];
  const rows = steps.map(({ id, status, reason }) => {
    const { name, description } = STEP_CATALOGUE[id];
    return [name, capitalised(status), reason ?? description];
  });
  return titledTable('Steps', columns, rows);
}

function untestedTable(title: string, untested: Untested[], ofGaps: boolean): Block[] {
  const columns = [
    { name: 'Step', width: 22 },
    { name: 'Reason', width: 38 },
    { name: 'Where', width: 40, kind: 'code' as const },
  ];
  const rows = untested
    .filter(({ isGap }) => isGap === ofGaps)
    .map(({ step, reason, places }) => [STEP_CATALOGUE[step].name, reason, somePlaces(places)]);
  return titledTable(title, columns, rows);
}

function refusalsOf({ refused }: Report): Block[] {
  const columns = [
    { name: 'Reason', width: 45 },
    { name: 'Where', width: 55, kind: 'code' as const },
  ];
  const rows = [...groupBy(refused, ({ reason }) => reason)].map(([reason, group]) => [
    reason,
    somePlaces(group.map(({ place }) => place)),
  ]);
  return titledTable('Met, and not contacted', columns, rows, MAX_REFUSALS);
}
