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
import { DONE, type Endpoints, idSchema, PAGED, PAGING, projectRefSchema } from './endpoint.js';

const reading = { method: 'GET', access: 'user', tier: 'Enterprise' } as const;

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
  getCompliance: {
    ...reading,
    path: '/api/v1/compliance',
    summary: 'Every framework with its requirements, assessed from the evidence as it stands',
    isHeavy: true,
    input: z.strictObject({ project }),
    response: assessmentSchema,
  },
  listRequirementFindings: {
    ...reading,
    path: '/api/v1/compliance/findings',
    summary: 'The findings that stand against a requirement, worst first',
    isHeavy: true,
    input: z.strictObject({ ...ofRequirement, ...PAGING }),
    response: z.object({ findings: z.array(linkedFindingSchema), ...PAGED }),
  },
  updateRequirement: {
    ...reading,
    method: 'PATCH',
    path: '/api/v1/compliance/requirement',
    summary: 'Attest or assign a requirement, or change its note and files',
    isLarge: true,
    isHeavy: true,
    input: requirementChangeSchema.extend(ofRequirement),
    response: requirementSchema,
  },
  getEvidenceFile: {
    ...reading,
    path: '/api/v1/compliance/files/:id',
    summary: "A requirement's file, as a download",
    input: z.strictObject({ id: idSchema }),
    response: 'file',
  },
  getComplianceSettings: {
    ...reading,
    path: '/api/v1/compliance/settings',
    summary: "A project's frameworks, schedule, leads and notifications",
    input: z.strictObject({ project }),
    response: settingsResponse,
  },
  saveComplianceSettings: {
    ...reading,
    method: 'PATCH',
    path: '/api/v1/compliance/settings',
    summary: 'Change them. What is left out stays as it is',
    input: complianceSettingsSchema.partial().extend({ project }),
    response: settingsResponse,
  },
  listComplianceNotices: {
    ...reading,
    path: '/api/v1/compliance/notices',
    summary: 'The alerts and reminders on the dashboard that nobody has dismissed, newest first',
    input: z.strictObject({ project, ...PAGING }),
    response: z.object({ notices: z.array(complianceNoticeSchema), ...PAGED }),
  },
  dismissComplianceNotices: {
    ...reading,
    method: 'POST',
    path: '/api/v1/compliance/notices/dismiss',
    summary: 'Take one notice off the dashboard, or all',
    input: z.strictObject({ project, id: idSchema.optional() }),
    response: DONE,
  },
  takeSnapshot: {
    ...reading,
    method: 'POST',
    path: '/api/v1/compliance/snapshots',
    summary: 'Keep the assessment of the enabled frameworks as it stands now, for good',
    isHeavy: true,
    input: z.strictObject({ project }),
    response: snapshotSchema,
  },
  listSnapshots: {
    ...reading,
    path: '/api/v1/compliance/snapshots',
    summary: "A project's snapshots, newest first",
    input: z.strictObject({ project, ...PAGING }),
    response: snapshotList,
  },
  previewSnapshot: {
    ...reading,
    path: '/api/v1/compliance/snapshots/:id/preview',
    summary: "A snapshot's report, as headings, paragraphs and tables",
    isHeavy: true,
    input: snapshotFile.omit({ format: true }),
    response: previewSchema,
  },
  downloadSnapshot: {
    ...reading,
    path: '/api/v1/compliance/snapshots/:id',
    summary: "A snapshot's report, as a download",
    isHeavy: true,
    input: snapshotFile,
    response: 'file',
  },
  listOrphanedSnapshots: {
    method: 'GET',
    path: '/api/v1/compliance/orphans',
    summary: 'The snapshots of projects that are gone, newest first',
    access: 'admin',
    input: z.strictObject(PAGING),
    response: snapshotList,
  },
  downloadOrphanedSnapshot: {
    method: 'GET',
    path: '/api/v1/compliance/orphans/:id',
    summary: "Any snapshot's report, for an admin of whatever tier",
    access: 'admin',
    isHeavy: true,
    input: snapshotFile,
    response: 'file',
  },
  downloadAuditPack: {
    ...reading,
    path: '/api/v1/compliance/audit-pack',
    summary: "A period's scans, triage, exceptions, overdue findings, snapshots and files, as one ZIP",
    isHeavy: true,
    input: z.strictObject({ project, from: daySchema, to: daySchema }),
    response: 'file',
  },
} as const satisfies Endpoints;
