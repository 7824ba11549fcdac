import * as z from 'zod';
import { daySchema } from './common.js';
import { confidenceSchema, findingStatusSchema, severitySchema } from './finding.js';

const line = (max: number) => z.string().trim().min(1, 'must not be empty').max(max);

/** An omitted field is unchanged. */
export const triageSchema = z.strictObject({
  status: findingStatusSchema.optional(),
  /** The last day of an acceptance. */
  until: daySchema.optional(),
  /** `reported` goes back to the severity that the finding came with. */
  severity: z.enum([...severitySchema.options, 'reported']).optional(),
  /** Why the status or the severity changes. */
  reason: line(2000).optional(),
  assignee: line(200).nullable().optional(),
  note: line(20_000).optional(),
});
export type Triage = z.infer<typeof triageSchema>;

export const manualFindingSchema = z.strictObject({
  title: line(300),
  severity: severitySchema,
  location: line(4096),
  parameter: line(300).optional(),
  confidence: confidenceSchema.optional(),
  description: line(20_000).optional(),
  evidence: line(100_000).optional(),
  remediation: line(20_000).optional(),
  cwe: z.array(z.int().positive()).optional(),
  cve: z.array(z.string().regex(/^CVE-\d{4}-\d{4,}$/, 'expected an id such as CVE-2021-44228')).optional(),
  cvss: z.number().min(0).max(10).optional(),
});
export type ManualFinding = z.infer<typeof manualFindingSchema>;

export const findingFilterSchema = z.strictObject({
  status: z.array(findingStatusSchema).optional(),
  severity: z.array(severitySchema).optional(),
  assignee: z.string().optional(),
  check: z.string().optional(),
  source: z.string().optional(),
  host: z.string().optional(),
  asset_id: z.string().max(200).optional(),
  /** In the title, the location or the name of the asset. */
  search: z.string().optional(),
  /** Also searches the description, and first brings the assets up to date. Both take longer. */
  full_text: z.boolean().optional(),
  overdue: z.boolean().optional(),
  /** Open, under investigation, or resolved without a test. */
  unsettled: z.boolean().optional(),
  /** `priority` is the open ones first, then by severity, location and title. */
  sort: z.enum(['priority', 'severity', 'first_seen_at', 'title', 'location', 'status']).optional(),
  /** Ascending severity is the worst first. */
  order: z.enum(['asc', 'desc']).optional(),
  limit: z.int().positive().optional(),
});
export type FindingFilter = z.infer<typeof findingFilterSchema>;
