import type { Finding } from '../contracts/finding.js';
import { compareFindings } from '../findings/compare.js';
import { worstFirst } from '../findings/describe.js';
import type { Database } from '../store/sql.js';
import { buildReport } from './report.js';

/** The findings of two scans, each with its `change` from the first to the second. */
export async function diffScans(db: Database, firstId: string, secondId: string): Promise<Finding[]> {
  const [first, second] = [await buildReport(db, firstId), await buildReport(db, secondId)];
  const earlier = first.findings.map((whole) => ({ ...whole, whole }));

  // What a scan or retest in between has resolved, the second had no reason to go back to.
  const resolutions = await db
    .selectFrom('absences')
    .select(['finding_id', 'reason', 'scan_id'])
    .where('finding_id', 'in', db.selectFrom('sightings').select('finding_id').where('scan_id', '=', firstId))
    .where('change', '=', 'resolved')
    .where('at', '>', first.scan.created_at)
    .where('at', '<', second.scan.created_at)
    .execute();
  const between = new Map(resolutions.map((row) => [row.finding_id, row]));

  return compareFindings({ findings: earlier, identities: first.scope.identities }, second)
    .map((finding): Finding => {
      const resolution =
        finding.change === 'not_retested' && finding.verified ? between.get(finding.id) : undefined;
      return resolution
        ? { ...finding, change: 'resolved', change_reason: `${resolution.reason} (in ${resolution.scan_id})` }
        : finding;
    })
    .sort(worstFirst);
}
