import * as z from 'zod';
import { tagSchema } from './asset.js';
import { labelSchema, timestampSchema } from './common.js';
import { scanRequestSchema } from './request.js';
import { scanStatusSchema } from './scan.js';

export const profileOptionsSchema = scanRequestSchema.pick({
  steps: true,
  type: true,
  ports: true,
  exclude: true,
  skip_checks: true,
  all_templates: true,
  rate: true,
  concurrency: true,
  max_time: true,
  depth: true,
  max_pages: true,
  forms: true,
  submit: true,
  allow_writes: true,
  browser: true,
  offline: true,
  har: true,
});
export type ProfileOptions = z.infer<typeof profileOptionsSchema>;

export function allowsAnyWrite({ submit = [], allow_writes = false }: ProfileOptions): boolean {
  return allow_writes || submit.length > 0;
}

export const credentialsSchema = scanRequestSchema.pick({
  headers: true,
  login: true,
  storage_state: true,
  identities: true,
  client_certificate: true,
});
export type Credentials = z.infer<typeof credentialsSchema>;

/** They are stored encrypted, go to this origin alone, and are never returned. */
export const profileCredentialsSchema = credentialsSchema.extend({ origin: z.string().max(2000) });
export type ProfileCredentials = z.infer<typeof profileCredentialsSchema>;

export const scanProfileSchema = z.object({
  id: z.string(),
  name: z.string(),
  options: profileOptionsSchema,
  /** What is stored, and who gave it. */
  credentials: z
    .object({ origin: z.string(), kinds: z.array(credentialsSchema.keyof()), user_id: z.string() })
    .nullable(),
  created_at: timestampSchema,
});
export type ScanProfile = z.infer<typeof scanProfileSchema>;

export const scheduleFieldsSchema = z.strictObject({
  name: labelSchema,
  /** Five fields, from the minute to the day of the week. */
  cron: z.string().trim().max(200),
  timezone: z.string().max(100),
  /** Windows such as `Mon-Fri 22:00-06:00`. A run waits for one to open, and stops when it closes. */
  hours: z.array(z.string().max(100)).max(20),
  targets: z.array(z.string().trim().min(1).max(2000)).max(5000),
  /** The assets that have any of these when it runs. */
  tags: z.array(tagSchema).max(20),
  /** Null runs every step that fits. */
  profile_id: z.string().max(200).nullable(),
  paused: z.boolean(),
});
export type ScheduleFields = z.infer<typeof scheduleFieldsSchema>;

export const scheduleSchema = z.object({
  ...scheduleFieldsSchema.shape,
  id: z.string(),
  /** Null while it is paused. */
  next_run_at: timestampSchema.nullable(),
  last_run_at: timestampSchema.nullable(),
  last_scan_id: z.string().nullable(),
  last_scan_status: scanStatusSchema.nullable(),
  /** Why its latest run waits, was skipped, failed or left something out. */
  note: z.string().nullable(),
  created_at: timestampSchema,
});
export type Schedule = z.infer<typeof scheduleSchema>;
