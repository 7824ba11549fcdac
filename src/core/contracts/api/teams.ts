import type { Endpoints } from './endpoint.js';

export const TEAMS = {} as const satisfies Endpoints;
