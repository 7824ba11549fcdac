import { STEP_CATALOGUE } from '../../catalogue/steps.js';
import { isGap } from '../../contracts/coverage.js';
import { SEVERITIES } from '../../contracts/finding.js';
import type { Report } from '../../contracts/report.js';
import { badgeOf, type Scan } from '../../contracts/scan.js';
import { formatEndpoint } from '../../net/host.js';
import { listSome, plural } from '../../support/text.js';

/** Its cells may hold a target's text as it came; whoever shows them makes them printable. */
export interface Table {
  columns: string[];
  rows: string[][];
}

export interface Section extends Table {
  title: string;
  /** Lines to show under the table, or in its place. */
  notes: string[];
}

export interface Summary {
  heading: string[];
  sections: Section[];
}

const MOST_LISTED = 15;

/** A report for people to read, apart from how it is drawn. */
export function summarise(report: Report): Summary {
  const sections = [steps, ports, tls, crawl, findings, gaps, cleanup].map((section) => section(report));
  return {
    heading: headingOf(report.scan),
    sections: sections.filter(({ rows, notes }) => rows.length + notes.length > 0),
  };
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 60_000) return `${(milliseconds / 1000).toFixed(1)} s`;
  const seconds = Math.round(milliseconds / 1000);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60
    ? `${minutes} min ${seconds % 60} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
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
    started && finished ? formatDuration(Date.parse(finished) - Date.parse(started)) : '',
    plural(scan.requests, 'request'),
    scan.connects > 0 ? plural(scan.connects, 'port connect') : '',
  ];
  const title = `Scan ${scan.id} of ${listSome(scan.targets, 3)}: ${badgeOf(scan.status)}`;
  return [title, facts.filter(Boolean).join(', '), ...(scan.reason ? [scan.reason] : [])];
}

function steps({ scan }: Report): Section {
  const rows = scan.steps.map(({ id, status, reason }) => [STEP_CATALOGUE[id].name, status, reason ?? '']);
  return { title: 'Steps', columns: ['Step', 'Status', 'Reason'], rows, notes: [] };
}

function ports(report: Report): Section {
  const rows = report.ports.map((port) => [
    formatEndpoint(port),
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

function tls(report: Report): Section {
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

function crawl({ urls, forms, refused }: Report): Section {
  const notes =
    urls.length > 0
      ? [`${plural(urls.length, 'URL')} and ${plural(forms.length, 'form')}; "-f json" lists them.`]
      : [];
  const byReason = new Map<string, string[]>();
  for (const { reason, place } of refused)
    byReason
      .set(reason, byReason.get(reason) ?? [])
      .get(reason)
      ?.push(place);
  const leftAlone = [...byReason].map(
    ([reason, places]) => `Not contacted: ${listSome(places, 2)} (${reason})`,
  );
  return { title: 'Discovered', columns: [], rows: [], notes: [...notes, ...firstOf(leftAlone, 'reason')] };
}

function findings(report: Report): Section {
  const rows = report.findings.map(({ severity, title, parameter, location }) => [
    severity.toUpperCase(),
    parameter ? `${title}: ${parameter}` : title,
    location,
  ]);
  const wasTested =
    report.scan.status === 'completed' && report.scan.steps.some(({ status }) => status === 'completed');
  const none = wasTested ? 'No findings.' : 'No findings, but not everything was tested.';
  const notes = [formatCounts(report.scan.finding_counts) || none];
  return { title: 'Findings', columns: ['Severity', 'Finding', 'Location'], rows, notes };
}

function gaps({ coverage }: Report): Section {
  const all = coverage.filter(isGap);
  const rows = all.slice(0, MOST_LISTED).map(({ step, place, reason }) => [step, place, reason ?? '']);
  const notes =
    all.length > rows.length
      ? [`and ${plural(all.length - rows.length, 'more place')}; "-f json" lists them under coverage.`]
      : [];
  return { title: 'Not fully tested', columns: ['Step', 'Place', 'Reason'], rows, notes };
}

function cleanup(report: Report): Section {
  const notes = report.cleanup.map(
    ({ method, url, marker }) => `${method} ${url} may have stored test values ("${marker}…")`,
  );
  return { title: 'To clean up', columns: [], rows: [], notes: firstOf(notes, 'operation') };
}

function firstOf(lines: readonly string[], noun: string): string[] {
  const rest = lines.length - MOST_LISTED;
  return rest > 0 ? [...lines.slice(0, MOST_LISTED), `and ${plural(rest, `more ${noun}`)}`] : [...lines];
}
