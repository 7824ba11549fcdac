import * as z from 'zod';
import { CONNECTOR, MONITOR } from '../../catalogue/monitoring.js';
import { timestampSchema } from '../common.js';
import {
  assetStateSchema,
  assetStatusSchema,
  connectorSchema,
  historyRangeSchema,
  metricsSchema,
  monitoredAssetSchema,
  sampleSchema,
} from '../monitoring.js';
import { idSchema, PAGED, PAGING, projectRefSchema, route } from './endpoint.js';

const assets = z.array(idSchema).min(1).max(MONITOR.assetsPerCall);
const secret = z.string().min(1).max(200);

const enterprise = { access: 'user', tier: 'Enterprise' } as const;

/** A connector has no account. Its secret is in the body, and is too long to be guessed. */
const byConnector = { access: 'public', action: null } as const;

// What turns something off needs no tier, so that nobody is stuck with it after a downgrade.
export const MONITORING = {
  listMonitoredAssets: route('GET', '/api/v1/monitoring', {
    ...enterprise,
    summary: 'The assets that have a monitor or a connector, those in trouble first',
    follows: ['assets', 'scans', 'findings', 'monitoring', 'warnings', 'time'],
    input: z.strictObject({
      ...PAGING,
      project: projectRefSchema,
      search: z.string().max(400).optional(),
      status: z.array(assetStatusSchema).optional(),
    }),
    response: z.object({
      assets: z.array(monitoredAssetSchema),
      ...PAGED,
      /** These two count all such assets of the project, whatever the filter. */
      by_status: z.record(assetStatusSchema, z.int()),
      critical_risk: z.int(),
    }),
  }),
  startMonitoring: route('POST', '/api/v1/monitoring', {
    ...enterprise,
    summary: 'Monitor assets in your name, or change how. It fails if none of them can be monitored',
    input: z.strictObject({
      /** Ids, all of one project. */
      assets,
      /** In `-p` syntax. By default, the services that scans find. */
      ports: z.string().max(400).optional(),
      interval: z
        .int()
        .min(MONITOR.interval.least)
        .max(MONITOR.interval.most)
        .default(MONITOR.interval.usual),
      /** Confirms that the caller may test the public hosts among them. */
      authorized: z.boolean().optional(),
    }),
    response: z.object({
      started: z.int(),
      refused: z.array(z.object({ id: z.string(), name: z.string(), reason: z.string() })),
    }),
  }),
  stopMonitoring: route('DELETE', '/api/v1/monitoring', {
    summary: 'Stop monitoring assets. Their history stays',
    access: 'user',
    input: z.strictObject({ assets }),
  }),
  getAssetPerformance: route('GET', '/api/v1/assets/:id/performance', {
    summary: "An asset's live state, and its history",
    access: 'user',
    follows: ['assets', 'scans', 'findings', 'monitoring', 'warnings', 'time'],
    input: z.strictObject({ id: idSchema, range: historyRangeSchema.default('hour') }),
    response: assetStateSchema.extend({
      project_id: z.string(),
      /** Until when an unused enrolment token is valid. */
      enrolment_expires_at: timestampSchema.nullable(),
      history: z.object({
        from: timestampSchema,
        step_seconds: z.int(),
        steps: z.int(),
        /** Oldest first. A step without a reading is left out. */
        samples: z.array(sampleSchema),
      }),
    }),
  }),

  deployConnector: route('POST', '/api/v1/connector/deploy', {
    ...enterprise,
    summary: 'Get the command that starts a connector on an asset. Nothing is sent to the asset',
    input: z.strictObject({
      /** An asset's id, host name or address. A host that is not an asset yet becomes one. */
      target: z.string().trim().min(1).max(400),
      project: projectRefSchema,
    }),
    response: connectorSchema.extend({ command: z.string(), token: z.string() }),
  }),
  listConnectors: route('GET', '/api/v1/connectors', {
    ...enterprise,
    summary: "A project's connectors, the newest first",
    follows: ['monitoring', 'assets', 'time'],
    input: z.strictObject({ ...PAGING, project: projectRefSchema }),
    response: z.object({ connectors: z.array(connectorSchema), ...PAGED }),
  }),
  getConnectorStatus: route('GET', '/api/v1/connector/:id/status', {
    ...enterprise,
    summary: 'A connector with its last report',
    follows: ['monitoring', 'assets', 'time'],
    input: z.strictObject({ id: idSchema }),
    response: connectorSchema,
  }),
  revokeConnector: route('DELETE', '/api/v1/connector/:id', {
    summary: "End a connector's credential, or its unused token",
    access: 'user',
    input: z.strictObject({ id: idSchema }),
    response: connectorSchema,
  }),
  enrolConnector: route('POST', '/api/v1/connector/enrol', {
    ...byConnector,
    summary: `For a connector: swap its token, once and within ${CONNECTOR.tokenMinutes} minutes, for a credential`,
    input: z.strictObject({ token: secret }),
    response: z.object({ id: z.string(), target: z.string(), credential: z.string() }),
  }),
  reportMetrics: route('POST', '/api/v1/connector/report', {
    ...byConnector,
    summary: 'For a connector: report its figures. The response never holds anything to act on',
    input: z.strictObject({ credential: secret, version: z.string().max(40), metrics: metricsSchema }),
  }),
};
