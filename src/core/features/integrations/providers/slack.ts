import { digestOf, EVENTS_PER_DIGEST } from './digest.js';
import { type Provider, testBySending } from './provider.js';

export const slack: Provider = {
  batchSize: EVENTS_PER_DIGEST,
  isDigest: true,
  test: (link) => testBySending(slack, link),

  async send(link, events) {
    const { subject, text } = digestOf(events);
    const url = link.setting('webhook_url');
    const json = {
      text: escaped(`${subject}\n\n${text}`),
      mrkdwn: false,
      unfurl_links: false,
      unfurl_media: false,
    };
    await link.request(url, { path: url, json });
    return [];
  },
};

/** Otherwise a scanned page's title could be `<!channel>`. */
function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
