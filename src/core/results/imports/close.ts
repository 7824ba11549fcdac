import { type Database, inChunks } from '../../platform/store/sql.js';
import type { Absence } from '../../scanner/engine/batch.js';
import { groupBy } from '../../shared/support/group.js';
import { recordAbsences } from '../findings/absences.js';
import { sightedAt } from '../findings/dates.js';
import { counts, SOURCE } from '../findings/inventory.js';
import type { Reached } from './coverage.js';
import type { ImportLock } from './lock.js';
import { seenBy } from './stage-claims.js';

/**
 * For `--complete`. Each tool withdraws its earlier findings that it has now scanned for and no longer lists. A finding
 * closes once no source still reports it.
 * @param setAside The fingerprints of skipped records, which are not withdrawn.
 * @returns How many findings stay open because the tool has reported them since.
 */
export async function closeMissing(
  trx: Database,
  lock: ImportLock,
  reached: readonly Reached[],
  setAside: ReadonlySet<string>,
): Promise<number> {
  const missing = new Map<string, Reached>();
  const reportedSince = new Map<string, Reached>();
  await inChunks(reached, async (chunk) => {
    const byKey = groupBy(chunk, ({ key }) => key);
    const earlier = await noLongerListed(trx, lock, [...byKey.keys()]);
    for (const [key, findings] of groupBy(earlier, ({ subject_key }) => subject_key)) {
      const ids: string[] = [];
      for (const finding of findings.filter(({ fingerprint }) => !setAside.has(fingerprint))) {
        const scans = byKey.get(key)?.filter(({ reaches }) => reaches?.(finding) ?? true) ?? [];
        const later = scans.find(({ at }) => at === undefined || at >= finding.reportedAt);
        if (later) {
          ids.push(finding.id);
          missing.set(finding.id, later);
        } else if (scans[0]) {
          reportedSince.set(finding.id, scans[0]);
        }
      }
      await withdraw(trx, key, ids);
    }
  });

  for (const [source, ofSource] of groupBy(missing, ([, scan]) => scan.source)) {
    await inChunks(ofSource, async (chunk) => {
      const standing = await sourcesStandingBy(
        trx,
        chunk.map(([findingId]) => findingId),
      );
      const absences = chunk.map(([findingId, { subject, at: observedAt }]): Absence => {
        const gone = `A complete ${source} report of ${subject.name} no longer lists it`;
        const others = standing
          .get(findingId)
          ?.map((other) => other.source)
          .sort()
          .join(', ');
        return others
          ? {
              findingId,
              change: 'not_retested',
              reason: `${gone}, but it was also found by ${others}`,
              observedAt,
            }
          : { findingId, change: 'resolved', reason: gone, observedAt };
      });
      await recordAbsences(trx, seenBy(lock, source), absences);
    });
  }

  const standing = [...reportedSince].filter(([findingId]) => !missing.has(findingId));
  await recordAbsences(
    trx,
    seenBy(lock, 'import'),
    standing.map(([findingId, { source, at }]) => ({
      findingId,
      change: 'not_retested',
      reason: `This ${source} report is older than the one that lists it`,
      observedAt: at,
    })),
  );
  return standing.length;
}

function noLongerListed(trx: Database, { scanId }: ImportLock, subjectKeys: readonly string[]) {
  return trx
    .selectFrom('sighting_sources as tools')
    .innerJoin('sightings', 'sightings.id', 'tools.sighting_id')
    .innerJoin('findings', 'findings.id', 'sightings.finding_id')
    .select(['findings.id', 'fingerprint', 'check_id as check', 'location', 'tools.subject_key'])
    .select((eb) => eb.fn.max(sightedAt('sightings')).as('reportedAt'))
    .groupBy(['findings.id', 'tools.subject_key'])
    .where('tools.subject_key', 'in', subjectKeys)
    .where(counts('sightings.scan_id'))
    .where('status', '<>', 'false_positive')
    .where('verified', '=', 0)
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('sightings as again')
            .innerJoin('sighting_sources as same', 'same.sighting_id', 'again.id')
            .select('again.id')
            .where('again.scan_id', '=', scanId)
            .whereRef('again.finding_id', '=', 'findings.id')
            .whereRef('same.source', '=', 'tools.source'),
        ),
      ),
    )
    .execute();
}

function withdraw(trx: Database, subjectKey: string, findingIds: readonly string[]): Promise<void> {
  return inChunks(findingIds, (ids) =>
    trx
      .updateTable('sighting_sources')
      .set({ withdrawn: 1 })
      .where('subject_key', '=', subjectKey)
      .where('sighting_id', 'in', trx.selectFrom('sightings').select('id').where('finding_id', 'in', ids))
      .execute(),
  );
}

/** The sources, built-in checks and users included, that saw a finding since it last opened and have not withdrawn it. */
async function sourcesStandingBy(
  trx: Database,
  ids: readonly string[],
): Promise<Map<string, { source: string }[]>> {
  const rows = await trx
    .selectFrom('findings')
    .innerJoin('sightings', 'sightings.finding_id', 'findings.id')
    .leftJoin('sighting_sources as tools', 'tools.sighting_id', 'sightings.id')
    .select(['findings.id', SOURCE.as('source')])
    .distinct()
    .where('findings.id', 'in', ids)
    .whereRef('seen_at', '>=', 'opened_at')
    .where('withdrawn', 'is distinct from', 1)
    .where(counts('sightings.scan_id'))
    .execute();
  return groupBy(rows, ({ id }) => id);
}
