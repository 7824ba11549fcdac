// The one page that a manager reads.
import { rateReport } from '../../../../scanner/analysis/analyse.js';
import { siteOf } from '../../../../scanner/places/location.js';
import { countBySeverity } from '../../../../shared/catalogue/severities.js';
import { formatNumber } from '../../../../shared/catalogue/units.js';
import {
  type Finding,
  isAtLeast,
  isOutstanding,
  SEVERITIES,
  verdictSchema,
} from '../../../../shared/contracts/finding.js';
import { analysisOf, type Report } from '../../../../shared/contracts/report.js';
import { groupBy } from '../../../../shared/support/group.js';
import { plural, truncate } from '../../../../shared/support/text.js';
import { capitalised, isComplete } from '../common/statements.js';
import { isResolved, isShownGone, VERDICT_NAMES } from '../common/wording.js';
import {
  type Bar,
  type Block,
  type Column,
  heading,
  line,
  paragraphs,
  type Section,
  type Tile,
  table,
} from './blocks.js';
import { type Cause, type Chapters, findingsOf } from './causes.js';
import { totalOf } from './charts.js';
import { notTestedIn } from './limits.js';
import { describeCounts } from './opening.js';

const MAX_BARS = 5;
const MAX_CELL_LENGTH = 70;
/** With more characters of prose, the page has room for fewer fixes. */
const SHORT_PROSE = 1000;
const PRIORITIES = { most: 5, fewest: 3 };

const VERDICT_NOTES = {
  fixed: 'shown to be gone',
  still_there: 'shown again',
  cannot_tell: 'may still be there',
};

const PRIORITY_COLUMNS: Column[] = [
  { name: 'What to do', width: 39 },
  { name: 'What it ends', width: 40 },
  { name: 'Severity', width: 13, kind: 'severity' },
  { name: 'See', width: 8, kind: 'link' },
];

/** @param opening The author's text, or else the generated one. The figures and the limits follow either. */
export function summarySection(report: Report, chapters: Chapters, opening: Block[]): Section {
  const { causes, omitted } = chapters;
  const open = causes.flatMap(findingsOf);
  const shown = [
    ...open,
    ...[...chapters.accepted, ...chapters.resolved].flatMap(({ findings }) => findings),
  ];
  const remarks = [...othersOf(report, shown, open), omissionOf(omitted), cleanupOf(report), gateOf(report)];
  const prose = [...opening, ...paragraphs(remarks.filter(Boolean).join(' '))];
  const limits = paragraphs(notTestedIn(report), isComplete(report) ? 'plain' : 'warning');
  const length = [...prose, ...limits].reduce(
    (sum, block) => sum + ('text' in block ? block.text.length : 0),
    0,
  );
  const blocks: Block[] = [
    ...prose,
    {
      type: 'tiles',
      tiles: report.scan.kind === 'retest' ? verdictTilesOf(shown) : tilesOf(report, causes, open),
    },
    ...(open.length > 0 ? [chartsOf(causes, open)] : []),
    ...prioritiesOf(causes.slice(0, length > SHORT_PROSE ? PRIORITIES.fewest : PRIORITIES.most)),
    heading('What was not tested'),
    ...limits,
  ];
  return { id: 'summary', title: 'Summary', blocks };
}

function tilesOf(report: Report, causes: Cause[], open: Finding[]): Tile[] {
  const urgent = open.filter(({ severity }) => isAtLeast(severity, 'high'));
  return [
    { label: 'Overall risk', ...riskOf(report) },
    { label: 'Open findings', value: formatNumber(open.length), note: 'in this report' },
    { label: 'Urgent', value: formatNumber(urgent.length), note: 'critical or high' },
    { label: 'Causes', value: formatNumber(causes.length), note: 'each with one fix' },
  ];
}

function verdictTilesOf(findings: Finding[]): Tile[] {
  const tiles = verdictSchema.options.map((verdict) => ({
    label: VERDICT_NAMES[verdict],
    value: formatNumber(findings.filter(({ retest }) => retest?.verdict === verdict).length),
    note: VERDICT_NOTES[verdict],
  }));
  return [{ label: 'Findings', value: formatNumber(findings.length), note: 'to retest' }, ...tiles];
}

/** Of every open finding, so that leaving one out never lowers it. */
function riskOf(report: Report): Omit<Tile, 'label'> {
  const hasFlaws = report.findings.some((finding) => isOutstanding(finding) && finding.severity !== 'info');
  if (!hasFlaws && !isComplete(report)) return { value: 'Unknown', note: 'testing is incomplete' };
  const risk = analysisOf(report) ?? rateReport(report);
  if (!risk) return { value: 'Unknown', note: 'nothing was tested' };
  const level = risk.risk_level.toLowerCase();
  return {
    value: capitalised(level),
    note: `${isComplete(report) ? 'score ' : 'at least '}${risk.overall_risk_score.toFixed(1)} of 10`,
    severity: SEVERITIES.find((name) => name === level),
  };
}

