import { refreshOf, scheduleRefresh, startRefresh } from '../../features/feeds/refresh.js';
import { feedStatuses } from '../../scanner/intel/status.js';
import { entriesOf } from '../../scanner/intel/stored.js';
import { FEED_KEYS } from '../../scanner/templates/feed-names.js';
import type { SkippedTemplate } from '../../shared/contracts/api/feeds.js';
import { NEVER_ABORTS } from '../../shared/support/abort.js';
import type { Handlers } from '../context.js';

export const handlers: Handlers<'feeds'> = {
  listFeeds: async ({ store }) => ({ feeds: await feedStatuses(store.db) }),

  async listSkippedTemplates({ store }) {
    const stored = await entriesOf(store.db, 'templates', [FEED_KEYS.skipped]);
    return { templates: (stored.get(FEED_KEYS.skipped) as SkippedTemplate[] | undefined) ?? [] };
  },

  async updateFeed({ store, actor, signal = NEVER_ABORTS }, { feed, offline }) {
    const { updateFeed } = await import('../../features/feeds/update.js');
    return updateFeed(store.db, feed, { actor, isOffline: offline, signal });
  },

  getFeedRefresh: ({ store }) => refreshOf(store.db),
  scheduleFeedRefresh: ({ store, actor }, { schedule }) => scheduleRefresh(store.db, actor, schedule),
  startFeedRefresh: ({ store, actor }) => startRefresh(store.db, actor),

  async importFeeds({ store, actor, files = [], signal = NEVER_ABORTS }) {
    const { importFeeds } = await import('../../features/feeds/import.js');
    return { files: await importFeeds(store.db, files, actor, signal) };
  },
};
