import * as z from 'zod';
import { labelSchema, timestampSchema } from './common.js';
import { severitySchema } from './finding.js';

export const projectNameSchema = labelSchema;

/** Rules of engagement. No option of a scan widens them. */
export const projectRulesSchema = z.object({
  /** Hosts, wildcards, ranges and URLs. Empty allows all. */
  allow: z.array(z.string()),
  /** Windows such as `Mon-Fri 09:00-17:00`. Empty allows any time. */
  hours: z.array(z.string()),
  timezone: z.string(),
  /** The label of the workers that run its scans. Without one, the server and the workers that have none do. */
  worker: z.string().optional(),
});
export type ProjectRules = z.infer<typeof projectRulesSchema>;

/** Days from a finding's opening to its due date. Null sets none. */
export const dueDaysSchema = z.record(severitySchema, z.int().min(0).max(3650).nullable());
export type DueDays = z.infer<typeof dueDaysSchema>;

export const DEFAULT_DUE_DAYS: DueDays = { critical: 7, high: 30, medium: 90, low: 180, info: null };

export const projectSchema = z.object({
  id: z.string(),
  name: projectNameSchema,
  description: z.string(),
  rules: projectRulesSchema,
  due_days: dueDaysSchema,
  created_at: timestampSchema,
});
export type Project = z.infer<typeof projectSchema>;

export const authorizationSchema = z.object({
  /** A host, wildcard or range. */
  subject: z.string(),
  confirmed_by: z.string(),
  confirmed_at: timestampSchema,
});
export type Authorization = z.infer<typeof authorizationSchema>;
