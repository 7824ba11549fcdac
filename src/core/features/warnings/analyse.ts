import { sql } from 'kysely';
import type { Database } from '../../platform/store/sql.js';
import { findingsOn } from '../../results/findings/assets.js';
import { IN_INVENTORY } from '../../results/findings/inventory.js';
import { getFindings } from '../../results/findings/queries.js';
import { siteOf } from '../../scanner/places/location.js';
import { type Finding, isAtLeast, OPEN_STATUSES, SEVERITIES } from '../../shared/contracts/finding.js';
import type { ThreatAnalysis, ThreatDetail, Warning } from '../../shared/contracts/warning.js';
import { plural } from '../../shared/support/text.js';
import { pageOfWarnings, withFindingCounts } from './queries.js';

const MAX_LISTED = 20;
const FIXES_ADVISED = 3;

/** A warning with its own finding, and then the asset's open ones: those in KEV first, then by severity. */
export async function withFindings(db: Database, warning: Warning): Promise<ThreatDetail> {
  const { rows } = await sql<{ id: string }>`select findings.id
    from ${findingsOn(warning.asset_id ? [warning.asset_id] : [])} own join findings on findings.id = own.id
    where findings.status in (${sql.join(OPEN_STATUSES)}) and ${IN_INVENTORY}
    order by case when threat_rank = 0 then 0 else 1 end, rank, findings.id limit ${MAX_LISTED}`.execute(db);
  const ids = new Set([warning.finding_id ?? [], rows.map(({ id }) => id)].flat());
  const [entry] = await withFindingCounts(db, [warning]);
  return { ...warning, open_findings: entry?.open_findings ?? 0, findings: await getFindings(db, [...ids]) };
}

/** Analyses a warning by fixed rules, from stored facts alone. */
export async function analyseWarning(db: Database, warning: Warning): Promise<ThreatAnalysis> {
  const threat = await withFindings(db, warning);
  const related = threat.findings.filter((finding) => isRelated(finding, warning));
  const others = await otherWarnings(db, warning);
  const further = (finding: Finding): boolean => finding.id !== warning.finding_id;
  const grave = related.filter(further).filter(({ severity }) => isAtLeast(severity, 'high'));
  const exploited = threat.findings.filter(further).filter((finding) => finding.threat?.kev_added);
  const asset = await db
    .selectFrom('assets')
    .select('criticality')
    .where('id', '=', warning.asset_id ?? '')
    .executeTakeFirst();

  const aggravating = [
    asset?.criticality === 'critical' && 'The asset is marked as critical.',
    exploited.length > 0 && `The asset has ${plural(exploited.length, 'open finding')} that KEV lists.`,
    grave.length > 0 && `An affected service has ${plural(grave.length, 'high or critical finding')}.`,
  ].filter((reason) => reason !== false);
  const rank = SEVERITIES.indexOf(warning.severity) - (aggravating.length > 0 ? 1 : 0);
  const toFix = [...new Set([...related, ...exploited])].filter(({ status }) =>
    OPEN_STATUSES.includes(status),
  );
  return {
    threat,
    priority: SEVERITIES[rank] ?? 'critical',
    reasons: [`The warning is of ${warning.severity} severity.`, ...aggravating],
    related_findings: related.map(({ id }) => id),
    related_threats: others,
    recommendations: [
      ...warning.recommendations,
      ...toFix
        .slice(0, FIXES_ADVISED)
        .map(({ title, remediation }) => `Fix "${title}". ${remediation}`.trim()),
    ],
  };
}

function isRelated({ id, location, cve }: Finding, warning: Warning): boolean {
  const port = siteOf(location)?.port;
  const named = [warning.title, warning.description, ...warning.indicators]
    .join(' ')
    .toUpperCase()
    .match(/CVE-\d+-\d+/g);
  return (
    id === warning.finding_id ||
    cve.some((one) => named?.includes(one)) ||
    (port !== undefined && warning.affected_services.some((service) => service.endsWith(`:${port}`)))
  );
}

async function otherWarnings(db: Database, { id, project_id, asset_id }: Warning): Promise<Warning[]> {
  if (asset_id === null) return [];
  const { items } = await pageOfWarnings(
    db,
    { projectId: project_id, assetId: asset_id },
    { page: 1, limit: MAX_LISTED },
  );
  return items.filter((other) => other.id !== id);
}
