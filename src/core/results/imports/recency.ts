// Imports may come in any order, and more than once. What counts is when their results were made.
import { type SqlBool, sql } from 'kysely';
import { type Database, inChunks } from '../../platform/store/sql.js';
import { plural } from '../../shared/support/text.js';
import { missedAt, sightedAt } from '../findings/dates.js';
import { counts, IN_INVENTORY } from '../findings/inventory.js';
import type { Claim } from '../formats/import/record.js';
import { type Reached, subjectKeyOf } from './coverage.js';
import type { ImportLock } from './lock.js';

/** The claims that would add a finding which a later, complete report of the same tool has not listed. */
export async function supersededAmong(
  trx: Database,
  { projectId }: ImportLock,
  claims: readonly Claim[],
): Promise<Set<Claim>> {
  const keyOf = ({ sources: [source], subject }: Claim): string => subjectKeyOf(projectId, source, subject);
  const dated = claims.filter(({ at }) => at !== undefined);
  const coveredAt = new Map<string, string>();
  await inChunks([...new Set(dated.map(keyOf))], async (chunk) => {
    const rows = await trx
      .selectFrom('import_subjects')
      .select((eb) => ['subject_key', eb.fn.max('observed_at').as('at')])
      .where('subject_key', 'in', chunk)
      .where(counts('import_subjects.scan_id'))
      .groupBy('subject_key')
      .execute();
    for (const { subject_key, at } of rows) coveredAt.set(subject_key, at);
  });

  const older = dated.filter((claim) => (claim.at ?? '') < (coveredAt.get(keyOf(claim)) ?? ''));
  const known = new Set<string>();
  await inChunks(older, async (chunk) => {
    const rows = await trx
      .selectFrom('findings')
      .select('fingerprint')
      .where('project_id', '=', projectId)
      .where(
        'fingerprint',
        'in',
        chunk.map(({ flaw }) => flaw.fingerprint),
      )
      .where(IN_INVENTORY)
      .execute();
    for (const { fingerprint } of rows) known.add(fingerprint);
  });
  return new Set(older.filter(({ flaw }) => !known.has(flaw.fingerprint)));
}

/**
 * Keeps an import's sightings from reopening what later evidence has closed, or what a person resolved with the same
 * evidence in hand. Returns what the user should know of that.
 * @param undated The digests of the files that do not say when their results were made.
 */
export async function holdBackOldEvidence(
  trx: Database,
  { scanId, projectId }: ImportLock,
  undated: readonly string[],
): Promise<string[]> {
  const isKnown = (comparison: '>' | '>=') => sql<SqlBool>`(sightings.observed_at is not null and (
    exists (select 1 from sightings other where other.finding_id = sightings.finding_id and other.id <> sightings.id
      and ${sightedAt('other')} ${sql.raw(comparison)} sightings.observed_at and ${counts('other.scan_id')})
    or exists (select 1 from absences gone where gone.finding_id = sightings.finding_id and gone.change = 'resolved'
      and ${missedAt('gone')} > sightings.observed_at and ${counts('gone.scan_id')})))`;
  const isRepeat = undated.length > 0 && (await wereAllImported(trx, projectId, undated));

  const again = trx.selectFrom('sightings').where('scan_id', '=', scanId).where('change', '<>', 'new');
  if (!(await again.select('id').limit(1).executeTakeFirst())) return [];
  const { outdated } = await again
    .select((eb) => eb.fn.countAll().as('outdated'))
    .where(isKnown('>'))
    .executeTakeFirstOrThrow();
  const reopening = trx
    .updateTable('sightings')
    .set({ change: 'unchanged' })
    .where((eb) => eb.and({ scan_id: scanId, change: 'reopened' }));
  await reopening.where(isKnown('>')).execute();
  const repeated = await reopening
    .where(sql<SqlBool>`(select verified from findings where id = sightings.finding_id) = 0`)
    .where((eb) => eb.or([isKnown('>='), ...(isRepeat ? [eb('observed_at', 'is', null)] : [])]))
    .returning('id')
    .execute();

  return [
    Number(outdated) > 0 &&
      `These results are older than what the project knows of ${plural(Number(outdated), 'finding')}, so they change nothing there.`,
    repeated.length > 0 &&
      `${plural(repeated.length, 'finding that a person resolved stays', 'findings that a person resolved stay')} resolved: these results were imported before, and only newer ones reopen a finding.`,
  ].filter((notice) => notice !== false);
}

async function wereAllImported(
  trx: Database,
  projectId: string,
  digests: readonly string[],
): Promise<boolean> {
  const known = await trx
    .selectFrom('import_files')
    .innerJoin('scans', 'scans.id', 'import_files.scan_id')
    .select('digest')
    .where('digest', 'in', digests)
    .where('project_id', '=', projectId)
    .where('deleted_at', 'is', null)
    .execute();
  return digests.every((digest) => known.some((file) => file.digest === digest));
}

/** Notes what later imports need to tell that they are older, or the same. */
export async function rememberImport(
  trx: Database,
  { scanId }: ImportLock,
  digests: readonly string[],
  reached: readonly Reached[],
): Promise<void> {
  await inChunks([...new Set(digests)], (chunk) =>
    trx
      .insertInto('import_files')
      .values(chunk.map((digest) => ({ scan_id: scanId, digest })))
      .execute(),
  );
  // Where a tool covered only some ports or checks, an older report may know of others.
  const whole = reached.flatMap(({ key, at, reaches }) =>
    at && !reaches ? [{ scan_id: scanId, subject_key: key, observed_at: at }] : [],
  );
  await inChunks(whole, (chunk) =>
    trx
      .insertInto('import_subjects')
      .values(chunk)
      .onConflict((conflict) => conflict.doNothing())
      .execute(),
  );
}
