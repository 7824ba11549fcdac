import * as z from 'zod';
import { CRITICALITIES } from '../catalogue/assets.js';
import { SEVERITIES } from '../catalogue/severities.js';
import { daySchema, stepIdSchema, timestampSchema } from './common.js';

export { SEVERITIES };
export const severitySchema = z.enum(SEVERITIES);
export type Severity = z.infer<typeof severitySchema>;

export function isAtLeast(severity: Severity, threshold: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(threshold);
}

/** `confirmed`: the flaw was shown. `likely`: strong signs. `possible`: a version number alone. */
export const confidenceSchema = z.enum(['confirmed', 'likely', 'possible']);
export type Confidence = z.infer<typeof confidenceSchema>;

export const FINDING_STATUSES = ['open', 'investigating', 'resolved', 'false_positive', 'accepted'] as const;
export const findingStatusSchema = z.enum(FINDING_STATUSES);
export type FindingStatus = z.infer<typeof findingStatusSchema>;

/** The statuses of a finding that still needs work. */
export const OPEN_STATUSES: readonly FindingStatus[] = ['open', 'investigating'];

/** How a scan changed what was known about a finding. The last two are earlier findings that it did not see. */
export const FINDING_CHANGES = ['new', 'unchanged', 'reopened', 'resolved', 'not_retested'] as const;
export const findingChangeSchema = z.enum(FINDING_CHANGES);
export type FindingChange = z.infer<typeof findingChangeSchema>;

export const evidenceSchema = z.object({
  /** What was seen, in a sentence. */
  summary: z.string(),
  /** What was sent, and the relevant part of each response. */
  exchanges: z.array(
    z.object({
      request: z.string(),
      response: z.string(),
      /** For HTTP requests by Parapet's own checks: the protocol version, and the response's status. */
      protocol: z.string().optional(),
      status: z.int().optional(),
    }),
  ),
  /** A shell line that shows the same thing without Parapet. */
  command: z.string().nullable(),
});
export type Evidence = z.infer<typeof evidenceSchema>;

/** The source of what Parapet's own checks find, and of what a person records. Others are the names of tools. */
export const OWN_SOURCE = 'parapet';
export const MANUAL_SOURCE = 'manual';

export const componentSchema = z.object({
  name: z.string(),
  version: z.string().nullable(),
  fixed_version: z.string().nullable(),
  /** The distribution that built it, which may backport fixes without changing the version. */
  distribution: z.string().optional(),
});
export type Component = z.infer<typeof componentSchema>;

/** What the feeds say today of the exploitation of a CVE, or of the worst of several. */
export const threatSchema = z.object({
  /** When CISA added it to its Known Exploited Vulnerabilities. */
  kev_added: daySchema.nullable(),
  /** CISA knows of its use in ransomware. */
  ransomware: z.boolean(),
  /** The chance of exploitation within 30 days, and the share of CVEs with no greater one. Both from 0 to 1. */
  epss: z.number().nullable(),
  epss_percentile: z.number().nullable(),
});
export type Threat = z.infer<typeof threatSchema>;

export const attachmentSchema = z.object({
  id: z.string(),
  name: z.string(),
  /** Detected from the content, never from the name. */
  media_type: z.string(),
  size: z.int(),
  sha256: z.string(),
});
export type Attachment = z.infer<typeof attachmentSchema>;

export const verdictSchema = z.enum(['fixed', 'still_there', 'cannot_tell']);
export type Verdict = z.infer<typeof verdictSchema>;

export const retestSchema = z.object({
  verdict: verdictSchema,
  reason: z.string(),
  at: timestampSchema,
  before: evidenceSchema,
  /** Null when nothing could be sent, or the check speaks no HTTP. */
  after: evidenceSchema.nullable(),
});
export type Retest = z.infer<typeof retestSchema>;

/** What a scan, another tool or a person says of a flaw. */
export const reportedFlawSchema = z.object({
  fingerprint: z.string(),
  check: z.string(),
  /** Null for what was imported or recorded by hand. */
  step: stepIdSchema.nullable(),
  title: z.string(),
  description: z.string(),
  severity: severitySchema,
  confidence: confidenceSchema,
  /** A URL, `host:port`, a host alone, or a file path with perhaps `:line`. */
  location: z.string(),
  /** The name that stands for the location's origin in the fingerprint, from `--asset`. */
  asset: z.string().nullable(),
  parameter: z.string().nullable(),
  /** Of an injection flaw: the other parameters that choose its page, such as `page=admin`. Empty where none does. */
  route: z.string().optional(),
  component: componentSchema.nullable(),
  cwe: z.array(z.int()),
  cve: z.array(z.string()),
  cvss: z.number().nullable(),
  cvss_vector: z.string().nullable(),
  exploit_available: z.boolean(),
  evidence: evidenceSchema,
  remediation: z.string(),
  references: z.array(z.string()),
});
export type ReportedFlaw = z.infer<typeof reportedFlawSchema>;

