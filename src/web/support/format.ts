const LOCALE = 'en';

/** `false_positive` gives `False positive`. */
export function sentenceCase(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).toLowerCase().replaceAll('_', ' ');
}

export function formatDateTime(timestamp: string): string {
  return new Date(timestamp).toLocaleString(LOCALE, { dateStyle: 'medium', timeStyle: 'short' });
}

export function formatDate(timestamp: string): string {
  return new Date(timestamp).toLocaleDateString(LOCALE, { dateStyle: 'medium' });
}

/** In UTC, as quotas and trends count their days. */
export function formatDay(day: string): string {
  return new Date(day).toLocaleDateString(LOCALE, { month: 'short', day: 'numeric', timeZone: 'UTC' });
}

const UNITS = [
  ['year', 31_536_000],
  ['month', 2_592_000],
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

const relative = new Intl.RelativeTimeFormat(LOCALE);

export function formatRelative(timestamp: string): string {
  const seconds = (Date.parse(timestamp) - Date.now()) / 1000;
  const unit = UNITS.find(([, length]) => Math.abs(seconds) >= length);
  if (!unit) return seconds > 5 ? 'within a minute' : 'just now';
  return relative.format(Math.round(seconds / unit[1]), unit[0]);
}

/** The parts that are there, as one line. */
export function withDots(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}
