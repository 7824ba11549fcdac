import * as z from 'zod';
import { daySchema } from '../common.js';
import {
  assessmentSchema,
  complianceNoticeSchema,
  complianceSettingsSchema,
  frameworkIdSchema,
  linkedFindingSchema,
  previewSchema,
  requirementChangeSchema,
  requirementSchema,
  snapshotFormatSchema,
  snapshotSchema,
} from '../compliance.js';
import { idSchema, PAGED, PAGING, projectRefSchema, route } from './endpoint.js';

const enterprise = { access: 'user', tier: 'Enterprise' } as const;

const project = projectRefSchema;
const ofRequirement = { project, framework: frameworkIdSchema, requirement: idSchema };

const settingsResponse = z.object({
  settings: complianceSettingsSchema,
  /** Nothing is scheduled or alerted of until the settings have been saved, or a requirement assigned. */
  is_active: z.boolean(),
  /** Why the schedule and the alerts have stopped. */
  problem: z.string().nullable(),
  can_send_mail: z.boolean(),
});

const snapshotList = z.object({ snapshots: z.array(snapshotSchema), ...PAGED });

const snapshotFile = z.strictObject({
  id: idSchema,
  format: snapshotFormatSchema.default('pdf'),
  /** Only this one of its frameworks. */
  framework: frameworkIdSchema.optional(),
});

export const COMPLIANCE = {
  getCompliance: route('GET', '/api/v1/compliance', {
    ...enterprise,
    summary: 'Every framework with its requirements, assessed from the evidence as it stands',
    follows: ['compliance', 'scans', 'findings', 'projects', 'assets', 'integrations'],
    isHeavy: true,
    input: z.strictObject({ project }),
    response: assessmentSchema,
  }),
  listRequirementFindings: route('GET', '/api/v1/compliance/findings', {
    ...enterprise,
    summary: 'The findings that stand against a requirement, worst first',
    follows: ['compliance', 'scans', 'findings', 'projects'],
    isHeavy: true,
    input: z.strictObject({ ...ofRequirement, ...PAGING }),
    response: z.object({ findings: z.array(linkedFindingSchema), ...PAGED }),
  }),
  updateRequirement: route('PATCH', '/api/v1/compliance/requirement', {
    ...enterprise,
    summary: 'Attest or assign a requirement, or change its note and files',
    isLarge: true,
    isHeavy: true,
    input: requirementChangeSchema.extend(ofRequirement),
    response: requirementSchema,
  }),
  getEvidenceFile: route('GET', '/api/v1/compliance/files/:id', {
    ...enterprise,
    summary: 'A file of a requirement or a snapshot, as a download',
    input: z.strictObject({ id: idSchema }),
    response: 'file',
  }),
  getComplianceSettings: route('GET', '/api/v1/compliance/settings', {
    ...enterprise,
    summary: "A project's frameworks, schedule, leads and notifications",
    follows: ['compliance', 'site'],
    input: z.strictObject({ project }),
    response: settingsResponse,
  }),
  saveComplianceSettings: route('PATCH', '/api/v1/compliance/settings', {
    ...enterprise,
    summary: 'Change them. What is left out stays as it is',
    input: complianceSettingsSchema.partial().extend({ project }),
    response: settingsResponse,
  }),
  listComplianceNotices: route('GET', '/api/v1/compliance/notices', {
    ...enterprise,
    summary: 'The alerts and reminders on the dashboard that nobody has dismissed, newest first',
    follows: ['compliance'],
    input: z.strictObject({ project, ...PAGING }),
    response: z.object({ notices: z.array(complianceNoticeSchema), ...PAGED }),
  }),
  dismissComplianceNotices: route('POST', '/api/v1/compliance/notices/dismiss', {
    ...enterprise,
    summary: 'Take one notice off the dashboard, or all',
    input: z.strictObject({ project, id: idSchema.optional() }),
  }),
  takeSnapshot: route('POST', '/api/v1/compliance/snapshots', {
    ...enterprise,
    summary: 'Keep the assessment of the enabled frameworks as it stands now, for good',
    isHeavy: true,
    input: z.strictObject({ project }),
    response: snapshotSchema,
  }),
  listSnapshots: route('GET', '/api/v1/compliance/snapshots', {
    ...enterprise,
    summary: "A project's snapshots, newest first",
    follows: ['compliance'],
    input: z.strictObject({ project, ...PAGING }),
    response: snapshotList,
  }),
  previewSnapshot: route('GET', '/api/v1/compliance/snapshots/:id/preview', {
    ...enterprise,
    summary: "A snapshot's report, as headings, paragraphs and tables",
    follows: ['compliance'],
    isHeavy: true,
    input: snapshotFile.omit({ format: true }),
    response: previewSchema,
  }),
  downloadSnapshot: route('GET', '/api/v1/compliance/snapshots/:id', {
    ...enterprise,
    summary: "A snapshot's report, as a download",
    isHeavy: true,
    input: snapshotFile,
    response: 'file',
  }),
  listOrphanedSnapshots: route('GET', '/api/v1/compliance/orphans', {
    summary: 'The snapshots of projects that are gone, newest first',
    access: 'admin',
    follows: ['compliance', 'projects'],
    input: z.strictObject(PAGING),
    response: snapshotList,
  }),
  downloadOrphanedSnapshot: route('GET', '/api/v1/compliance/orphans/:id', {
    summary: "Any snapshot's report, for an admin of whatever tier",
    access: 'admin',
    isHeavy: true,
    input: snapshotFile,
    response: 'file',
  }),
  downloadAuditPack: route('GET', '/api/v1/compliance/audit-pack', {
    ...enterprise,
    summary: "A period's scans, triage, exceptions, overdue findings, snapshots and files, as one ZIP",
    isHeavy: true,
    input: z.strictObject({ project, from: daySchema, to: daySchema }),
    response: 'file',
  }),
};
