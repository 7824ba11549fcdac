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
import { type ColumnsOf, titledTable } from './inventory.js';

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
  const usesOf = ({ steps }: Scan): string => steps.map(({ id }) => STEP_CATALOGUE[id].name).join(', ');
  const columns: ColumnsOf<Scan> = {
    Date: { width: 13, cell: (scan) => periodOf(scan).start.slice(0, 10) },
    Of: { width: 27, kind: 'code', cell: ({ targets }) => listSome(targets, 3) },
    'Used for': { width: 32, cell: (scan) => usesOf(scan) || capitalised(scan.kind) },
    Status: { width: 13, cell: ({ status }) => STATUS_NAMES[status] },
    Id: { width: 15, kind: 'code', cell: ({ id }) => id },
  };
  return titledTable('Scans and imports that this report draws on', scans, columns, MAX_SCANS);
}

function stepsOf({ kind, steps }: Scan): Block[] {
  // A retest borrows single checks from steps, and covers none of them.
  if (kind === 'retest') return [];
  return titledTable('Steps', steps, {
    Step: { width: 28, cell: ({ id }) => STEP_CATALOGUE[id].name },
    Status: { width: 14, cell: ({ status }) => capitalised(status) },
    'What it covers, or why it fell short': {
      width: 58,
      cell: ({ id, reason }) => reason ?? STEP_CATALOGUE[id].description,
    },
  });
}

function untestedTable(title: string, untested: Untested[], ofGaps: boolean): Block[] {
  const rows = untested.filter(({ isGap }) => isGap === ofGaps);
  return titledTable(title, rows, {
    Step: { width: 22, cell: ({ step }) => STEP_CATALOGUE[step].name },
    Reason: { width: 38, cell: ({ reason }) => reason },
    Where: { width: 40, kind: 'code', cell: ({ places }) => somePlaces(places) },
  });
}

function refusalsOf({ refused }: Report): Block[] {
  const groups = [...groupBy(refused, ({ reason }) => reason)];
  const columns: ColumnsOf<(typeof groups)[number]> = {
    Reason: { width: 45, cell: ([reason]) => reason },
    Where: { width: 55, kind: 'code', cell: ([, group]) => somePlaces(group.map(({ place }) => place)) },
  };
  return titledTable('Met, and not contacted', groups, columns, MAX_REFUSALS);
}