export const findingSchema = z.object({
  id: z.string(),
  change: findingChangeSchema,
  /** For `resolved` and `not_retested`: what was tested, or why nothing was. */
  change_reason: z.string().nullable(),
  status: findingStatusSchema,
  ...reportedFlawSchema.shape,
  /** Null where the feeds say nothing. */
  threat: threatSchema.nullable().default(null),
  /** Where a weakness of a whole origin was seen. */
  places: z.array(z.string()),
  sources: z.array(z.string()),
  /** Of a resolved finding: whether a test showed it gone, or a person only said so. Otherwise null. */
  verified: z.boolean().nullable(),
  /** Both are null unless a person has changed the severity. */
  original_severity: severitySchema.nullable(),
  severity_reason: z.string().nullable(),
  assignee: z.string().nullable(),
  /** Of its asset, where that is not the usual `medium`. */
  asset_criticality: z.enum(CRITICALITIES).optional(),
  /** Why it is accepted or a false positive, if a reason was given. */
  status_reason: z.string().nullable(),
  accepted_until: daySchema.nullable(),
  first_seen_at: timestampSchema,
  last_seen_at: timestampSchema,
  /** Null unless it is open, and its severity has a deadline. */
  due_at: daySchema.nullable(),
  attachments: z.array(attachmentSchema),
  /** The entry of the settings file that keeps it from failing a build. */
  suppression: z.object({ reason: z.string(), expires: daySchema }).nullable(),
  /** In the report of a retest. */
  retest: retestSchema.nullable(),
});
export type Finding = z.infer<typeof findingSchema>;

/** Whether the scan itself showed the finding, as opposed to listing an earlier one. */
export function wasSeen({ change }: Pick<Finding, 'change'>): boolean {
  return change !== 'resolved' && change !== 'not_retested';
}

/** Whether a finding counts as a risk today: nothing has shown it gone, and nobody has set it aside. */
export function isOutstanding({ status, change }: Pick<Finding, 'status' | 'change'>): boolean {
  return OPEN_STATUSES.includes(status) && change !== 'resolved';
}

export const historyEntrySchema = z.object({
  at: timestampSchema,
  /** A person's name, or a source. */
  actor: z.string(),
  field: z.enum(['status', 'severity', 'assignee', 'note', 'attachment']),
  /** What the field became. */
  value: z.string().nullable(),
  note: z.string().nullable(),
  /** The scan, retest or import that showed it. */
  scan_id: z.string().nullable(),
});
export type HistoryEntry = z.infer<typeof historyEntrySchema>;

/** A finding's issue in a tracker. */
export const ticketSchema = z.object({
  finding_id: z.string(),
  tracker_id: z.string(),
  tracker: z.string(),
  /** Both are null while it is `waiting`. */
  key: z.string().nullable(),
  url: z.string().nullable(),
  /** One that is closed is `retesting`, then `retested` until it has its verdict, and then `closed` or `open`. */
  state: z.enum(['waiting', 'open', 'retesting', 'retested', 'closed']),
  /** Of its latest retest. */
  verdict: verdictSchema.nullable(),
  /** Why it still waits, if an attempt has failed. */
  error: z.string().nullable(),
});
export type Ticket = z.infer<typeof ticketSchema>;

/** A finding's asset in the inventory. A list has it only with `full_text`, and a finding in a file has none. */
const inventoryLinkSchema = z.object({ asset_id: z.string().optional(), asset_name: z.string().optional() });
export type InventoryLink = z.infer<typeof inventoryLinkSchema>;

export const listedFindingSchema = findingSchema.extend(inventoryLinkSchema.shape);
export type ListedFinding = z.infer<typeof listedFindingSchema>;

export const findingDetailSchema = listedFindingSchema.extend({
  project: z.string(),
  project_id: z.string(),
  tickets: z.array(ticketSchema),
  /** Both oldest first. */
  history: z.array(historyEntrySchema),
  sightings: z.array(z.object({ at: timestampSchema, source: z.string(), scan_id: z.string().nullable() })),
});
export type FindingDetail = z.infer<typeof findingDetailSchema>;
