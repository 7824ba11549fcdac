import * as z from 'zod';
import { SEVERITIES, type Severity } from '../contracts/finding.js';
import { isActive, type Progress, progressSchema, type Scan, type StepState } from '../contracts/scan.js';
import { isRunnerGone } from '../engine/runner.js';
import type { ScanRow } from '../store/schema.js';
import { type Database, inChunks } from '../store/sql.js';
import { ParapetError } from '../support/errors.js';
import { truncate } from '../support/text.js';

/** A running scan beats ten times a second; this much silence means that its process is gone. */
export const HEARTBEAT_LAPSE_MS = 20_000;

export const PROCESS_LOST = "The scan's process ended unexpectedly";

export interface ScanFilter {
  projectIds?: readonly string[];
  /** Deleted scans instead of the others. */
  deleted?: boolean;
  limit?: number;
}

type Liveness = Pick<ScanRow, 'status' | 'heartbeat_at' | 'runner'>;

/** Judged at reading, and not written: a laptop that slept carries on where it was. */
export function isAbandoned({ status, heartbeat_at, runner }: Liveness): boolean {
  if (!isActive(status)) return false;
  return (
    Date.now() - Date.parse(heartbeat_at) > HEARTBEAT_LAPSE_MS || (runner !== null && isRunnerGone(runner))
  );
}

export function progressOf(row: Pick<ScanRow, 'progress'>): Progress {
  return progressSchema.parse(JSON.parse(row.progress));
}

/** Newest first. */
export async function listScans(db: Database, filter: ScanFilter = {}): Promise<Scan[]> {
  const rows = await selectScans(db)
    .where('deleted_at', filter.deleted ? 'is not' : 'is', null)
    .$if(filter.projectIds !== undefined, (query) => query.where('project_id', 'in', filter.projectIds ?? []))
    .$if(filter.limit !== undefined, (query) => query.limit(filter.limit ?? 0))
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

/** The id that a user means by a whole id or by the start of one. */
export async function resolveScanId(db: Database, text: string, filter: ScanFilter = {}): Promise<string> {
  const prefix = text.trim().toLowerCase();
  if (!/^[a-z\d]+$/.test(prefix)) throw noSuchScan(text);
  const rows = await db
    .selectFrom('scans')
    .select(['id', 'deleted_at'])
    .where('id', 'like', `${prefix}%`)
    .$if(filter.projectIds !== undefined, (query) => query.where('project_id', 'in', filter.projectIds ?? []))
    .execute();

  const [first, second] = rows.filter(({ deleted_at }) => (deleted_at !== null) === Boolean(filter.deleted));
  if (second) throw new ParapetError(`More than one scan starts with "${prefix}". Give more of its id.`);
  if (first) return first.id;
  if (!rows[0]) throw noSuchScan(text);
  const { id } = rows[0];
  throw new ParapetError(
    filter.deleted
      ? `Scan ${id} is not deleted.`
      : `Scan ${id} was deleted. Bring it back with: parapet scans restore ${id}`,
  );
}

export function noSuchScan(text: string): ParapetError {
  return new ParapetError(`There is no scan "${truncate(text, 40)}". See "parapet scans list".`);
}

function selectScans(db: Database) {
  return db
    .selectFrom('scans')
    .innerJoin('projects', 'projects.id', 'scans.project_id')
    .innerJoin('scan_plans', 'scan_plans.scan_id', 'scans.id')
    .selectAll('scans')
    .select(['projects.name as project', 'scan_plans.targets']);
}

async function describeScans(
  db: Database,
  rows: (ScanRow & { project: string; targets: string })[],
): Promise<Scan[]> {
  const ids = rows.map(({ id }) => id);
  if (ids.length === 0) return [];
  const steps = await db
    .selectFrom('scan_steps')
    .selectAll()
    .where('scan_id', 'in', ids)
    .orderBy('position')
    .execute();
  const counts = await db
    .selectFrom('sightings')
    .innerJoin('findings', 'findings.id', 'sightings.finding_id')
    .select((eb) => ['scan_id', 'severity', 'chosen_rank', eb.fn.countAll().as('count')])
    .where('scan_id', 'in', ids)
    .groupBy(['scan_id', 'severity', 'chosen_rank'])
    .execute();

  return rows.map((row) => {
    const isLost = isAbandoned(row);
    const { requests, connects } = progressOf(row);
    const countOf = (severity: Severity): number =>
      counts
        .filter(
          (count) =>
            count.scan_id === row.id && (SEVERITIES[count.chosen_rank ?? -1] ?? count.severity) === severity,
        )
        .reduce((sum, { count }) => sum + Number(count), 0);
    const status = isLost ? 'failed' : row.status;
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
      created_at: row.created_at,
      started_at: row.started_at,
      finished_at: isLost ? row.heartbeat_at : row.finished_at,
      requests,
      connects,
      steps: steps
        .filter(({ scan_id }) => scan_id === row.id)
        .map(({ step, status, reason }) =>
          settled({ id: step, status, reason }, isLost ? PROCESS_LOST : undefined, row),
        ),
      finding_counts: Object.fromEntries(
        SEVERITIES.map((severity) => [severity, countOf(severity)]),
      ) as Scan['finding_counts'],
    };
  });
}

/** No step stays "running" in a scan that is over. */
function settled(step: StepState, lostBecause: string | undefined, scan: ScanRow): StepState {
  const isOver = lostBecause !== undefined || !isActive(scan.status);
  if (!isOver || (step.status !== 'pending' && step.status !== 'running')) return step;
  return {
    id: step.id,
    status: step.status === 'running' ? 'partial' : 'failed',
    reason: lostBecause ?? scan.reason,
  };
}
