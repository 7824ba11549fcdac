import type { Endpoints } from './endpoint.js';

export const ASSETS = {} as const satisfies Endpoints;
