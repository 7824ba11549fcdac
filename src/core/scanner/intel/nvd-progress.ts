import * as z from 'zod';
import type { FeedRow } from './stored.js';

const progressSchema = z.object({
  /** The products that have been fetched whole, and how many have yet to be. */
  fetched: z.array(z.string()),
  missing: z.int(),
  /** Every change before this is stored. */
  since: z.string(),
  /** The query that is being read, and how far. */
  reading: z.object({ query: z.record(z.string(), z.string()), start: z.int(), total: z.int() }).nullable(),
});
export type NvdProgress = z.infer<typeof progressSchema>;

export function progressIn(row: FeedRow | undefined): NvdProgress | undefined {
  return row?.progress ? progressSchema.parse(JSON.parse(row.progress)) : undefined;
}

/** Imported files never count as complete, since they do not say whether they are. */
export function isNvdWhole(row: FeedRow | undefined): boolean {
  return progressIn(row)?.missing === 0;
}
