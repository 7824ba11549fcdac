import { type Database, inChunks, keyOf } from '../../platform/store/sql.js';
import type { Batch } from '../../scanner/engine/batch.js';

// Neither function changes the batch that it is given, since a commit may have to be repeated.

const SENT_BY_EVERY_PART = ['scan_started', 'step_started', 'notice'];

/** @param announced The events that other parts have sent. This batch's are added. */
export function withoutRepeats(batch: Batch, announced: Set<string>): Batch {
  const events = batch.events.filter((event) => {
    if (!SENT_BY_EVERY_PART.includes(event.type)) return true;
    const key = keyOf(JSON.stringify(event));
    return !announced.has(key) && announced.add(key);
  });
  return { ...batch, events };
}

/**
 * Two hosts can lead to one finding, such as that of their domain. The first part's sighting stands, and gains the other's places.
 * @param aliases This part's sightings that stand for another's. It is added to.
 */
export async function withoutSightingsOfOthers(
  trx: Database,
  scanId: string,
  batch: Batch,
  aliases: Map<string, string>,
): Promise<Batch> {
  const known = new Map<string, string>();
  await inChunks(batch.sightings, async (chunk) => {
    const rows = await trx
      .selectFrom('sightings')
      .innerJoin('findings', 'findings.id', 'finding_id')
      .select(['sightings.id', 'fingerprint'])
      .where('scan_id', '=', scanId)
      .where(
        'fingerprint',
        'in',
        chunk.map(({ flaw }) => flaw.fingerprint),
      )
      .execute();
    for (const { id, fingerprint } of rows) known.set(fingerprint, id);
  });
  for (const { id, flaw } of batch.sightings) {
    const standing = known.get(flaw.fingerprint);
    if (standing) aliases.set(id, standing);
  }
  return {
    ...batch,
    sightings: batch.sightings.filter(({ id }) => !aliases.has(id)),
    places: batch.places.map((place) => ({
      ...place,
      sighting_id: aliases.get(place.sighting_id) ?? place.sighting_id,
    })),
    events: batch.events.filter((event) => event.type !== 'sighting' || !known.has(event.fingerprint)),
  };
}
