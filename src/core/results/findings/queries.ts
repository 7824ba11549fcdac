import { type Database, inChunks, storable } from '../../platform/store/sql.js';
import { type Finding, type FindingDetail, OPEN_STATUSES } from '../../shared/contracts/finding.js';
import type { Scan } from '../../shared/contracts/scan.js';
import { NotFoundError, type ParapetError } from '../../shared/support/errors.js';
import { truncate } from '../../shared/support/text.js';
import { expireAcceptances } from './acceptances.js';
import { withAssets } from './assets.js';
import { missedAt, sightedAt } from './dates.js';
import { describeFindings, type Shown } from './describe.js';
import { historyOf } from './history.js';
import { counts, IN_INVENTORY, SOURCE } from './inventory.js';
import { findingsOfScan, latestSighting } from './of-scan.js';
import { ticketsOf } from './tickets.js';

/** Each as last seen, with the `change` of the last scan that had something to say of it. In the order given. */
export async function getFindings(db: Database, ids: readonly string[]): Promise<Finding[]> {
  const shown: Shown[] = [];
  await inChunks(ids, async (chunk) => {
    const sightings = await db
      .selectFrom('findings')
      .innerJoin('sightings', (join) => join.on('sightings.id', '=', latestSighting('findings.id')))
      .select([
        'findings.id',
        'status',
        'sightings.id as sightingId',
        'seen_at',
        sightedAt('sightings').as('time'),
      ])
      .where('findings.id', 'in', chunk)
      .execute();
    const absences = await db
      .selectFrom('absences')
      .select(['finding_id', 'change', 'reason', 'at', missedAt('absences').as('time')])
      .where('finding_id', 'in', chunk)
      .where(counts('absences.scan_id'))
      .orderBy('time')
      .orderBy('at')
      .execute();
    const lastSighting = new Map(sightings.map((row) => [row.id, row]));
    const lastAbsence = new Map(absences.map((row) => [row.finding_id, row]));
    for (const id of chunk) {
      const [sighting, absence] = [lastSighting.get(id), lastAbsence.get(id)];
      if (!sighting) continue;
      // A user, or an expired acceptance, may have reopened the finding since.
      const isOverruled =
        absence?.change === 'resolved' && OPEN_STATUSES.some((open) => open === sighting.status);
      const isLater = absence && absence.time + absence.at > sighting.time + sighting.seen_at;
      const last = isLater && !isOverruled ? absence : undefined;
      shown.push({ sightingId: sighting.sightingId, change: last?.change, reason: last?.reason });
    }
  });
  return describeFindings(db, shown);
}

export async function getFindingDetail(db: Database, id: string): Promise<FindingDetail> {
  await expireAcceptances(db);
  const [finding] = await getFindings(db, [id]);
  if (!finding) throw noSuchFinding(id);
  return withDetail(db, finding);
}

/** A finding as one scan saw it, even a scan that is not in the project's inventory. */
export async function getFindingInScan(
  db: Database,
  id: string,
  scan: Pick<Scan, 'id' | 'kind' | 'ephemeral'>,
): Promise<FindingDetail> {
  await expireAcceptances(db);
  const [finding] = await findingsOfScan(db, scan, storable(id));
  if (!finding) throw noSuchFinding(id);
  return withDetail(db, finding);
}

/** Those of the ids that are the project's. */
export async function idsInProject(
  db: Database,
  projectId: string,
  ids: readonly string[],
): Promise<string[]> {
  const own: string[] = [];
  await inChunks(ids.map(storable), async (chunk) => {
    const rows = await db
      .selectFrom('findings')
      .select(['id', 'project_id'])
      .where('id', 'in', chunk)
      .execute();
    own.push(...rows.filter(({ project_id }) => project_id === projectId).map(({ id }) => id));
  });
  return own;
}

/** For each finding, the scan or import that last saw it. */
export async function lastScansOf(db: Database, ids: readonly string[]): Promise<Map<string, string | null>> {
  const rows = await db
    .selectFrom('findings')
    .innerJoin('sightings', (join) => join.on('sightings.id', '=', latestSighting('findings.id')))
    .select(['findings.id', 'scan_id'])
    .where('findings.id', 'in', ['', ...ids])
    .execute();
  return new Map(rows.map(({ id, scan_id }) => [id, scan_id]));
}

export async function sourcesIn(db: Database, projectId: string): Promise<string[]> {
  const rows = await db
    .selectFrom('findings')
    .innerJoin('sightings', 'sightings.finding_id', 'findings.id')
    .leftJoin('sighting_sources as tools', 'tools.sighting_id', 'sightings.id')
    .select(SOURCE.as('source'))
    .distinct()
    .where('findings.project_id', '=', projectId)
    .where(IN_INVENTORY)
    .where(counts('sightings.scan_id'))
    .execute();
  return rows.map(({ source }) => source).sort();
}

export function noSuchFinding(text: string): ParapetError {
  return new NotFoundError(`There is no finding "${truncate(text, 40)}". See "parapet findings list".`);
}

async function withDetail(db: Database, finding: Finding): Promise<FindingDetail> {
  const project = await db
    .selectFrom('findings')
    .innerJoin('projects', 'projects.id', 'findings.project_id')
    .select(['projects.name as project', 'project_id'])
    .where('findings.id', '=', finding.id)
    .executeTakeFirstOrThrow();
  const [linked = finding] = await withAssets(db, [finding]);
  const sightings = await db
    .selectFrom('sightings')
    .leftJoin('sighting_sources as tools', 'tools.sighting_id', 'sightings.id')
    .select(['seen_at as at', SOURCE.as('source'), 'scan_id'])
    .distinct()
    .where('finding_id', '=', finding.id)
    .where(counts('sightings.scan_id'))
    .orderBy('seen_at')
    .execute();
  return {
    ...linked,
    ...project,
    history: await historyOf(db, finding.id),
    sightings,
    tickets: await ticketsOf(db, [finding.id]),
  };
}
