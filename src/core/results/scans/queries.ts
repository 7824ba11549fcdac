import { type RawBuilder, type Selectable, sql } from 'kysely';
import * as z from 'zod';
import type { ScanRow } from '../../platform/store/schema.js';
import { type Database, inChunks } from '../../platform/store/sql.js';
import { SEVERITIES } from '../../shared/contracts/finding.js';
import {
  ACTIVE_STATUSES,
  isActive,
  type Progress,
  progressSchema,
  type Scan,
  type ScanStatus,
  type StepState,
} from '../../shared/contracts/scan.js';
import { NotFoundError, type ParapetError } from '../../shared/support/errors.js';
import { truncate } from '../../shared/support/text.js';
import { SCANNED_AT } from '../findings/dates.js';
import { bySeverity } from '../findings/tallies.js';
import { hasLapsed } from './runner.js';

export const PROCESS_LOST = "The scan's process ended unexpectedly";

export interface ScanFilter {
  projectIds?: readonly string[];
  /** Deleted scans instead of the others. */
  deleted?: boolean;
}

type StoredScan = Selectable<ScanRow>;

type Liveness = Pick<ScanRow, 'status' | 'heartbeat_at' | 'runner'>;

/** Whether no process is known to run the scan. Computed on reading and never stored, so a laptop that slept can carry on. */
export function isSilent({ status, heartbeat_at, runner }: Liveness): boolean {
  return isActive(status) && hasLapsed({ runner, heartbeat_at });
}

/** Whether the scan has no process, and no server will resume it. */
export function isAbandoned(row: Liveness & Pick<StoredScan, 'is_queued'>): boolean {
  return row.is_queued === 0 && isSilent(row);
}

/** For a query of `scans`: its status as it is shown, which for a silent one is not the stored one. */
export async function shownStatus(db: Database): Promise<RawBuilder<ScanStatus>> {
  const active = await db
    .selectFrom('scans')
    .select(['id', 'status', 'heartbeat_at', 'runner', 'is_queued'])
    .where('status', 'in', ACTIVE_STATUSES)
    .execute();
  const cases = active
    .filter((row) => statusOf(row) !== row.status)
    .map((row) => sql`when ${row.id} then ${statusOf(row)}`);
  return cases.length === 0
    ? sql`scans.status`
    : sql`case scans.id ${sql.join(cases, sql` `)} else scans.status end`;
}

function statusOf(row: Liveness & Pick<StoredScan, 'is_queued'>): ScanStatus {
  if (!isSilent(row)) return row.status;
  return row.is_queued ? 'pending' : 'failed';
}

export function progressOf(row: Pick<ScanRow, 'progress'>): Progress {
  return progressSchema.parse(JSON.parse(row.progress));
}

/** Newest first, an import by the time of its results. */
export async function listScans(db: Database, filter: ScanFilter = {}): Promise<Scan[]> {
  const rows = await selectScans(db)
    .where('deleted_at', filter.deleted ? 'is not' : 'is', null)
    .$if(filter.projectIds !== undefined, (query) => query.where('project_id', 'in', filter.projectIds ?? []))
    .orderBy(SCANNED_AT, 'desc')
    .orderBy('scans.created_at', 'desc')
    .execute();
  const scans: Scan[] = [];
  await inChunks(rows, async (chunk) => scans.push(...(await describeScans(db, chunk))));
  return scans;
}

export async function getScan(db: Database, id: string): Promise<Scan> {
  const [scan] = await describeScans(db, await selectScans(db).where('scans.id', '=', id).execute());
  if (!scan) throw noSuchScan(id);
  return scan;
}

export function noSuchScan(text: string): ParapetError {
  return new NotFoundError(`There is no scan "${truncate(text, 40)}". See "parapet scans list".`);
}

