import type { HttpResponse } from '../../../platform/net/http-message.js';
import { queryOf } from '../../../platform/net/query.js';
import type { Quota } from '../../engine/step.js';
import { namedRouteOf } from '../../places/route.js';
import type { Page } from '../pages/page.js';
import { pathShapeOf } from '../pages/shape.js';

const PAGES_RENDERED = 40;
const QUERIES_RENDERED = 12;
const MAX_LINKS_OF_A_SHELL = 2;
const SHELL_BYTES = 1_000_000;

declare module '../../engine/step.js' {
  interface LeadKinds {
    /** A URL with a fragment or a query, which a page's own scripts show as a view. */
    route: string;
  }
}

export function renderQuotas({ url, isView }: { url: string; isView?: boolean }): Quota[] {
  const page = new URL(url);
  const route = namedRouteOf([...queryOf(page)], null);
  const ofPath = {
    place: `${pathShapeOf(page)}?${route && `${route}&`}…`,
    limit: QUERIES_RENDERED,
    reason: `Deduplicated: the browser opens only ${QUERIES_RENDERED} queries of one path`,
  };
  const ofOrigin = {
    place: `${page.origin}/…`,
    limit: PAGES_RENDERED,
    reason: `The browser opens only ${PAGES_RENDERED} ${isView ? 'views of an application' : 'pages of an origin'}`,
  };
  // Routes in the fragment all share one path.
  return page.hash ? [ofOrigin] : [ofPath, ofOrigin];
}

/** The server sent a page with next to no links, which leaves it to scripts to show the way. */
export function isShellResponse({ body }: HttpResponse): boolean {
  const markup = body.toString('latin1', 0, SHELL_BYTES);
  return (markup.match(/<a\s[^<>]{0,500}?href=/gi)?.length ?? 0) <= MAX_LINKS_OF_A_SHELL;
}

/** A page whose scripts may well build it. One with no script, or with only data in its tags, is not. */
export function hasScripts({ isDocument, text }: Pick<Page, 'isDocument' | 'text'>): boolean {
  return isDocument && /<script\b(?![^<>]{0,200}type\s*=\s*["']?application\/(?:ld\+)?json)/i.test(text);
}
