import type { Actor } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { enqueueJob } from '../../platform/jobs/timetable.js';
import type { DestinationRow, TicketRow } from '../../platform/store/outbox-tables.js';
import { type Database, now } from '../../platform/store/sql.js';
import { getFindings } from '../../results/findings/queries.js';
import { type Finding, OPEN_STATUSES, SEVERITIES } from '../../shared/contracts/finding.js';
import { newId, plural } from '../../shared/support/text.js';
import { enqueue } from '../outbox/enqueue.js';

/** Queues a ticket for each finding that has none there. Gives how many are new. */
export async function requestTickets(
  db: Database,
  actor: Actor,
  tracker: DestinationRow,
  findingIds: readonly string[],
): Promise<number> {
  const findings = await getFindings(db, findingIds);
  return db.transaction().execute(async (trx) => {
    let added = 0;
    for (const finding of findings) {
      const own = { finding_id: finding.id, destination_id: tracker.id };
      const { numInsertedOrUpdatedRows = 0n } = await trx
        .insertInto('tickets')
        .values({ ...own, id: newId(), project_id: tracker.project_id, state: 'waiting', created_at: now() })
        .onConflict((conflict) => conflict.columns(['finding_id', 'destination_id']).doNothing())
        .executeTakeFirst();
      const ticket = await trx
        .selectFrom('tickets')
        .selectAll()
        .where((eb) => eb.and(own))
        .executeTakeFirstOrThrow();
      // A full outbox may have dropped one that was asked for before.
      if (ticket.state === 'waiting') await queueForTracker(trx, ticket, finding, actor.name);
      else if (OPEN_STATUSES.includes(finding.status)) await retestClosed(trx, tracker, finding);
      added += Number(numInsertedOrUpdatedRows);
    }
    if (added > 0) await audit(trx, actor, 'finding.ticket', tracker.name, plural(added, 'finding'));
    return added;
  });
}

/** A flaw that has come back gets its old ticket again. */
async function retestClosed(trx: Database, tracker: DestinationRow, finding: Finding): Promise<void> {
  const { numUpdatedRows } = await trx
    .updateTable('tickets')
    .set({ state: 'retesting', scan_id: null })
    .where((eb) => eb.and({ finding_id: finding.id, destination_id: tracker.id, state: 'closed' }))
    .executeTakeFirst();
  if (numUpdatedRows > 0n) await enqueueJob(trx, 'tickets', tracker.id);
}

/** A ticket that waits is to be made. Any other is to get its verdict. */
export function queueForTracker(
  trx: Database,
  { id, state, destination_id, project_id, finding_id }: TicketRow,
  { severity }: Pick<Finding, 'severity'>,
  actor: string,
): Promise<void> {
  const isNew = state === 'waiting';
  return enqueue(trx, {
    destination_id,
    project_id,
    finding_id,
    event_id: isNew ? id : `${id}.${newId()}`,
    type: isNew ? 'ticket.open' : 'ticket.verdict',
    rank: SEVERITIES.indexOf(severity),
    body: { at: now(), actor, value: null, note: null },
  });
}
