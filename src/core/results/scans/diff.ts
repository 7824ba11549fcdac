import type { Database } from '../../platform/store/sql.js';
import type { Finding } from '../../shared/contracts/finding.js';
import { ParapetError } from '../../shared/support/errors.js';
import { compareFindings } from '../findings/compare.js';
import { mostUrgentFirst } from '../findings/describe.js';
import { selectScans } from './queries.js';
import { buildReport } from './report.js';

/** The findings of two scans, each with its `change` from the first to the second. */
export async function diffScans(db: Database, firstId: string, secondId: string): Promise<Finding[]> {
  const [first, second] = [await buildReport(db, firstId), await buildReport(db, secondId)];
  const earlier = first.findings.map((whole) => ({ ...whole, whole }));

  // The second scan had no reason to retest findings that a scan or retest in between resolved.
  const resolutions = await db
    .selectFrom('absences')
    .select(['finding_id', 'reason', 'scan_id'])
    .where('finding_id', 'in', db.selectFrom('sightings').select('finding_id').where('scan_id', '=', firstId))
    .where('change', '=', 'resolved')
    .where('at', '>', first.scan.created_at)
    .where('at', '<', second.scan.created_at)
    .execute();
  const between = new Map(resolutions.map((row) => [row.finding_id, row]));

  return compareFindings({ findings: earlier, identities: first.scope.identities, urls: first.urls }, second)
    .map((finding): Finding => {
      const resolution =
        finding.change === 'not_retested' && finding.verified ? between.get(finding.id) : undefined;
      return resolution
        ? { ...finding, change: 'resolved', change_reason: `${resolution.reason} (in ${resolution.scan_id})` }
        : finding;
    })
    .sort(mostUrgentFirst);
}

/** The latest earlier scan of the same kind and targets, in the same project. */
export async function scanBefore(db: Database, id: string): Promise<string> {
  const later = await selectScans(db).where('scans.id', '=', id).executeTakeFirstOrThrow();
  const alike = selectScans(db)
    .where((eb) => eb.and({ project_id: later.project_id, kind: later.kind }))
    .where('deleted_at', 'is', null)
    .where('scans.created_at', '<', later.created_at);
  const same =
    later.asset === null
      ? alike.where('asset', 'is', null).where('targets', '=', later.targets)
      : alike.where('asset', '=', later.asset);
  const earlier = await same.orderBy('scans.created_at', 'desc').limit(1).executeTakeFirst();
  if (!earlier) throw new ParapetError(`Scan ${id} is the first of its targets. Name two scans to compare.`);
  return earlier.id;
}
