import * as z from 'zod';
import { channelSchema } from '../destinations.js';
import { type Endpoints, projectRefSchema } from './endpoint.js';

export const NOTIFICATIONS = {
  listChannels: {
    method: 'GET',
    path: '/api/v1/channels',
    summary: "A project's notification channels, newest first",
    access: 'user',
    input: z.strictObject({ project: projectRefSchema }),
    reply: z.object({ channels: z.array(channelSchema) }),
  },
} as const satisfies Endpoints;
