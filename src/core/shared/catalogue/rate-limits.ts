import { HOUR_MS } from './units.js';

/** How often an hour each action is allowed, until an admin says otherwise. */
export const HOURLY_LIMITS = {
  /** Failed sign-ins. */
  login: 5,
  scan: 10,
  'admin-action': 50,
  /** Writes. Reading, and so watching a scan, is not counted. */
  'api-call': 100,
  /** Decisions on chosen findings, of which a person makes one every few seconds. */
  triage: 2000,
  other: 20,
} as const;

export type RateAction = keyof typeof HOURLY_LIMITS;

export const RATE_ACTIONS = Object.keys(HOURLY_LIMITS) as RateAction[];

export const RATE_WINDOW_MS = HOUR_MS;

export const ADMIN_RATE_FACTOR = 2;

export const SUSPICION = { aboveCount: 20, lastsMs: 600_000 } as const;

/** A client checks its session this often, and refreshes one that would not last until the next check. */
export const SESSION_CHECK_MS = 300_000;

export function rateLimitMessage(action: RateAction): string {
  return `Rate limit exceeded for ${action}. Please wait before trying again.`;
}
