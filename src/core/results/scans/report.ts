import { engagementOf } from '../../access/projects/engagement.js';
import type { CoverageRow } from '../../platform/store/schema.js';
import type { Database } from '../../platform/store/sql.js';
import { withAnalysis } from '../../scanner/analysis/current.js';
import { sourcesAmong } from '../../scanner/intel/status.js';
import { type Coverage, coverageSchema } from '../../shared/contracts/coverage.js';
import type { Finding } from '../../shared/contracts/finding.js';
import type { AdvisorySource } from '../../shared/contracts/observations.js';
import {
  type DetectedTechnology,
  type ObservationData,
  type ObservationKind,
  observationSchema,
} from '../../shared/contracts/observations.js';
import {
  analysisOf,
  REPORT_SCHEMA_VERSION,
  type Report,
  scopeSummarySchema,
} from '../../shared/contracts/report.js';
import { isActive, type Scan } from '../../shared/contracts/scan.js';
import { summariseWithheld } from '../../shared/contracts/writes.js';
import { compareNaturally } from '../../shared/support/text.js';
import { expireAcceptances } from '../findings/acceptances.js';
import { loadChecks } from '../findings/load-checks.js';
import { findingsOfScan } from '../findings/of-scan.js';
import { getScan } from './queries.js';
import { identityIn } from './survey-lists.js';

const ROWS_A_PAGE = 2000;

/** A scan's results, as far as they go. Every format is rendered from this. */
export async function buildReport(db: Database, scanId: string): Promise<Report> {
  await expireAcceptances(db);
  const report = await buildSurvey(db, await getScan(db, scanId));
  report.findings = await findingsOfScan(db, report.scan);
  report.advisories.push(...(await rankingSources(db, report.findings)));
  // A stopped scan never reached the analysis step, but the rule-based analysis needs only the report.
  const wasCutOff = report.scan.resumable && report.scan.steps.some(({ id }) => id === 'ai');
  return wasCutOff || analysisOf(report) ? withAnalysis(report, await loadChecks()) : report;
}

/** KEV and EPSS are read as they are today, whenever the scan ran. */
export async function rankingSources(db: Database, findings: readonly Finding[]): Promise<AdvisorySource[]> {
  return findings.some(({ cve }) => cve.length > 0) ? sourcesAmong(db, ['kev', 'epss']) : [];
}

/** A scan's report without its findings. */
export async function buildSurvey(db: Database, scan: Scan): Promise<Report> {
  const scanId = scan.id;
  const { scope, project_id } = await db
    .selectFrom('scans')
    .innerJoin('scan_plans', 'scan_plans.scan_id', 'scans.id')
    .select(['scope', 'project_id'])
    .where('id', '=', scanId)
    .executeTakeFirstOrThrow();
  const observed = <Kind extends ObservationKind>(
    kind: Kind,
    sortKey: (data: ObservationData<Kind>) => string,
  ) => observationsOf(db, scanId, kind).then((all) => sortedBy(all, sortKey));
  const withheld = await withheldBy(db, scanId);

  return {
    schema: REPORT_SCHEMA_VERSION,
    scan,
    withheld_summary: summariseWithheld(withheld),
    scans: [],
    scope: scopeSummarySchema.parse(JSON.parse(scope)),
    engagement: await engagementOf(db, project_id),
    advisories: await observed('advisories', identityIn('advisories')),
    subdomains: await observed('subdomain', identityIn('subdomains')),
    dns_records: await observed('dns_record', identityIn('dns_records')),
    archived_urls: await observed('archived_url', identityIn('archived_urls')),
    mail_policies: await observed('mail_policy', identityIn('mail_policies')),
    registrations: await observed('registration', identityIn('registrations')),
    security_contacts: await observed('security_contact', identityIn('security_contacts')),
    hosts: await observed('host', identityIn('hosts')),
    ports: await observed('port', identityIn('ports')),
    tls: await observed('tls', identityIn('tls')),
    technologies: withoutVaguer(
      await observed('technology', ({ place, name, version }) => `${place} ${name} ${version}`),
    ),
    urls: await observed('url', identityIn('urls')),
    forms: await observed('form', identityIn('forms')),
    buckets: await observed('bucket', identityIn('buckets')),
    access: await observed('access', identityIn('access')),
    findings: [],
    coverage: sortedBy(await coverageOf(db, scan), ({ step, place }) => `${step} ${place}`),
    refused: await observed('refusal', identityIn('refused')),
    withheld,
    cleanup: await writesSentBy(db, scanId),
    analysis: (await observationsOf(db, scanId, 'analysis'))[0] ?? {},
    gate: null,
    baseline: null,
  };
}

