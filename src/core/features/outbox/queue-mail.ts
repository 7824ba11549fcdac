import { canSendMail } from '../../platform/external/mail.js';
import { type Database, keyOf } from '../../platform/store/sql.js';
import { enqueue } from './enqueue.js';

export interface QueuedMail {
  /** With the recipient, it makes the mail's id. The same mail is not sent again within 30 days. */
  key: string;
  to: string;
  subject: string;
  /** Plain text. If it holds a secret, such as a link that signs in, give it as `vault.seal(text)`. */
  text: string;
  projectId?: string;
}

/** Pass the transaction of the change that the mail reports. Returns false, and queues nothing, if mail is not set up. */
export async function queueMail(trx: Database, { key, projectId, ...mail }: QueuedMail): Promise<boolean> {
  if (!(await canSendMail(trx))) return false;
  await enqueue(trx, {
    destination_id: null,
    project_id: projectId ?? null,
    event_id: keyOf(key, mail.to),
    type: 'mail',
    rank: 0,
    body: mail,
  });
  return true;
}
