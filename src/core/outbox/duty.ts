import type { Duty } from '../duties/duty.js';
import { sendQueuedMail } from '../notify/send-queued-mail.js';

export const outboxDuty: Duty = (context) => sendQueuedMail(context);
