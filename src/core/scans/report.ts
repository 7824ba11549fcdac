import { type Coverage, coverageSchema } from '../contracts/coverage.js';
import { type ObservationData, type ObservationKind, observationSchema } from '../contracts/observations.js';
import { REPORT_SCHEMA_VERSION, type Report, scopeSummarySchema } from '../contracts/report.js';
import { isActive, type Scan } from '../contracts/scan.js';
import { expireAcceptances } from '../findings/acceptances.js';
import { findingsOfScan } from '../findings/of-scan.js';
import { engagementOf } from '../projects/engagement.js';
import type { Database } from '../store/sql.js';
import { compareNaturally } from '../support/text.js';
import { getScan } from './queries.js';

/** A scan's results, as far as they go. Every format is rendered from this. */
export async function buildReport(db: Database, scanId: string): Promise<Report> {
  await expireAcceptances(db);
  const report = await buildSurvey(db, await getScan(db, scanId));
  return { ...report, findings: await findingsOfScan(db, report.scan) };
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

  return {
    schema: REPORT_SCHEMA_VERSION,
    scan,
    scans: [],
    scope: scopeSummarySchema.parse(JSON.parse(scope)),
    engagement: await engagementOf(db, project_id),
    advisories: [],
    subdomains: await observed('subdomain', ({ name }) => name),
    hosts: await observed('host', ({ host }) => host),
    ports: await observed('port', ({ host, port }) => `${host} ${port}`),
    tls: await observed('tls', ({ host, port }) => `${host} ${port}`),
    urls: await observed('url', ({ url, method }) => `${url} ${method}`),
    forms: await observed('form', ({ action, method }) => `${action} ${method}`),
    findings: [],
    coverage: sortedBy(await coverageOf(db, scan), ({ step, place }) => `${step} ${place}`),
    refused: await observed('refusal', ({ place }) => place),
    cleanup: await observed('leftover', ({ url, method }) => `${url} ${method}`),
    analysis: (await observationsOf(db, scanId, 'analysis'))[0] ?? {},
    gate: null,
    baseline: null,
  };
}

export async function observationsOf<Kind extends ObservationKind>(
  db: Database,
  scanId: string,
  kind: Kind,
): Promise<ObservationData<Kind>[]> {
  const rows = await db
    .selectFrom('observations')
    .select('data')
    .where('scan_id', '=', scanId)
    .where('kind', '=', kind)
    .execute();
  return rows.map(
    ({ data }) => observationSchema.parse({ kind, data: JSON.parse(data) }).data as ObservationData<Kind>,
  );
}

/** What was recorded, and a gap for each unit that never ran: not tested is never shown as clean. */
async function coverageOf(db: Database, scan: Scan): Promise<Coverage[]> {
  const recorded = await db
    .selectFrom('coverage')
    .select(['step', 'checks', 'place', 'status', 'reason'])
    .where('scan_id', '=', scan.id)
    .execute();
  const pending = await db
    .selectFrom('units')
    .innerJoin('scan_tasks', (join) =>
      join.onRef('scan_tasks.scan_id', '=', 'units.scan_id').onRef('scan_tasks.task', '=', 'units.task'),
    )
    .select(['step', 'checks', 'place'])
    .where('units.scan_id', '=', scan.id)
    .where('status', '=', 'pending')
    .execute();

  const reason = isActive(scan.status) ? 'Not run yet' : `Not run: ${scan.reason}`;
  const notRun = pending.map((unit) => ({ ...unit, status: 'failed', reason }));
  return [...recorded, ...notRun].map((row) =>
    coverageSchema.parse({ ...row, checks: JSON.parse(row.checks) }),
  );
}

function sortedBy<Item>(items: Item[], sortKey: (item: Item) => string): Item[] {
  const keyed = items.map((item) => ({ item, key: sortKey(item) }));
  return keyed.sort((a, b) => compareNaturally(a.key, b.key)).map(({ item }) => item);
}
