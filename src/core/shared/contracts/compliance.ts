import * as z from 'zod';
import { LIMITS } from '../catalogue/limits.js';
import { emailSchema } from './account.js';
import { daySchema, labelSchema, timestampSchema } from './common.js';
import { attachmentSchema, findingStatusSchema, severitySchema } from './finding.js';

export const FRAMEWORK_IDS = [
  'soc2',
  'iso27001',
  'gdpr',
  'hipaa',
  'pci-dss',
  'ecc-2024',
  'pdpl',
  'sama-cyber',
  'vision2030',
] as const;
export const frameworkIdSchema = z.enum(FRAMEWORK_IDS);
export type FrameworkId = z.infer<typeof frameworkIdSchema>;

/** What a person may attest. */
export const ATTESTED_STATUSES = ['compliant', 'in-progress', 'non-compliant', 'not-applicable'] as const;

export const REQUIREMENT_STATUSES = [...ATTESTED_STATUSES, 'not-assessed'] as const;
export const requirementStatusSchema = z.enum(REQUIREMENT_STATUSES);
export type RequirementStatus = z.infer<typeof requirementStatusSchema>;

export const frameworkStatusSchema = z.enum(['compliant', 'partial', 'non-compliant', 'not-assessed']);
export type FrameworkStatus = z.infer<typeof frameworkStatusSchema>;

export const COMPLIANCE_STATUS_NAMES: Record<RequirementStatus | FrameworkStatus, string> = {
  compliant: 'Compliant',
  partial: 'Partial',
  'in-progress': 'In progress',
  'non-compliant': 'Non-compliant',
  'not-applicable': 'Not applicable',
  'not-assessed': 'Not assessed',
};

export const NO_CERTIFICATION =
  'This is a self-assessment from scans and attestations. It is no certification, audit opinion or legal advice.';

export const PRIORITIES = ['high', 'medium', 'low'] as const;
export const prioritySchema = z.enum(PRIORITIES);
export type Priority = z.infer<typeof prioritySchema>;

export const attestationSchema = z.object({
  status: z.enum(ATTESTED_STATUSES),
  /** The grounds for the attestation, as the person wrote them. */
  statement: z.string(),
  by: z.string(),
  at: timestampSchema,
  valid_until: daySchema,
});
export type Attestation = z.infer<typeof attestationSchema>;

export const evidenceFileSchema = attachmentSchema.extend({
  added_by: z.string(),
  added_at: timestampSchema,
});
export type EvidenceFile = z.infer<typeof evidenceFileSchema>;

/** Evidence that Parapet collected, which supports a requirement until it expires. */
export const supportSchema = z.object({
  text: z.string(),
  scan_id: z.string().nullable(),
  at: timestampSchema,
  expires_at: timestampSchema,
});
export type Support = z.infer<typeof supportSchema>;

/** A finding that violates a requirement. A resolved one here has not been shown fixed by a test. */
export const linkedFindingSchema = z.object({
  id: z.string(),
  title: z.string(),
  severity: severitySchema,
  status: findingStatusSchema,
  location: z.string(),
  accepted_by: z.string().nullable(),
  accepted_until: daySchema.nullable(),
  status_reason: z.string().nullable(),
});
export type LinkedFinding = z.infer<typeof linkedFindingSchema>;

export const requirementSchema = z.object({
  id: z.string(),
  framework: frameworkIdSchema,
  group: z.string(),
  title: z.string(),
  /** The evidence that can satisfy the requirement. */
  description: z.string(),
  status: requirementStatusSchema,
  /** Why it has that status. */
  reason: z.string(),
  priority: prioritySchema,
  due_date: daySchema.nullable(),
  /** Its own, or else the lead of its framework. */
  assignee: z.string().nullable(),
  note: z.string().nullable(),
  attestation: attestationSchema.nullable(),
  evidence: z.array(supportSchema),
  files: z.array(evidenceFileSchema),
  finding_count: z.int(),
  /** The worst few of them. */
  findings: z.array(linkedFindingSchema),
});
export type Requirement = z.infer<typeof requirementSchema>;

export const frameworkSchema = z.object({
  id: frameworkIdSchema,
  name: z.string(),
  description: z.string(),
  category: z.string(),
  /** What its requirements are called, in the plural. */
  unit: z.string(),
  /** Where this is not empty it is a summary of those, with no requirements and no part in the mean. */
  summarises: z.array(frameworkIdSchema),
  is_enabled: z.boolean(),
  status: frameworkStatusSchema,
  /** `completed` as a percentage of `total`. Null while nothing is assessed. */
  score: z.int().nullable(),
  /** The requirements that apply, those of them that are assessed, and those that are compliant. */
  total: z.int(),
  assessed: z.int(),
  completed: z.int(),
  /** When the latest snapshot with it was taken, and when the schedule takes the next. */
  last_assessment: timestampSchema.nullable(),
  next_due: daySchema.nullable(),
  requirements: z.array(requirementSchema),
});
export type Framework = z.infer<typeof frameworkSchema>;

export const assessmentSchema = z.object({
  project: z.string(),
  at: timestampSchema,
  /** The mean score of the enabled frameworks that have one, without summaries. */
  score: z.int().nullable(),
  frameworks: z.array(frameworkSchema),
  /** The accepted risks that violate a requirement, worst first, and how many there are in all. */
  exceptions: z.array(linkedFindingSchema),
  exception_count: z.int(),
});
export type Assessment = z.infer<typeof assessmentSchema>;

