import * as z from 'zod';
import { SCAN_TYPE_IDS } from '../../catalogue/presets.js';
import { stepIdSchema, timestampSchema } from '../common.js';
import { freshCredentialsSchema, scanRequestSchema, scanTuningSchema } from '../request.js';
import { scanSchema, scanStatusSchema } from '../scan.js';
import { signInResultSchema } from '../sign-in.js';
import { uploadKindSchema } from '../upload.js';
import { idSchema, orderSchema, PAGED, PAGING, projectRefSchema, route } from './endpoint.js';

/** A request for a scan, with the other spellings that the API accepts. */
export const scanOrderSchema = scanRequestSchema.extend({
  targets: z.array(z.string()).optional(),
  /** One or more, as typed into a form, or the path of an uploaded list of scripts. */
  target: z.string().optional(),
  modules: z.array(z.string()).optional(),
  /** `comprehensive` is every step that fits the target and the tier. */
  scan_type: z.enum([...SCAN_TYPE_IDS, 'comprehensive']).optional(),
  /** The name or id of a scan profile. It fills in the options that are left out. */
  profile: z.string().max(100).optional(),
  /** Paths that `POST /api/v1/uploads` or `POST /api/v1/uploads/app` gave. */
  uploads: z.array(z.string()).max(10).optional(),
});
export type ScanOrder = z.infer<typeof scanOrderSchema>;

export const scanEntrySchema = scanSchema.extend({
  /** Both repeat `id`. */
  job_id: z.string(),
  scan_id: z.string(),
  project_id: z.string(),
  started_by: z.string().nullable(),
  /** The first of `targets`. */
  target: z.string(),
  /** These two repeat `kind` and `created_at`. */
  type: scanSchema.shape.kind,
  started: timestampSchema,
  findings: z.int(),
  critical_findings: z.int(),
  /** The share of the work known so far that is done, in percent. It can fall as more is discovered. */
  progress: z.int(),
});
export type ScanEntry = z.infer<typeof scanEntrySchema>;

export const scanPreviewSchema = z.object({
  dry_run: z.literal(true),
  project: z.string(),
  targets: z.array(z.string()),
  hosts: z.int(),
  steps: z.array(stepIdSchema),
  ports: z.string().nullable(),
  scope: z.array(z.string()),
  exclude: z.array(z.string()),
  allow: z.array(z.string()),
  hours: z.array(z.string()),
  /** Only their names. */
  headers: z.array(z.string()),
  /** Whom it would sign in as. */
  identities: z.array(z.string()).default([]),
  rate: z.number().nullable(),
  concurrency: z.int().nullable(),
  skip_checks: z.array(z.string()),
  max_time: z.number().nullable(),
  depth: z.int(),
  forms: z.boolean(),
  submit: z.array(z.string()),
  allow_writes: z.boolean(),
  callback: z.string().nullable(),
  asset: z.string().nullable(),
  wait: z.number().nullable(),
  model: z.string().nullable(),
  notices: z.array(z.string()),
});
export type ScanPreview = z.infer<typeof scanPreviewSchema>;

export const scanPhaseSchema = z.object({
  name: z.string(),
  status: z.enum(['pending', 'running', 'completed', 'partial', 'failed', 'skipped']),
});
export type ScanPhase = z.infer<typeof scanPhaseSchema>;

const scanId = z.strictObject({ id: idSchema });

const start = {
  summary: 'Queue a scan',
  access: 'user',
  isHeavy: true,
  isLarge: true,
  input: scanOrderSchema,
  response: scanEntrySchema,
} as const;

const status = {
  summary: "A scan's status, progress and phases",
  access: 'user',
  follows: ['scans', 'progress', 'findings', 'time'],
  input: scanId,
  response: scanEntrySchema.extend({ hostname: z.string(), phases: z.array(scanPhaseSchema) }),
} as const;

const reopening = {
  id: idSchema,
  credentials: freshCredentialsSchema.optional(),
  max_time: scanTuningSchema.shape.max_time,
  har: scanRequestSchema.shape.har,
};

