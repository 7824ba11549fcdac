import * as z from 'zod';
import { PLACE_STATUS_IDS } from '../catalogue/place-statuses.js';
import { findingSchema, severitySchema } from './finding.js';

const placeStatusSchema = z.enum(PLACE_STATUS_IDS);

const placeCountsSchema = z.record(placeStatusSchema, z.int());

/** An origin, a path, or one query of a path. */
export const sitePlaceSchema = z.object({
  /** One with `…`, `*` or `{n}` stands for URLs that were not requested. */
  url: z.string(),
  /** What it adds to its parent's URL. */
  name: z.string(),
  /** Zero for an origin. */
  depth: z.int(),
  /** Null for a folder that the scan knows only by what lies in it. */
  status: placeStatusSchema.nullable(),
  /** What its ordinary requests got, as in `GET 200`. */
  responses: z.array(z.string()),
  /** The inputs that were probed, as in `GET q`. */
  probed: z.array(z.string()),
  /** The checks that ran here to their end, the passive ones too. */
  checks: z.array(z.string()),
  /** The `id` names a request to `POST /api/v1/scans/:id/allow`. */
  withheld: z.array(z.object({ id: z.string(), method: z.string(), reason: z.string() })),
  /** What else was left out here, and why. */
  untested: z.array(
    z.object({ inputs: z.array(z.string()), checks: z.array(z.string()), reason: z.string() }),
  ),
  /** The bounds that left out some of what lies under it. */
  limits: z.array(z.string()),
  findings: z.array(findingSchema.pick({ id: true, title: true, severity: true, parameter: true })),
  /** For a place with others under it: the sums of them all and itself. */
  total: z.object({ places: placeCountsSchema, findings: z.record(severitySchema, z.int()) }).nullable(),
});
export type SitePlace = z.infer<typeof sitePlaceSchema>;

export const siteTreeSchema = z.object({
  counts: placeCountsSchema,
  /** Depth first: each follows its parent. */
  places: z.array(sitePlaceSchema),
});
export type SiteTree = z.infer<typeof siteTreeSchema>;
