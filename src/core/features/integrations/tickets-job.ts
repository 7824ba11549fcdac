import type { Actor } from '../../access/accounts/actor.js';
import { testingHours } from '../../access/projects/hours.js';
import { jobActorOf } from '../../access/projects/job-actor.js';
import { getProjectById } from '../../access/projects/projects.js';
import type { JobContext, JobHandler } from '../../platform/jobs/job.js';
import type { DestinationRow, TicketRow } from '../../platform/store/outbox-tables.js';
import { type Database, fromNow, now, storable } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import { getFindings } from '../../results/findings/queries.js';
import {
  NOTHING_TO_RETEST,
  outcomeOfRetest,
  type RetestOutcome,
} from '../../results/scans/retest-outcome.js';
import { startRetest } from '../../results/scans/start-retest.js';
import { FAMILIES, type TrackerProviderId } from '../../shared/catalogue/providers.js';
import { ParapetError } from '../../shared/support/errors.js';
import { changeDestination, openClient, readDestination } from './open-client.js';
import { TRACKERS } from './providers/registry.js';
import { OVERLAP_MS } from './providers/ticket-delivery.js';
import { isIssueOf } from './providers/tracker.js';
import { queueForTracker } from './tickets.js';

const WHILE_RETESTING_MS = 3000;

/** Looks for tickets that have been closed, retests their findings, and queues the verdicts. */
export const ticketsJob: JobHandler = async (context, id) => {
  const { db } = context.store;
  const row = await readDestination(db, id);
  if (!row || row.is_paused) return null;
  const tickets = db.selectFrom('tickets').selectAll().where('destination_id', '=', id);
  const retesting = (): Promise<TicketRow[]> => tickets.where('state', '=', 'retesting').execute();
  if (!(await tickets.where('key', 'is not', null).limit(1).executeTakeFirst())) return null;

  // While it waits for retests, it asks the tracker no more often than at other times.
  const isRecent = (row.pulled_at ?? '') > fromNow(-1000 * row.interval_seconds) || row.pull_error !== null;
  if (!isRecent || (await retesting()).length === 0) await poll(context, row);

  const actor = await jobActorOf(db, row.user_id, row.project_id, FAMILIES.tracker.tier);
  if (typeof actor === 'string') return fromNow(1000 * row.interval_seconds);
  for (const ticket of await retesting()) await advance(context.store, actor, ticket);
  const isUnderWay = (await retesting()).some(({ scan_id }) => scan_id !== null);
  return fromNow(isUnderWay ? WHILE_RETESTING_MS : 1000 * row.interval_seconds);
};

async function poll(context: JobContext, row: DestinationRow): Promise<void> {
  const { db } = context.store;
  const tracker = TRACKERS[row.provider as TrackerProviderId];
  const begun = now();
  try {
    const client = await openClient(context, row);
    if (!client) return;
    const since = new Date(Date.parse(row.pulled_until ?? row.created_at) - OVERLAP_MS);
    for await (const issues of tracker.changedSince(client, since)) {
      for (const issue of issues) {
        const { key, isClosed } = issue;
        const namesakes = await db
          .selectFrom('tickets')
          .selectAll()
          .where((eb) => eb.and({ destination_id: row.id, key, state: isClosed ? 'open' : 'closed' }))
          .execute();
        const ticket = namesakes.find((one) => isIssueOf(one, issue));
        // A list may be behind the ticket itself.
        if (ticket && (await tracker.issue(client, key)).isClosed === isClosed)
          await change(db, ticket, { state: isClosed ? 'retesting' : 'open', scan_id: null });
      }
    }
    await changeDestination(db, row.id, { pull_error: null, pulled_at: now(), pulled_until: begun });
  } catch (error) {
    if (!(error instanceof ParapetError)) throw error;
    await changeDestination(db, row.id, { pull_error: storable(error.message) });
  }
}

async function advance(store: Store, actor: Actor, ticket: TicketRow): Promise<void> {
  const { db } = store;
  const [finding] = await getFindings(db, [ticket.finding_id]);
  // A person's decision is not argued with.
  if (!finding || finding.status === 'accepted' || finding.status === 'false_positive')
    return change(db, ticket, { state: 'closed' });

  const outcome = await (ticket.scan_id === null
    ? begin(store, actor, ticket)
    : outcomeOfRetest(db, ticket.scan_id, ticket.finding_id));
  if (!outcome) return;
  await db.transaction().execute(async (trx) => {
    const retested = {
      state: 'retested',
      verdict: outcome.verdict,
      reason: storable(outcome.reason),
    } as const;
    await change(trx, ticket, retested);
    await queueForTracker(trx, { ...ticket, ...retested }, finding, actor.name);
  });
}

/** Gives an outcome only if no retest can be run. */
async function begin(store: Store, actor: Actor, ticket: TicketRow): Promise<RetestOutcome | undefined> {
  // Tickets are closed by day, and testing hours are often at night.
  if (!testingHours((await getProjectById(store.db, ticket.project_id)).rules)(new Date())) return undefined;
  try {
    const [scan] = (await startRetest(store, { actor, isQueued: true }, { findings: [ticket.finding_id] }))
      .scans;
    if (!scan) return NOTHING_TO_RETEST;
    await change(store.db, ticket, { scan_id: scan.id });
  } catch (error) {
    if (!(error instanceof ParapetError)) throw error;
    // A full queue empties, and an hourly limit lapses.
    if (error.kind !== 'quota' && error.kind !== 'rate_limited')
      return { verdict: 'cannot_tell', reason: error.message };
  }
  return undefined;
}

async function change(
  db: Database,
  { id }: Pick<TicketRow, 'id'>,
  fields: Partial<TicketRow>,
): Promise<void> {
  await db.updateTable('tickets').set(fields).where('id', '=', id).execute();
}
