import { type SelectQueryBuilder, sql } from 'kysely';
import type { Actor } from '../../access/accounts/actor.js';
import { type AccessLevel, assertCanChange, chooseProject, isVisible } from '../../access/projects/access.js';
import {
  contains,
  countOf,
  type Page,
  type Paging,
  pageOf,
  startsWith,
} from '../../platform/store/paging.js';
import type { ScanRow } from '../../platform/store/schema.js';
import type { Database } from '../../platform/store/sql.js';
import { dayOf } from '../../shared/catalogue/units.js';
import type { ScanEntry } from '../../shared/contracts/api/index.js';
import { isActive, type ScanStatus } from '../../shared/contracts/scan.js';
import { NotFoundError, ParapetError } from '../../shared/support/errors.js';
import { describeScans, noSuchScan, progressOf, selectScans, shownStatus } from './queries.js';

export interface ScanSearch extends Paging {
  /** Left out, all that the caller can see. */
  projectIds?: readonly string[];
  deleted?: boolean;
  status?: readonly ScanStatus[];
  kind?: readonly ScanRow['kind'][];
  search?: string;
  sort?: 'created_at' | 'status' | 'target';
  order?: 'asc' | 'desc';
}

type Selected =
  ReturnType<typeof selectScans> extends SelectQueryBuilder<infer _Tables, infer _From, infer Row>
    ? Row
    : never;

export async function searchScans(
  db: Database,
  actor: Actor,
  { projectIds, deleted, status, kind, search, sort = 'created_at', ...rest }: ScanSearch,
): Promise<Page<ScanEntry> & { completedToday: number }> {
  const { order = sort === 'created_at' ? 'desc' : 'asc' } = rest;
  const shown = await shownStatus(db);
  let inView = selectScans(db)
    .where('deleted_at', deleted ? 'is not' : 'is', null)
    .where(isVisible(actor, 'scans.project_id'));
  if (projectIds) inView = inView.where('project_id', 'in', ['', ...projectIds]);

  let query = inView;
  if (status?.length) query = query.where(shown, 'in', status);
  if (kind?.length) query = query.where('kind', 'in', kind);
  if (search) query = query.where(contains(sql.ref('targets'), search));
  if (sort !== 'created_at')
    query = query.orderBy(sort === 'status' ? shown : sql`substr(targets, 1, 300)`, order);
  const page = await pageOf(
    query.orderBy('scans.created_at', sort === 'created_at' ? order : 'desc').orderBy('scans.id'),
    rest,
  );

  const today = inView
    .where('kind', '=', 'scan')
    .where('status', '=', 'completed')
    .where('finished_at', '>=', dayOf());
  return { ...page, items: await entriesOf(db, page.items), completedToday: await countOf(today) };
}

export async function getScanEntry(db: Database, id: string): Promise<ScanEntry> {
  const [entry] = await entriesOf(db, await selectScans(db).where('scans.id', '=', id).execute());
  if (!entry) throw noSuchScan(id);
  return entry;
}

/**
 * The id that a caller means by a whole id or by the start of one.
 * An id is unique across projects, so only a project that is named narrows the search.
 */
export async function chooseScan(
  db: Database,
  actor: Actor,
  { id: text, project, deleted = false }: { id: string; project?: string; deleted?: boolean },
  need: AccessLevel,
): Promise<string> {
  const prefix = text.trim().toLowerCase();
  if (!/^[a-z\d]+$/.test(prefix)) throw noSuchScan(text);
  let query = db
    .selectFrom('scans')
    .select(['id', 'project_id', 'deleted_at'])
    .where(startsWith('scans.id', prefix))
    .where(isVisible(actor, 'scans.project_id'));
  if (project !== undefined)
    query = query.where('project_id', '=', (await chooseProject(db, actor, project, 'read')).id);

  const rows = await query.execute();
  const [first, second] = rows.filter(({ deleted_at }) => (deleted_at !== null) === deleted);
  if (second) throw new ParapetError(`More than one scan starts with "${prefix}". Give more of its id.`);
  if (first && need === 'change') await assertCanChange(db, actor, first.project_id);
  if (first) return first.id;
  if (!rows[0]) throw noSuchScan(text);
  const { id } = rows[0];
  throw deleted
    ? new ParapetError(`Scan ${id} is not deleted.`)
    : new NotFoundError(`Scan ${id} was deleted. Bring it back with: parapet scans restore ${id}`);
}

async function entriesOf(db: Database, rows: Selected[]): Promise<ScanEntry[]> {
  const scans = await describeScans(db, rows);
  return rows.flatMap((row, index) => {
    const scan = scans[index];
    if (!scan) return [];
    return {
      ...scan,
      job_id: scan.id,
      scan_id: scan.id,
      project_id: row.project_id,
      started_by: row.starter,
      target: scan.targets[0] ?? '',
      type: scan.kind,
      started: scan.created_at,
      findings: Object.values(scan.finding_counts).reduce((sum, count) => sum + count, 0),
      critical_findings: scan.finding_counts.critical,
      progress: scan.status === 'completed' ? 100 : percentDone(row, isActive(scan.status) ? 99 : 100),
    };
  });
}

function percentDone(row: Pick<ScanRow, 'progress'>, max: number): number {
  const { steps } = progressOf(row);
  const [done, total] = (['done', 'total'] as const).map((field) =>
    steps.reduce((sum, step) => sum + step[field], 0),
  );
  return done && total ? Math.min(max, Math.floor((100 * done) / total)) : 0;
}
