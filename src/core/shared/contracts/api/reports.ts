import * as z from 'zod';
import { REPORT_FORMATS } from '../../catalogue/formats.js';
import { LIMITS } from '../../catalogue/limits.js';
import { analysisSchema } from '../analysis.js';
import { timestampSchema } from '../common.js';
import { draftChangesSchema, outlineEntrySchema, projectDraftSchema } from '../draft.js';
import { findingSchema } from '../finding.js';
import { leftoverSchema, withheldSchema } from '../observations.js';
import { logEntrySchema, reportSchema } from '../report.js';
import { siteTreeSchema } from '../site-tree.js';
import { writeGroupSchema } from '../writes.js';
import { idSchema, PAGED, PAGING, projectRefSchema, route } from './endpoint.js';

const format = z.enum(REPORT_FORMATS);

/** Also the false positives, and the findings that a test has shown fixed. */
const all = z.boolean().optional();

/** Enough of a finding for a row of a table. */
export const findingRowSchema = findingSchema.pick({
  id: true,
  change: true,
  check: true,
  step: true,
  title: true,
  severity: true,
  confidence: true,
  status: true,
  verified: true,
  location: true,
  parameter: true,
  cve: true,
  cvss: true,
  exploit_available: true,
  threat: true,
  assignee: true,
  due_at: true,
});
export type FindingRow = z.infer<typeof findingRowSchema>;

export const scanOverviewSchema = reportSchema.extend({
  findings: z.array(findingRowSchema),
  cleanup: z.array(writeGroupSchema),
  /** By the rules, whether or not the `ai` step ran. Null where nothing was tested. */
  risk: analysisSchema.pick({ risk_level: true, overall_risk_score: true, caveat: true }).nullable(),
});
export type ScanOverview = z.infer<typeof scanOverviewSchema>;

export const storedReportSchema = z.object({
  id: z.string(),
  name: z.string(),
  format,
  scan_id: z.string().nullable(),
  size: z.int(),
  created_by: z.string(),
  created_at: timestampSchema,
});
export type StoredReport = z.infer<typeof storedReportSchema>;

const reading = { access: 'user', isHeavy: true } as const;

const results = {
  ...reading,
  summary: "A scan's results, as far as they go",
  follows: ['scans', 'findings', 'projects', 'feeds', 'assets'],
  input: z.strictObject({ id: idSchema }),
  response: reportSchema,
} as const;

