import { type Database, inChunks } from '../../platform/store/sql.js';
import { groupBy } from '../../shared/support/group.js';
import { IN_INVENTORY, SOURCE } from '../findings/inventory.js';
import type { Claim } from '../formats/import/record.js';
import type { ImportLock } from './lock.js';

interface Known {
  /** The fingerprint that was looked for. */
  sought: string | null;
  fingerprint: string;
  source: string;
}

/**
 * One tool knows a host by name and another by address. Where either file gives both, a CVE takes the fingerprint
 * that another source's finding has under the other one. Two names of one address stay apart.
 */
export async function underKnownNames(
  trx: Database,
  lock: ImportLock,
  claims: readonly Claim[],
): Promise<Claim[]> {
  const resolved: Claim[] = [];
  await inChunks(claims, async (chunk) => {
    const cves = chunk.filter(({ flaw }) => flaw.check === flaw.cve[0]);
    const known = groupBy(cves.length > 0 ? await lookUp(trx, lock, cves) : [], ({ sought }) => sought);
    if (known.size === 0) return resolved.push(...chunk);
    for (const claim of chunk) {
      const { flaw, alias, sources } = claim;
      const candidates = [...(known.get(flaw.fingerprint) ?? []), ...(known.get(alias) ?? [])];
      const isKnown = candidates.some(({ fingerprint }) => fingerprint === flaw.fingerprint);
      const others = candidates.filter(({ source }) => !sources.includes(source));
      const [fingerprint] = isKnown ? [] : others.map((other) => other.fingerprint).sort();

      resolved.push(
        fingerprint ? { ...claim, flaw: { ...flaw, fingerprint }, alias: flaw.fingerprint } : claim,
      );
    }
  });
  return resolved;
}

async function lookUp(
  trx: Database,
  { projectId, scanId }: ImportLock,
  claims: readonly Claim[],
): Promise<Known[]> {
  const own = claims.map(({ flaw }) => flaw.fingerprint);
  const aliases = claims.flatMap(({ alias }) => alias ?? []);
  const seen = trx
    .selectFrom('findings')
    .innerJoin('sightings', 'sightings.finding_id', 'findings.id')
    .leftJoin('sighting_sources as tools', 'tools.sighting_id', 'sightings.id')
    .select(['project_id', 'fingerprint', SOURCE.as('source')])
    .distinct()
    .where((eb) => eb.or([IN_INVENTORY, eb('hinges_on', '=', scanId)]));

  const byFingerprint = await seen
    .select('fingerprint as sought')
    .where('project_id', '=', projectId)
    .where('fingerprint', 'in', [...own, ...aliases])
    .execute();
  // The project is left out of this query, or SQLite would start from all of its findings.
  const byAlias = await seen.select('alias as sought').where('alias', 'in', own).execute();
  return [...byFingerprint, ...byAlias.filter(({ project_id }) => project_id === projectId)];
}
