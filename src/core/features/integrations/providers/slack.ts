import { ExternalError } from '../../../platform/external/errors.js';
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
    const isMalformed = ({ body }: { body: Buffer }): boolean => body.toString() === 'invalid_payload';
    const response = await client.request(url, { path: url, json, isAnswer: isMalformed });
    // Slack never takes the same message later, so trying again would hold up every other.
    if (isMalformed(response))
      return events.map(() => ({ reason: 'Slack says: invalid_payload', isTransient: false }));
    if (/^\s*</.test(response.body.toString()))
      throw new ExternalError('The response is a web page, not one that Slack gives. Check the URL.');
    return [];
  },
};

/** Otherwise a scanned page's title could be `<!channel>`. */
function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
