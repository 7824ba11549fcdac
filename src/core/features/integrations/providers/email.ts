import { MailRefusal } from '../../../platform/external/errors.js';
import { sendMail } from '../../../platform/external/mail.js';
import { keyOf } from '../../../platform/store/sql.js';
import { readSiteName } from '../../content/site-file.js';
import { recipientsIn } from '../settings.js';
import { digestOf, EVENTS_PER_DIGEST } from './digest.js';
import { type Provider, testBySending } from './provider.js';

export const email: Provider = {
  batchSize: EVENTS_PER_DIGEST,
  isDigest: true,
  test: (client) => testBySending(email, client),

  async send(client, events) {
    const id = keyOf(...events.map((event) => event.id));
    try {
      await sendMail(
        client.store,
        {
          ...digestOf(events),
          id,
          sender: await readSiteName(client.store.home),
          to: recipientsIn(client.setting('recipients')),
        },
        client.signal,
      );
      return [];
    } catch (error) {
      if (!(error instanceof MailRefusal)) throw error;
      return events.map(() => ({ reason: error.message, isTransient: error.isTransient }));
    }
  },
};
