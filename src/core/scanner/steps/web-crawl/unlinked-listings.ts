import type { Quota } from '../../engine/step.js';
import type { Visit } from '../../web/crawl/visit.js';

const MAX_ENTRIES = { listing: 20, origin: 60 };

/** Marks the entries of a directory listing that content discovery found, however deep they lie. */
export function reachedFrom({ isUnlinked, isInUnlinkedListing }: Visit, next: Visit): Visit {
  const isEntry = next.listingRoot !== null && (isUnlinked || isInUnlinkedListing);
  return isEntry ? { ...next, isInUnlinkedListing: true } : next;
}

/** Such a listing is often a vendor tree of thousands of files, and the listing itself is the finding. */
export function unlinkedListingQuotas({ url, listingRoot, isInUnlinkedListing }: Visit): Quota[] {
  if (!isInUnlinkedListing || listingRoot === null) return [];
  const { origin, search } = new URL(url);
  if (search)
    return [{ place: `${listingRoot}…`, limit: 0, reason: 'Deduplicated: a listing in another order' }];
  const quota = (place: string, limit: number, what: string): Quota => ({
    place,
    limit,
    reason: `The crawl requests only ${limit} entries of ${what} that nothing links to`,
  });
  return [
    quota(`${listingRoot}…`, MAX_ENTRIES.listing, 'a directory listing'),
    quota(`${origin}/…`, MAX_ENTRIES.origin, 'all the directory listings'),
  ];
}
