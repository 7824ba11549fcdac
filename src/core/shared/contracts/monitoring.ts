import * as z from 'zod';
import { ASSET_RISKS, ASSET_STATUSES } from '../catalogue/assets.js';
import { CONNECTOR } from '../catalogue/monitoring.js';
import { portSchema, timestampSchema } from './common.js';
import { severitySchema } from './finding.js';

/** `warning`: it answers, but not on every service or not every time. `unknown`: nothing has looked lately. */
export const assetStatusSchema = z.enum(ASSET_STATUSES);

export const serviceCheckSchema = z.object({
  name: z.string(),
  port: portSchema,
  /** `unknown`: it was not tried, or the fault was on this side. */
  status: z.enum(['running', 'stopped', 'unknown']),
  /** How long it took to accept a connection. */
  response_ms: z.number().nullable(),
  reason: z.string().nullable(),
});
export type ServiceCheck = z.infer<typeof serviceCheckSchema>;

const percent = z.number().min(0).max(100).nullable();
const bytesASecond = z.number().min(0).max(1e12).nullable();

/** What a connector reports. A metric that its machine does not provide is null. */
export const metricsSchema = z.object({
  cpu_usage: percent,
  memory_usage: percent,
  /** Of the fullest file system. */
  disk_usage: percent,
  network_in: bytesASecond,
  network_out: bytesASecond,
  /** Seconds. */
  uptime: z.int().min(0).nullable(),
  hostname: z.string().max(255),
  os: z.string().max(200),
  logged_users: z.array(z.string().max(100)).max(CONNECTOR.usersListed),
});
export type Metrics = z.infer<typeof metricsSchema>;

/** `pending` and `expired` refer to a token that nobody has used. `stale`: no report has come lately. */
export const connectorStatusSchema = z.enum(['pending', 'expired', 'connected', 'stale', 'revoked']);
export type ConnectorStatus = z.infer<typeof connectorStatusSchema>;

export const connectorSchema = z.object({
  id: z.string(),
  asset_id: z.string(),
  /** The asset's name. */
  target: z.string(),
  status: connectorStatusSchema,
  created_at: timestampSchema,
  /** Until when its token can be used. Null once it was. */
  expires_at: timestampSchema.nullable(),
  enrolled_at: timestampSchema.nullable(),
  reported_at: timestampSchema.nullable(),
  version: z.string().nullable(),
  metrics: metricsSchema.nullable(),
});
export type Connector = z.infer<typeof connectorSchema>;

/** What monitoring, a connector and the warnings say of an asset now. */
export const assetStateSchema = z.object({
  status: assetStatusSchema,
  /** Null unless someone has turned monitoring on. */
  monitor: z
    .object({
      interval: z.int(),
      /** Null follows the services that scans find. */
      ports: z.string().nullable(),
      checked_at: timestampSchema.nullable(),
      /** The last check is too old to go by. */
      is_stale: z.boolean(),
      /** Why the monitor is paused. */
      pause: z.string().nullable(),
      /** The mean of the services that answered. */
      response_ms: z.number().nullable(),
      services: z.array(serviceCheckSchema),
    })
    .nullable(),
  /** Null without an enrolled connector. */
  connector: z
    .object({
      id: z.string(),
      reported_at: timestampSchema.nullable(),
      is_stale: z.boolean(),
      metrics: metricsSchema.nullable(),
    })
    .nullable(),
  /** Those that are not resolved. */
  open_warnings: z.int(),
  worst_warning: severitySchema.nullable(),
});
export type AssetState = z.infer<typeof assetStateSchema>;

export const monitoredAssetSchema = assetStateSchema.extend({
  id: z.string(),
  name: z.string(),
  ip: z.string().nullable(),
  risk_level: z.enum(ASSET_RISKS),
});
export type MonitoredAsset = z.infer<typeof monitoredAssetSchema>;

export const HISTORY_RANGES = ['hour', 'day', 'week', 'year'] as const;
export const historyRangeSchema = z.enum(HISTORY_RANGES);
export type HistoryRange = z.infer<typeof historyRangeSchema>;

export const MEASURES = [
  'availability',
  'response_ms',
  'cpu_usage',
  'memory_usage',
  'disk_usage',
  'network_in',
  'network_out',
] as const;
export type Measure = (typeof MEASURES)[number];

/** The means over one step of time. `availability` is the share of checks that were answered, in percent. */
export const sampleSchema = z.object({
  at: timestampSchema,
  means: z.partialRecord(z.enum(MEASURES), z.number()),
});
export type Sample = z.infer<typeof sampleSchema>;
