import { savedPage } from '../../core/features/content/pages.js';
import { type SiteFile, siteNameOf } from '../../core/features/content/site-file.js';
import { escapeMarkup } from '../../core/results/formats/export/common/escape.js';
import { EDITED_PAGES, MAINTENANCE, PAGE_IDS } from '../../core/shared/catalogue/site.js';

interface Head {
  title: string;
  /** Empty keeps the built one. */
  description: string;
}

export function headOf(site: SiteFile, path: string | undefined): Head {
  const page = PAGE_IDS.find((id) => EDITED_PAGES[id].path === path);
  if (!page) return { title: siteNameOf(site), description: '' };
  const { seoTitle, seoDescription } = savedPage(site, page);
  return {
    title: seoTitle || `${EDITED_PAGES[page].tab} · ${siteNameOf(site)}`,
    description: seoDescription,
  };
}

export function maintenanceHeadOf(site: SiteFile): Head {
  return { title: `${MAINTENANCE.title} · ${siteNameOf(site)}`, description: MAINTENANCE.text };
}

/** For crawlers and link previews, which run no script. */
export function withHead(html: string, { title, description }: Head): string {
  return html
    .replace(/(?<=<meta name="description" content=")[^"]*/, (built) => escapeMarkup(description) || built)
    .replace(/(?<=<title>)[^<]*/, () => escapeMarkup(title));
}
