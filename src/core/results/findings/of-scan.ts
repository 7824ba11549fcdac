import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../../platform/store/sql.js';
import { evidenceSchema, type Finding, type Retest } from '../../shared/contracts/finding.js';
import type { Scan } from '../../shared/contracts/scan.js';
import { sightedAt } from './dates.js';
import { describeFindings, mostUrgentFirst } from './describe.js';
import { counts } from './inventory.js';

/** The id of a finding's latest sighting that counts, with `condition` on `latest`. */
export function latestSighting(findingIdColumn: string, condition = sql`1 = 1`): RawBuilder<string | null> {
  return sql`(select latest.id from sightings latest where latest.finding_id = ${sql.ref(findingIdColumn)}
    and ${counts('latest.scan_id')} and ${condition}
    order by ${sightedAt('latest')} desc, latest.seen_at desc, latest.id limit 1)`;
}

/** What a scan saw, and the earlier findings that it did not see, with today's triage. Worst first. */
export async function findingsOfScan(
  db: Database,
  scan: Pick<Scan, 'id' | 'kind' | 'ephemeral'>,
  onlyId?: string,
): Promise<Finding[]> {
  const isWanted = onlyId === undefined ? sql<boolean>`1 = 1` : sql<boolean>`finding_id = ${onlyId}`;
  const sightings = db.selectFrom('sightings').where('scan_id', '=', scan.id).where(isWanted);
  // The findings of one batch have neighbouring ids, and their rows share pages.
  const seen = await sightings.select('id as sightingId').orderBy('finding_id').execute();
  const absences = await db
    .selectFrom('absences')
    .select(['change', 'reason'])
    .select(latestSighting('absences.finding_id', sql`latest.seen_at <= absences.at`).as('sightingId'))
    .where('scan_id', '=', scan.id)
    .where(isWanted)
    .where('finding_id', 'not in', sightings.select('finding_id'))
    .execute();
  const unseen = absences.flatMap(({ sightingId, ...rest }) => (sightingId ? [{ sightingId, ...rest }] : []));

  const findings = await describeFindings(db, [...seen, ...unseen]);
  if (scan.kind === 'retest')
    for (const finding of findings) finding.retest = await retestOf(db, scan.id, finding);
  // An ephemeral scan reopens nothing in the project, but the findings that it saw do exist.
  for (const finding of scan.ephemeral ? findings : []) {
    if (finding.change === 'reopened' && finding.status === 'resolved')
      Object.assign(finding, { status: 'open', verified: null });
  }
  return findings.sort(mostUrgentFirst);
}

async function retestOf(db: Database, scanId: string, finding: Finding): Promise<Retest> {
  const inScan = { scan_id: scanId, finding_id: finding.id };
  const sighting = await db
    .selectFrom('sightings')
    .select('seen_at')
    .select(latestSighting('sightings.finding_id', sql`latest.seen_at < sightings.seen_at`).as('earlierId'))
    .where((eb) => eb.and(inScan))
    .executeTakeFirst();
  if (sighting) {
    const [earlier = finding] = await describeFindings(db, [{ sightingId: sighting.earlierId ?? '' }]);
    const { evidence } = finding;
    return {
      verdict: 'still_there',
      reason: evidence.summary,
      at: sighting.seen_at,
      before: earlier.evidence,
      after: evidence,
    };
  }

  const { change, reason, at, evidence } = await db
    .selectFrom('absences')
    .selectAll()
    .where((eb) => eb.and(inScan))
    .executeTakeFirstOrThrow();
  const after = evidence === null ? null : evidenceSchema.parse(JSON.parse(evidence));
  return {
    verdict: change === 'resolved' ? 'fixed' : 'cannot_tell',
    reason,
    at,
    before: finding.evidence,
    after,
  };
}
