import * as z from 'zod';
import { stepIdSchema, timestampSchema } from './common.js';
import { coverageStatusSchema } from './coverage.js';
import { severitySchema } from './finding.js';

export const SCAN_STATUS_IDS = [
  'pending',
  'running',
  'completed',
  'partial_success',
  'failed',
  'cancelled',
] as const;
export const scanStatusSchema = z.enum(SCAN_STATUS_IDS);
export type ScanStatus = z.infer<typeof scanStatusSchema>;

/** Names the reasons for a scan's end that code acts on. */
export const scanReasonCodeSchema = z.enum(['sign-in-failed']);
export type ScanReasonCode = z.infer<typeof scanReasonCodeSchema>;

export const ACTIVE_STATUSES = ['pending', 'running'] as const;

export function isActive(status: ScanStatus): boolean {
  return ACTIVE_STATUSES.some((active) => active === status);
}

/** The badge that a monitor shows for a scan. */
export function badgeOf(status: ScanStatus): string {
  if (isActive(status)) return 'SCANNING';
  if (status === 'completed') return 'COMPLETED';
  if (status === 'partial_success') return `COMPLETED (${status})`;
  return status === 'failed' ? 'FAILED' : `FAILED (${status})`;
}

export const stepStateSchema = z.object({
  id: stepIdSchema,
  status: z.enum(['pending', 'running', ...coverageStatusSchema.options]),
  reason: z.string().nullable(),
});
export type StepState = z.infer<typeof stepStateSchema>;

export const scanSchema = z.object({
  id: z.string(),
  /** `project` is no stored scan: it heads a report of a project's current findings. */
  kind: z.enum(['scan', 'retest', 'import', 'project']),
  project: z.string(),
  /** What `--asset` called the target. */
  asset: z.string().nullable(),
  /** The scan did not change the project's findings. */
  ephemeral: z.boolean(),
  /** It stopped early, and `scans resume` can go on with it. */
  resumable: z.boolean(),
  targets: z.array(z.string()),
  status: scanStatusSchema,
  /** Why the scan is not simply complete. */
  reason: z.string().nullable(),
  reason_code: scanReasonCodeSchema.optional(),
  created_at: timestampSchema,
  started_at: timestampSchema.nullable(),
  finished_at: timestampSchema.nullable(),
  /** How long it has worked, without the time in which it was queued, paused or interrupted. */
  duration_ms: z.int().default(0),
  /** HTTP requests, service probes and TLS handshakes, retries included. */
  requests: z.int(),
  /** Bare port connects. */
  connects: z.int(),
  steps: z.array(stepStateSchema),
  /** Of the findings that it saw. */
  finding_counts: z.record(severitySchema, z.int()),
});
export type Scan = z.infer<typeof scanSchema>;

export const progressSchema = z.object({
  requests: z.int(),
  connects: z.int(),
  elapsed_ms: z.int(),
  /** The time that a running scan is expected to need still. Null while it is too early to say. */
  left_ms: z.int().nullish(),
  /** `total` grows as a step discovers more work. */
  steps: z.array(z.object({ id: stepIdSchema, done: z.int(), total: z.int() })),
});
export type Progress = z.infer<typeof progressSchema>;
