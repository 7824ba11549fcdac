import * as z from 'zod';
import { timestampSchema } from './common.js';
import { findingSchema, severitySchema } from './finding.js';

export const WARNING_TYPES = [
  'brute_force',
  'malware',
  'data_exfiltration',
  'lateral_movement',
  'privilege_escalation',
  'network_scan',
  'suspicious_traffic',
  'new_open_port',
  'asset_down',
  'certificate_expiry',
  'kev_match',
  'other',
] as const;
export const warningTypeSchema = z.enum(WARNING_TYPES);
export type WarningType = z.infer<typeof warningTypeSchema>;

export const WARNING_STATUSES = ['open', 'acknowledged', 'resolved'] as const;
export const warningStatusSchema = z.enum(WARNING_STATUSES);
export type WarningStatus = z.infer<typeof warningStatusSchema>;

export const UNRESOLVED: readonly WarningStatus[] = ['open', 'acknowledged'];

export const warningSchema = z.object({
  id: z.string(),
  project_id: z.string(),
  /** All three are null where its source named no host. */
  asset_id: z.string().nullable(),
  asset_name: z.string().nullable(),
  asset_ip: z.string().nullable(),
  /** The finding that it is about, if it is about one. */
  finding_id: z.string().nullable(),
  type: warningTypeSchema,
  severity: severitySchema,
  title: z.string(),
  description: z.string(),
  source: z.string(),
  attack_vector: z.string(),
  affected_services: z.array(z.string()),
  indicators: z.array(z.string()),
  recommendations: z.array(z.string()),
  status: warningStatusSchema,
  /** How often it was seen. */
  occurrences: z.int(),
  first_seen_at: timestampSchema,
  /** When it was last seen. */
  timestamp: timestampSchema,
  /** When it opened, came back or grew worse. */
  raised_at: timestampSchema,
  handled_at: timestampSchema.nullable(),
  /** Who acknowledged or resolved it. Null where its cause went away, which the note then tells. */
  handled_by: z.string().nullable(),
  note: z.string().nullable(),
});
export type Warning = z.infer<typeof warningSchema>;

export function whereDetected({
  asset_name,
  asset_ip,
  source,
}: Pick<Warning, 'asset_name' | 'asset_ip' | 'source'>): string {
  if (asset_name === null) return `Reported by ${source}`;
  return `Detected on ${asset_name}${asset_ip === null ? '' : ` (${asset_ip})`}`;
}

/** A warning with the number of its asset's open findings. */
export const threatEntrySchema = warningSchema.extend({ open_findings: z.int() });
export type ThreatEntry = z.infer<typeof threatEntrySchema>;

export const threatDetailSchema = threatEntrySchema.extend({
  /** The most pressing of them. */
  findings: z.array(findingSchema),
});
export type ThreatDetail = z.infer<typeof threatDetailSchema>;

export const threatAnalysisSchema = z.object({
  threat: threatDetailSchema,
  /** The warning's severity, or a step above it where an aggravating fact is known. */
  priority: severitySchema,
  /** The facts behind the priority, a sentence each. */
  reasons: z.array(z.string()),
  /** The ids of the listed findings that lie on an affected service, or that the warning names. */
  related_findings: z.array(z.string()),
  /** The asset's other unresolved warnings. */
  related_threats: z.array(warningSchema),
  recommendations: z.array(z.string()),
});
export type ThreatAnalysis = z.infer<typeof threatAnalysisSchema>;
