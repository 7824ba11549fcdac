import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../../platform/store/sql.js';
import { worstOnWeightedAssets } from '../../results/findings/assets.js';
import { counts } from '../../results/findings/inventory.js';
import { listFindings } from '../../results/findings/list.js';
import { getFindings } from '../../results/findings/queries.js';
import { bySeverity, sumOf, talliesOf } from '../../results/findings/tallies.js';
import { progressOf, shownStatus } from '../../results/scans/queries.js';
import { ASSET_RISKS } from '../../shared/catalogue/assets.js';
import type { ResponseOf, Statistics } from '../../shared/contracts/api/index.js';
import { type Finding, findingStatusSchema, OPEN_STATUSES } from '../../shared/contracts/finding.js';
import type { Project } from '../../shared/contracts/project.js';
import { isActive, type ScanStatus } from '../../shared/contracts/scan.js';
import { syncAssets } from '../assets/sync.js';
import { assetTalliesOf, totalOf } from '../assets/tallies.js';
import { FINDINGS_SCORED, riskOf, scoreInProject } from './risk.js';

const RECENT_SCANS_TIMED = 1000;

export async function statisticsOf(db: Database, project: Project): Promise<Statistics> {
  await syncAssets(db, project.id);
  const worst = await worstFindings(db, project);
  const tallies = await talliesOf(db, project.id);
  const open = bySeverity((severity) => sumOf(tallies, { status: OPEN_STATUSES, severity: [severity] }));
  const scans = await scansByStatus(db, project.id);
  const scansThat = (fits: (status: ScanStatus) => boolean): number =>
    scans.reduce((sum, { status, count }) => sum + (fits(status) ? Number(count) : 0), 0);
  const [total, completed] = [scansThat(() => true), scansThat((status) => status === 'completed')];
  const assets = await assetTalliesOf(db, project.id);

  // Where no host has answered, a score of 0 would read as clean.
  const hasSubject =
    assets.some(({ risk_rank }) => ASSET_RISKS[risk_rank] !== 'unknown') || tallies.length > 0;
  const scored = await scoreInProject(db, project.id, worst);
  return {
    total_scans: total,
    active_scans: scansThat(isActive),
    completed_scans: completed,
    success_rate: total === 0 ? null : Math.round((100 * completed) / total),
    last_scan_at:
      scans
        .map(({ latest }) => latest)
        .sort()
        .at(-1) ?? null,
    total_findings: sumOf(tallies),
    open_findings: sumOf(tallies, { status: OPEN_STATUSES }),
    critical_vulnerabilities: open.critical,
    open_by_severity: open,
    by_status: Object.fromEntries(
      findingStatusSchema.options.map((status) => [status, sumOf(tallies, { status: [status] })]),
    ) as Statistics['by_status'],
    total_assets: totalOf(assets),
    ...riskOf(hasSubject ? scored : null),
  };
}

export async function siteFigures(db: Database): Promise<ResponseOf<'getSiteFigures'>> {
  const tallies = await talliesOf(db, undefined);
  const [all, wrong] = [sumOf(tallies), sumOf(tallies, { status: ['false_positive'] })];
  const scans = await db
    .selectFrom('scans')
    .select('progress')
    .where((eb) => eb.and({ kind: 'scan', status: 'completed' }))
    .where('deleted_at', 'is', null)
    .orderBy('created_at', 'desc')
    .limit(RECENT_SCANS_TIMED)
    .execute();
  const seconds = scans.reduce((sum, row) => sum + progressOf(row).elapsed_ms / 1000, 0);
  return {
    targets_scanned: await countHosts(db),
    vulnerabilities_found: all - wrong,
    accuracy_rate: all === 0 ? null : Math.floor((1000 * (all - wrong)) / all) / 10,
    average_scan_seconds: scans.length === 0 ? null : Math.round((10 * seconds) / scans.length) / 10,
  };
}

async function worstFindings(db: Database, project: Project): Promise<Finding[]> {
  const worst = await listFindings(db, project, { status: [...OPEN_STATUSES], limit: FINDINGS_SCORED });
  if (worst.length < FINDINGS_SCORED) return worst;
  const weighted = await worstOnWeightedAssets(db, project.id, FINDINGS_SCORED);
  const further = weighted.filter((id) => !worst.some((finding) => finding.id === id));
  return [...worst, ...(await getFindings(db, further))];
}

async function countHosts(db: Database): Promise<number> {
  const { count } = await db
    .selectFrom('seen_hosts')
    .select((eb) => eb.fn.count('host').distinct().as('count'))
    .where(counts('seen_hosts.scan_id'))
    .executeTakeFirstOrThrow();
  return Number(count);
}

async function scansByStatus(db: Database, projectId: string) {
  const status: RawBuilder<ScanStatus> = await shownStatus(db);
  return db
    .selectFrom('scans')
    .select((eb) => [status.as('status'), eb.fn.countAll().as('count'), eb.fn.max('created_at').as('latest')])
    .where((eb) => eb.and({ project_id: projectId, kind: 'scan' }))
    .where('deleted_at', 'is', null)
    .groupBy(sql`1`)
    .execute();
}
