import { sql } from 'kysely';
import { insertRows } from '../../platform/store/insert-rows.js';
import type { Tables } from '../../platform/store/schema.js';
import { type Database, inChunks, storable } from '../../platform/store/sql.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import { reportedFlawSchema } from '../../shared/contracts/finding.js';
import { groupBy } from '../../shared/support/group.js';
import { addHistory } from '../findings/history.js';
import { recordAddresses } from '../findings/seen-hosts.js';
import { recordPlaces, recordSightings, type Seen } from '../findings/sightings.js';
import type { Claim } from '../formats/import/record.js';
import { subjectKeyOf } from './coverage.js';
import type { FingerprintFilter } from './fingerprint-filter.js';
import type { ImportLock } from './lock.js';
import { mergeReports, type ToolReport } from './merge.js';

/** One finding, as a batch has it. */
interface Staged {
  sightingId: string;
  account: ToolReport;
  claims: readonly Claim[];
  placesStored: number;
  /** The latest time of its claims. Null if one has none, which may be later still. */
  observedAt: string | null;
}

export function seenBy({ projectId, scanId, at }: ImportLock, source: string): Seen & { scanId: string } {
  return { projectId, scanId, at, source, mode: 'staged' };
}

/** Stages a batch, hidden, with one sighting for each finding. Returns the fingerprints that are new to the project. */
export async function stageClaims(
  trx: Database,
  lock: ImportLock,
  claims: readonly Claim[],
  stagedBefore: FingerprintFilter,
): Promise<Set<string>> {
  const batch = new Map<string, Staged>();
  for (const [fingerprint, alike] of groupBy(claims, ({ flaw }) => flaw.fingerprint)) {
    const account = alike.map(({ flaw, sources }) => ({ flaw, source: sources[0] })).reduce(mergeReports);
    const observedAt = alike.map(({ at }) => at ?? null).reduce(laterOf);
    batch.set(fingerprint, {
      sightingId: lock.nextId(),
      account,
      claims: alike,
      placesStored: 0,
      observedAt,
    });
  }

  await recordAddresses(
    trx,
    lock,
    claims.flatMap(({ resolved }) => resolved ?? []),
  );
  const repeats = [...batch.keys()].filter((fingerprint) => stagedBefore.add(fingerprint));
  const earlier = await mergeWithEarlierBatches(trx, lock, batch, repeats);
  const fresh = [...batch.values()].filter(({ account }) => !earlier.has(account.flaw.fingerprint));
  const added = new Set<string>();
  for (const [source, ofSource] of groupBy(fresh, ({ account }) => account.source)) {
    const sightings = ofSource.map(({ sightingId, account, observedAt }) => ({
      id: sightingId,
      flaw: account.flaw,
      observedAt,
    }));
    for (const [fingerprint, { findingId, change }] of await recordSightings(
      trx,
      seenBy(lock, source),
      sightings,
    )) {
      if (change !== 'new') continue;
      added.add(fingerprint);
      const triage = batch.get(fingerprint)?.claims[0]?.triage;
      if (triage) await carryTriage(trx, seenBy(lock, source), findingId, triage);
    }
  }

  await storeSources(trx, lock, [...batch.values()]);
  await recordPlaces(
    trx,
    [...batch.values()].flatMap(({ sightingId, claims: alike, placesStored }) =>
      [...new Set(alike.flatMap(({ places }) => places))]
        .slice(0, LIMITS.placesPerFinding - placesStored)
        .map((place) => ({ sighting_id: sightingId, place })),
    ),
  );
  return added;
}

/** A sighting may change while it is staged, since nobody can have seen it. Returns the fingerprints that had one. */
async function mergeWithEarlierBatches(
  trx: Database,
  { projectId, scanId }: ImportLock,
  batch: ReadonlyMap<string, Staged>,
  repeats: readonly string[],
): Promise<Set<string>> {
  const earlier = new Set<string>();
  await inChunks(repeats, async (fingerprints) => {
    const findings = trx
      .selectFrom('findings')
      .select('id')
      .where('project_id', '=', projectId)
      .where('fingerprint', 'in', fingerprints);
    const places = trx.selectFrom('sighting_places').select((eb) => eb.fn.countAll().as('count'));
    const rows = await trx
      .selectFrom('sightings')
      .select(['id', 'finding_id', 'source', 'flaw', 'observed_at'])
      .select(places.where((eb) => eb('sighting_id', '=', sql.ref<string>('sightings.id'))).as('places'))
      .where('scan_id', '=', scanId)
      .where('finding_id', 'in', findings)
      .execute();

    for (const row of rows) {
      const stored = { flaw: reportedFlawSchema.parse(JSON.parse(row.flaw)), source: row.source };
      const staged = batch.get(stored.flaw.fingerprint);
      if (!staged) continue;
      earlier.add(stored.flaw.fingerprint);
      staged.sightingId = row.id;
      staged.placesStored = Math.min(Number(row.places), LIMITS.placesPerFinding);

      const { flaw, source } = mergeReports(stored, staged.account);
      const merged = {
        flaw: JSON.stringify(flaw),
        source: storable(source),
        severity: flaw.severity,
        observed_at: laterOf(row.observed_at, staged.observedAt),
      };
      if (merged.flaw === row.flaw && merged.source === row.source && merged.observed_at === row.observed_at)
        continue;
      await trx.updateTable('sightings').set(merged).where('id', '=', row.id).execute();
      await trx
        .updateTable('findings')
        .set({ title: storable(flaw.title), location: storable(flaw.location) })
        .where((eb) => eb.and({ id: row.finding_id, hinges_on: scanId }))
        .execute();
    }
  });
  return earlier;
}

function laterOf(a: string | null, b: string | null): string | null {
  return a === null || b === null ? null : a > b ? a : b;
}

async function storeSources(
  trx: Database,
  { projectId }: ImportLock,
  batch: readonly Staged[],
): Promise<void> {
  const rows: Tables['sighting_sources'][] = [];
  for (const { sightingId, claims } of batch)
    for (const { sources, subject, alias } of claims)
      for (const source of sources)
        rows.push({
          sighting_id: sightingId,
          subject_key: subjectKeyOf(projectId, source, subject),
          source: storable(source),
          alias,
          withdrawn: 0,
        });
  await inChunks(rows, (chunk) =>
    insertRows(trx, 'sighting_sources', chunk)
      .onConflict((conflict) => conflict.doNothing())
      .execute(),
  );
}

/** A new finding from one of Parapet's own reports brings its triage along. A known finding keeps its own. */
async function carryTriage(
  trx: Database,
  seen: Seen,
  findingId: string,
  triage: NonNullable<Claim['triage']>,
): Promise<void> {
  if (triage.status === 'open' && triage.assignee === null) return;
  const created = await trx
    .updateTable('findings')
    .set({ ...triage, assignee: storable(triage.assignee) })
    .where((eb) => eb.and({ id: findingId, hinges_on: seen.scanId }))
    .returning('id')
    .executeTakeFirst();
  if (!created) return;
  const entry = { at: seen.at, actor: seen.source, note: 'As in the imported report', scan_id: seen.scanId };
  if (triage.status !== 'open')
    await addHistory(trx, [findingId], { ...entry, field: 'status', value: triage.status });
  if (triage.assignee)
    await addHistory(trx, [findingId], { ...entry, field: 'assignee', value: triage.assignee });
}
