import { SEVERITIES, type Severity } from '../../../shared/contracts/finding.js';
import { isPlaceholder } from '../../../shared/support/placeholder.js';

/** A SIEM's field as text. Many come as arrays, and some as numbers. */
export function firstText(...values: unknown[]): string | undefined {
  const value = values
    .flat()
    .find((one) => (typeof one === 'string' && one !== '') || typeof one === 'number');
  return value === undefined ? undefined : String(value);
}

/** The first of a SIEM's fields that names a host or an address. */
export function firstHost(...values: unknown[]): string | undefined {
  return firstText(...values.flat().filter((value) => !isPlaceholder(String(value))));
}

/** From a word such as `High`, or from a number from 0 to 10. */
export function alertSeverityOf(text: string | undefined): Severity {
  const word = text?.trim().toLowerCase().replace('_', ' ') ?? '';
  if (/^\d+(\.\d+)?$/.test(word)) {
    const level = Number(word);
    return level >= 9 ? 'critical' : level >= 7 ? 'high' : level >= 4 ? 'medium' : 'low';
  }
  if (word === 'very high') return 'critical';
  return SEVERITIES.find((severity) => word.startsWith(severity)) ?? 'medium';
}

/** From ISO 8601, or from seconds or milliseconds since 1970. */
export function alertTimeOf(text: string | undefined, otherwise: Date): Date {
  const number = Number(text);
  const date = Number.isFinite(number)
    ? new Date(number < 1e11 ? number * 1000 : number)
    : new Date(text ?? '');
  const year = date.getUTCFullYear();
  return year > 1970 && year < 10_000 ? date : otherwise;
}
