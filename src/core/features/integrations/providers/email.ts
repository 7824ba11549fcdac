import { MailRefusal } from '../../../platform/external/errors.js';
import { sendMail } from '../../../platform/external/mail.js';
import { keyOf } from '../../../platform/store/sql.js';
import { recipientsIn } from '../settings.js';
import { digestOf, EVENTS_PER_DIGEST } from './digest.js';
import { type Provider, testBySending } from './provider.js';

export const email: Provider = {
  batchSize: EVENTS_PER_DIGEST,
  isDigest: true,
  test: (link) => testBySending(email, link),

  async send(link, events) {
    const id = keyOf(...events.map((event) => event.id));
    try {
      await sendMail(
        link.store,
        { ...digestOf(events), id, to: recipientsIn(link.setting('recipients')) },
        link.signal,
      );
      return [];
    } catch (error) {
      if (!(error instanceof MailRefusal)) throw error;
      return events.map(() => ({ reason: error.message, mayPass: error.mayPass }));
    }
  },
};
