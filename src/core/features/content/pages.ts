import type { Actor } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { keyOf } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import { DEFAULT_PAGES } from '../../shared/catalogue/default-pages.js';
import { PAGE_IDS, type PageId } from '../../shared/catalogue/site.js';
import type { PageContent, ServedPage } from '../../shared/contracts/content.js';
import { changeSiteFile, type SiteFile } from './site-file.js';
import { assertSafeStyles } from './styles.js';

function byPage<Value>(make: (page: PageId) => Value): Record<PageId, Value> {
  return Object.fromEntries(PAGE_IDS.map((page) => [page, make(page)])) as Record<PageId, Value>;
}

export function savedPage({ pages }: SiteFile, page: PageId): PageContent {
  return { ...DEFAULT_PAGES[page], ...pages[page] };
}

export function savedPages(site: SiteFile): Record<PageId, PageContent> {
  return byPage((page) => savedPage(site, page));
}

export function stylesPathOf(page: PageId): string {
  return `/pages/${page}.css`;
}

export function servedPages(site: SiteFile, isSignedIn: boolean): Record<PageId, ServedPage> {
  return byPage((page) => {
    const isHidden = page === 'dashboard' && !isSignedIn;
    const { styles, title, ...texts } = isHidden ? DEFAULT_PAGES[page] : savedPage(site, page);
    return {
      ...texts,
      title: title || DEFAULT_PAGES[page].title,
      // The digest makes an open tab fetch a changed sheet.
      styles_path: styles.trim() ? `${stylesPathOf(page)}?v=${keyOf(styles)}` : null,
    };
  });
}

/** @param changes Null puts the page back as it was installed. */
export function changePage(
  store: Store,
  actor: Actor,
  page: PageId,
  changes: Partial<PageContent> | null,
): Promise<PageContent> {
  assertSafeStyles(changes?.styles ?? '');
  const given = Object.entries(changes ?? {}).filter(([, value]) => value !== undefined);
  return changeSiteFile(store, async (site, trx) => {
    const before: Record<string, string> = savedPage(site, page);
    const changed = Object.fromEntries(given.filter(([field, value]) => before[field] !== value));
    site.pages[page] = changes ? { ...site.pages[page], ...changed } : undefined;
    await audit(trx, actor, changes ? 'page.change' : 'page.reset', page, Object.keys(changed).join(', '));
    return savedPage(site, page);
  });
}
