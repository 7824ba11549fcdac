import { type Database, inChunks } from '../../platform/store/sql.js';
import { familyOf, holdsRoute } from '../../scanner/places/fingerprint.js';
import type { FindingPlaces, KnownRoutes } from '../../scanner/places/route.js';
import { reportedFlawSchema } from '../../shared/contracts/finding.js';
import { groupBy } from '../../shared/support/group.js';
import { latestSighting } from './of-scan.js';

/** Loads findings of every status. */
export async function loadKnownRoutes(
  db: Database,
  projectId: string,
  checks: readonly string[],
): Promise<KnownRoutes> {
  const known = new Map<string, FindingPlaces & { fingerprint: string }>();
  if (checks.length === 0) return known;
  const all = await db
    .selectFrom('findings')
    .select(['id', 'fingerprint'])
    .where('project_id', '=', projectId)
    .where('check_id', 'in', [...new Set(checks)])
    .execute();
  const ids = all.flatMap(({ id, fingerprint }) => (holdsRoute(fingerprint) ? [] : [id]));
  await inChunks(ids, async (chunk) => {
    const latest = await db
      .selectFrom('findings')
      .innerJoin('sightings', (join) => join.on('sightings.id', '=', latestSighting('findings.id')))
      .select(['findings.id', 'fingerprint', 'flaw'])
      .where('findings.id', 'in', chunk)
      .execute();
    const places = await db
      .selectFrom('sightings')
      .innerJoin('sighting_places', 'sighting_places.sighting_id', 'sightings.id')
      .select(['finding_id', 'place'])
      .distinct()
      .where('finding_id', 'in', chunk)
      .execute();
    const byFinding = groupBy(places, ({ finding_id }) => finding_id);
    for (const { id, fingerprint, flaw } of latest) {
      const { location, parameter, evidence, route } = reportedFlawSchema.parse(JSON.parse(flaw));
      const own = (byFinding.get(id) ?? []).map(({ place }) => place);
      known.set(familyOf(fingerprint), { fingerprint, location, parameter, evidence, route, places: own });
    }
  });
  return known;
}
