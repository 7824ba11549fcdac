import * as z from 'zod';
import {
  ASSET_LIMITS,
  ASSET_RISKS,
  ASSET_SOURCES,
  ASSET_STATUSES,
  CRITICALITIES,
} from '../catalogue/assets.js';
import { LIMITS } from '../catalogue/limits.js';
import { labelSchema, timestampSchema } from './common.js';
import { severitySchema } from './finding.js';
import { openPortSchema } from './observations.js';

export type Criticality = (typeof CRITICALITIES)[number];
export type AssetRisk = (typeof ASSET_RISKS)[number];
export type AssetStatus = (typeof ASSET_STATUSES)[number];
export type AssetSource = (typeof ASSET_SOURCES)[number];

export const tagSchema = labelSchema
  .max(50, 'must be at most 50 characters')
  .regex(/^[^,;|]*$/, 'must not contain , ; or |')
  .toLowerCase();

export const assetSchema = z.object({
  id: z.string(),
  project_id: z.string(),
  name: z.string(),
  /** A host name if one is known, or else an address. */
  host: z.string(),
  ip: z.string().nullable(),
  /** The target that a scan of the asset uses. */
  target: z.string(),
  /** Its `--asset` name. */
  label: z.string().nullable(),
  type: z.string(),
  os: z.string().nullable(),
  status: z.enum(ASSET_STATUSES),
  risk_level: z.enum(ASSET_RISKS),
  /** Its open findings. */
  vulnerabilities: z.int(),
  services: z.array(openPortSchema),
  source: z.enum(ASSET_SOURCES),
  tags: z.array(z.string()),
  /** The assignee of its new findings. */
  owner: z.string().nullable(),
  criticality: z.enum(CRITICALITIES),
  location: z.string().nullable(),
  is_monitored: z.boolean(),
  open_warnings: z.int(),
  /** In percent, from its connector. */
  cpu_usage: z.number().nullable(),
  memory_usage: z.number().nullable(),
  created_at: timestampSchema,
  last_seen_at: timestampSchema.nullable(),
  last_scanned_at: timestampSchema.nullable(),
});
export type Asset = z.infer<typeof assetSchema>;

export const assetChangeSchema = z.object({
  at: timestampSchema,
  /** A person's name, or a source. */
  actor: z.string(),
  field: z.enum([
    ...(['added', 'merged', 'scan', 'import', 'retest'] as const),
    ...(['name', 'target', 'ip', 'type', 'os', 'tags', 'owner', 'criticality', 'location'] as const),
  ]),
  /** What the field became, or which ports a scan found opened and closed. */
  value: z.string().nullable(),
  scan_id: z.string().nullable(),
});
export type AssetChange = z.infer<typeof assetChangeSchema>;

export const assetDetailSchema = assetSchema.extend({
  project: z.string(),
  /** The host names, addresses and `--asset` names whose findings are its own. */
  known_as: z.array(z.string()),
  /** Values that a person set. Null where scans supply the value. */
  chosen: z.object({ type: z.string().nullable(), os: z.string().nullable() }),
  open_by_severity: z.record(severitySchema, z.int()),
  /** Newest first. */
  history: z.array(assetChangeSchema),
});
export type AssetDetail = z.infer<typeof assetDetailSchema>;

/** The fields of an asset that a person can edit. An omitted field is unchanged, and null clears it. */
export const assetFieldsSchema = z.strictObject({
  name: labelSchema.optional(),
  /** A host name, an address, `host:port` or a URL. */
  target: z.string().max(LIMITS.urlLength).optional(),
  ip: z.string().max(100).nullable().optional(),
  type: labelSchema.nullable().optional(),
  os: labelSchema.nullable().optional(),
  tags: z.array(tagSchema).max(ASSET_LIMITS.tags, `at most ${ASSET_LIMITS.tags} are allowed`).optional(),
  owner: labelSchema.nullable().optional(),
  criticality: z.enum(CRITICALITIES).optional(),
  location: labelSchema.nullable().optional(),
});
export type AssetFields = z.infer<typeof assetFieldsSchema>;

export const assetFilterSchema = z.strictObject({
  /** In the name, host, address, type or operating system. */
  search: z.string().max(400).optional(),
  status: z.enum(ASSET_STATUSES).optional(),
  type: z.string().max(100).optional(),
  risk_level: z.enum(ASSET_RISKS).optional(),
  criticality: z.enum(CRITICALITIES).optional(),
  tag: z.string().max(100).optional(),
  owner: z.string().max(100).optional(),
  /** Not scanned in so many days, or never. */
  unscanned_days: z.int().min(0).max(36_500).optional(),
  /** By default `risk`: the worst first, then by name. */
  sort: z.enum(['risk', 'name', 'vulnerabilities', 'last_seen_at']).optional(),
  order: z.enum(['asc', 'desc']).optional(),
});
export type AssetFilter = z.infer<typeof assetFilterSchema>;

/** Of the whole project, whatever the filter. */
export const assetStatsSchema = z.object({
  total: z.int(),
  online: z.int(),
  offline: z.int(),
  warning: z.int(),
  critical_risk: z.int(),
  /** Those whose risk is unknown. */
  not_scanned: z.int(),
  /** The open warnings about assets. */
  security_alerts: z.int(),
  types: z.array(z.string()),
});
export type AssetStats = z.infer<typeof assetStatsSchema>;
