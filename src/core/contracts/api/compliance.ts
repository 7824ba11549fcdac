import type { Endpoints } from './endpoint.js';

export const COMPLIANCE = {} as const satisfies Endpoints;
