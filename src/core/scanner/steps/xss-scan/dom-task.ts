import * as z from 'zod';
import { hostOf } from '../../../platform/net/host.js';
import { idsOf } from '../../engine/check.js';
import type { Replay } from '../../engine/retest-rules.js';
import type { Quota, StepContext, Task } from '../../engine/step.js';
import { wantedOf } from '../../engine/wanted-checks.js';
import { digestOfCode, noteAddressUse, notedAddressUse } from '../../web/browser/address-use.js';
import { renderQuotas } from '../../web/browser/rendered-pages.js';
import { classify } from '../../web/classifier/classify.js';
import { decodeBody } from '../../web/extract/index.js';
import { inlineReadersOf } from '../../web/extract/inline-scripts.js';
import type { Page } from '../../web/pages/page.js';
import { shapeOf } from '../../web/pages/shape.js';
import { pageSampleOf, siteMapOf } from '../../web/site-map/site-map.js';
import { DOM_CHECKS, inWatchedTab } from './dom-page.js';
import { DomSearch } from './dom-search.js';
import { namesSoughtIn, sourcesOf } from './dom-sources.js';

const MAX_PAGES_OF_THEIR_OWN = 400;
const MAX_FILES_OF_A_SMALL_PAGE = 3;

const inputSchema = z.object({
  url: z.string(),
  pageType: z.string().optional(),
  /** It is cheap to load, or has code of its own that reads a source. */
  isOfItsOwn: z.boolean().optional(),
});
type Input = z.infer<typeof inputSchema>;

export const domXssTask: Task<Input> = {
  id: 'xss_scan.dom',
  step: 'xss_scan',
  input: inputSchema,
  checks: idsOf(DOM_CHECKS),
  hasRoutes: true,
  retest: { needsPage: true, whyInconclusive: failedScriptIn },
  priority: 'late',
  usesBrowser: true,
  // With fewer tabs than rendering it follows behind, and so is spared each page's first load.
  concurrency: { total: 2, perHost: 2 },
  describe: ({ url, pageType }) => ({
    host: hostOf(url),
    place: url,
    identity: pageType ?? shapeOf(new URL(url)) + new URL(url).hash.replace(/=[^&]*|\d+/g, ''),
  }),
  quotas: quotasOf,

  run: ({ url }, unit) =>
    inWatchedTab(unit, async (tab) => {
      const noted = unit.onlyChecks ? undefined : notedAddressUse(url, unit.notes);
      // What a page sends as it loads goes out only on a load without a probe, and is replayed after that.
      const { response, code } = noted
        ? { response: await unit.http.get(new URL(url)), code: [] }
        : await tab.client.open(url);
      const { names } = noted ?? noteAddressUse(url, code, unit.notes);
      const sought = namesSoughtIn(decodeBody(response), /\.search\b|location\.href|document\.URL/);
      const sources = sourcesOf(new URL(url), [...sought, ...names]);
      await new DomSearch(url, response, wantedOf(DOM_CHECKS, unit), tab, unit).run(sources);
    }),
};

/** One page is tested for all that are of its type and run the same code. */
export function enqueuePage(page: Page, work: StepContext): void {
  const { url, pageType } = pageSampleOf(page.url, work);
  const files = page.links.filter(({ use }) => use === 'active').length;
  const siteMap = siteMapOf(page.url, work);
  const isPlain = !siteMap.isLargeApplication && !siteMap.clusterOf(page.url)?.isRich;
  const isSmall = isPlain && files <= MAX_FILES_OF_A_SMALL_PAGE && page.url.search === '';
  const [topic, readers] = [`inline readers of ${page.url.origin}`, inlineReadersOf(page.text)];
  work.notes.write({ topic, key: readers, value: url }, MAX_PAGES_OF_THEIR_OWN);
  const isOfItsOwn = isSmall || work.notes.on(topic).get(readers) === url;
  work.enqueue(domXssTask, { url, pageType: `${pageType} ${digestOfCode(page)}`, isOfItsOwn });
}

function quotasOf({ url, isOfItsOwn }: Input): Quota[] {
  if (!isOfItsOwn) return renderQuotas({ url });
  const reason = `The browser tests only ${MAX_PAGES_OF_THEIR_OWN} pages of an origin that are small or have scripts of their own`;
  return [{ place: `${new URL(url).origin}/…`, limit: MAX_PAGES_OF_THEIR_OWN, reason }];
}

export function failedScriptIn({ responses, unanswered }: Replay<unknown>): string | undefined {
  const failed = responses.filter((response) =>
    ['outage', 'filter', 'sign-in-wall'].includes(classify(response).is),
  );
  const script = [...unanswered, ...failed.map(({ url }) => url)].find(({ pathname }) =>
    /\.[cm]?js$/.test(pathname),
  );
  return script && `The page's script ${script.pathname} did not load`;
}
