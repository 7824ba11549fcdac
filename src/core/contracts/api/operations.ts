import type { Endpoints } from './endpoint.js';

export const OPERATIONS = {} as const satisfies Endpoints;
