import type { Endpoints } from './endpoint.js';

export const MONITORING = {} as const satisfies Endpoints;
