import * as z from 'zod';
import { CHANNEL_PROVIDERS, INTERVAL, SIEM_PROVIDERS, TRACKER_PROVIDERS } from '../catalogue/providers.js';
import { timestampSchema } from './common.js';
import { severitySchema } from './finding.js';

export const FINDING_EVENT_TYPES = [
  'finding.created',
  'finding.status_changed',
  'finding.severity_changed',
] as const;

export const EVENT_TYPES = [
  ...FINDING_EVENT_TYPES,
  'warning.raised',
  'schedule.failed',
  'compliance.alert',
  'compliance.reminder',
] as const;
export const eventTypeSchema = z.enum(EVENT_TYPES);
export type EventType = z.infer<typeof eventTypeSchema>;

/** By the keys of `PROVIDER_FIELDS`. An empty text clears one. */
export const providerSettingsSchema = z.record(z.string().max(100), z.string().max(30_000));

export const intervalSchema = z.int().min(INTERVAL.least).max(INTERVAL.most);

const destination = {
  id: z.string(),
  /** Who last gave its settings. Null once that account is deleted. */
  user_id: z.string().nullable(),
  name: z.string(),
  /** The settings that are not secret. */
  settings: z.record(z.string(), z.string()),
  /** The names of the secrets that are stored. */
  secrets: z.array(z.string()),
  min_severity: severitySchema,
  paused: z.boolean(),
  /** `disconnected`: paused, or its user has lost the right to it. */
  status: z.enum(['connected', 'disconnected', 'error', 'syncing']),
  /** Null after a later attempt has succeeded. */
  last_error: z.string().nullable(),
  /** When something was last sent or pulled. */
  last_sync: timestampSchema.nullable(),
  deliveries: z.object({ sent: z.int(), waiting: z.int(), failed: z.int(), dropped: z.int() }),
  created_at: timestampSchema,
};

export const destinationSchema = z.object(destination);
export type Destination = z.infer<typeof destinationSchema>;

export const siemIntegrationSchema = z.object({
  ...destination,
  provider: z.enum(SIEM_PROVIDERS),
  endpoint_url: z.string(),
  /** Seconds between two pulls. */
  sync_interval: z.int(),
  pulls_alerts: z.boolean(),
});
export type SiemIntegration = z.infer<typeof siemIntegrationSchema>;

export const channelSchema = z.object({
  ...destination,
  provider: z.enum(CHANNEL_PROVIDERS),
  event_types: z.array(eventTypeSchema),
  /** Seconds between two messages by mail or Slack, at the least. */
  digest_interval: z.int(),
});
export type Channel = z.infer<typeof channelSchema>;

export const trackerSchema = destinationSchema.extend({
  provider: z.enum(TRACKER_PROVIDERS),
  /** Seconds between two looks for closed tickets. */
  sync_interval: z.int(),
});
export type Tracker = z.infer<typeof trackerSchema>;

export function placeOfTracker({ settings }: Tracker): string {
  return settings.repository ?? `${settings.project_key} at ${settings.site_url}`;
}

export const siemEventStatusSchema = z.enum(['new', 'investigating']);

export const siemEventSchema = z.object({
  id: z.string(),
  siem_integration_id: z.string(),
  integration: z.object({ name: z.string(), provider: z.enum(SIEM_PROVIDERS) }),
  /** The SIEM's own. */
  event_id: z.string(),
  event_type: z.string(),
  severity: severitySchema,
  title: z.string(),
  description: z.string(),
  source_ip: z.string().nullable(),
  destination_ip: z.string().nullable(),
  asset_name: z.string().nullable(),
  /** The SIEM's record, or the start of it as text if it is very large. */
  raw_data: z.unknown(),
  status: siemEventStatusSchema,
  occurred_at: timestampSchema,
  /** When it was pulled. */
  created_at: timestampSchema,
});
export type SiemEvent = z.infer<typeof siemEventSchema>;

/** An event that has not reached its destination. */
export const deliverySchema = z.object({
  event_id: z.string(),
  type: z.string(),
  title: z.string(),
  status: z.enum(['waiting', 'failed']),
  attempts: z.int(),
  error: z.string().nullable(),
  created_at: timestampSchema,
});
export type Delivery = z.infer<typeof deliverySchema>;

export const testResultSchema = z.object({
  ok: z.boolean(),
  message: z.string(),
  /** The destination's own message, or what the connection test could not verify. */
  detail: z.string().nullable(),
});
export type TestResult = z.infer<typeof testResultSchema>;
