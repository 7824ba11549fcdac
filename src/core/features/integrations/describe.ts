import type { DestinationRow } from '../../platform/store/outbox-tables.js';
import { countOf } from '../../platform/store/paging.js';
import { type Database, now } from '../../platform/store/sql.js';
import { pullsAlerts } from '../../shared/catalogue/provider-fields.js';
import {
  type ChannelProviderId,
  FAMILIES,
  type Family,
  type SiemProviderId,
  type TrackerProviderId,
} from '../../shared/catalogue/providers.js';
import type { Channel, Destination, SiemIntegration, Tracker } from '../../shared/contracts/destinations.js';
import { SEVERITIES } from '../../shared/contracts/finding.js';

export function listDestinations(db: Database, projectId: string, family: Family): Promise<DestinationRow[]> {
  return db
    .selectFrom('destinations')
    .selectAll()
    .where('project_id', '=', projectId)
    .where('provider', 'in', FAMILIES[family].providers)
    .orderBy('created_at', 'desc')
    .orderBy('id')
    .execute();
}

export async function asIntegration(db: Database, row: DestinationRow): Promise<SiemIntegration> {
  const destination = await describe(db, row);
  return {
    ...destination,
    provider: row.provider as SiemProviderId,
    endpoint_url: destination.settings.endpoint_url ?? '',
    sync_interval: row.interval_seconds,
    pulls_alerts: pullsAlerts(row.provider, destination.settings),
  };
}

export async function asChannel(db: Database, row: DestinationRow): Promise<Channel> {
  return {
    ...(await describe(db, row)),
    provider: row.provider as ChannelProviderId,
    event_types: JSON.parse(row.event_types),
    digest_interval: row.interval_seconds,
  };
}

export async function asTracker(db: Database, row: DestinationRow): Promise<Tracker> {
  return {
    ...(await describe(db, row)),
    provider: row.provider as TrackerProviderId,
    sync_interval: row.interval_seconds,
  };
}

async function describe(db: Database, row: DestinationRow): Promise<Destination> {
  const { id, user_id, name, sent, dropped, created_at } = row;
  const items = db.selectFrom('outbox').where('destination_id', '=', id);
  const errors = new Set([row.send_error, row.pull_error].filter((error) => error !== null));
  const successes = [row.sent_at, row.pulled_at].filter((time) => time !== null);
  return {
    id,
    user_id,
    name,
    settings: JSON.parse(row.settings),
    secrets: JSON.parse(row.secret_keys),
    min_severity: SEVERITIES[row.lowest_rank] ?? 'info',
    paused: row.is_paused === 1,
    status: await statusOf(db, row),
    last_error: row.stopped_reason ?? ([...errors].join('\n') || null),
    last_sync: successes.sort().at(-1) ?? null,
    deliveries: {
      sent,
      waiting: await countOf(items.where('status', '=', 'waiting')),
      failed: await countOf(items.where('status', '=', 'failed')),
      dropped,
    },
    created_at,
  };
}

/** `syncing` is read from the timetable and never stored, so a process that dies leaves none behind. */
async function statusOf(db: Database, row: DestinationRow): Promise<Destination['status']> {
  if (row.is_paused || row.stopped_reason) return 'disconnected';
  const moment = now();
  const atWork = await db
    .selectFrom('duties')
    .select('kind')
    .where('kind', 'in', ['outbox', 'siem', 'tickets'])
    .where('subject', '=', row.id)
    .where((eb) => eb.or([eb('lease_until', '>', moment), eb('due_at', '<=', moment)]))
    .executeTakeFirst();
  if (atWork) return 'syncing';
  return row.send_error || row.pull_error ? 'error' : 'connected';
}
