import { enqueueJob } from '../../platform/jobs/timetable.js';
import type { OutboxRow } from '../../platform/store/outbox-tables.js';
import { type Database, now } from '../../platform/store/sql.js';

/** The subject of the job that sends the mails that belong to no destination. */
export const MAIL_QUEUE = 'mail';

type NewItem = Pick<OutboxRow, 'destination_id' | 'project_id' | 'event_id' | 'type' | 'rank'> & {
  body: object;
  finding_id?: string;
};

/** An event that its destination has had already is ignored. */
export async function enqueue(trx: Database, item: NewItem): Promise<void> {
  const queue = item.destination_id ?? MAIL_QUEUE;
  const at = now();
  const added = await trx
    .insertInto('outbox')
    .values({
      ...item,
      id: `${queue}:${item.event_id}`,
      body: JSON.stringify(item.body),
      due_at: at,
      created_at: at,
    })
    .onConflict((conflict) => conflict.doNothing())
    .returning('id')
    .executeTakeFirst();
  if (added) await enqueueJob(trx, 'outbox', queue);
}