function prioritiesOf(causes: Cause[]): Block[] {
  const first = causes.filter(({ issues }) => issues[0].severity !== 'info');
  const rows = first.map((cause) => {
    const { title, advice, severity } = cause.issues[0];
    const others = findingsOf(cause).length - 1;
    const ends =
      truncate(title, MAX_CELL_LENGTH) + (others > 0 ? `, and ${plural(others, 'more finding')}` : '');
    const action = cause.action ?? (/^.+?(?=\.(?:\s|$)|$)/m.exec(advice.trim())?.[0] || 'Fix this finding');
    return { target: cause.id, cells: [truncate(action, MAX_CELL_LENGTH), ends, severity, cause.id] };
  });
  return rows.length > 0 ? [heading('What to do first'), table(PRIORITY_COLUMNS, rows)] : [];
}

function omissionOf(omitted: Finding[]): string | false {
  if (omitted.length === 0) return false;
  const left = `The author left ${plural(omitted.length, 'open finding')} out of this report (${describeCounts(omitted)})`;
  return `${left}. Only the overall risk still counts ${omitted.length === 1 ? 'it' : 'them'}.`;
}

function cleanupOf({ cleanup }: Report): string | false {
  return cleanup.length > 0 && 'The test sent values of its own, some of which may need removing.';
}

function othersOf({ scan, baseline }: Report, findings: Finding[], open: Finding[]): string[] {
  const resolved = findings.filter(isResolved);
  const aside = findings.filter((finding) => !isResolved(finding) && !isOutstanding(finding));
  const changed = (to: Finding['change']): Finding[] => open.filter(({ change }) => change === to);
  const hasPast = baseline !== null || findings.some(({ change }) => change !== 'new');
  const fresh = hasPast && scan.kind !== 'project' ? changed('new') : [];
  const since = baseline === null ? '' : ' since the baseline';
  return [
    tally('Among the open findings', [
      [fresh, `new${since}`],
      [changed('reopened'), 'reopened'],
      [changed('not_retested'), 'found earlier and not retested'],
    ]),
    tally('Not counted', [
      [resolved.filter(isShownGone), 'resolved'],
      [resolved.filter((finding) => !isShownGone(finding)), 'resolved but not verified'],
      [aside.filter(({ status }) => status === 'accepted'), 'accepted'],
      [aside.filter(({ status }) => status === 'false_positive'), 'marked as false positive'],
    ]),
  ];
}

/** Empty when every group is. */
function tally(opening: string, groups: [Finding[], string][]): string {
  const parts = groups.flatMap(([{ length }, name]) => (length > 0 ? [plural(length, name, name)] : []));
  return parts.length > 0 ? `${opening}: ${parts.join(', ')}.` : '';
}

function gateOf({ gate }: Report): string | undefined {
  if (!gate) return undefined;
  const failing = plural(gate.failing.length, 'finding fails', 'findings fail');
  const untested =
    gate.untested.length > 0 ? `, and ${formatNumber(gate.untested.length)} could not be judged` : '';
  return `With the threshold at ${gate.fail_on}, ${failing} the build${untested}.`;
}

/** The bars compare hosts where there are several, and otherwise causes. */
function chartsOf(causes: Cause[], open: Finding[]): Block {
  const byHost = groupBy(open, ({ location, asset }) => asset ?? siteOf(location)?.host ?? 'Files');
  const barOf = (name: string, findings: Finding[]): Bar => ({
    label: line(name, 60),
    counts: countBySeverity(findings),
  });
  const worstFirst = (a: Bar, b: Bar): number =>
    SEVERITIES.reduce((order, name) => order || b.counts[name] - a.counts[name], 0);
  const hasHosts = byHost.size > 1;
  const bars = hasHosts
    ? [...byHost].map(([host, findings]) => barOf(host, findings)).sort(worstFirst)
    : causes
        .map((cause) => barOf(cause.action ?? cause.issues[0].title, findingsOf(cause)))
        .sort((a, b) => totalOf(b.counts) - totalOf(a.counts));
  const hostsTitle =
    bars.length > MAX_BARS ? `The worst ${MAX_BARS} of ${plural(bars.length, 'host')}` : 'By host';
  return {
    type: 'charts',
    ringTitle: 'Open findings by severity',
    counts: countBySeverity(open),
    barsTitle: hasHosts ? hostsTitle : 'The causes with the most findings',
    bars: bars.slice(0, MAX_BARS),
  };
}
