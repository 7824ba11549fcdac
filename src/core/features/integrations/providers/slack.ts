import { digestOf, EVENTS_PER_DIGEST } from './digest.js';
import { type Provider, testBySending } from './provider.js';

export const slack: Provider = {
  batchSize: EVENTS_PER_DIGEST,
  isDigest: true,
  test: (client) => testBySending(slack, client),

  async send(client, events) {
    const { subject, text } = digestOf(events);
    const url = client.setting('webhook_url');
    const json = {
      text: escaped(`${subject}\n\n${text}`),
      mrkdwn: false,
      unfurl_links: false,
      unfurl_media: false,
    };
    await client.request(url, { path: url, json });
    return [];
  },
};

/** Otherwise a scanned page's title could be `<!channel>`. */
function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