export async function withheldBy(db: Database, scanId: string): Promise<Report['withheld']> {
  return sortedBy(await observationsOf(db, scanId, 'withheld'), identityIn('withheld'));
}

/** In order of time. */
export async function writesSentBy(db: Database, scanId: string): Promise<Report['cleanup']> {
  const writes = await observationsOf(db, scanId, 'leftover');
  const identityOf = identityIn('cleanup');
  // Collating tens of thousands takes a second, so it only settles ties.
  return writes
    .map((write) => ({ write, time: write.at === null ? 0 : Date.parse(write.at) }))
    .sort((a, b) => a.time - b.time || compareNaturally(identityOf(a.write), identityOf(b.write)))
    .map(({ write }) => write);
}

/** Drops a product without a version where another detection has the version. */
function withoutVaguer(technologies: DetectedTechnology[]): DetectedTechnology[] {
  const keyOf = ({ place, name }: DetectedTechnology): string => `${place} ${name.toLowerCase()}`;
  const versioned = new Set(technologies.filter(({ version }) => version !== null).map(keyOf));
  return technologies.filter((one) => one.version !== null || !versioned.has(keyOf(one)));
}

export async function observationsOf<Kind extends ObservationKind>(
  db: Database,
  scanId: string,
  kind: Kind,
): Promise<ObservationData<Kind>[]> {
  const query = db
    .selectFrom('observations')
    .select(['key', 'data'])
    .where('scan_id', '=', scanId)
    .where('kind', '=', kind);
  return readInPages(
    (after, size) => query.where('key', '>', after).orderBy('key').limit(size).execute(),
    ({ data }) => observationSchema.parse({ kind, data: JSON.parse(data) }).data as ObservationData<Kind>,
  );
}

/** What was recorded, and a gap for each unit that never ran: not tested is never shown as clean. */
async function coverageOf(db: Database, scan: Scan): Promise<Coverage[]> {
  // Thousands of places share one list of checks.
  const lists = new Map<string, string[]>();
  const coverageIn = ({
    step,
    checks,
    place,
    status,
    reason,
  }: Omit<CoverageRow, 'scan_id' | 'key' | 'unit'>): Coverage => {
    const list = lists.get(checks) ?? coverageSchema.shape.checks.parse(JSON.parse(checks));
    lists.set(checks, list);
    return { step, checks: list, place, status, reason };
  };

  const recorded = db
    .selectFrom('coverage')
    .select(['key', 'step', 'checks', 'place', 'status', 'reason'])
    .where('scan_id', '=', scan.id);
  const pending = db
    .selectFrom('units')
    .innerJoin('scan_tasks', (join) =>
      join.onRef('scan_tasks.scan_id', '=', 'units.scan_id').onRef('scan_tasks.task', '=', 'units.task'),
    )
    .select(['key', 'step', 'checks', 'place'])
    .where('units.scan_id', '=', scan.id)
    .where('status', '=', 'pending');
  const reason = isActive(scan.status) ? 'Not run yet' : `Not run: ${scan.reason}`;
  return [
    ...(await readInPages(
      (after, size) => recorded.where('key', '>', after).orderBy('key').limit(size).execute(),
      (row) => coverageIn(row),
    )),
    ...(await readInPages(
      (after, size) => pending.where('key', '>', after).orderBy('key').limit(size).execute(),
      (unit) => coverageIn({ ...unit, status: 'failed', reason }),
    )),
  ];
}

/** Holds a page of rows at a time, and not all of them beside what they become. */
async function readInPages<Row extends { key: string }, Item>(
  read: (afterKey: string, size: number) => Promise<Row[]>,
  itemOf: (row: Row) => Item,
): Promise<Item[]> {
  const items: Item[] = [];
  for (let after = ''; ; ) {
    const rows = await read(after, ROWS_A_PAGE);
    items.push(...rows.map(itemOf));
    if (rows.length < ROWS_A_PAGE) return items;
    after = rows.at(-1)?.key ?? '';
  }
}

function sortedBy<Item>(items: Item[], sortKey: (item: Item) => string): Item[] {
  const keyed = items.map((item) => ({ item, key: sortKey(item) }));
  return keyed.sort((a, b) => compareNaturally(a.key, b.key)).map(({ item }) => item);
}