export function selectScans(db: Database) {
  return db
    .selectFrom('scans')
    .innerJoin('projects', 'projects.id', 'scans.project_id')
    .innerJoin('scan_plans', 'scan_plans.scan_id', 'scans.id')
    .leftJoin('users', 'users.id', 'scans.started_by')
    .selectAll('scans')
    .select(['projects.name as project', 'scan_plans.targets'])
    .select((eb) => eb.fn.coalesce('users.email', 'users.id').as('starter'));
}

export async function describeScans(
  db: Database,
  rows: (StoredScan & { project: string; targets: string })[],
): Promise<Scan[]> {
  const ids = rows.map(({ id }) => id);
  if (ids.length === 0) return [];
  const steps = await db
    .selectFrom('scan_steps')
    .selectAll()
    .where('scan_id', 'in', ids)
    .orderBy('position')
    .execute();
  const counts = await countSightings(db, ids);

  return rows.map((row) => {
    const status = statusOf(row);
    const isLost = status === 'failed' && row.status !== 'failed';
    const { requests, connects, elapsed_ms } = progressOf(row);
    return {
      id: row.id,
      kind: row.kind,
      project: row.project,
      asset: row.asset,
      ephemeral: row.kind !== 'import' && row.in_inventory === 0,
      resumable: row.kind === 'scan' && !isActive(status) && status !== 'completed',
      targets: z.array(z.string()).parse(JSON.parse(row.targets)),
      status,
      reason: isLost ? PROCESS_LOST : row.reason,
      ...(row.reason_code && { reason_code: row.reason_code }),
      created_at: row.created_at,
      started_at: row.started_at,
      finished_at: isLost ? row.heartbeat_at : row.finished_at,
      duration_ms: row.kind === 'import' ? durationOfImport(row) : elapsed_ms,
      requests,
      connects,
      steps: steps
        .filter(({ scan_id }) => scan_id === row.id)
        .map(({ step, status, reason }) =>
          settled({ id: step, status, reason }, isLost ? PROCESS_LOST : undefined, row),
        ),
      finding_counts: bySeverity((severity) => counts.get(`${row.id} ${severity}`) ?? 0),
    };
  });
}

/** An import runs in one go, and keeps no progress. */
function durationOfImport({ started_at, finished_at }: StoredScan): number {
  return started_at && finished_at ? Math.max(0, Date.parse(finished_at) - Date.parse(started_at)) : 0;
}

/** By scan and severity. Few findings have a severity that a person chose, so only those are read. */
async function countSightings(db: Database, scanIds: readonly string[]): Promise<Map<string, number>> {
  const reported = await db
    .selectFrom('sightings')
    .select((eb) => ['scan_id', 'severity', eb.fn.countAll().as('count')])
    .where('scan_id', 'in', scanIds)
    .groupBy(['scan_id', 'severity'])
    .execute();
  const changed = await db
    .selectFrom('findings')
    .crossJoin('sightings')
    .select(['scan_id', 'severity', 'chosen_rank'])
    .where('chosen_rank', 'is not', null)
    .whereRef('finding_id', '=', 'findings.id')
    .where('scan_id', 'in', scanIds)
    .execute();

  const counts = new Map(
    reported.map(({ scan_id, severity, count }) => [`${scan_id} ${severity}`, Number(count)]),
  );
  const add = (key: string, amount: number): unknown => counts.set(key, (counts.get(key) ?? 0) + amount);
  for (const { scan_id, severity, chosen_rank } of changed) {
    add(`${scan_id} ${severity}`, -1);
    add(`${scan_id} ${SEVERITIES[chosen_rank ?? -1]}`, 1);
  }
  return counts;
}

/** No step stays "running" in a scan that is over. */
function settled(step: StepState, lostBecause: string | undefined, scan: StoredScan): StepState {
  const isOver = lostBecause !== undefined || !isActive(scan.status);
  if (!isOver || (step.status !== 'pending' && step.status !== 'running')) return step;
  return {
    id: step.id,
    status: step.status === 'running' ? 'partial' : 'failed',
    reason: lostBecause ?? scan.reason,
  };
}
