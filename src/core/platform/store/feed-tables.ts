import type { Generated } from 'kysely';
import type { FeedId } from '../../shared/catalogue/feeds.js';
import type { Json, Timestamp } from './columns.js';

export interface FeedTables {
  feeds: {
    id: FeedId;
    /** Which of `feed_entries` are the feed's. Changing it replaces them all at once. */
    generation: string | null;
    entries: Generated<number>;
    updated_at: Timestamp | null;
    /** How far NVD has been fetched. */
    progress: Json | null;
    error: string | null;
  };
  feed_entries: { generation: string; key: string; data: Json };
  /** `cpe` is `vendor:product`. */
  nvd_advisories: { cpe: string; id: string; modified_at: Timestamp; data: Json };
}
