import { type SqlBool, sql } from 'kysely';
import { insertRows } from '../../platform/store/insert-rows.js';
import type { FindingRow } from '../../platform/store/schema.js';
import { type Database, inChunks, keyOf, storable } from '../../platform/store/sql.js';
import type { Sighting, SightingPlace } from '../../scanner/engine/batch.js';
import { mayBePatched, threatRankOf } from '../../scanner/intel/exploitation.js';
import { type Threats, threatsOf } from '../../scanner/intel/threats.js';
import { siteOf } from '../../scanner/places/location.js';
import {
  type FindingChange,
  OWN_SOURCE,
  type ReportedFlaw,
  SEVERITIES,
} from '../../shared/contracts/finding.js';
import { groupBy } from '../../shared/support/group.js';
import { pluck } from '../../shared/support/objects.js';
import { newId } from '../../shared/support/text.js';
import { assetsOfFindings } from './assets.js';
import { addHistory } from './history.js';
import { IN_INVENTORY } from './inventory.js';
import { resultListeners } from './listeners.js';
import { latestSighting } from './of-scan.js';
import { recordHosts } from './seen-hosts.js';
import { topicMaskerFor } from './topics.js';

const MANY_AT_ONCE = 200;
const RANK_OF_SIGHTING = sql.raw(
  `case severity ${SEVERITIES.map((severity, rank) => `when '${severity}' then ${rank}`).join(' ')} end`,
);

/** Who saw something, and when. */
export interface Seen {
  projectId: string;
  /** Null for a person. */
  scanId: string | null;
  source: string;
  /** For the history. By default, the source. */
  actor?: string;
  at: string;
  /** `staged` changes nothing in the inventory until `countSightings`; `ephemeral` never does. */
  mode: 'live' | 'staged' | 'ephemeral';
}

export interface Recorded {
  findingId: string;
  change: FindingChange;
}

/** Stores what was seen, each fingerprint at most once a scan. Returns each fingerprint's finding. */
export async function recordSightings(
  trx: Database,
  seen: Seen,
  sightings: readonly Sighting[],
): Promise<Map<string, Recorded>> {
  const recorded = new Map<string, Recorded>();
  // One order for every writer, or two scans could each wait for a row that the other holds.
  const ordered = sightings.toSorted((a, b) => (a.flaw.fingerprint < b.flaw.fingerprint ? -1 : 1));
  await inChunks(ordered, async (chunk) => {
    for (const [fingerprint, finding] of await identify(trx, seen, chunk)) recorded.set(fingerprint, finding);
    const rows = chunk.map(({ id, flaw, observedAt = null }) => {
      const finding = recorded.get(flaw.fingerprint);
      if (!finding) throw new Error(`The finding ${flaw.fingerprint} was not stored`);
      return {
        id,
        finding_id: finding.findingId,
        scan_id: seen.scanId,
        source: storable(seen.source),
        seen_at: seen.at,
        observed_at: observedAt,
        change: finding.change,
        severity: flaw.severity,
        flaw: JSON.stringify(flaw),
      };
    });
    await insertRows(trx, 'sightings', rows).execute();
    const ids = rows.map(({ id }) => id);
    if (seen.mode === 'live') await countSightings(trx, seen, ids);
  });
  return recorded;
}

export async function recordPlaces(trx: Database, places: readonly SightingPlace[]): Promise<void> {
  await inChunks(places, (chunk) =>
    insertRows(
      trx,
      'sighting_places',
      chunk.map(({ sighting_id, place, task, input, identity, shut_status, control }) => ({
        sighting_id,
        key: keyOf(place),
        place: storable(place),
        task,
        input,
        identity: identity && storable(identity),
        shut_status,
        control,
      })),
    )
      .onConflict((conflict) => conflict.doNothing())
      .execute(),
  );
}

/**
 * Applies sightings to the project's existing findings: resolved ones reopen, and each takes the sighting's severity
 * unless it has a later sighting. Triage is left alone.
 * @param sightingIds By default, all of the scan's.
 */
export async function countSightings(
  trx: Database,
  seen: Seen,
  sightingIds?: readonly string[],
): Promise<void> {
  const all = trx.selectFrom('sightings').select('finding_id');
  const sighted = sightingIds ? all.where('id', 'in', sightingIds) : all.where('scan_id', '=', seen.scanId);
  const update = trx.updateTable('findings');

  const isEntering = sql<SqlBool>`findings.id in (${sighted}) and findings.hinges_on is not null
    and (findings.hinges_on = ${seen.scanId} or not ${IN_INVENTORY})`;
  await resultListeners().findingsEntering(trx, isEntering, seen);
  await update
    .set({ hinges_on: null })
    .where('id', 'in', sighted)
    .where('hinges_on', '<>', seen.scanId ?? '')
    .execute();
  const isLatest = sql<SqlBool>`(select scan_id from sightings where id = ${latestSighting('findings.id')}) = ${seen.scanId}`;
  // One pass finds the few that differ, since a large import's sightings do not fit in the cache.
  const reranked = await sighted
    .select('severity')
    .where(
      sql<SqlBool>`${RANK_OF_SIGHTING} <> (select reported_rank from findings where id = sightings.finding_id)`,
    )
    .orderBy('finding_id')
    .execute();
  for (const [severity, alike] of groupBy(reranked, ({ severity }) => severity)) {
    await inChunks(pluck(alike, 'finding_id'), (ids) =>
      update
        .set({ reported_rank: SEVERITIES.indexOf(severity) })
        .where('id', 'in', ids)
        .$if(seen.mode === 'staged', (query) => query.where(isLatest))
        .execute(),
    );
  }
  const reopened = await update
    .set({ status: 'open', verified: 0, opened_at: seen.at })
    .where('id', 'in', sighted)
    .where('status', '=', 'resolved')
    // Asked last, as only this reads the sighting's own row.
    .where((eb) =>
      eb.exists(
        sighted.where('finding_id', '=', sql.ref<string>('findings.id')).where('change', '<>', 'unchanged'),
      ),
    )
    .returning('id')
    .execute();
  await noteOpening(trx, seen, reopened, 'Seen again');
}

