import type { Quota } from '../../engine/step.js';
import type { Page } from '../pages/page.js';
import { pathShapeOf } from '../pages/shape.js';

const PAGES_RENDERED = 40;
const QUERIES_RENDERED = 12;

declare module '../../engine/step.js' {
  interface LeadKinds {
    /** A URL with a fragment, which a page's own scripts show as a view. */
    route: string;
  }
}

export function renderQuotas({ url }: { url: string }): Quota[] {
  const page = new URL(url);
  return [
    // Routes in the fragment all share one path.
    ...(page.hash
      ? []
      : [
          {
            place: `${pathShapeOf(page)}?…`,
            limit: QUERIES_RENDERED,
            reason: `Deduplicated: the browser opens only ${QUERIES_RENDERED} queries of one path`,
          },
        ]),
    {
      place: `${page.origin}/…`,
      limit: PAGES_RENDERED,
      reason: `The browser opens only ${PAGES_RENDERED} pages of an origin`,
    },
  ];
}

/** A page whose scripts may well build it. One with no script, or with only data in its tags, is not. */
export function hasScripts({ isDocument, text }: Pick<Page, 'isDocument' | 'text'>): boolean {
  return isDocument && /<script\b(?![^<>]{0,200}type\s*=\s*["']?application\/(?:ld\+)?json)/i.test(text);
}
