import { type Expression, type RawBuilder, type SqlBool, sql } from 'kysely';
import type { Database } from '../../platform/store/sql.js';
import { OPEN_STATUSES } from '../../shared/contracts/finding.js';
import { resultListeners } from './listeners.js';

/** For a retest, since one scan may have seen only some of a finding's places. */
export const SIGHTINGS_CONSULTED = 3;

/** Whether a scan counts for its project. Ephemeral and deleted scans, and unfinished imports, do not. Null does. */
export function counts(scanIdColumn: string): Expression<SqlBool> {
  const scanId = sql.ref(scanIdColumn);
  return sql`(${scanId} is null or ${scanId} not in
    (select id from scans where in_inventory = 0 or deleted_at is not null))`;
}

/** For a query of `findings`. */
export const IN_INVENTORY: Expression<SqlBool> = counts('findings.hinges_on');

/** For a query of `findings`: open, under investigation, or resolved without a test. */
export const UNSETTLED: Expression<SqlBool> = sql`(findings.verified = 0
  and findings.status in (${sql.join([...OPEN_STATUSES, 'resolved'])}))`;

/** For `sightings`, left-joined with `sighting_sources as tools`: each source that is behind a sighting. */
export const SOURCE: RawBuilder<string> = sql`coalesce(tools.source, sightings.source)`;

/** After a scan was deleted or restored: its findings stay in the inventory while any sighting of them counts. */
export async function recountFindings(db: Database, scanId: string): Promise<void> {
  const own = sql`from sightings seen where seen.finding_id = findings.id`;
  await db
    .updateTable('findings')
    .set({
      hinges_on: sql`case when exists (select 1 ${own} and ${counts('seen.scan_id')}) then null
        else coalesce((select min(seen.scan_id) ${own} and seen.scan_id <> ${scanId}), ${scanId}) end`,
    })
    .where('id', 'in', db.selectFrom('sightings').select('finding_id').where('scan_id', '=', scanId))
    .execute();
  await resultListeners().scanRecounted(db, scanId);
}

/** Removes a scan for good, and the findings that only it saw. */
export async function eraseScan(trx: Database, scanId: string): Promise<void> {
  await trx
    .deleteFrom('findings')
    .where('id', 'in', trx.selectFrom('sightings').select('finding_id').where('scan_id', '=', scanId))
    .where(
      sql<SqlBool>`not exists (select 1 from sightings other where other.finding_id = findings.id
        and (other.scan_id is null or other.scan_id <> ${scanId}))`,
    )
    .execute();
  await recountFindings(trx, scanId);
  await trx.deleteFrom('seen_hosts').where('scan_id', '=', scanId).execute();
  await trx.deleteFrom('scans').where('id', '=', scanId).execute();
}

/** For a query of `findings`: the place of its severity in `SEVERITIES`. */
export const RANK: RawBuilder<number> = sql`coalesce(findings.chosen_rank, findings.reported_rank)`;
