// Amounts, and how the terminal, reports and the dashboard all write them.

export const MEBIBYTE = 1024 * 1024;
export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export function formatNumber(value: number | bigint): string {
  // Loading the locale takes 10 ms, which a short command can do without.
  if (Number.isInteger(value) && value >= 0 && value < 1000) return String(value);
  return value.toLocaleString('en-US');
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatNumber(count)} ${count === 1 ? noun : nouns}`;
}

export function inMebibytes(bytes: number): string {
  return `${formatNumber(Math.round(bytes / MEBIBYTE))} MiB`;
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 9950) return `${(milliseconds / 1000).toFixed(1)} s`;
  const seconds = Math.round(milliseconds / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds} s`;
  return minutes < 60
    ? `${minutes} min ${seconds % 60} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** As `YYYY-MM-DD`, in UTC. */
export function dayOf(time: number = Date.now()): string {
  return new Date(time).toISOString().slice(0, 10);
}

/** As `YYYY-MM-DD HH:MM`. */
export function minuteOf(timestamp: string): string {
  return timestamp.slice(0, 16).replace('T', ' ');
}

/** As `YYYY-MM-DD HH:MM:SS`. */
export function secondOf(timestamp: string): string {
  return timestamp.slice(0, 19).replace('T', ' ');
}
