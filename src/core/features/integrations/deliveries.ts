import type { DestinationRow } from '../../platform/store/outbox-tables.js';
import type { Paging } from '../../platform/store/paging.js';
import { type Page, pageOf } from '../../platform/store/paging.js';
import { type Database, now } from '../../platform/store/sql.js';
import type { Delivery } from '../../shared/contracts/destinations.js';
import { eventsOf } from '../outbox/events.js';
import { isIn } from '../outbox/items.js';
import { wakeDestination } from './destinations.js';

/** A destination's undelivered items: failed ones first, then oldest first. */
export async function listDeliveries(
  db: Database,
  { id, project_id }: DestinationRow,
  paging: Paging,
): Promise<Page<Delivery>> {
  const query = db
    .selectFrom('outbox')
    .selectAll()
    .where(isIn(id))
    .where('status', 'in', ['failed', 'waiting'])
    .orderBy('status')
    .orderBy('due_at')
    .orderBy('id');
  const page = await pageOf(query, paging);
  const events = await eventsOf(db, project_id, page.items);
  const items = page.items.map(
    ({ event_id, type, status, attempts, error, created_at }, index): Delivery => ({
      event_id,
      type,
      attempts,
      error,
      created_at,
      title: events[index]?.title ?? '',
      status: status === 'failed' ? 'failed' : 'waiting',
    }),
  );
  return { ...page, items };
}

/** Retries failed and waiting items now, under their original ids. */
export function retryDeliveries(db: Database, row: DestinationRow): Promise<void> {
  return db.transaction().execute(async (trx) => {
    await trx
      .updateTable('outbox')
      .set({ status: 'waiting', attempts: 0, due_at: now() })
      .where(isIn(row.id))
      .where('status', '<>', 'sent')
      .where('attempts', '>', 0)
      .execute();
    await wakeDestination(trx, row);
  });
}
