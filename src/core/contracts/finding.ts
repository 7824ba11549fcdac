import * as z from 'zod';
import { stepIdSchema } from './common.js';

/** Worst first. */
export const SEVERITIES = ['critical', 'high', 'medium', 'low', 'info'] as const;
export const severitySchema = z.enum(SEVERITIES);
export type Severity = z.infer<typeof severitySchema>;

export function isAtLeast(severity: Severity, threshold: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(threshold);
}

/** `confirmed`: the flaw was shown. `likely`: strong signs. `possible`: a version number alone. */
export const confidenceSchema = z.enum(['confirmed', 'likely', 'possible']);
export type Confidence = z.infer<typeof confidenceSchema>;

export const findingStatusSchema = z.enum([
  'open',
  'investigating',
  'resolved',
  'false_positive',
  'accepted',
]);
export type FindingStatus = z.infer<typeof findingStatusSchema>;

/** How a scan changed what the project knew about a finding. */
export const findingChangeSchema = z.enum(['new', 'unchanged']);
export type FindingChange = z.infer<typeof findingChangeSchema>;

export const evidenceSchema = z.object({
  /** What was seen, in a sentence. */
  summary: z.string(),
  /** What was sent, and the telling part of each reply. */
  exchanges: z.array(z.object({ request: z.string(), response: z.string() })),
  /** A shell line that shows the same thing without Parapet. */
  command: z.string().nullable(),
});
export type Evidence = z.infer<typeof evidenceSchema>;

export const findingSchema = z.object({
  id: z.string(),
  fingerprint: z.string(),
  change: findingChangeSchema,
  check: z.string(),
  step: stepIdSchema,
  title: z.string(),
  description: z.string(),
  severity: severitySchema,
  confidence: confidenceSchema,
  status: findingStatusSchema,
  /** A URL, `host:port`, or a host alone. */
  location: z.string(),
  parameter: z.string().nullable(),
  /** Where a weakness of a whole origin was seen. */
  places: z.array(z.string()),
  cwe: z.array(z.int()),
  cve: z.array(z.string()),
  cvss: z.number().nullable(),
  exploit_available: z.boolean(),
  evidence: evidenceSchema,
  remediation: z.string(),
});
export type Finding = z.infer<typeof findingSchema>;
