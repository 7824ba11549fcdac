import * as z from 'zod';
import { siemIntegrationSchema } from '../destinations.js';
import { type Endpoints, projectRefSchema } from './endpoint.js';

export const SIEM = {
  listSiemIntegrations: {
    method: 'GET',
    path: '/api/v1/siem/integrations',
    summary: "A project's SIEM integrations, newest first",
    access: 'user',
    input: z.strictObject({ project: projectRefSchema }),
    reply: z.object({ integrations: z.array(siemIntegrationSchema) }),
  },
} as const satisfies Endpoints;
