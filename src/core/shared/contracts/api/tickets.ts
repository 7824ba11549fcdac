import * as z from 'zod';
import { FAMILIES, TRACKER_PROVIDERS } from '../../catalogue/providers.js';
import { labelSchema } from '../common.js';
import { intervalSchema, providerSettingsSchema, trackerSchema } from '../destinations.js';
import { ticketSchema } from '../finding.js';
import { idSchema, projectRefSchema, route } from './endpoint.js';

const { tier } = FAMILIES.tracker;
const one = z.strictObject({ id: idSchema });
const fields = z.strictObject({
  name: labelSchema,
  settings: providerSettingsSchema,
  sync_interval: intervalSchema.optional(),
});

export const TICKETS = {
  listTrackers: route('GET', '/api/v1/trackers', {
    summary: "A project's issue trackers, newest first",
    access: 'user',
    follows: ['integrations'],
    input: z.strictObject({ project: projectRefSchema }),
    response: z.object({ trackers: z.array(trackerSchema) }),
  }),
  createTracker: route('POST', '/api/v1/trackers', {
    summary: 'Test the connection to a GitHub repository or a Jira project, and add it',
    access: 'user',
    tier,
    input: fields.extend({ project: projectRefSchema, provider: z.enum(TRACKER_PROVIDERS) }),
    response: trackerSchema,
  }),
  updateTracker: route('PATCH', '/api/v1/trackers/:id', {
    summary: 'Change or pause a tracker. New settings are tested first, and a token that is left out stays',
    access: 'user',
    tier,
    input: fields.extend({ paused: z.boolean() }).partial().extend(one.shape),
    response: trackerSchema,
  }),
  deleteTracker: route('DELETE', '/api/v1/trackers/:id', {
    summary: 'Remove a tracker. Its tickets stay there, and are no longer followed',
    access: 'user',
    input: one,
  }),
  createTickets: route('POST', '/api/v1/tickets', {
    summary: 'Queue a ticket for each of these findings that has none in the tracker',
    access: 'user',
    tier,
    input: z.strictObject({
      findings: z.array(idSchema).min(1).max(500),
      project: projectRefSchema,
      /** Its name or id. It may be left out where the project has only one. */
      tracker: z.string().max(200).optional(),
    }),
    response: z.object({ added: z.int(), tickets: z.array(ticketSchema) }),
  }),
};