/** Finds or creates the project's finding for each fingerprint. */
async function identify(
  trx: Database,
  seen: Seen,
  sightings: readonly Sighting[],
): Promise<Map<string, Recorded>> {
  // Ids with a common prefix share the pages of five indexes, which saves a large import most of its writes.
  const start = sightings.length > MANY_AT_ONCE ? newId().slice(0, 3) : '';
  const threats = await threatsOf(
    trx,
    sightings.flatMap(({ flaw }) => flaw.cve),
  );
  const topicMaskOf = await topicMaskerFor(sightings.map(({ flaw }) => flaw));
  const rows = sightings.map(({ flaw }) =>
    newFinding(start + newId().slice(start.length), flaw, seen, threats, topicMaskOf(flaw)),
  );
  const hosts = rows.map(({ host }) => host);
  await recordHosts(trx, seen, hosts);
  if (seen.mode === 'live') await resultListeners().hostsSeen(trx, seen, hosts);
  const assetOf = await assetsOfFindings(trx, rows);
  for (const row of rows) row.assignee = assetOf(row)?.owner ?? null;
  const { numInsertedOrUpdatedRows } = await insertRows(trx, 'findings', rows)
    .onConflict((conflict) => conflict.columns(['project_id', 'fingerprint']).doNothing())
    .executeTakeFirstOrThrow();
  const stored =
    Number(numInsertedOrUpdatedRows) === rows.length
      ? []
      : await trx
          .selectFrom('findings')
          .select((eb) => ['id', 'fingerprint', 'status', eb.parens(IN_INVENTORY).as('isListed')])
          .where('project_id', '=', seen.projectId)
          .where('fingerprint', 'in', pluck(rows, 'fingerprint'))
          .execute();
  const storedIds = new Map(stored.map(({ fingerprint, id }) => [fingerprint, id]));
  const created = rows.filter(({ fingerprint, id }) => (storedIds.get(fingerprint) ?? id) === id);
  await noteOpening(trx, seen, created, null);
  await noteOwners(trx, seen, created);

  const recorded = new Map<string, Recorded>(
    created.map(({ id, fingerprint }) => [fingerprint, { findingId: id, change: 'new' }]),
  );
  for (const { id, fingerprint, status, isListed } of stored) {
    if (recorded.has(fingerprint)) continue;
    // One preview may be compared with another, although the inventory knows of neither.
    const isNew = !isListed && seen.mode !== 'ephemeral';
    const change = isNew ? 'new' : status === 'resolved' ? 'reopened' : 'unchanged';
    recorded.set(fingerprint, { findingId: id, change });
  }
  return recorded;
}

function newFinding(
  id: string,
  flaw: ReportedFlaw,
  seen: Seen,
  threats: Threats,
  topics: number,
): Omit<FindingRow, 'chosen_rank' | 'severity_reason' | 'status_reason' | 'accepted_until'> {
  return {
    id,
    project_id: seen.projectId,
    fingerprint: flaw.fingerprint,
    check_id: storable(flaw.check),
    hinges_on: seen.mode === 'live' ? null : seen.scanId,
    title: storable(flaw.title),
    location: storable(flaw.location),
    host: siteOf(flaw.location)?.host ?? null,
    asset: storable(flaw.asset),
    cves: storable(flaw.cve.join(' ')) || null,
    may_be_patched: mayBePatched(flaw) ? 1 : 0,
    threat_rank: threatRankOf(threats(flaw.cve)),
    topics,
    reported_rank: SEVERITIES.indexOf(flaw.severity),
    status: 'open',
    verified: 0,
    assignee: null,
    first_seen_at: seen.at,
    opened_at: seen.at,
  };
}

async function noteOwners(
  trx: Database,
  { at, scanId }: Seen,
  findings: Pick<FindingRow, 'id' | 'assignee'>[],
): Promise<void> {
  for (const [value, own] of groupBy(findings, ({ assignee }) => assignee)) {
    if (value === null) continue;
    const entry = { at, actor: OWN_SOURCE, value, note: "The asset's owner", scan_id: scanId };
    await addHistory(trx, pluck(own, 'id'), { ...entry, field: 'assignee' });
  }
}

function noteOpening(
  trx: Database,
  seen: Seen,
  findings: { id: string }[],
  note: string | null,
): Promise<void> {
  const { at, source, actor = source, scanId } = seen;
  const ids = findings.map(({ id }) => id);
  return addHistory(trx, ids, {
    at,
    actor,
    field: 'status',
    value: 'open',
    note,
    scan_id: scanId,
    isFirst: note === null,
    isHidden: note === null && seen.mode !== 'live',
  });
}
