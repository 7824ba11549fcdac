// What an author changes in a project's documents. The formats for tools never see it.
import * as z from 'zod';
import { LIMITS } from '../catalogue/limits.js';
import { OPTIONAL_SECTION_IDS } from '../catalogue/report-sections.js';
import { timestampSchema } from './common.js';
import { severitySchema } from './finding.js';
import { engagementSchema } from './report.js';

export const optionalSectionSchema = z.enum(OPTIONAL_SECTION_IDS);

export const REPORT_FIELDS = ['title', 'classification', 'summary'] as const;
export const ENGAGEMENT_FIELDS = ['client', 'tester', 'start', 'end', 'logo'] as const;
/** `cause` is the fix in a few words. Findings that share it are grouped under it. */
export const FINDING_FIELDS = ['title', 'description', 'advice', 'cause'] as const;

export type ReportField = (typeof REPORT_FIELDS)[number];
export type EngagementField = (typeof ENGAGEMENT_FIELDS)[number];
export type FindingField = (typeof FINDING_FIELDS)[number];

/** In characters. The engagement's fields have their own schema. */
export const MAX_DRAFT_LENGTHS: Record<ReportField | FindingField, number> = {
  title: 200,
  classification: 60,
  cause: 200,
  summary: 10_000,
  description: 10_000,
  advice: 10_000,
};

export const authoredSchema = z.object({ text: z.string(), by: z.string(), at: timestampSchema });
export type Authored = z.infer<typeof authoredSchema>;

export const draftSchema = z.object({
  texts: z.partialRecord(z.enum(REPORT_FIELDS), authoredSchema),
  /** By fingerprint, so that a rescan keeps them. */
  findings: z.record(z.string(), z.partialRecord(z.enum(FINDING_FIELDS), authoredSchema)),
  omitted_findings: z.array(z.string()),
  omitted_sections: z.array(optionalSectionSchema),
});
export type Draft = z.infer<typeof draftSchema>;

export const BLANK_DRAFT: Draft = { texts: {}, findings: {}, omitted_findings: [], omitted_sections: [] };

export const projectDraftSchema = draftSchema.extend({ engagement: engagementSchema });
export type ProjectDraft = z.infer<typeof projectDraftSchema>;

export function isEngagementField(field: string): field is EngagementField {
  return ENGAGEMENT_FIELDS.some((name) => name === field);
}

export function savedText(draft: ProjectDraft, field: ReportField | EngagementField): string | null {
  return isEngagementField(field) ? draft.engagement[field] : (draft.texts[field]?.text ?? null);
}

/** A text as it is saved. */
export function tidied(text: string | null): string | null {
  const lines = text?.split(/\r\n?|\n/).map((line) => line.trimEnd());
  return lines?.join('\n').trim() || null;
}

const fingerprints = z.array(z.string().max(100)).max(LIMITS.findingsPerTriage);

const replacement = {
  /** Null or blank brings back what Parapet writes. */
  text: z.string().nullable(),
  /** What the author saw there. If left out, only their own text is replaced. */
  replaces: z.string().nullable().optional(),
};

const selection = z.strictObject({
  findings: fingerprints.default([]),
  sections: z.array(optionalSectionSchema).max(100).default([]),
});

export const draftChangesSchema = z.strictObject({
  texts: z
    .array(z.strictObject({ field: z.enum([...REPORT_FIELDS, ...ENGAGEMENT_FIELDS]), ...replacement }))
    .max(100)
    .default([]),
  rewordings: z
    .array(z.strictObject({ findings: fingerprints.min(1), field: z.enum(FINDING_FIELDS), ...replacement }))
    .max(2000)
    .default([]),
  omit: selection.optional(),
  include: selection.optional(),
});
export type DraftChanges = z.infer<typeof draftChangesSchema>;

/** Findings that read the same, which a document describes once. */
export const outlineEntrySchema = z.object({
  severity: severitySchema,
  /** As recorded, before any rewording. */
  recorded: z.record(z.enum(FINDING_FIELDS), z.string()),
  findings: z.array(z.object({ id: z.string(), fingerprint: z.string(), place: z.string() })),
});
export type OutlineEntry = z.infer<typeof outlineEntrySchema>;
