import * as z from 'zod';
import { CHANNEL_PROVIDERS, FAMILIES } from '../../catalogue/providers.js';
import { labelSchema } from '../common.js';
import {
  channelSchema,
  deliverySchema,
  eventTypeSchema,
  intervalSchema,
  providerSettingsSchema,
  testResultSchema,
} from '../destinations.js';
import { severitySchema } from '../finding.js';
import { idSchema, PAGED, PAGING, projectRefSchema, route } from './endpoint.js';

const { tier } = FAMILIES.channel;
const one = z.strictObject({ id: idSchema });

const fields = z.strictObject({
  name: labelSchema,
  settings: providerSettingsSchema,
  event_types: z.array(eventTypeSchema).min(1),
  min_severity: severitySchema,
  digest_interval: intervalSchema,
});

export const NOTIFICATIONS = {
  listChannels: route('GET', '/api/v1/channels', {
    summary: "A project's notification channels, newest first",
    access: 'user',
    follows: ['integrations'],
    input: z.strictObject({ project: projectRefSchema }),
    response: z.object({ channels: z.array(channelSchema) }),
  }),
  createChannel: route('POST', '/api/v1/channels', {
    summary: 'Send a test message by mail, Slack or webhook, and add the channel if it is taken',
    access: 'user',
    tier,
    input: fields
      .partial()
      .required({ name: true, settings: true })
      .extend({ project: projectRefSchema, provider: z.enum(CHANNEL_PROVIDERS) }),
    /** A signing secret that was made here is shown this once. */
    response: channelSchema.extend({ signing_secret: z.string().nullable() }),
  }),
  updateChannel: route('PATCH', '/api/v1/channels/:id', {
    summary: 'Change or pause a channel. New settings are tested first, and secrets that are left out stay',
    access: 'user',
    tier,
    input: fields.extend({ paused: z.boolean() }).partial().extend(one.shape),
    response: channelSchema,
  }),
  deleteChannel: route('DELETE', '/api/v1/channels/:id', {
    summary: 'Remove a channel, and what waits for it',
    access: 'user',
    input: one,
  }),
  testDestination: route('POST', '/api/v1/destinations/:id/test', {
    summary: 'Test the connection of a channel, a tracker or a SIEM integration',
    access: 'user',
    tier,
    input: one,
    response: testResultSchema,
  }),
  syncDestination: route('POST', '/api/v1/destinations/:id/sync', {
    summary:
      'Have a channel, a tracker or a SIEM integration send and pull now, and try again what has failed',
    access: 'user',
    tier,
    input: one,
  }),
  listDeliveries: route('GET', '/api/v1/destinations/:id/deliveries', {
    summary: 'The events that have not reached a channel, a tracker or a SIEM',
    access: 'user',
    follows: ['integrations', 'site'],
    input: one.extend(PAGING),
    response: z.object({ deliveries: z.array(deliverySchema), ...PAGED }),
  }),
};
