import type { Database } from '../../platform/store/sql.js';
import type { Ticket } from '../../shared/contracts/finding.js';

/** The tickets of these findings, oldest first. */
export function ticketsOf(db: Database, findingIds: readonly string[]): Promise<Ticket[]> {
  return db
    .selectFrom('tickets')
    .innerJoin('destinations', 'destinations.id', 'tickets.destination_id')
    .leftJoin('outbox', (join) =>
      join.onRef('outbox.finding_id', '=', 'tickets.finding_id').onRef('outbox.event_id', '=', 'tickets.id'),
    )
    .select((eb) => [
      'tickets.finding_id',
      'destinations.id as tracker_id',
      'destinations.name as tracker',
      'key',
      'url',
      'state',
      'verdict',
      eb
        .case()
        .when('state', '=', 'waiting')
        .then(eb.fn.coalesce('outbox.error', 'stopped_reason', 'send_error'))
        .end()
        .as('error'),
    ])
    .where('tickets.finding_id', 'in', findingIds)
    .orderBy('tickets.created_at')
    .orderBy('tickets.id')
    .execute();
}
