// What every output says of the writes that a scan withheld, and of those that it sent.
import * as z from 'zod';
import { formatNumber, plural } from '../catalogue/units.js';
import { timestampSchema } from './common.js';
import type { SentWrite, Withheld } from './observations.js';

export const withheldSummarySchema = z.object({
  count: z.int(),
  /** How many of them an option would send. */
  allowable: z.int(),
  message: z.string(),
});
export type WithheldSummary = z.infer<typeof withheldSummarySchema>;

export function isAllowable({ allow_with }: Withheld): boolean {
  return allow_with !== null;
}

/** With no full stop, as it is a title too. */
export function countWithheld(count: number): string {
  return `${plural(count, 'request')} that may change data ${count === 1 ? 'was' : 'were'} withheld, and not tested`;
}

/** Undefined when nothing was withheld. */
export function summariseWithheld(withheld: readonly Withheld[]): WithheldSummary | undefined {
  const count = withheld.length;
  if (count === 0) return undefined;
  const allowable = withheld.filter(isAllowable).length;
  const all = count === 1 ? 'it' : 'them';
  const which = allowable === count ? all : `${formatNumber(allowable)} of them`;
  const areFormsOff = withheld.some(({ code }) => code === 'form');
  const sentences = [
    `${countWithheld(count)}.`,
    allowable > 0 && `Allow ${which} with --submit PATTERN or --allow-writes.`,
    areFormsOff && 'No form is sent with --no-forms.',
    allowable === 0 && !areFormsOff && `No option sends ${all}.`,
  ];
  return { count, allowable, message: sentences.filter(Boolean).join(' ') };
}

/** The writes of one method and URL, with the probes of that URL's own parameters. */
export const writeGroupSchema = z.object({
  method: z.string(),
  url: z.string(),
  marker: z.string(),
  /** Null for a scan of data format 11, which did not log each write. */
  count: z.int().nullable(),
  first_at: timestampSchema.nullable(),
  last_at: timestampSchema.nullable(),
  /** The most frequent first. A null status stands for no response. */
  statuses: z.array(z.object({ status: z.int().nullable(), count: z.int() })),
  /** The last write of each of its forms put that form's own values back, and was not refused. */
  restored: z.boolean(),
});
export type WriteGroup = z.infer<typeof writeGroupSchema>;

export function originalUrlOf({ url, original_url }: SentWrite): string {
  return original_url ?? url;
}

export function describeStatus(status: number | null): string {
  return status === null ? 'no response' : String(status);
}

export function describeStatuses({ statuses }: WriteGroup): string {
  return statuses
    .map(
      ({ status, count }) =>
        describeStatus(status) + (statuses.length > 1 ? ` (${formatNumber(count)})` : ''),
    )
    .join(', ');
}

export function describeRemains({ restored, count, marker }: WriteGroup): string {
  if (count === null) return `May hold values that start with "${marker}"`;
  return restored ? 'Own values sent again' : 'May have changed data';
}

export function describeValues({ values }: SentWrite): string {
  return values.map(({ name, value }) => `${name}=${value}`).join(', ');
}
