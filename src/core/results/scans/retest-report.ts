import { type Database, now } from '../../platform/store/sql.js';
import type { Finding } from '../../shared/contracts/finding.js';
import type { Report } from '../../shared/contracts/report.js';
import { mostUrgentFirst } from '../findings/describe.js';
import { getFindings } from '../findings/queries.js';
import { combineScans } from './project-report.js';
import { buildReport } from './report.js';

/** The before-and-after report of some findings, from the retests that were run for them. */
export async function buildRetestReport(
  db: Database,
  projectId: string,
  findingIds: readonly string[],
  scanIds: readonly string[],
): Promise<Report> {
  const reports: Report[] = [];
  for (const id of scanIds) reports.push(await buildReport(db, id));
  const tested = new Map(reports.flatMap(({ findings }) => findings).map((finding) => [finding.id, finding]));
  const others = await getFindings(
    db,
    findingIds.filter((id) => !tested.has(id)),
  );
  const findings = [...findingIds.flatMap((id) => tested.get(id) ?? []), ...others.map(untested)].sort(
    mostUrgentFirst,
  );

  const [only, other] = reports;
  const scans = reports.map(({ scan }) => scan);
  const frame = only && !other ? only : await combineScans(db, projectId, scans, findings);
  return { ...frame, scan: { ...frame.scan, kind: 'retest' }, findings };
}

function untested(finding: Finding): Finding {
  const reason = finding.step
    ? 'No scan in this project has shown it, so there is nothing to repeat'
    : `No check of Parapet's found it (source: ${finding.sources.join(', ')})`;
  const retest = {
    verdict: 'cannot_tell',
    reason,
    at: now(),
    before: finding.evidence,
    after: null,
  } as const;
  return { ...finding, change: 'not_retested', change_reason: reason, retest };
}
