import { formatEndpoint } from '../../../../platform/net/host.js';
import { STEP_CATALOGUE } from '../../../../shared/catalogue/steps.js';
import { formatDuration } from '../../../../shared/catalogue/units.js';
import { isGap } from '../../../../shared/contracts/coverage.js';
import { type Finding, SEVERITIES } from '../../../../shared/contracts/finding.js';
import type { Report } from '../../../../shared/contracts/report.js';
import { analysisOf } from '../../../../shared/contracts/report.js';
import { badgeOf, type Scan } from '../../../../shared/contracts/scan.js';
import { groupBy } from '../../../../shared/support/group.js';
import { pluck } from '../../../../shared/support/objects.js';
import { listSome, plural } from '../../../../shared/support/text.js';
import { countChanges, spaced, statusOf, titleOf } from '../common/finding-rows.js';
import { withheldIn } from '../common/statements.js';
import { dnsRecords, publicRecords, subdomains } from './domains.js';
import type { SummarySection } from './section.js';
import { buckets, technologies, vulnerabilityData } from './software.js';
import { cleanup, withheld } from './writes.js';

export interface Summary {
  heading: string[];
  sections: SummarySection[];
}

const KINDS = { scan: 'Scan', retest: 'Retest', import: 'Import' };
const MAX_LISTED = 15;
const MAX_RECOMMENDED = 5;

/** A report for people to read, apart from how it is drawn. */
export function summarise(report: Report): Summary {
  const sections = [
    steps,
    subdomains,
    dnsRecords,
    publicRecords,
    ports,
    tls,
    technologies,
    buckets,
    crawl,
    findings,
    risk,
    gaps,
    vulnerabilityData,
    withheld,
    cleanup,
  ].map((section) => section(report));
  return {
    heading: [...headingOf(report.scan), withheldIn(report) ?? []].flat(),
    sections: sections.filter(({ rows, notes }) => rows.length + notes.length > 0),
  };
}

export function formatCounts(counts: Scan['finding_counts']): string {
  return SEVERITIES.flatMap((severity) =>
    counts[severity] > 0 ? [`${counts[severity]} ${severity}`] : [],
  ).join(', ');
}

function headingOf(scan: Scan): string[] {
  const { started_at: started, finished_at: finished } = scan;
  const facts = [
    `project ${scan.project}`,
    started && finished && scan.kind !== 'project' ? formatDuration(scan.duration_ms) : '',
    plural(scan.requests, 'request'),
    scan.connects > 0 ? plural(scan.connects, 'port connect') : '',
  ];
  const name =
    scan.kind === 'project' ? `Project ${scan.project}, covering` : `${KINDS[scan.kind]} ${scan.id} of`;
  const title = `${name} ${listSome(scan.targets, 3) || 'no target'}: ${badgeOf(scan.status)}`;
  const resume = scan.resumable ? [`To go on with it: parapet scans resume ${scan.id}`] : [];
  return [title, facts.filter(Boolean).join(', '), ...(scan.reason ? [scan.reason] : []), ...resume];
}

function steps({ scan }: Report): SummarySection {
  const rows = scan.steps.map(({ id, status, reason }) => [STEP_CATALOGUE[id].name, status, reason ?? '']);
  return { title: 'Steps', columns: ['Step', 'Status', 'Reason'], rows, notes: [] };
}

function ports(report: Report): SummarySection {
  const rows = report.ports.map((port) => [
    formatEndpoint(port) + (port.protocol ? `/${port.protocol}` : ''),
    port.service,
    port.product ?? '',
    port.version ?? '',
  ]);
  const states = ['open', 'closed', 'filtered', 'untested'] as const;
  const notes = report.hosts.map((host) => {
    const counts = states
      .filter((state) => state === 'open' || host[state] > 0)
      .map((state) => `${host[state]} ${state}`);
    const filtered =
      host.filtered_ports && host.filtered_ports.length <= 60 ? ` (${host.filtered_ports})` : '';
    return `${host.host}: ${counts.join(', ')}${host.untested > 0 ? '' : filtered}${host.unreliable ? '; unreliable host' : ''}`;
  });
  return {
    title: 'Open ports',
    columns: ['Port', 'Service', 'Product', 'Version'],
    rows,
    notes: firstOf(notes, 'host'),
  };
}

