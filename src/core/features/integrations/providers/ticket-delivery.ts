import { ExternalError } from '../../../platform/external/errors.js';
import { enqueueJob } from '../../../platform/jobs/timetable.js';
import type { TicketRow } from '../../../platform/store/outbox-tables.js';
import { type Database, now } from '../../../platform/store/sql.js';
import { addHistory } from '../../../results/findings/history.js';
import { MINUTE_MS } from '../../../shared/catalogue/units.js';
import type { OutgoingEvent } from '../../outbox/events.js';
import type { Refusal } from '../../outbox/items.js';
import type { DestinationClient } from './client.js';
import type { Provider } from './provider.js';
import type { TrackedIssue, Tracker } from './tracker.js';
import { isIssueOf } from './tracker.js';

/** How long an attempt with an unknown end may take to show in a tracker's lists. */
const SETTLE_MS = 2 * MINUTE_MS;
/** For a tracker whose clock differs. */
export const OVERLAP_MS = 10 * MINUTE_MS;
/** These are about one ticket. Any other failure holds up the whole tracker. */
const REFUSALS = [400, 404, 410, 413, 422];

const UNSETTLED: Refusal = {
  reason: 'An earlier attempt may have made the ticket, which is looked for again',
  isTransient: true,
};

/** Sends the outbox's tickets and verdicts to a tracker. An event's id begins with its ticket's. */
export function providerFor(tracker: Tracker): Provider {
  return {
    batchSize: 1,
    test: async (client) => void (await tracker.check(client)),
    async send(client, [event]) {
      const ticket = await client.store.db
        .selectFrom('tickets')
        .selectAll()
        .where('id', '=', event?.id.split('.')[0] ?? '')
        .executeTakeFirst();
      if (!event || !ticket) return [];
      // A repository may have been made public since.
      await tracker.check(client);
      try {
        return [await (event.type === 'ticket.open' ? open : report)(tracker, client, ticket, event)];
      } catch (error) {
        if (!(error instanceof ExternalError && REFUSALS.includes(error.status ?? 0))) throw error;
        return [{ reason: error.message, isTransient: false }];
      }
    },
  };
}

/** Neither tracker takes a key against repeats, so each attempt is noted first, and looked for before the next. */
async function open(
  tracker: Tracker,
  client: DestinationClient,
  ticket: TicketRow,
  { url }: OutgoingEvent,
): Promise<Refusal | undefined> {
  if (ticket.state !== 'waiting') return undefined;
  const { db } = client.store;
  // It loads every check's fixes, which other destinations do not need.
  const { contentOf } = await import('./ticket-content.js');
  if (ticket.tried_at !== null) {
    const triedAt = Date.parse(ticket.tried_at);
    for await (const issues of tracker.changedSince(client, new Date(triedAt - OVERLAP_MS))) {
      const made = issues.find((issue) => isIssueOf(ticket, issue));
      if (made) return link(db, ticket, made, client.name);
    }
    if (Date.now() - triedAt < SETTLE_MS) return UNSETTLED;
  }

  const { title, blocks } = await contentOf(db, ticket, url);
  const own = db.updateTable('tickets').where('id', '=', ticket.id);
  const { numUpdatedRows } = await own
    .set({ tried_at: now() })
    .where('tried_at', ticket.tried_at === null ? 'is' : '=', ticket.tried_at)
    .executeTakeFirst();
  if (numUpdatedRows === 0n) return UNSETTLED;
  const made = await tracker.create(client, title, blocks).catch(async (error: unknown) => {
    const status = (error instanceof ExternalError && error.status) || 0;
    if (status >= 400 && status < 500 && status !== 408) await own.set({ tried_at: null }).execute();
    throw error;
  });
  return link(db, ticket, made, client.name);
}

function link(
  db: Database,
  ticket: TicketRow,
  { key, url }: TrackedIssue,
  actor: string,
): Promise<undefined> {
  return db.transaction().execute(async (trx) => {
    await trx.updateTable('tickets').set({ state: 'open', key, url }).where('id', '=', ticket.id).execute();
    await addHistory(trx, [ticket.finding_id], {
      at: now(),
      actor,
      field: 'note',
      value: null,
      note: `Ticket: ${url}`,
    });
    await enqueueJob(trx, 'tickets', ticket.destination_id);
    return undefined;
  });
}

async function report(
  tracker: Tracker,
  client: DestinationClient,
  ticket: TicketRow,
): Promise<Refusal | undefined> {
  const { key, verdict, state } = ticket;
  if (key === null || state !== 'retested') return undefined;
  if (!isIssueOf(ticket, await tracker.issue(client, key)))
    return {
      reason: `The tracker no longer leads to ${ticket.url}. Its settings may name another place.`,
      isTransient: false,
    };
  const { verdictOf } = await import('./ticket-content.js');
  const isStillThere = verdict === 'still_there';
  // First, since doing this twice is harmless.
  const isReopened = isStillThere && (await tracker.reopen(client, key));
  await tracker.comment(client, key, verdictOf(ticket, isStillThere && !isReopened));
  await client.store.db
    .updateTable('tickets')
    .set({ state: isReopened ? 'open' : 'closed' })
    .where('id', '=', ticket.id)
    .execute();
  return undefined;
}
