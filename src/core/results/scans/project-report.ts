import { engagementOf } from '../../access/projects/engagement.js';
import { getProjectById } from '../../access/projects/projects.js';
import type { Database } from '../../platform/store/sql.js';
import { withAnalysis } from '../../scanner/analysis/current.js';
import { STEP_IDS } from '../../shared/catalogue/steps.js';
import { type Finding, findingStatusSchema } from '../../shared/contracts/finding.js';
import type { Subdomain } from '../../shared/contracts/observations.js';
import type { Project } from '../../shared/contracts/project.js';
import { REPORT_SCHEMA_VERSION, type Report } from '../../shared/contracts/report.js';
import { isActive, type Scan, type StepState } from '../../shared/contracts/scan.js';
import { summariseWithheld } from '../../shared/contracts/writes.js';
import { groupBy } from '../../shared/support/group.js';
import { compareNaturally, plural } from '../../shared/support/text.js';
import { mostUrgentFirst } from '../findings/describe.js';
import { listFindings } from '../findings/list.js';
import { loadChecks } from '../findings/load-checks.js';
import { bySeverity } from '../findings/tallies.js';
import { listScans } from './queries.js';
import { buildSurvey, observationsOf, rankingSources } from './report.js';
import { identityIn, type SurveyList } from './survey-lists.js';

const WORST_FIRST: readonly StepState['status'][] = ['failed', 'partial', 'completed', 'skipped'];

/**
 * A project's current findings, with what its latest scans say was and was not tested.
 * @param includesClosed Also the false positives, and the findings that a test has shown fixed.
 */
export async function buildProjectReport(
  db: Database,
  project: Project,
  includesClosed = false,
): Promise<Report> {
  const status = findingStatusSchema.options.filter((one) => includesClosed || one !== 'false_positive');
  const findings = (await listFindings(db, project, { status }))
    .filter(({ verified }) => includesClosed || verified !== true)
    .sort(mostUrgentFirst);
  const all = await listScans(db, { projectIds: [project.id] });
  const history = all.filter(({ ephemeral, status: state }) => !ephemeral && !isActive(state));
  const report = await combineScans(db, project.id, latestOfEach(history), findings);

  const { start, end } = report.engagement;
  const [first, last] = [timesOf(history, 'created_at')[0], timesOf(history, 'finished_at').at(-1)];
  const engagement = {
    ...report.engagement,
    start: start ?? first?.slice(0, 10) ?? null,
    end: end ?? last?.slice(0, 10) ?? null,
  };
  const names = [...report.subdomains, ...(await namesStillStanding(db, history))];
  const subdomains = [...groupBy(names, ({ name }) => name).values()]
    .flatMap((alike) => alike.slice(0, 1))
    .sort((a, b) => compareNaturally(a.name, b.name));
  return withAnalysis({ ...report, engagement, subdomains }, await loadChecks());
}

/** A search in which a source failed does not show that a name is gone, so the last complete search still counts. */
async function namesStillStanding(db: Database, newestFirst: readonly Scan[]): Promise<Subdomain[]> {
  const standing = new Set<string>();
  const scans = newestFirst.filter(({ kind }) => kind === 'scan');
  for (const alike of groupBy(scans, ({ asset, targets }) => JSON.stringify(asset ?? targets)).values()) {
    for (const step of ['passive_recon', 'subdomain_scan']) {
      const statusIn = ({ steps }: Scan): string | undefined => steps.find(({ id }) => id === step)?.status;
      const whole = alike.find((scan) => statusIn(scan) === 'completed');
      if (whole && whole !== alike.find(statusIn)) standing.add(whole.id);
    }
  }
  return (await Promise.all([...standing].map((id) => observationsOf(db, id, 'subdomain')))).flat();
}

