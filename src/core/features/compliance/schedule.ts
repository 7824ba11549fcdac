import { DAY_MS, dayOf } from '../../shared/catalogue/units.js';
import type { ComplianceSettings } from '../../shared/contracts/compliance.js';

const MONTHS = { quarterly: 3, 'semi-annually': 6, annually: 12 } as const;

/** A day that the later month lacks becomes its last. */
export function addMonths(day: string, months: number): string {
  const date = new Date(day);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth() + months];
  return dayOf(Math.min(Date.UTC(year, month, date.getUTCDate()), Date.UTC(year, month + 1, 0)));
}

/** The first day after today that lies a whole number of periods after `from`. Missed assessments are skipped. */
export function nextAssessment(
  { frequency, custom_days }: Pick<ComplianceSettings, 'frequency' | 'custom_days'>,
  from: string,
  today: string,
): string | null {
  if (frequency === 'none') return null;
  for (let periods = 1; ; periods++) {
    const day =
      frequency === 'custom'
        ? dayOf(Date.parse(from) + periods * custom_days * DAY_MS)
        : addMonths(from, periods * MONTHS[frequency]);
    if (day > today) return day;
  }
}

export function daysUntil(day: string, today: string): number {
  return Math.round((Date.parse(day) - Date.parse(today)) / DAY_MS);
}

/** The latest reminder that is due. Earlier ones would only repeat it. */
export function dueReminder(reminders: readonly number[], day: string, today: string): number | undefined {
  const reached = reminders.filter((lead) => lead >= daysUntil(day, today));
  return reached.length > 0 ? Math.min(...reached) : undefined;
}
