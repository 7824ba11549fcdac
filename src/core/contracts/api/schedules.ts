import type { Endpoints } from './endpoint.js';

export const SCHEDULES = {} as const satisfies Endpoints;