/** The frameworks that the overall figures are made of. */
export function countedIn(frameworks: readonly Framework[]): Framework[] {
  return frameworks.filter(({ is_enabled, summarises }) => is_enabled && summarises.length === 0);
}

/** A summary framework has no status of its own. */
export function statusNameOf({ status, summarises }: Pick<Framework, 'status' | 'summarises'>): string {
  return summarises.length > 0 ? 'Summary' : COMPLIANCE_STATUS_NAMES[status];
}

export function percentOf(score: number | null): string {
  return score === null ? 'Not assessed' : `${score}%`;
}

export const snapshotSchema = z.object({
  id: z.string(),
  project_id: z.string(),
  /** These names are as they were when the snapshot was taken. */
  project: z.string(),
  owner: z.string(),
  taken_at: timestampSchema,
  /** Null for the schedule. */
  taken_by: z.string().nullable(),
  score: z.int().nullable(),
  frameworks: z.array(frameworkIdSchema),
  /** Of its download as JSON. */
  sha256: z.string(),
});
export type Snapshot = z.infer<typeof snapshotSchema>;

/** The ZIP file also holds the evidence files that the snapshot cites. */
export const SNAPSHOT_FORMATS = ['html', 'pdf', 'docx', 'csv', 'json', 'zip'] as const;
export const snapshotFormatSchema = z.enum(SNAPSHOT_FORMATS);
export type SnapshotFormat = z.infer<typeof snapshotFormatSchema>;

const shownFactsSchema = z.array(z.object({ label: z.string(), value: z.string() }));

/** A snapshot's report, as the HTML and the PDF say it, for a page to draw. */
export const previewSchema = z.object({
  title: z.string(),
  facts: z.object({ facts: shownFactsSchema }),
  sections: z.array(
    z.object({
      id: z.string(),
      title: z.string(),
      blocks: z.array(
        z.discriminatedUnion('type', [
          z.object({ type: z.literal('heading'), text: z.string() }),
          z.object({ type: z.literal('paragraph'), text: z.string(), tone: z.string() }),
          z.object({ type: z.literal('facts'), facts: shownFactsSchema }),
          z.object({
            type: z.literal('table'),
            columns: z.array(z.object({ name: z.string() })),
            rows: z.array(z.object({ cells: z.array(z.string()) })),
          }),
        ]),
      ),
    }),
  ),
});
export type Preview = z.infer<typeof previewSchema>;

const proseSchema = z.string().trim().min(1, 'must not be empty').max(LIMITS.statementLength);

/** An omitted field is unchanged, and null clears it. */
export const requirementChangeSchema = z.strictObject({
  attestation: z
    .strictObject({
      status: z.enum(ATTESTED_STATUSES),
      statement: proseSchema,
      /** By default, a year from today. */
      valid_until: daySchema.optional(),
    })
    .nullable()
    .optional(),
  note: proseSchema.nullable().optional(),
  /** An e-mail address is also written to. */
  assignee: labelSchema.nullable().optional(),
  due_date: daySchema.nullable().optional(),
  priority: prioritySchema.nullable().optional(),
  files: z
    .array(z.strictObject({ name: z.string().max(4096), content: z.base64() }))
    .max(LIMITS.filesPerRequirement)
    .optional(),
  remove_files: z.array(z.string().max(200)).max(LIMITS.filesPerRequirement).optional(),
});
export type RequirementChange = z.infer<typeof requirementChangeSchema>;

export const FREQUENCIES = ['none', 'quarterly', 'semi-annually', 'annually', 'custom'] as const;

/** Days before an assessment, or before a requirement's due date. */
export const REMINDER_DAYS = [30, 7, 0] as const;
export const CRITICAL_THRESHOLDS = [70, 80, 90] as const;
export const WARNING_THRESHOLDS = [80, 85, 90] as const;
export const NOTIFICATION_METHODS = ['email-dashboard', 'email', 'dashboard', 'slack'] as const;

export const complianceSettingsSchema = z.strictObject({
  frameworks: z.array(frameworkIdSchema).min(1, 'at least one must stay on').max(FRAMEWORK_IDS.length),
  frequency: z.enum(FREQUENCIES),
  /** The days between assessments, where the frequency is `custom`. */
  custom_days: z.int().min(1).max(LIMITS.daysBetweenAssessments),
  /** When it is null and there is a frequency, saving sets it one period from today. */
  next_assessment: daySchema.nullable(),
  reminders: z.array(z.literal(REMINDER_DAYS)).max(REMINDER_DAYS.length),
  /** How long a scan counts as evidence. */
  evidence_days: z.int().min(1).max(LIMITS.evidenceDays),
  /** Who is responsible for the requirements of a framework that have no assignee of their own. */
  leads: z.partialRecord(frameworkIdSchema, labelSchema),
  critical_below: z.literal(CRITICAL_THRESHOLDS),
  warning_below: z.literal(WARNING_THRESHOLDS),
  method: z.enum(NOTIFICATION_METHODS),
  recipients: z.array(emailSchema).max(LIMITS.complianceRecipients),
  /** The project's channel that the method `slack` posts to. */
  slack_channel: z.string().max(200).nullable(),
  /** Alerts and reminders also go to the project's channels that subscribe to them. */
  announces: z.boolean(),
  /** Events from a SIEM count as evidence of logging. */
  counts_siem: z.boolean(),
});
export type ComplianceSettings = z.infer<typeof complianceSettingsSchema>;

export const complianceNoticeSchema = z.object({
  id: z.string(),
  at: timestampSchema,
  severity: severitySchema,
  title: z.string(),
  text: z.string(),
});
export type ComplianceNotice = z.infer<typeof complianceNoticeSchema>;
