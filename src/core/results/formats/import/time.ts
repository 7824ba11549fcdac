const ISO = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?$/i;
const CLOCK = /\b\d\d?:\d\d:\d\d\b/;
const MONTH = /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?=t?\b)/i;
const MAX_TIME_LENGTH = 60;
/** Tools write zero, the year 1 or 1970 for a time that they do not know. */
const EARLIEST = Date.UTC(1990, 0);

/**
 * A time as tools write it: ISO 8601, seconds since 1970, or with the month's English name. One without an offset is
 * read as UTC. Undefined for anything else, such as 01/02/2030.
 */
export function timeOf(text: string): string | undefined {
  const time = text.length > MAX_TIME_LENGTH ? Number.NaN : millisecondsOf(text);
  return time >= EARLIEST ? new Date(time).toISOString() : undefined;
}

function millisecondsOf(text: string): number {
  if (/^\d{9,10}$/.test(text)) return 1000 * Number(text);
  const [, day, clock, offset = 'Z'] = ISO.exec(text) ?? [];
  if (day) return Date.parse(`${day}T${clock}${offset}`);

  // Without its weekday, since Tuesday is "mar." in several languages.
  const date = text.replace(CLOCK, '').replace(/^\D+,/, '');
  const parts = [/\b\d\d?\b/.exec(date), MONTH.exec(date), /\b\d{4}\b/.exec(date), CLOCK.exec(text)];
  return parts.every(Boolean) ? Date.parse(`${parts.join(' ')} UTC`) : Number.NaN;
}

export function latestOf(a: string | undefined, b: string | undefined): string | undefined {
  return (a ?? '') > (b ?? '') ? a : b;
}
