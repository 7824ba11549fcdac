import * as z from 'zod';
import { accessRowSchema } from './access.js';
import { type Analysis, analysisSchema } from './analysis.js';
import { daySchema, timestampSchema } from './common.js';
import { coverageSchema } from './coverage.js';
import { findingSchema, severitySchema } from './finding.js';
import {
  advisorySourceSchema,
  bucketSchema,
  crawledUrlSchema,
  formSchema,
  hostSchema,
  leftoverSchema,
  openPortSchema,
  refusalSchema,
  subdomainSchema,
  technologySchema,
  withheldSchema,
} from './observations.js';
import { RECON_LISTS } from './recon.js';
import { scanSchema } from './scan.js';
import { tlsEndpointSchema } from './tls.js';
import { withheldSummarySchema } from './writes.js';

export const REPORT_SCHEMA_VERSION = 1;

export const scopeSummarySchema = z.object({
  /** What `--scope` added to the targets. */
  included: z.array(z.string()),
  excluded: z.array(z.string()),
  /** In `-p` syntax; null for the common ports, or none. */
  ports: z.string().nullable(),
  /** How the scan was signed in, such as `form sign-in as alice`. */
  identities: z.array(z.string()),
});
export type ScopeSummary = z.infer<typeof scopeSummarySchema>;

/** For the title page. */
export const engagementSchema = z.object({
  client: z.string().max(1000).nullable(),
  tester: z.string().max(1000).nullable(),
  start: daySchema.nullable(),
  end: daySchema.nullable(),
  /** A PNG or JPEG image, as a `data:` URL. */
  logo: z.string().nullable(),
});
export type Engagement = z.infer<typeof engagementSchema>;

export const importSummarySchema = z.object({
  format: z.string(),
  records: z.int(),
  new: z.int(),
  merged: z.int(),
  skipped: z.int(),
});
export type ImportSummary = z.infer<typeof importSummarySchema>;

export const reportSchema = z.object({
  schema: z.literal(REPORT_SCHEMA_VERSION),
  scan: scanSchema,
  /** Absent when nothing was withheld. */
  withheld_summary: withheldSummarySchema.optional(),
  /** In a project's report: the scans and imports that it draws on, newest first. */
  scans: z.array(scanSchema),
  scope: scopeSummarySchema,
  engagement: engagementSchema,
  /** The advisory data that versions were matched against, and that CVEs are ranked by. Empty when there was none. */
  advisories: z.array(advisorySourceSchema),
  subdomains: z.array(subdomainSchema),
  ...RECON_LISTS,
  hosts: z.array(hostSchema),
  ports: z.array(openPortSchema),
  tls: z.array(tlsEndpointSchema),
  technologies: z.array(technologySchema),
  urls: z.array(crawledUrlSchema),
  forms: z.array(formSchema),
  buckets: z.array(bucketSchema).default([]),
  /** With several identities: their reads, and what each of them got. */
  access: z.array(accessRowSchema).default([]),
  findings: z.array(findingSchema),
  coverage: z.array(coverageSchema),
  refused: z.array(refusalSchema),
  withheld: z.array(withheldSchema).default([]),
  cleanup: z.array(leftoverSchema),
  /** Empty unless the `ai` step ran. */
  analysis: z.union([analysisSchema, z.strictObject({})]),
  /** With `--fail-on`: the ids of the findings that fail the build, and of the open ones that were not retested. */
  gate: z
    .object({
      fail_on: severitySchema,
      failing: z.array(z.string()),
      untested: z.array(z.string()).default([]),
    })
    .nullable(),
  /** With `--baseline`: the scan of the report that each `change` refers to. */
  baseline: z.string().nullable(),
  import: importSummarySchema.optional(),
});
export type Report = z.infer<typeof reportSchema>;

export function analysisOf({ analysis }: Pick<Report, 'analysis'>): Analysis | undefined {
  return 'risk_level' in analysis ? (analysis as Analysis) : undefined;
}

/** A line of the engagement log. */
export const logEntrySchema = z.object({
  at: timestampSchema,
  /** For traffic that is summed up: when the last of it was sent. */
  until: timestampSchema.nullable(),
  action: z.enum(['authorized', 'started', 'contacted', 'fetched', 'submitted', 'refused', 'finished']),
  place: z.string(),
  address: z.string().nullable(),
  count: z.int().nullable(),
  detail: z.string(),
});
export type LogEntry = z.infer<typeof logEntrySchema>;
