import { rateReport } from '../../../../scanner/analysis/analyse.js';
import { siteOf } from '../../../../scanner/places/location.js';
import { countBySeverity } from '../../../../shared/catalogue/severities.js';
import { formatNumber } from '../../../../shared/catalogue/units.js';
import {
  type Finding,
  isOutstanding,
  SEVERITIES,
  verdictSchema,
} from '../../../../shared/contracts/finding.js';
import { analysisOf, type Report } from '../../../../shared/contracts/report.js';
import { groupBy } from '../../../../shared/support/group.js';
import { plural } from '../../../../shared/support/text.js';
import { incompletenessOf, isComplete, withheldIn } from '../common/statements.js';
import { isResolved, isShownGone, VERDICT_NAMES } from '../common/wording.js';
import { formatCounts } from '../summary/index.js';
import { type Block, line, paragraphs, type Section, type Tile } from './blocks.js';

const MAX_BARS = 6;
const VERDICT_NOTES = {
  fixed: 'shown to be gone',
  still_there: 'shown again',
  cannot_tell: 'may still be there',
};

export function overviewSection(report: Report): Section {
  const open = report.findings.filter(isOutstanding);
  const blocks: Block[] = [
    ...paragraphs(isComplete(report) ? undefined : incompletenessOf(report), 'warning'),
    ...paragraphs(withheldIn(report), 'warning'),
    { type: 'tiles', tiles: report.scan.kind === 'retest' ? verdictTilesOf(report) : tilesOf(report, open) },
    ...paragraphs([headlineOf(report, open), ...othersOf(report, open)].join(' ')),
    ...paragraphs(gateOf(report)),
    ...(open.length > 0 ? [chartsOf(open)] : []),
  ];
  return { id: 'overview', title: 'Scan Overview', blocks };
}

function tilesOf(report: Report, open: Finding[]): Tile[] {
  const { ports, hosts } = report;
  const services = new Set(ports.map(({ service }) => service).filter((service) => service !== 'unknown'));
  const wasSwept = hosts.length + ports.length > 0;
  const swept = (label: string, count: number, note: string): Tile =>
    wasSwept ? { label, value: formatNumber(count), note } : { label, value: '–', note: 'not scanned' };
  return [
    { label: 'Vulnerabilities', value: formatNumber(open.length), note: 'open' },
    swept('Open Ports', ports.length, `on ${plural(new Set(ports.map(({ host }) => host)).size, 'host')}`),
    swept('Services', services.size, 'recognised'),
    { label: 'Risk Level', ...riskOf(report, open) },
  ];
}

function verdictTilesOf({ findings }: Report): Tile[] {
  const tiles = verdictSchema.options.map((verdict) => ({
    label: VERDICT_NAMES[verdict],
    value: formatNumber(findings.filter(({ retest }) => retest?.verdict === verdict).length),
    note: VERDICT_NOTES[verdict],
  }));
  return [{ label: 'Findings', value: formatNumber(findings.length), note: 'to retest' }, ...tiles];
}

function riskOf(report: Report, open: Finding[]): Omit<Tile, 'label'> {
  if (open.length === 0 && !isComplete(report)) return { value: 'Unknown', note: 'testing is incomplete' };
  const risk = analysisOf(report) ?? rateReport(report);
  if (!risk) return { value: '–', note: 'no open findings' };
  return {
    value: risk.risk_level,
    note: `score ${risk.overall_risk_score.toFixed(1)} of 10`,
    severity: SEVERITIES.find((name) => name === risk.risk_level.toLowerCase()),
  };
}

function headlineOf(report: Report, open: Finding[]): string {
  if (open.length > 0) {
    return `${plural(open.length, 'finding is', 'findings are')} open: ${formatCounts(countBySeverity(open))}.`;
  }
  return isComplete(report)
    ? 'No finding is open. This holds for what was tested: see Scope and Limits.'
    : 'No finding is open, but not everything was tested: see Scope and Limits.';
}

function othersOf({ findings, scan, baseline }: Report, open: Finding[]): string[] {
  const resolved = findings.filter(isResolved);
  const aside = findings.filter((finding) => !isResolved(finding) && !isOutstanding(finding));
  const changed = (to: Finding['change']): Finding[] => open.filter(({ change }) => change === to);
  const hasPast = baseline !== null || findings.some(({ change }) => change !== 'new');
  const fresh = hasPast && scan.kind !== 'project' ? changed('new') : [];
  const since = baseline === null ? '' : ' since the baseline';
  return [
    tally('Of these', [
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
  ].filter(Boolean);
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

/** The bars compare hosts where there are several, and otherwise kinds of finding. */
function chartsOf(open: Finding[]): Block {
  const byHost = groupBy(open, ({ location, asset }) => asset ?? siteOf(location)?.host ?? 'Files');
  const groups = [...(byHost.size > 1 ? byHost : groupBy(open, ({ title }) => title))];
  const bars = groups.map(([name, findings]) => ({
    label: line(name, 60),
    counts: countBySeverity(findings),
  }));
  bars.sort((a, b) => SEVERITIES.reduce((order, name) => order || b.counts[name] - a.counts[name], 0));
  const noun = byHost.size > 1 ? 'host' : 'kind';
  return {
    type: 'charts',
    ringTitle: 'Open findings by severity',
    counts: countBySeverity(open),
    barsTitle:
      bars.length > MAX_BARS ? `The worst ${MAX_BARS} of ${plural(bars.length, noun)}` : `By ${noun}`,
    bars: bars.slice(0, MAX_BARS),
  };
}
