import { siteOf } from '../../../../scanner/places/location.js';
import { OPTIONAL_SECTIONS } from '../../../../shared/catalogue/report-sections.js';
import { STEP_CATALOGUE } from '../../../../shared/catalogue/steps.js';
import { formatDuration, formatNumber } from '../../../../shared/catalogue/units.js';
import type { Report } from '../../../../shared/contracts/report.js';
import type { Scan, StepState } from '../../../../shared/contracts/scan.js';
import { groupBy } from '../../../../shared/support/group.js';
import { listSome, truncate } from '../../../../shared/support/text.js';
import { inClientWords } from '../common/client-wording.js';
import {
  advisoryAgeOf,
  capitalised,
  type Fact,
  factsOf,
  isCombined,
  notAttemptedIn,
  periodOf,
  STATUS_NAMES,
  scopeOf,
} from '../common/statements.js';
import { type Block, facts, heading, paragraphs, type Section } from './blocks.js';
import { type ColumnsOf, titledTable } from './inventory.js';
import { shortfallTables, testsNotRun } from './limits.js';

const MAX_SCANS = 30;
const MAX_REFUSALS = 5;
const MAX_REASON_LENGTH = 200;

/** The tables below name the places. */
const FIRST_PLACE = /^\w+:\/\/\S+: | \(and [\d,]+ other places?\)$/g;

const STEP_RESULTS: Partial<Record<StepState['status'], string>> = {
  partial: 'In part',
  skipped: 'Not tested',
};

const RATINGS =
  'Severity runs from critical through high, medium and low to informational, which is no flaw by itself. ' +
  'Confidence is confirmed where the flaw was shown, likely where there are strong signs, and possible where ' +
  'only a version number points to it. The overall risk is that of the worst open finding, weighed by confidence, ' +
  'exposure and known exploitation.';

export function scopeSection(report: Report): Section {
  const blocks = [
    facts([...scopeOf(report), ...effortOf(report)]),
    ...scansOf(report),
    ...stepsOf(report.scan),
    ...paragraphs(notRunIn(report)),
    ...shortfallTables(report),
    ...refusalsOf(report),
    heading('Known vulnerabilities'),
    ...paragraphs(inClientWords(advisoryAgeOf(report))),
    heading('How findings are rated'),
    ...paragraphs(RATINGS),
  ];
  return { id: 'scope', title: OPTIONAL_SECTIONS.scope, blocks };
}

function notRunIn(report: Report): string | undefined {
  if (report.scan.kind === 'import' || report.scan.kind === 'retest') return notAttemptedIn(report);
  const names = testsNotRun(report);
  return names.length > 0 ? `These tests were not run: ${names.join(', ')}.` : undefined;
}

function effortOf(report: Report): Fact[] {
  const { scan, baseline } = report;
  const hasRun = scan.kind === 'scan' || scan.kind === 'retest';
  return factsOf({
    Status: scan.kind !== 'project' && STATUS_NAMES[scan.status],
    Requests: hasRun && formatNumber(scan.requests),
    Duration: hasRun && scan.finished_at && formatDuration(scan.duration_ms),
    [`${capitalised(scan.kind)} id`]: !isCombined(report) && scan.id,
    Baseline: baseline,
  });
}

function scansOf({ scans }: Report): Block[] {
  const columns: ColumnsOf<Scan> = {
    Date: { width: 14, cell: (scan) => periodOf(scan).start.slice(0, 10) },
    Kind: { width: 10, cell: ({ kind }) => capitalised(kind) },
    Of: { width: 42, kind: 'code', cell: ({ targets }) => listSome(targets, 3) },
    Status: { width: 19, cell: ({ status }) => STATUS_NAMES[status] },
    Id: { width: 15, kind: 'code', cell: ({ id }) => id },
  };
  return titledTable('What this report draws on', scans, columns, MAX_SCANS);
}

function stepsOf({ kind, steps }: Scan): Block[] {
  // A retest borrows single checks from steps, and covers none of them.
  const tests = kind === 'retest' ? [] : steps.filter(({ id }) => id !== 'ai');
  return titledTable('Tests', tests, {
    Test: { width: 28, cell: ({ id }) => STEP_CATALOGUE[id].name },
    Result: { width: 14, cell: ({ status }) => STEP_RESULTS[status] ?? capitalised(status) },
    'What it covers, or why it fell short': {
      width: 58,
      cell: ({ id, reason }) =>
        reason
          ? truncate(inClientWords(reason).replace(FIRST_PLACE, ''), MAX_REASON_LENGTH)
          : STEP_CATALOGUE[id].description,
    },
  });
}

function refusalsOf({ refused }: Report): Block[] {
  const groups = [...groupBy(refused, ({ reason }) => inClientWords(reason))];
  const hostsOf = (group: Report['refused']): string[] =>
    [...groupBy(group, ({ place }) => siteOf(place)?.host ?? truncate(place, MAX_REASON_LENGTH))]
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([host]) => host);
  const columns: ColumnsOf<(typeof groups)[number]> = {
    Why: { width: 43, cell: ([reason]) => reason },
    Addresses: { width: 13, cell: ([, { length }]) => formatNumber(length) },
    On: { width: 44, kind: 'code', cell: ([, group]) => listSome(hostsOf(group), 3) },
  };
  return titledTable('Seen, and not contacted', groups, columns, MAX_REFUSALS);
}