export const REPORTS = {
  getResults: route('GET', '/scan/results/:id', results),
  getDirectResults: route('GET', '/scan/results/direct/:id', results),
  getScanOverview: route('GET', '/api/v1/scans/:id/overview', {
    ...results,
    summary: "A scan's results with one short row for each finding, and for each URL that was written to",
    follows: ['scans', 'findings', 'projects', 'feeds', 'assets'],
    response: scanOverviewSchema,
  }),
  getSiteTree: route('GET', '/api/v1/scans/:id/tree', {
    ...results,
    summary: "A scan's sites as a tree, with what was tested, withheld or not reached at each place",
    response: siteTreeSchema,
  }),
  listWithheld: route('GET', '/api/v1/scans/:id/withheld', {
    ...results,
    summary: 'The requests that a scan did not send, since they may change data',
    follows: ['scans'],
    response: z.object({ withheld: z.array(withheldSchema) }),
  }),
  listSentWrites: route('GET', '/api/v1/scans/:id/writes', {
    ...reading,
    summary: 'Each write that a scan sent, in order of time. `method` and `url` choose a row of its overview',
    follows: ['scans'],
    input: z.strictObject({
      id: idSchema,
      ...PAGING,
      method: z.string().max(20).optional(),
      url: z
        .string()
        .max(2 * LIMITS.urlLength)
        .optional(),
    }),
    response: z.object({ writes: z.array(leftoverSchema), ...PAGED }),
  }),
  diffScans: route('GET', '/api/v1/scans/:id/diff', {
    ...reading,
    summary: 'What changed from an earlier scan, by default the one before it of the same targets',
    follows: ['scans', 'findings', 'projects', 'feeds', 'assets'],
    input: z.strictObject({ id: idSchema, from: idSchema.optional() }),
    response: z.object({ from: z.string(), to: z.string(), findings: z.array(findingSchema) }),
  }),
  getEngagementLog: route('GET', '/api/v1/scans/:id/log', {
    ...reading,
    summary: 'What a scan contacted and what it refused to',
    follows: ['scans', 'projects'],
    input: z.strictObject({ id: idSchema }),
    response: z.object({ entries: z.array(logEntrySchema) }),
  }),
  getScanHar: route('GET', '/api/v1/scans/:id/har', {
    ...reading,
    summary: "A scan's HTTP requests and responses, redacted, as a HAR file",
    input: z.strictObject({ id: idSchema }),
    response: 'file',
  }),
  listScanFiles: route('GET', '/api/v1/scans/:id/files', {
    ...reading,
    summary:
      "The names of a scan's files: its reports, its log, and for whoever started it what it was given",
    follows: ['scans', 'findings'],
    input: z.strictObject({ id: idSchema }),
    response: z.object({ files: z.array(z.string()) }),
  }),
  getScanFile: route('GET', '/scan/file/:id/:name', {
    ...reading,
    summary: "One of a scan's files",
    input: z.strictObject({ id: idSchema, name: z.string().max(300) }),
    response: 'file',
  }),
  getProjectReport: route('GET', '/api/v1/project/report', {
    ...reading,
    summary: "A project's current findings, with what its latest scans did and did not test",
    follows: ['scans', 'findings', 'projects', 'feeds', 'assets'],
    input: z.strictObject({ project: projectRefSchema, all }),
    response: reportSchema,
  }),
  getRetestReport: route('POST', '/api/v1/retests/report', {
    summary: 'The verdicts of a retest, from what starting it gave',
    access: 'user',
    follows: ['scans', 'findings', 'projects', 'feeds', 'assets'],
    onlyReads: true,
    isHeavy: true,
    isLarge: true,
    input: z.strictObject({
      project: projectRefSchema,
      findings: z.array(idSchema),
      scans: z.array(idSchema),
    }),
    response: reportSchema,
  }),
  downloadReport: route('GET', '/api/v1/reports/download', {
    ...reading,
    summary: 'The report of a scan, or else of a project, in any format',
    input: z.strictObject({ scan_id: idSchema.optional(), project: projectRefSchema, all, format }),
    response: 'file',
  }),
  getDraft: route('GET', '/api/v1/project/draft', {
    summary: "What authors have changed in the reports of a project, or of a scan's project",
    access: 'user',
    follows: ['reports', 'scans', 'projects', 'findings'],
    input: z.strictObject({ scan_id: idSchema.optional(), project: projectRefSchema }),
    response: projectDraftSchema,
  }),
  editDraft: route('PATCH', '/api/v1/project/draft', {
    summary: "Write the summary and title page of a project's reports, reword findings, or leave parts out",
    access: 'user',
    isLarge: true,
    isHeavy: true,
    input: draftChangesSchema.extend({ project: projectRefSchema }),
    response: projectDraftSchema,
  }),
  previewDraft: route('POST', '/api/v1/project/draft/preview', {
    ...reading,
    summary: 'The start of each section of a report as HTML, with changes that are not saved',
    follows: ['reports', 'scans', 'findings', 'projects', 'feeds', 'assets'],
    onlyReads: true,
    isLarge: true,
    input: draftChangesSchema.extend({ scan_id: idSchema.optional(), project: projectRefSchema }),
    /** `opening` is what the summary starts with unless an author writes it. */
    response: z.object({ html: z.string(), css: z.string(), opening: z.string() }),
  }),
  listDraftFindings: route('GET', '/api/v1/project/draft/findings', {
    ...reading,
    summary: "A report's findings as they were recorded, with those that read the same in one entry",
    follows: ['reports', 'scans', 'findings', 'projects', 'feeds', 'assets'],
    input: z.strictObject({
      ...PAGING,
      scan_id: idSchema.optional(),
      project: projectRefSchema,
      search: z.string().max(400).optional(),
    }),
    response: z.object({ entries: z.array(outlineEntrySchema), ...PAGED }),
  }),
  generateReport: route('POST', '/api/v1/reports/generate', {
    summary: 'Keep a report of a scan, or else of a project, as it stands now',
    access: 'user',
    isHeavy: true,
    input: z.strictObject({
      scan_id: idSchema.optional(),
      project: projectRefSchema,
      all,
      format: format.default('pdf'),
    }),
    response: storedReportSchema,
  }),
  listReports: route('GET', '/api/v1/reports', {
    summary: "A project's kept reports, newest first",
    access: 'user',
    follows: ['reports', 'scans'],
    input: z.strictObject({ ...PAGING, project: projectRefSchema }),
    response: z.object({ reports: z.array(storedReportSchema), ...PAGED }),
  }),
  getStoredReport: route('GET', '/api/v1/reports/:id', {
    ...reading,
    summary: 'A kept report, as a download',
    input: z.strictObject({ id: idSchema }),
    response: 'file',
  }),
};
