import * as z from 'zod';
import { FEED_IDS, FETCHED_FEEDS } from '../../catalogue/feeds.js';
import { timestampSchema } from '../common.js';
import { type Endpoints, NOTHING } from './endpoint.js';

export const feedStatusSchema = z.object({
  id: z.enum(['starter', ...FEED_IDS]),
  name: z.string(),
  /** `partial`: NVD has not been fetched for every product. */
  state: z.enum(['built_in', 'missing', 'partial', 'stale', 'current']),
  entries: z.int(),
  /** The data's own date, or where it has none, when it was stored. */
  updated_at: timestampSchema.nullable(),
  age_days: z.int().nullable(),
  /** Why the latest update failed, if it did. */
  error: z.string().nullable(),
});
export type FeedStatus = z.infer<typeof feedStatusSchema>;

export const FEEDS = {
  listFeeds: {
    method: 'GET',
    path: '/api/v1/feeds',
    summary: 'The vulnerability data, and its age',
    access: 'user',
    input: NOTHING,
    reply: z.object({ feeds: z.array(feedStatusSchema) }),
  },
  updateFeed: {
    method: 'POST',
    path: '/api/v1/feeds/update',
    summary: 'Fetch one feed. If that fails, the reply says why and the old data stays',
    access: 'admin',
    isHeavy: true,
    input: z.strictObject({
      feed: z.enum(FETCHED_FEEDS),
      /** Only a mirror on a private address is contacted. */
      offline: z.boolean().default(false),
    }),
    reply: z.object({
      feed: feedStatusSchema,
      /** NVD is fetched some minutes at a time. While this says what is left, call again. */
      remaining: z.string().nullable(),
    }),
  },
  importFeeds: {
    method: 'POST',
    path: '/api/v1/feeds/import',
    summary: 'Take feeds from files. None is taken unless all can be read',
    access: 'admin',
    isHeavy: true,
    takesFiles: true,
    input: NOTHING,
    reply: z.object({
      files: z.array(
        z.object({
          name: z.string(),
          feed: z.enum(FEED_IDS),
          entries: z.int(),
          /** Records that are not valid, or of no use for a product that can be detected. */
          skipped: z.int(),
        }),
      ),
    }),
  },
} as const satisfies Endpoints;
