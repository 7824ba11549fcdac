import type { Actor } from '../../access/accounts/actor.js';
import { isVisible } from '../../access/projects/access.js';
import type { DestinationRow, SiemEventRow } from '../../platform/store/outbox-tables.js';
import type { Paging } from '../../platform/store/paging.js';
import { type Page, pageOf } from '../../platform/store/paging.js';
import { type Database, storable } from '../../platform/store/sql.js';
import type { SiemProviderId } from '../../shared/catalogue/providers.js';
import type { SiemEvent } from '../../shared/contracts/destinations.js';
import { NotFoundError } from '../../shared/support/errors.js';

function selectEvents(db: Database) {
  return db
    .selectFrom('siem_events')
    .innerJoin('destinations', 'destinations.id', 'destination_id')
    .selectAll('siem_events')
    .select(['name', 'provider']);
}

function describeEvent({
  project_id: _,
  destination_id,
  name,
  provider,
  raw_data,
  ...event
}: SiemEventRow & Pick<DestinationRow, 'name' | 'provider'>): SiemEvent {
  return {
    ...event,
    siem_integration_id: destination_id,
    integration: { name, provider: provider as SiemProviderId },
    raw_data: JSON.parse(raw_data),
  };
}

export async function listSiemEvents(
  db: Database,
  projectId: string,
  integrationId: string | undefined,
  paging: Paging,
): Promise<Page<SiemEvent>> {
  const query = selectEvents(db)
    .where('siem_events.project_id', '=', projectId)
    .$if(integrationId !== undefined, (all) =>
      all.where('destination_id', '=', storable(integrationId ?? '')),
    )
    .orderBy('siem_events.created_at', 'desc')
    .orderBy('occurred_at', 'desc')
    .orderBy('siem_events.id', 'desc');
  const page = await pageOf(query, paging);
  return { ...page, items: page.items.map(describeEvent) };
}

/** Anyone who may triage a project's findings may set an event's status. */
export async function setSiemEventStatus(
  db: Database,
  actor: Actor,
  id: string,
  status: SiemEvent['status'],
): Promise<SiemEvent> {
  const row = await selectEvents(db)
    .where('siem_events.id', '=', storable(id))
    .where(isVisible(actor, 'siem_events.project_id'))
    .executeTakeFirst();
  if (!row) throw new NotFoundError('There is no such SIEM event.');
  await db.updateTable('siem_events').set({ status }).where('id', '=', row.id).execute();
  return describeEvent({ ...row, status });
}
