import * as z from 'zod';
import type { FeedRow } from './stored.js';

/** Since early 2024 NIST has left many CVEs without a CPE, and a query by product does not return those. */
export const UNANALYSED_SINCE = '2024-01-01T00:00:00.000Z';

const progressSchema = z.object({
  /** The products that have been fetched whole, and how many have yet to be. */
  fetched: z.array(z.string()),
  missing: z.int(),
  /** Every change before this is stored. */
  since: z.string(),
  /** The CVEs published from this time on have been searched for the product names that have this digest. */
  backfill: z.object({ from: z.string(), names: z.string() }).nullable().default(null),
  /** Set while NVD cannot serve full pages in time. */
  pageSize: z.int().optional(),
  /** The query that is being read, and how far. */
  reading: z.object({ query: z.record(z.string(), z.string()), start: z.int(), total: z.int() }).nullable(),
});
export type NvdProgress = z.infer<typeof progressSchema>;

export function progressIn(row: FeedRow | undefined): NvdProgress | undefined {
  return row?.progress ? progressSchema.parse(JSON.parse(row.progress)) : undefined;
}

/** Imported files never count as complete, since they do not say whether they are. */
export function isNvdWhole(row: FeedRow | undefined): boolean {
  const progress = progressIn(row);
  return progress?.missing === 0 && progress.backfill?.from === UNANALYSED_SINCE;
}
