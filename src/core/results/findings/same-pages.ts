import { canonicalPlace } from '../../scanner/places/fingerprint.js';
import { pairsInUrl } from '../../scanner/places/route.js';
import { resemblanceOfBriefs } from '../../scanner/web/classifier/sketch.js';
import type { Finding } from '../../shared/contracts/finding.js';
import type { CrawledUrl } from '../../shared/contracts/observations.js';
import { groupBy } from '../../shared/support/group.js';

export type SeenPage = Pick<CrawledUrl, 'url' | 'method' | 'status' | 'sketch'>;

const OTHER_SITE = 'The site no longer shows the pages that it did, so something may stand in front of it';
const OTHER_PAGE =
  'The page is unlike the one in which the flaw was found. If it is fixed, make the baseline anew';
const NO_SKETCH =
  'The earlier report holds no ordinary response to compare with. If it is fixed, make the baseline anew';

/** Why a later scan may have reached something other than the application in which a finding was made. */
export function doubtsBetween(
  earlier: readonly SeenPage[],
  later: readonly SeenPage[],
  ignoresHost: boolean,
): (finding: Finding) => string | undefined {
  const siteOf = (url: string): string => (ignoresHost ? '' : (canonicalPlace(url)[0] ?? ''));
  const placeOf = (url: string): string => `${siteOf(url)} ${canonicalPlace(url)[1]}`;
  const answered = (pages: readonly SeenPage[]): SeenPage[] =>
    pages.filter(({ method, status }) => method === 'GET' && status !== null);
  const [before, now] = [earlier, later].map((pages) => groupBy(answered(pages), ({ url }) => placeOf(url)));
  const isKept = ({ url, status, sketch }: SeenPage, needsWords = false): boolean =>
    (now?.get(placeOf(url)) ?? []).some((page) => {
      if (page.status !== status) return false;
      if (sketch === undefined || page.sketch === undefined) return !needsWords;
      const { structure, words } = resemblanceOfBriefs(sketch, page.sketch);
      return needsWords ? structure && words : structure || words;
    });
  const served = groupBy(
    answered(earlier).filter(({ status }) => status === 200),
    ({ url }) => siteOf(url),
  );
  const keptBySite = new Map(
    [...served].map(([site, pages]) => [site, pages.filter((page) => isKept(page))]),
  );

  return ({ location, parameter, places, route }) => {
    if (!/^https?:/.test(location)) return undefined;
    // The flaw's own places may be gone with its fix.
    const own = new Set(places.map(placeOf));
    const countOf = (pages: readonly SeenPage[] = []): number =>
      pages.filter(({ url }) => !own.has(placeOf(url))).length;
    if (countOf(keptBySite.get(siteOf(location))) < countOf(served.get(siteOf(location))) / 2)
      return OTHER_SITE;

    const pages = (before?.get(placeOf(location)) ?? []).filter(({ sketch }) => sketch !== undefined);
    const isOfInput =
      route !== undefined ||
      (parameter !== null && pairsInUrl(location).some(([name]) => name === parameter));
    if (!isOfInput) return pages.length === 0 || pages.some((page) => isKept(page)) ? undefined : OTHER_PAGE;
    if (pages.length === 0) return NO_SKETCH;
    return pages.some((page) => isKept(page, true)) ? undefined : OTHER_PAGE;
  };
}
