import { changePage, savedPages, servedPages } from '../../features/content/pages.js';
import { readSiteFile, siteFileOrDefaults } from '../../features/content/site-file.js';
import type { Handlers } from '../context.js';

export const handlers: Handlers<'content'> = {
  async getPages({ store, actor }) {
    const site = await siteFileOrDefaults(store.home);
    const { badges = [], support_email = null, support_phone = null } = site.settings;
    return { pages: servedPages(site, actor !== undefined), badges, support_email, support_phone };
  },

  listPages: async ({ store }) => ({ pages: savedPages(await readSiteFile(store.home)) }),

  savePage: ({ store, actor }, { page, ...changes }) => changePage(store, actor, page, changes),

  resetPage: ({ store, actor }, { page }) => changePage(store, actor, page, null),
};
