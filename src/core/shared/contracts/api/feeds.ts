import * as z from 'zod';
import { FEED_IDS, FETCHED_FEEDS } from '../../catalogue/feeds.js';
import { timestampSchema } from '../common.js';
import { route } from './endpoint.js';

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

const skippedTemplateSchema = z.object({
  /** Its file. */
  name: z.string(),
  /** It follows "because". */
  reason: z.string(),
});
export type SkippedTemplate = z.infer<typeof skippedTemplateSchema>;

export const feedScheduleSchema = z.strictObject({
  /** Five fields, from the minute to the day of the week. */
  cron: z.string().trim().max(200),
  timezone: z.string().max(100).default('UTC'),
});
export type FeedSchedule = z.infer<typeof feedScheduleSchema>;

const refreshSchema = z.object({
  /** Null until an admin sets one. */
  schedule: feedScheduleSchema.nullable(),
  is_running: z.boolean(),
  next_run_at: timestampSchema.nullable(),
});

export const FEEDS = {
  listFeeds: route('GET', '/api/v1/feeds', {
    summary: 'The vulnerability data, and its age',
    access: 'user',
    follows: ['feeds'],
    response: z.object({ feeds: z.array(feedStatusSchema) }),
  }),
  listSkippedTemplates: route('GET', '/api/v1/feeds/skipped-templates', {
    summary: 'The templates of the feed that are never run, each with the reason',
    access: 'user',
    follows: ['feeds'],
    response: z.object({ templates: z.array(skippedTemplateSchema) }),
  }),
  updateFeed: route('POST', '/api/v1/feeds/update', {
    summary: 'Fetch one feed. If that fails, the response says why and the old data stays',
    access: 'admin',
    isHeavy: true,
    input: z.strictObject({
      feed: z.enum(FETCHED_FEEDS),
      /** Only a mirror on a private address is contacted. */
      offline: z.boolean().default(false),
    }),
    response: z.object({
      feed: feedStatusSchema,
      /** NVD is fetched some minutes at a time. While this says what is left, call again. */
      remaining: z.string().nullable(),
    }),
  }),
  getFeedRefresh: route('GET', '/api/v1/feeds/refresh', {
    summary: 'When all feeds are next fetched in the background, and whether that goes on now',
    access: 'user',
    follows: ['feeds', 'site'],
    response: refreshSchema,
  }),
  scheduleFeedRefresh: route('PUT', '/api/v1/feeds/refresh', {
    summary: 'Have all feeds fetched on a schedule. Null ends that, and stops a refresh that is running',
    access: 'admin',
    input: z.strictObject({ schedule: feedScheduleSchema.nullable() }),
    response: refreshSchema,
  }),
  startFeedRefresh: route('POST', '/api/v1/feeds/refresh', {
    summary: 'Have all feeds fetched now, in the background',
    access: 'admin',
    response: refreshSchema,
  }),
  importFeeds: route('POST', '/api/v1/feeds/import', {
    summary: 'Take feeds from files. None is taken unless all can be read',
    access: 'admin',
    isHeavy: true,
    takesFiles: true,
    response: z.object({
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
  }),
};
