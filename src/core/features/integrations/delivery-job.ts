import { ExternalError } from '../../platform/external/errors.js';
import type { JobHandler } from '../../platform/jobs/job.js';
import type { DestinationRow, OutboxRow } from '../../platform/store/outbox-tables.js';
import { type Database, fromNow, now, storable } from '../../platform/store/sql.js';
import { ParapetError } from '../../shared/support/errors.js';
import { MAIL_QUEUE } from '../outbox/enqueue.js';
import { eventsOf } from '../outbox/events.js';
import { dueItems, markRefused, markSent, nextDueTime, retryTime, trim } from '../outbox/items.js';
import { sendQueuedMail } from '../outbox/send-queued-mail.js';
import { changeDestination, openClient, RECHECK_MS, readDestination } from './open-client.js';
import type { DestinationClient } from './providers/client.js';
import type { Receipts } from './providers/provider.js';
import { PROVIDERS } from './providers/registry.js';

/** After this long, the destination's settings and its user's rights are read again. */
const MAX_RUN_MS = 5000;

/** Sends what is due to one destination. An item leaves the outbox only once the other side has taken it. */
export const outboxJob: JobHandler = async (context, id) => {
  if (id === MAIL_QUEUE) return sendQueuedMail(context);
  const { db } = context.store;
  const row = await readDestination(db, id);
  if (!row) return null;
  const dropped = await trim(db, id);
  if (dropped > 0) await changeDestination(db, id, { dropped: row.dropped + dropped });
  if (row.is_paused) return null;

  const notBefore = waitsUntil(row);
  if (notBefore > now()) return (await nextDueTime(db, id)) && notBefore;
  try {
    const client = await openClient(context, row);
    if (!client) return fromNow(RECHECK_MS);
    await sendDue(client, row);
    return await nextDueTime(db, id);
  } catch (error) {
    if (!(error instanceof ParapetError)) throw error;
    const send_failures = row.send_failures + 1;
    const retry_at = retryTime(send_failures, error instanceof ExternalError ? error.askedPauseMs : 0);
    await changeDestination(db, id, { send_failures, retry_at, send_error: storable(error.message) });
    return retry_at;
  }
};

function waitsUntil({ provider, retry_at, sent_at, interval_seconds }: DestinationRow): string {
  if (retry_at || !sent_at || !PROVIDERS[provider].isDigest) return retry_at ?? '';
  return new Date(Date.parse(sent_at) + interval_seconds * 1000).toISOString();
}

async function sendDue(client: DestinationClient, row: DestinationRow): Promise<void> {
  const { db } = client.store;
  const provider = PROVIDERS[row.provider];
  const until = performance.now() + MAX_RUN_MS;
  do {
    client.signal.throwIfAborted();
    const items = await dueItems(db, row.id).selectAll().limit(provider.batchSize).execute();
    if (items.length === 0) return;
    const receipts = await provider.send(client, await eventsOf(db, row.project_id, items));
    await db.transaction().execute((trx) => recordReceipts(trx, row.id, items, receipts));
  } while (!provider.isDigest && performance.now() < until);
}

async function recordReceipts(
  trx: Database,
  id: string,
  items: readonly OutboxRow[],
  receipts: Receipts,
): Promise<void> {
  const taken = items.filter((_, index) => !receipts[index]);
  await markSent(trx, taken);
  for (const [index, item] of items.entries()) {
    const refusal = receipts[index];
    if (refusal) await markRefused(trx, item, refusal);
  }
  await trx
    .updateTable('destinations')
    .set((eb) => ({
      sent: eb('sent', '+', taken.length),
      sent_at: taken.length > 0 ? now() : undefined,
      send_error: storable(receipts.findLast(Boolean)?.reason ?? null),
      send_failures: 0,
      retry_at: null,
    }))
    .where('id', '=', id)
    .execute();
}
