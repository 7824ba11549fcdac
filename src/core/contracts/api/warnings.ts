import type { Endpoints } from './endpoint.js';

export const WARNINGS = {} as const satisfies Endpoints;
