import type { Endpoints } from './endpoint.js';

export const NOTIFICATIONS = {} as const satisfies Endpoints;
