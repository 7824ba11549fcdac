import * as z from 'zod';
import { IMPORT_TOOLS } from '../../catalogue/formats.js';
import { analysisSchema, findingScoreSchema, recommendationSchema } from '../analysis.js';
import {
  evidenceSchema,
  findingChangeSchema,
  findingDetailSchema,
  findingSchema,
  listedFindingSchema,
} from '../finding.js';
import { importSummarySchema } from '../report.js';
import { freshCredentialsSchema } from '../request.js';
import { findingFilterSchema, manualFindingSchema, triageSchema } from '../triage.js';
import { idSchema, MAX_PER_PAGE, PAGED, PAGING, projectRefSchema, route } from './endpoint.js';
import { scanEntrySchema } from './scans.js';

/** Each an id, the start of one, or a fingerprint. */
const findingIds = z.array(idSchema).min(1).max(10_000);

const attachments = z.array(z.strictObject({ name: z.string().max(4096), content: z.base64() })).optional();

export const POC_OUTCOMES = {
  still_there: 'Reproduced',
  fixed: 'Not reproduced',
  cannot_tell: 'Could not tell',
} as const;

export const FINDINGS = {
  listFindings: route('GET', '/api/v1/findings', {
    summary: "A project's findings as they stand, by default the open and the worst first",
    access: 'user',
    follows: ['scans', 'findings', 'projects', 'feeds', 'assets'],
    isHeavyWith: ['search', 'source', 'check', 'assignee', 'overdue', 'unsettled', 'sort'],
    input: findingFilterSchema.extend({ ...PAGING, project: projectRefSchema }),
    response: z.object({ findings: z.array(listedFindingSchema), ...PAGED }),
  }),
  listRecentFindings: route('GET', '/api/v1/findings/recent', {
    summary: "A project's newest findings, each with the scan that last saw it",
    access: 'user',
    follows: ['scans', 'findings', 'projects', 'feeds', 'assets'],
    input: z.strictObject({
      project: projectRefSchema,
      limit: z.int().min(1).max(MAX_PER_PAGE).default(15),
    }),
    response: z.object({ findings: z.array(findingSchema.extend({ scan_id: z.string().nullable() })) }),
  }),
  listFindingSources: route('GET', '/api/v1/findings/sources', {
    summary: "The sources of a project's findings: `parapet`, `manual` and the names of tools",
    access: 'user',
    follows: ['scans', 'findings'],
    isHeavy: true,
    input: z.strictObject({ project: projectRefSchema }),
    response: z.object({ sources: z.array(z.string()) }),
  }),
  getFinding: route('GET', '/api/v1/findings/:id', {
    summary: 'A finding with its proof and history. With `scan`, as that scan saw it',
    access: 'user',
    follows: ['scans', 'findings', 'projects', 'feeds', 'assets', 'integrations'],
    input: z.strictObject({ id: idSchema, project: projectRefSchema, scan: idSchema.optional() }),
    response: findingDetailSchema,
  }),
  assessFinding: route('GET', '/api/v1/findings/:id/assessment', {
    summary: "A finding's risk score while it is open, and its fix for the software that its scan detected",
    access: 'user',
    follows: ['scans', 'findings', 'projects', 'feeds', 'assets'],
    isHeavy: true,
    input: z.strictObject({ id: idSchema }),
    response: findingScoreSchema.extend({
      risk_level: analysisSchema.shape.risk_level,
      fix: recommendationSchema.pick({ action: true, place: true, stack: true, steps: true }).nullable(),
    }),
  }),
  addFinding: route('POST', '/api/v1/findings', {
    summary: 'Record a finding that was made by hand',
    access: 'user',
    isLarge: true,
    isHeavyWith: ['attachments', 'cwe', 'cve'],
    input: manualFindingSchema.extend({ project: projectRefSchema, attachments }),
    response: findingDetailSchema,
  }),
  triageFindings: route('PATCH', '/api/v1/findings', {
    summary: 'Triage findings, all or none',
    access: 'user',
    action: 'triage',
    isLarge: true,
    isHeavy: true,
    input: triageSchema.extend({ findings: findingIds, project: projectRefSchema, attachments }),
    response: z.object({ findings: z.array(findingSchema) }),
  }),
  triageMatching: route('POST', '/api/v1/findings/triage', {
    summary: 'Triage every finding of a project that passes a filter, all or none',
    access: 'user',
    isHeavy: true,
    input: triageSchema.extend({
      project: projectRefSchema,
      filter: findingFilterSchema.omit({ sort: true, order: true, limit: true }),
      /** The number that the caller saw. If more pass the filter by now, none is changed. */
      at_most: z.int().min(0).optional(),
    }),
    response: z.object({ count: z.int() }),
  }),
  getAttachment: route('GET', '/api/v1/attachments/:id', {
    summary: 'An attachment, as a download',
    access: 'user',
    input: z.strictObject({ id: idSchema }),
    response: 'file',
  }),
  startRetest: route('POST', '/api/v1/retests', {
    summary: "Queue the retest of some findings, of a scan's, or of all that are unsettled",
    access: 'user',
    isHeavy: true,
    input: z.strictObject({
      findings: findingIds.optional(),
      scan: idSchema.optional(),
      all: z.boolean().optional(),
      project: projectRefSchema,
      credentials: freshCredentialsSchema.optional(),
    }),
    response: z.object({
      project_id: z.string(),
      findings: z.array(z.string()),
      /** One for each way in which the findings' scans were set up. None where no check of ours found any. */
      scans: z.array(scanEntrySchema.extend({ retests: z.int() })),
    }),
  }),
  generatePoc: route('POST', '/api/v1/poc/generate', {
    summary: "Replay a finding's recorded, harmless proof",
    access: 'user',
    waits: true,
    input: z.strictObject({
      vulnerability_id: idSchema,
      /** Seconds to wait for the outcome. */
      wait: z.number().min(0).max(120).default(30),
    }),
    response: z.object({
      vulnerability: findingSchema,
      proof: evidenceSchema,
      /** The retest that replays it. Null where no check of ours found it. */
      scan_id: z.string().nullable(),
      /** Both are null while the replay goes on. */
      outcome: z.enum(Object.values(POC_OUTCOMES)).nullable(),
      reason: z.string().nullable(),
    }),
  }),
  importResults: route('POST', '/api/v1/imports', {
    summary: "Add other tools' results to a project: those of all the files, or none",
    access: 'user',
    isHeavy: true,
    takesFiles: true,
    input: z.strictObject({
      project: projectRefSchema,
      /** The files hold all that their tools found, so what they no longer list is closed. */
      complete: z.boolean().optional(),
      /** Files of another format are refused, and with `nuclei` an empty one is a run that found nothing. */
      input_format: z.enum(IMPORT_TOOLS).optional(),
    }),
    response: z.object({
      scan: scanEntrySchema,
      summary: importSummarySchema,
      changes: z.partialRecord(findingChangeSchema, z.int()),
      open_ports: z.int(),
      notices: z.array(z.string()),
    }),
  }),
};