/** Combines several scans, newest first, into one report. Each scan contributes only the steps that it lists. */
export async function combineScans(
  db: Database,
  projectId: string,
  scans: Scan[],
  findings: Finding[],
): Promise<Report> {
  const surveys: Report[] = [];
  for (const scan of scans) surveys.push(await buildSurvey(db, scan));
  const newest = <Item>(itemsOf: (survey: Report) => Item[], keyOf: (item: Item) => string): Item[] => {
    const items = new Map(
      surveys
        .toReversed()
        .flatMap(itemsOf)
        .map((item) => [keyOf(item), item]),
    );
    return [...items].sort(([a], [b]) => compareNaturally(a, b)).map(([, item]) => item);
  };
  const merged = <List extends SurveyList>(list: List): Report[List][number][] =>
    newest<Report[List][number]>((survey) => survey[list], identityIn(list));
  const texts = (itemsOf: (survey: Report) => string[]): string[] => newest(itemsOf, (text) => text);
  const withheld = merged('withheld');

  return {
    schema: REPORT_SCHEMA_VERSION,
    scan: headOf(await getProjectById(db, projectId), scans, findings),
    withheld_summary: summariseWithheld(withheld),
    scans,
    scope: {
      included: texts(({ scope }) => scope.included),
      excluded: texts(({ scope }) => scope.excluded),
      ports: texts(({ scope }) => (scope.ports === null ? [] : [scope.ports])).join() || null,
      identities: texts(({ scope }) => scope.identities),
    },
    engagement: await engagementOf(db, projectId),
    advisories: [...merged('advisories'), ...(await rankingSources(db, findings))],
    subdomains: merged('subdomains'),
    dns_records: merged('dns_records'),
    archived_urls: merged('archived_urls'),
    mail_policies: merged('mail_policies'),
    registrations: merged('registrations'),
    security_contacts: merged('security_contacts'),
    hosts: merged('hosts'),
    ports: merged('ports'),
    tls: merged('tls'),
    technologies: merged('technologies'),
    urls: merged('urls'),
    buckets: merged('buckets'),
    access: merged('access'),
    forms: merged('forms'),
    findings,
    coverage: surveys.flatMap(({ scan, coverage }) =>
      coverage.filter(({ step }) => scan.steps.some(({ id }) => id === step)),
    ),
    refused: merged('refused'),
    withheld,
    cleanup: merged('cleanup'),
    analysis: {},
    gate: null,
    baseline: null,
  };
}

/** The scans that are the latest to have run some step on their targets, with those steps alone. */
function latestOfEach(newestFirst: readonly Scan[]): Scan[] {
  const spokenFor = new Set<string>();
  return newestFirst.flatMap((scan) => {
    if (scan.kind === 'retest') return [];
    const isLatest = (what: string): boolean => {
      const key = JSON.stringify([scan.asset ?? scan.targets, what]);
      return !spokenFor.has(key) && Boolean(spokenFor.add(key));
    };
    const steps = scan.steps.filter(({ id }) => isLatest(id));
    return steps.length > 0 || (scan.kind === 'import' && isLatest(scan.kind)) ? [{ ...scan, steps }] : [];
  });
}

/** Earliest first. */
function timesOf(scans: readonly Scan[], field: 'created_at' | 'started_at' | 'finished_at'): string[] {
  return scans.flatMap((scan) => scan[field] ?? []).sort();
}

function headOf(project: Project, scans: readonly Scan[], findings: readonly Finding[]): Scan {
  const states = scans
    .flatMap(({ steps }) => steps)
    .sort((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status));
  const incomplete = scans.filter(({ steps }) =>
    steps.some(({ status }) => status === 'failed' || status === 'partial'),
  );
  const present = findings.filter(({ status }) => status !== 'resolved' && status !== 'false_positive');
  const countOf = (severity: string): number =>
    present.filter((finding) => finding.severity === severity).length;
  return {
    id: project.id,
    kind: 'project',
    project: project.name,
    asset: null,
    ephemeral: false,
    resumable: false,
    targets: [...new Set(scans.flatMap(({ targets }) => targets))].sort(compareNaturally),
    status: incomplete.length > 0 ? 'partial_success' : 'completed',
    reason:
      incomplete.length > 0
        ? `${plural(incomplete.length, 'scan')} of those that it draws on did not test everything`
        : null,
    created_at: project.created_at,
    started_at: timesOf(scans, 'started_at')[0] ?? null,
    finished_at: timesOf(scans, 'finished_at').at(-1) ?? null,
    duration_ms: scans.reduce((sum, { duration_ms }) => sum + duration_ms, 0),
    requests: scans.reduce((sum, { requests }) => sum + requests, 0),
    connects: scans.reduce((sum, { connects }) => sum + connects, 0),
    steps: STEP_IDS.flatMap((id) => states.find((state) => state.id === id) ?? []),
    finding_counts: bySeverity(countOf),
  };
}
