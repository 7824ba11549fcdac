import * as z from 'zod';
import { FAMILIES, SIEM_PROVIDERS } from '../../catalogue/providers.js';
import {
  intervalSchema,
  providerSettingsSchema,
  siemEventSchema,
  siemEventStatusSchema,
  siemIntegrationSchema,
} from '../destinations.js';
import { severitySchema } from '../finding.js';
import { idSchema, PAGED, PAGING, projectRefSchema, route } from './endpoint.js';

const { tier } = FAMILIES.siem;
const one = z.strictObject({ id: idSchema });

const fields = z.strictObject({
  name: z.string().trim().max(100),
  /** An alias of `settings.endpoint_url`. */
  endpoint_url: z.string().max(2000),
  settings: providerSettingsSchema,
  sync_interval: intervalSchema,
  min_severity: severitySchema,
});

/** With what its connection test could not show. */
const saved = siemIntegrationSchema.extend({ caveat: z.string().nullable() });

export const SIEM = {
  listSiemIntegrations: route('GET', '/api/v1/siem/integrations', {
    summary: "A project's SIEM integrations, newest first",
    access: 'user',
    follows: ['integrations'],
    input: z.strictObject({ project: projectRefSchema }),
    response: z.object({ integrations: z.array(siemIntegrationSchema) }),
  }),
  createSiemIntegration: route('POST', '/api/v1/siem/integrations', {
    summary: 'Test the connection to a SIEM, and add it if that succeeds',
    access: 'user',
    tier,
    input: fields.partial().extend({
      project: projectRefSchema,
      provider: z.enum(SIEM_PROVIDERS).optional(),
      /** Also send the findings that are open now. */
      send_existing: z.boolean().optional(),
    }),
    response: saved,
  }),
  updateSiemIntegration: route('PATCH', '/api/v1/siem/integrations/:id', {
    summary:
      'Change or pause an integration. New settings are tested first, and secrets that are left out stay',
    access: 'user',
    tier,
    input: fields.extend({ paused: z.boolean() }).partial().extend(one.shape),
    response: saved,
  }),
  deleteSiemIntegration: route('DELETE', '/api/v1/siem/integrations/:id', {
    summary: 'Remove an integration with its events. The warnings that they raised stay',
    access: 'user',
    input: one,
  }),
  listSiemEvents: route('GET', '/api/v1/siem/events', {
    summary: 'The alerts that were pulled, newest first',
    access: 'user',
    follows: ['integrations'],
    input: z.strictObject({ ...PAGING, project: projectRefSchema, siem_integration_id: idSchema.optional() }),
    response: z.object({ events: z.array(siemEventSchema), ...PAGED }),
  }),
  updateSiemEvent: route('PATCH', '/api/v1/siem/events/:id', {
    summary: 'Mark an event. The SIEM is not told',
    access: 'user',
    input: one.extend({ status: siemEventStatusSchema }),
    response: siemEventSchema,
  }),
};
