import { jobActorOf } from '../../access/projects/job-actor.js';
import type { JobContext } from '../../platform/jobs/job.js';
import type { DestinationRow } from '../../platform/store/outbox-tables.js';
import type { Database } from '../../platform/store/sql.js';
import { FAMILIES, familyOf } from '../../shared/catalogue/providers.js';
import { DestinationClient } from './providers/client.js';
import { openedSettings } from './settings.js';

/** How soon to check again whether the destination's user has the rights for it. */
export const RECHECK_MS = 300_000;

/** The client for a stored destination. If its user has lost the rights for it, stores that as its state instead. */
export async function openClient(
  { store, signal }: JobContext,
  row: DestinationRow,
): Promise<DestinationClient | undefined> {
  const user = await jobActorOf(store.db, row.user_id, row.project_id, FAMILIES[familyOf(row.provider)].tier);
  const stopped_reason =
    typeof user === 'string' ? `${user}. Save its settings again to take it over.` : null;
  if (stopped_reason !== row.stopped_reason) await changeDestination(store.db, row.id, { stopped_reason });
  if (typeof user === 'string') return undefined;
  return DestinationClient.open(store, row.provider, openedSettings(store.vault, row), user, signal);
}

export function readDestination(db: Database, id: string): Promise<DestinationRow | undefined> {
  return db.selectFrom('destinations').selectAll().where('id', '=', id).executeTakeFirst();
}

export async function changeDestination(
  db: Database,
  id: string,
  change: Partial<DestinationRow>,
): Promise<void> {
  await db.updateTable('destinations').set(change).where('id', '=', id).execute();
}
