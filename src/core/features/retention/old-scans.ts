import { type SqlBool, sql } from 'kysely';
import { audit } from '../../access/accounts/audit.js';
import type { Database } from '../../platform/store/sql.js';
import { counts, eraseScan, SIGHTINGS_CONSULTED } from '../../results/findings/inventory.js';
import { ACTIVE_STATUSES } from '../../shared/contracts/scan.js';

const RETENTION = { name: 'retention', source: null };

/** Erases scans and imports that ended before a moment, unless the present state of a project still rests on them. */
export async function eraseOldScans(db: Database, before: string, signal: AbortSignal): Promise<void> {
  for (const { id } of await expiredScans(db, before).orderBy('created_at').execute()) {
    signal.throwIfAborted();
    await db.transaction().execute(async (trx) => {
      if (!(await expiredScans(trx, before).where('id', '=', id).executeTakeFirst())) return;
      await eraseScan(trx, id);
      await audit(trx, RETENTION, 'scan.expire', id);
    });
  }
}

function expiredScans(db: Database, before: string) {
  const holdsProof = sql<SqlBool>`exists (
    select 1 from sightings own join findings on findings.id = own.finding_id
    where own.scan_id = scans.id
      and (findings.status <> 'resolved' or exists (
        select 1 from finding_history where finding_id = findings.id and at >= ${before}))
      and ${SIGHTINGS_CONSULTED} > (
        select count(*) from sightings later where later.finding_id = own.finding_id and later.source = own.source
          and later.seen_at > own.seen_at and ${counts('later.scan_id')}))`;
  const isLastOfHost = sql<SqlBool>`exists (
    select 1 from seen_hosts own where own.project_id = scans.project_id and own.scan_id = scans.id
      and not exists (
        select 1 from seen_hosts other join scans later on later.id = other.scan_id
        where other.project_id = own.project_id and other.host = own.host and later.kind = scans.kind
          and later.created_at > scans.created_at and ${counts('later.id')}))`;
  return db
    .selectFrom('scans')
    .select('id')
    .where('finished_at', '<', before)
    .where('status', 'not in', ACTIVE_STATUSES)
    .where('deleted_at', 'is', null)
    .where((eb) => eb.or([eb('in_inventory', '=', 0), eb.not(eb.or([holdsProof, isLastOfHost]))]));
}
