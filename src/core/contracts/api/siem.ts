import type { Endpoints } from './endpoint.js';

export const SIEM = {} as const satisfies Endpoints;
