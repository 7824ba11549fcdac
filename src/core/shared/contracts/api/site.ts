import * as z from 'zod';
import { tierSchema } from '../account.js';
import { stepIdSchema } from '../common.js';
import { projectRefSchema, route } from './endpoint.js';

export const SITE = {
  getHealth: route('GET', '/api/v1/health', {
    summary: 'Whether the server can reach its database',
    access: 'public',
    follows: [],
    response: z.object({ status: z.literal('ok'), version: z.string() }),
  }),
  getOpenApi: route('GET', '/api/v1/openapi.json', {
    summary: 'This description',
    access: 'public',
    follows: ['site'],
    response: z.looseObject({ openapi: z.string() }),
  }),
  getSite: route('GET', '/api/v1/site', {
    summary: 'What this server offers a visitor',
    access: 'public',
    follows: ['site', 'account'],
    response: z.object({
      version: z.string(),
      name: z.string(),
      maintenance_mode: z.boolean(),
      /** The caller can do nothing else until they have set up a second factor. */
      must_enrol: z.boolean(),
      default_scan_depth: z.int(),
      /** Whether the request carried a valid session, and whether it carried the cookie to renew one. */
      is_signed_in: z.boolean(),
      can_refresh: z.boolean(),
      registration_enabled: z.boolean(),
      tier_changes_enabled: z.boolean(),
      sends_mail: z.boolean(),
      password_min_length: z.int(),
      /** For a caller who is signed in: the cursor from which to list what changes after this response. */
      changes_cursor: z.string().nullable(),
    }),
  }),
  listSteps: route('GET', '/scan/available-steps', {
    summary: 'The catalogue of steps, and which of them the caller may run in a project',
    access: 'user',
    follows: [],
    input: z.strictObject({ project: projectRefSchema }),
    response: z.object({
      tier: tierSchema,
      /** The server's allow-list binds the caller and is empty, so only the practice site can be scanned. */
      needs_allow_list: z.boolean(),
      steps: z.array(
        z.object({
          id: stepIdSchema,
          name: z.string(),
          description: z.string(),
          tierRequired: tierSchema,
          /** It is above the caller's tier. */
          locked: z.boolean(),
        }),
      ),
    }),
  }),
};
