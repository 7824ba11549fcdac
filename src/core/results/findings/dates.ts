import { type RawBuilder, sql } from 'kysely';
import { DAY_MS, dayOf } from '../../shared/catalogue/units.js';
import type { Severity } from '../../shared/contracts/finding.js';
import type { DueDays } from '../../shared/contracts/project.js';
import { memoized } from '../../shared/support/memo.js';

export function dueDayOf(openedAt: string, severity: Severity, dueDays: DueDays): string | null {
  const days = dueDays[severity];
  return days === null ? null : daysAfter(openedAt)(days);
}

/** The findings of one scan or import were opened at the same time. */
const daysAfter = memoized((at) => memoized((days: number) => dayOf(Date.parse(at) + days * DAY_MS)), 100);

/** When a tool made the sighting of this alias, which for an import is before Parapet learnt of it. */
export function sightedAt(alias: string): RawBuilder<string> {
  return sql`coalesce(${sql.ref(`${alias}.observed_at`)}, ${sql.ref(`${alias}.seen_at`)})`;
}

/** Likewise for an absence. */
export function missedAt(alias: string): RawBuilder<string> {
  return sql`coalesce(${sql.ref(`${alias}.observed_at`)}, ${sql.ref(`${alias}.at`)})`;
}

/** Likewise for a row of `scans`. */
export const SCANNED_AT: RawBuilder<string> = sql`coalesce(scans.observed_at, scans.created_at)`;
