import { DAY_MS, dayOf } from '../catalogue/units.js';
import type { Severity } from '../contracts/finding.js';
import type { DueDays } from '../contracts/project.js';

export function dueDayOf(openedAt: string, severity: Severity, dueDays: DueDays): string | null {
  const days = dueDays[severity];
  return days === null ? null : dayOf(Date.parse(openedAt) + days * DAY_MS);
}
