import * as z from 'zod';
import { severitySchema } from '../finding.js';
import {
  threatAnalysisSchema,
  threatDetailSchema,
  threatEntrySchema,
  warningSchema,
  warningStatusSchema,
  warningTypeSchema,
} from '../warning.js';
import { idSchema, MAX_PER_PAGE, PAGED, PAGING, projectRefSchema, route } from './endpoint.js';

export const WARNINGS = {
  listThreats: route('GET', '/api/v1/threats', {
    summary: "A project's warnings, or an asset's, the most recently raised first",
    access: 'user',
    follows: ['warnings', 'assets', 'findings', 'scans'],
    isHeavyWith: ['search'],
    input: z.strictObject({
      ...PAGING,
      project: projectRefSchema,
      /** An asset's id, which can be given in place of `project`. */
      asset: idSchema.optional(),
      search: z.string().max(400).optional(),
      severity: z.array(severitySchema).optional(),
      type: z.array(warningTypeSchema).optional(),
      /** By default, all that are not resolved. */
      status: z.array(warningStatusSchema).optional(),
    }),
    response: z.object({
      threats: z.array(threatEntrySchema),
      ...PAGED,
      /** The unresolved ones, whatever the filter. */
      by_severity: z.record(severitySchema, z.int()),
    }),
  }),
  listRecentThreats: route('GET', '/api/v1/threats/recent', {
    summary: 'The open warnings that were raised in the last minutes, in any project that you belong to',
    access: 'user',
    follows: ['warnings', 'assets'],
    response: z.object({ threats: z.array(warningSchema) }),
  }),
  getThreat: route('GET', '/api/v1/threats/:id', {
    summary: "A warning with its asset's open findings",
    access: 'user',
    follows: ['warnings', 'assets', 'findings', 'scans'],
    input: z.strictObject({ id: idSchema }),
    response: threatDetailSchema,
  }),
  analyzeThreat: route('POST', '/api/v1/analyze/threat', {
    summary: 'Weigh a warning against what is known of its asset. It stores and sends nothing',
    access: 'user',
    follows: ['warnings', 'assets', 'findings', 'scans'],
    onlyReads: true,
    input: z.strictObject({ threat_id: idSchema }),
    response: threatAnalysisSchema,
  }),
  handleThreats: route('PATCH', '/api/v1/threats', {
    summary: 'Acknowledge, resolve or reopen warnings, all or none',
    access: 'user',
    input: z.strictObject({
      threats: z.array(idSchema).min(1).max(MAX_PER_PAGE),
      status: warningStatusSchema,
      note: z.string().trim().max(2000).optional(),
    }),
    response: z.object({ threats: z.array(warningSchema) }),
  }),
};
