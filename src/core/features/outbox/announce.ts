import { type Database, keyOf } from '../../platform/store/sql.js';
import { CHANNEL_PROVIDERS } from '../../shared/catalogue/providers.js';
import type { EventType } from '../../shared/contracts/destinations.js';
import { SEVERITIES, type Severity } from '../../shared/contracts/finding.js';
import { truncate } from '../../shared/support/text.js';
import { enqueue } from './enqueue.js';

const MAX_TITLE_LENGTH = 300;
const MAX_TEXT_LENGTH = 10_000;

export interface Announcement {
  projectId: string;
  type: EventType;
  /** Makes the event's id. The same key is not announced again within 30 days. */
  key: string;
  severity: Severity;
  title: string;
  /** Plain text. */
  text: string;
  /** Where the dashboard shows it. */
  path?: string;
  /** For webhooks. */
  data?: Record<string, unknown>;
}

/** Queues an event for the project's subscribed channels. Pass the transaction of the change that it reports. */
export async function announce(trx: Database, announcement: Announcement): Promise<void> {
  const channels = await channelsOf(trx, announcement)
    .where('lowest_rank', '>=', SEVERITIES.indexOf(announcement.severity))
    .execute();
  for (const { id, event_types } of channels) {
    if (JSON.parse(event_types).includes(announcement.type)) await queue(trx, id, announcement);
  }
}

/** Queues an event for one channel, whatever it subscribes to. False if the project has no such channel. */
export async function queueToChannel(
  trx: Database,
  channelId: string,
  announcement: Announcement,
): Promise<boolean> {
  const channel = await channelsOf(trx, announcement).where('id', '=', channelId).executeTakeFirst();
  if (channel) await queue(trx, channelId, announcement);
  return channel !== undefined;
}

function channelsOf(trx: Database, { projectId }: Announcement) {
  return trx
    .selectFrom('destinations')
    .select(['id', 'event_types'])
    .where('project_id', '=', projectId)
    .where('provider', 'in', CHANNEL_PROVIDERS)
    .orderBy('id');
}

function queue(trx: Database, channelId: string, announcement: Announcement): Promise<void> {
  const { projectId, type, key, severity, title, text, path, data } = announcement;
  return enqueue(trx, {
    destination_id: channelId,
    project_id: projectId,
    event_id: keyOf(projectId, type, key),
    type,
    rank: SEVERITIES.indexOf(severity),
    body: { title: truncate(title, MAX_TITLE_LENGTH), text: truncate(text, MAX_TEXT_LENGTH), path, data },
  });
}
