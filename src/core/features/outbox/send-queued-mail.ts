import { ExternalError, MailRefusal } from '../../platform/external/errors.js';
import { sendMail } from '../../platform/external/mail.js';
import type { JobContext } from '../../platform/jobs/job.js';
import { storable } from '../../platform/store/sql.js';
import { ParapetError } from '../../shared/support/errors.js';
import { readSiteName } from '../content/site-file.js';
import { dueItems, markRefused, markSent, nextDueTime, retryTime, trim } from './items.js';
import type { QueuedMail } from './queue-mail.js';

/** Sends the mails to single people that are due. Returns the time of the next. */
export async function sendQueuedMail({ store, signal }: JobContext): Promise<string | null> {
  const { db, vault } = store;
  await trim(db, null);
  for (;;) {
    signal.throwIfAborted();
    const item = await dueItems(db, null).selectAll().limit(1).executeTakeFirst();
    if (!item) return nextDueTime(db, null);
    const { to, subject, text }: QueuedMail = JSON.parse(item.body);
    try {
      await sendMail(
        store,
        { id: item.event_id, sender: await readSiteName(store.home), to, subject, text: vault.open(text) },
        signal,
      );
      await markSent(db, [item]);
    } catch (error) {
      if (!(error instanceof ParapetError)) throw error;
      if (error instanceof MailRefusal) {
        await markRefused(db, item, { reason: error.message, isTransient: error.isTransient });
        continue;
      }
      // The mail service failed, not this mail, so it is retried for as long as the failure lasts.
      const attempts = item.attempts + 1;
      const due_at = retryTime(attempts, error instanceof ExternalError ? error.askedPauseMs : 0);
      await db
        .updateTable('outbox')
        .set({ attempts, due_at, error: storable(error.message) })
        .where('id', '=', item.id)
        .execute();
    }
  }
}