function tls(report: Report): SummarySection {
  const rows = report.tls.map((endpoint) => [
    formatEndpoint(endpoint),
    endpoint.grade ?? '?',
    endpoint.protocols.map(({ version }) => version).join(' '),
    String(new Set(endpoint.protocols.flatMap(({ ciphers }) => ciphers)).size),
    endpoint.certificate?.not_after.slice(0, 10) ?? '',
  ]);
  const notes = report.tls
    .filter(({ grade }) => grade !== 'A')
    .flatMap((endpoint) => endpoint.grade_reasons.map((reason) => `${formatEndpoint(endpoint)}: ${reason}`));
  return {
    title: 'TLS',
    columns: ['Port', 'Grade', 'Protocols', 'Suites', 'Expires'],
    rows,
    notes: firstOf(notes, 'reason'),
  };
}

function crawl({ urls, forms, refused }: Report): SummarySection {
  const notes =
    urls.length > 0
      ? [`${plural(urls.length, 'URL')} and ${plural(forms.length, 'form')}; "-f json" lists them.`]
      : [];
  const byReason = groupBy(refused, ({ reason }) => reason);
  const leftAlone = [...byReason].map(
    ([reason, places]) => `Not contacted: ${listSome(pluck(places, 'place'), 2)} (${reason})`,
  );
  return { title: 'Discovered', columns: [], rows: [], notes: [...notes, ...firstOf(leftAlone, 'reason')] };
}

function findings(report: Report): SummarySection {
  const isFirstLook = report.baseline === null && report.findings.every(({ change }) => change === 'new');
  const rows = report.findings.map((finding) => [
    finding.severity.toUpperCase(),
    titleOf(finding),
    finding.location,
    isFirstLook ? '' : spaced(finding.change),
    remarkOn(finding),
  ]);
  const wasTested =
    report.withheld.length === 0 &&
    report.scan.status === 'completed' &&
    report.scan.steps.some(({ status }) => status === 'completed');
  const none = wasTested ? 'No findings.' : 'No findings, but not everything was tested.';
  const notes = [formatCounts(report.scan.finding_counts) || none];
  if (!isFirstLook && rows.length > 0) notes.push(countChanges(report.findings));
  return { title: 'Findings', columns: ['Severity', 'Finding', 'Location', 'Change', 'Status'], rows, notes };
}

/** A note for a finding whose change needs explaining. */
function remarkOn(finding: Finding): string {
  if (finding.suppression) return `suppressed until ${finding.suppression.expires}`;
  return finding.status === 'open' || (finding.verified && finding.change === 'resolved')
    ? ''
    : statusOf(finding);
}

function risk(report: Report): SummarySection {
  const analysis = analysisOf(report);
  if (!analysis) return { title: 'Risk', columns: [], rows: [], notes: [] };
  const rows = analysis.recommendations
    .slice(0, MAX_RECOMMENDED)
    .map(({ rank, title, score, findings: ids }) => [
      String(rank),
      title,
      score.toFixed(1),
      String(ids.length),
    ]);
  const author =
    analysis.written_by === null ? '' : ` (Written by the language model ${analysis.written_by}.)`;
  return {
    title: `Risk: ${analysis.risk_level}, ${analysis.overall_risk_score.toFixed(1)} of 10`,
    columns: ['#', 'Fix first', 'Score', 'Findings'],
    rows,
    notes: [analysis.executive_summary + author],
  };
}

function gaps({ coverage }: Report): SummarySection {
  const all = coverage.filter(isGap);
  const rows = all.slice(0, MAX_LISTED).map(({ step, place, reason }) => [step, place, reason ?? '']);
  const notes =
    all.length > rows.length
      ? [`and ${plural(all.length - rows.length, 'more place')}; "-f json" lists them under coverage.`]
      : [];
  return { title: 'Not fully tested', columns: ['Step', 'Place', 'Reason'], rows, notes };
}

function firstOf(lines: readonly string[], noun: string): string[] {
  const rest = lines.length - MAX_LISTED;
  return rest > 0 ? [...lines.slice(0, MAX_LISTED), `and ${plural(rest, `more ${noun}`)}`] : [...lines];
}
