import * as z from 'zod';
import { analysisSchema } from '../analysis.js';
import { daySchema, timestampSchema } from '../common.js';
import { findingStatusSchema, severitySchema } from '../finding.js';
import { openPortSchema } from '../observations.js';
import { PAGED, PAGING, projectRefSchema, route } from './endpoint.js';

const bySeverity = z.record(severitySchema, z.int());

export const statisticsSchema = z.object({
  /** Imports and retests are not counted as scans. */
  total_scans: z.int(),
  active_scans: z.int(),
  completed_scans: z.int(),
  /** Completed of all, in percent. Null without a scan. */
  success_rate: z.int().nullable(),
  last_scan_at: timestampSchema.nullable(),
  total_findings: z.int(),
  /** These three count what is open or under investigation. */
  open_findings: z.int(),
  critical_vulnerabilities: z.int(),
  open_by_severity: bySeverity,
  by_status: z.record(findingStatusSchema, z.int()),
  /** As many as `GET /api/v1/assets` lists. */
  total_assets: z.int(),
  /** From 0 to 10. Both are null while nothing has been scanned or found. */
  risk_score: z.number().nullable(),
  risk_level: analysisSchema.shape.risk_level.nullable(),
});
export type Statistics = z.infer<typeof statisticsSchema>;

export const knownTargetSchema = z.object({
  asset_id: z.string(),
  name: z.string(),
  hostname: z.string(),
  /** The target that a scan of the asset uses. */
  target: z.string(),
  ip: z.string().nullable(),
  /** Only where a scan, a banner or a person names one. */
  os: z.string().nullable(),
  /** From its services, such as `Web Server`. */
  type: z.string(),
  services: z.array(openPortSchema),
  /** Its open findings. A zero means nothing while it is not tested. */
  known_vulnerabilities: z.int(),
  /** A scan or an import has reached it, or it has an open finding. */
  is_tested: z.boolean(),
  last_seen_at: timestampSchema.nullable(),
});
export type KnownTarget = z.infer<typeof knownTargetSchema>;

const inProject = z.strictObject({ project: projectRefSchema });

const figures = {
  summary: "A project's figures",
  access: 'user',
  follows: ['scans', 'findings', 'projects', 'assets'],
  input: inProject,
  response: statisticsSchema,
} as const;

const targets = {
  summary: 'The assets of a project as targets, by name',
  access: 'user',
  follows: ['scans', 'findings', 'assets', 'monitoring', 'warnings'],
  isHeavy: true,
  input: inProject.extend({ ...PAGING, search: z.string().max(400).optional() }),
  response: z.object({ targets: z.array(knownTargetSchema), ...PAGED }),
} as const;

export const STATISTICS = {
  getStatistics: route('GET', '/api/v1/dashboard/stats', figures),
  getScanStatistics: route('GET', '/scan/stats/overview', figures),
  listTargets: route('GET', '/api/v1/targets', targets),
  listScannedTargets: route('GET', '/scan/targets', targets),
  getThreatOverview: route('GET', '/api/v1/dashboard/threat-overview', {
    ...figures,
    summary: "A project's open findings by severity, and the checks that most come from",
    isHeavy: true,
    response: z.object({
      open_by_severity: bySeverity,
      top_checks: z.array(
        z.object({ check: z.string(), title: z.string(), severity: severitySchema, count: z.int() }),
      ),
    }),
  }),
  getAssetOverview: route('GET', '/api/v1/dashboard/asset-overview', {
    ...figures,
    summary: "A project's assets by their worst open finding, and those most at risk",
    isHeavy: true,
    response: z.object({
      total_assets: z.int(),
      by_worst_severity: bySeverity,
      most_at_risk: z.array(
        z.object({ asset_id: z.string(), hostname: z.string(), severity: severitySchema, count: z.int() }),
      ),
    }),
  }),
  getRiskTrends: route('GET', '/api/v1/dashboard/risk-trends', {
    ...figures,
    summary:
      'How many findings were open at the end of each day (UTC), and their risk, as they are rated today',
    isHeavy: true,
    input: inProject.extend({ days: z.int().min(1).max(730).default(30) }),
    response: z.object({
      trends: z.array(
        z
          .object({ date: daySchema, open: z.int(), by_severity: bySeverity })
          .extend(statisticsSchema.pick({ risk_score: true, risk_level: true }).shape),
      ),
    }),
  }),
  getSiteFigures: route('GET', '/api/v1/site/figures', {
    summary: "This installation's four figures, over all projects",
    access: 'user',
    follows: ['scans', 'findings'],
    isHeavy: true,
    response: z.object({
      targets_scanned: z.int(),
      vulnerabilities_found: z.int(),
      /** The findings that nobody has marked a false positive, in percent. */
      accuracy_rate: z.number().nullable(),
      average_scan_seconds: z.number().nullable(),
    }),
  }),
};
