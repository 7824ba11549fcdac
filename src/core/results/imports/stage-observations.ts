import { type Database, inChunks, keyOf } from '../../platform/store/sql.js';
import { keyPartsOf } from '../../scanner/engine/observations.js';
import type { Observation } from '../../shared/contracts/observations.js';
import { counts } from '../findings/inventory.js';
import { answeringHostOf, describedHostOf, recordHosts } from '../findings/seen-hosts.js';
import type { ImportLock } from './lock.js';

export type Keyed = [key: string, observation: Observation];

/** With the same key that a scan uses, so that a port which a scan found is recognised. */
export function withKey(observation: Observation): Keyed {
  const protocol = observation.kind === 'port' ? (observation.data.protocol ?? []) : [];
  return [keyOf(observation.kind, ...keyPartsOf(observation).concat(protocol)), observation];
}

/** Returns the keys of those that the project did not know of. */
export async function stageObservations(
  trx: Database,
  { projectId, scanId }: ImportLock,
  observations: readonly Keyed[],
): Promise<Set<string>> {
  const byKey = new Map<string, Observation>();
  for (const [key, observation] of observations) {
    const held = byKey.get(key);
    if (!held || (isUnrecognised(held) && !isUnrecognised(observation))) byKey.set(key, observation);
  }

  await recordHosts(
    trx,
    { projectId, scanId },
    observations.map(([, observation]) => answeringHostOf(observation)),
  );
  const added = new Set(byKey.keys());
  const scans = trx
    .selectFrom('scans')
    .select('id')
    .where('project_id', '=', projectId)
    .where((eb) => eb.or([counts('scans.id'), eb('id', '=', scanId)]));
  await inChunks([...byKey], async (chunk) => {
    const known = await trx
      .selectFrom('observations')
      .select('key')
      .distinct()
      .where('scan_id', 'in', scans)
      .where(
        'key',
        'in',
        chunk.map(([key]) => key),
      )
      .execute();
    for (const { key } of known) added.delete(key);

    await trx
      .insertInto('observations')
      .values(
        chunk.map(([key, observation]) => ({
          scan_id: scanId,
          key,
          kind: observation.kind,
          host: describedHostOf(observation),
          data: JSON.stringify(observation.data),
        })),
      )
      .onConflict((conflict) =>
        conflict
          .columns(['scan_id', 'key'])
          .doUpdateSet((eb) => ({ data: eb.ref('excluded.data') }))
          .where('observations.data', 'like', '%"service":"unknown"%'),
      )
      .execute();
  });
  return added;
}

/** Another record of the same port may know better. */
function isUnrecognised(observation: Observation): boolean {
  return observation.kind === 'port' && observation.data.service === 'unknown';
}