export const SCANS = {
  startScan: route('POST', '/api/v1/scans', start),
  startLiveScan: route('POST', '/api/v1/scan/start', start),
  startJob: route('POST', '/scan', start),
  previewScan: route('POST', '/api/v1/scan/preview', {
    ...start,
    summary: 'What a scan would do. Nothing is sent or stored',
    response: scanPreviewSchema,
  }),
  testSignIn: route('POST', '/api/v1/scan/sign-in', {
    ...start,
    summary: "Sign in as each of a scan's identities, and scan nothing",
    response: z.object({ identities: z.array(signInResultSchema) }),
  }),
  startPracticeScan: route('POST', '/api/v1/scan/practice', {
    summary: "Scan the server's practice site, in the caller's project `demo`, whatever the tier and quota",
    access: 'user',
    isHeavy: true,
    response: scanEntrySchema,
  }),
  upload: route('POST', '/api/v1/uploads', {
    summary: 'Store a JSON list of scripts or subdomains, for a scan to name',
    access: 'user',
    isLarge: true,
    input: z.strictObject({
      kind: uploadKindSchema,
      name: z.string().max(255),
      type: z.string().max(255).default(''),
      content: z.string(),
    }),
    response: z.object({ path: z.string() }),
  }),
  uploadApp: route('POST', '/api/v1/uploads/app', {
    summary: 'Read one APK or IPA, for a scan to name. What was read is kept, and the file is not',
    access: 'user',
    isHeavy: true,
    takesFiles: true,
    response: z.object({
      path: z.string(),
      platform: z.enum(['android', 'ios']),
      /** The package or bundle id. */
      id: z.string(),
      version: z.string().nullable(),
    }),
  }),
  listScans: route('GET', '/api/v1/scans', {
    summary: 'Scans, retests and imports, by default the newest first',
    access: 'user',
    follows: ['scans', 'progress', 'findings', 'time'],
    isHeavyWith: ['deleted'],
    input: z.strictObject({
      ...PAGING,
      project: z.array(projectRefSchema.unwrap()).max(100).optional(),
      /** Of every project that the caller can see. */
      all: z.boolean().optional(),
      deleted: z.boolean().optional(),
      status: z.array(scanStatusSchema).optional(),
      kind: z.array(scanSchema.shape.kind.exclude(['project'])).optional(),
      /** In the targets. */
      search: z.string().max(400).optional(),
      sort: z.enum(['created_at', 'status', 'target']).optional(),
      order: orderSchema.optional(),
    }),
    response: z.object({ scans: z.array(scanEntrySchema), ...PAGED, completed_today: z.int() }),
  }),
  listActiveScans: route('GET', '/scan/active', {
    summary: "What is pending or running in the caller's own projects, newest first",
    access: 'user',
    follows: ['scans', 'progress', 'findings', 'time'],
    response: z.object({ scans: z.array(scanEntrySchema) }),
  }),
  getScan: route('GET', '/api/v1/scans/:id', {
    summary: 'A scan, by its id or the start of it',
    access: 'user',
    follows: ['scans', 'progress', 'findings', 'time'],
    input: scanId.extend({ project: projectRefSchema, deleted: z.boolean().optional() }),
    response: scanEntrySchema,
  }),
  getLiveStatus: route('GET', '/api/v1/scan/:id/status', status),
  getJobStatus: route('GET', '/scan/status/:id', status),
  watchScan: route('GET', '/api/v1/scans/:id/events', {
    summary: "A scan's events and progress until it ends, from the start or after `Last-Event-ID`",
    access: 'user',
    input: scanId.extend({
      after: z.int().min(0).max(2_000_000_000).optional(),
      /** False gives the events so far, and ends. */
      follow: z.boolean().optional(),
    }),
    response: 'events',
  }),
  cancelScan: route('POST', '/api/v1/scans/:id/cancel', {
    summary: 'Stop a scan, and keep what it found',
    access: 'user',
    action: null,
    waits: true,
    input: scanId,
    response: scanEntrySchema,
  }),
  resumeScan: route('POST', '/api/v1/scans/:id/resume', {
    summary: 'Go on with a scan that stopped early',
    access: 'user',
    isHeavy: true,
    input: z.strictObject(reopening),
    response: scanEntrySchema,
  }),
  addSteps: route('POST', '/api/v1/scans/:id/steps', {
    summary: 'Run further steps as part of a finished scan',
    access: 'user',
    isHeavy: true,
    input: z.strictObject({ ...reopening, steps: z.array(z.string()), authorized: z.boolean().optional() }),
    response: scanEntrySchema,
  }),
  allowWithheld: route('POST', '/api/v1/scans/:id/allow', {
    summary: 'Send and test requests that a finished scan withheld, as part of it. They may change data',
    access: 'user',
    isHeavy: true,
    isLarge: true,
    input: z.strictObject({
      ...reopening,
      /** By the ids in the scan's `withheld`. */
      requests: z.array(z.string().max(200)).optional(),
      submit: scanRequestSchema.shape.submit,
    }),
    response: scanEntrySchema.extend({ allowed: z.int() }),
  }),
  deleteScan: route('DELETE', '/api/v1/scans/:id', {
    summary: 'Hide a scan until it is purged',
    access: 'user',
    isHeavy: true,
    input: scanId,
  }),
  restoreScan: route('POST', '/api/v1/scans/:id/restore', {
    summary: 'Bring back a deleted scan',
    access: 'user',
    isHeavy: true,
    input: scanId,
    response: scanEntrySchema,
  }),
};
