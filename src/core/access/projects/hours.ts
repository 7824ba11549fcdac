import type { ProjectRules } from '../../shared/contracts/project.js';
import { ParapetError } from '../../shared/support/errors.js';

const DAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];
const MINUTES_A_DAY = 24 * 60;

interface Window {
  /** The days on which the window opens, Monday being 0. It may close on the next day. */
  days: Set<number>;
  opens: number;
  closes: number;
}

/** Reads `Mon-Fri 09:00-17:00`, `Sat,Sun 22:00-06:00`, or times alone for every day. */
export function parseWindow(text: string): Window {
  const invalid = new ParapetError(`"${text}" is not a time window. Write it like "Mon-Fri 09:00-17:00".`);
  const [, dayText = '', from, to] = /^(\D*)(\d\d?:[0-5]\d) ?[-–] ?(\d\d?:[0-5]\d)$/.exec(text.trim()) ?? [];
  if (!from || !to) throw invalid;
  const [opens, closes] = [minutesOf(from), minutesOf(to)];
  if (opens >= MINUTES_A_DAY || closes > MINUTES_A_DAY || opens === closes) throw invalid;

  const days = new Set<number>();
  for (const span of (dayText.trim() || 'mon-sun').split(',')) {
    const [first = -1, last = first, ...extra] = span.split(/[-–]/).map(dayOf);
    if (first < 0 || last < 0 || extra.length > 0) throw invalid;
    for (let day = first; day !== last; day = (day + 1) % 7) days.add(day);
    days.add(last);
  }
  return { days, opens, closes };
}

function minutesOf(time: string): number {
  const [hours = 0, minutes = 0] = time.split(':').map(Number);
  return hours * 60 + minutes;
}

function dayOf(text: string): number {
  const name = text.trim().toLowerCase();
  return name.length < 3 ? -1 : DAYS.findIndex((day) => day.startsWith(name));
}

export function clockOf(timeZone: string): Intl.DateTimeFormat {
  try {
    const parts = { weekday: 'long', hour: 'numeric', minute: 'numeric', hourCycle: 'h23' } as const;
    return new Intl.DateTimeFormat('en-US', { ...parts, timeZone });
  } catch {
    throw new ParapetError(`"${timeZone}" is not a time zone. Use a name such as Europe/Berlin or UTC.`);
  }
}

/** Tells whether a project's testing hours are open at a moment. */
export function testingHours({
  hours,
  timezone,
}: Pick<ProjectRules, 'hours' | 'timezone'>): (at: Date) => boolean {
  if (hours.length === 0) return () => true;
  const windows = hours.map(parseWindow);
  const clock = clockOf(timezone);

  return (at) => {
    const parts = new Map(clock.formatToParts(at).map(({ type, value }) => [type, value]));
    const today = dayOf(parts.get('weekday') ?? '');
    const minute = minutesOf(`${parts.get('hour')}:${parts.get('minute')}`);
    return windows.some(({ days, opens, closes }) => {
      if (opens < closes) return days.has(today) && opens <= minute && minute < closes;
      return (days.has(today) && minute >= opens) || (days.has((today + 6) % 7) && minute < closes);
    });
  };
}
