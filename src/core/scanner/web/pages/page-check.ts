import type { Check, Detection } from '../../engine/check.js';
import type { Page } from './page.js';

export type PageCheck = Check<Page>;

/** A weakness of a whole origin, such as a header or a cookie, as seen on one of its pages. */
export function ofOrigin(page: Page, summary: string, parameter?: string): Detection {
  return {
    location: `${page.url.origin}/`,
    place: page.url.href,
    parameter,
    // Only the first few of what may be thousands are ever read.
    get evidence() {
      return page.evidence(summary);
    },
  };
}
