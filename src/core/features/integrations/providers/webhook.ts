import { createHmac } from 'node:crypto';
import { ParapetError } from '../../../shared/support/errors.js';
import { type Provider, sendOrSplit, testBySending } from './provider.js';

const SECRET = /^whsec_([A-Za-z0-9+/]{32,88}={0,2})$/;

/** As in the Standard Webhooks specification. */
export const webhook: Provider = {
  batchSize: 1,
  test: (client) => testBySending(webhook, client),

  send: (client, events) =>
    sendOrSplit(events, async (some) => {
      for (const { id, type, at, data, ...rest } of some) {
        const body = JSON.stringify({ type, timestamp: at, data: { ...data, ...rest, event_id: id } });
        const timestamp = String(Math.floor(Date.now() / 1000));
        const headers = {
          'webhook-id': id,
          'webhook-timestamp': timestamp,
          'webhook-signature': signatureOf(client.setting('signing_secret'), id, timestamp, body),
        };
        await client.request(client.setting('url'), { path: client.setting('url'), headers, body });
      }
    }),
};

export function signatureOf(secret: string, id: string, timestamp: string, body: string): string {
  const key = SECRET.exec(secret)?.[1];
  if (!key) throw new ParapetError('A signing secret is whsec_ followed by 24 to 64 bytes in Base64.');
  return `v1,${createHmac('sha256', Buffer.from(key, 'base64')).update(`${id}.${timestamp}.${body}`).digest('base64')}`;
}
