import type { Severity } from '../contracts/finding.js';
import type { DueDays } from '../contracts/project.js';

export const DAY_MS = 24 * 60 * 60 * 1000;

/** In UTC, as `YYYY-MM-DD`. */
export function dayOf(time: number = Date.now()): string {
  return new Date(time).toISOString().slice(0, 10);
}

export function dueDayOf(openedAt: string, severity: Severity, dueDays: DueDays): string | null {
  const days = dueDays[severity];
  return days === null ? null : dayOf(Date.parse(openedAt) + days * DAY_MS);
}
