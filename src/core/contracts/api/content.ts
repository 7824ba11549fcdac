import type { Endpoints } from './endpoint.js';

export const CONTENT = {} as const satisfies Endpoints;
