import type { StepContext } from '../../../engine/step.js';
import { parseJson } from '../../../web/api/json.js';
import { SeenValues } from '../../../web/api/seen-values.js';
import type { Page } from '../../../web/pages/page.js';

const MAX_JSON_LENGTH = 500_000;
/** These bounds keep a scan of many sites small. */
const MAX_NOTED = { urls: 3000, responses: 300 };

interface Crawled {
  urls: string[];
  responses: number;
  seen: SeenValues;
}

const byScan = new WeakMap<StepContext['notes'], Crawled>();

function crawledBy({ notes }: StepContext): Crawled {
  const crawled = byScan.get(notes) ?? { urls: [], responses: 0, seen: new SeenValues() };
  byScan.set(notes, crawled);
  return crawled;
}

export function noteCrawledUrl(url: string, work: StepContext): void {
  const { urls } = crawledBy(work);
  if (urls.length < MAX_NOTED.urls) urls.push(url);
}

export function noteCrawledJson({ kind, isSuccess, text, url }: Page, work: StepContext): void {
  if (kind !== 'json' || !isSuccess || text.length > MAX_JSON_LENGTH) return;
  const crawled = crawledBy(work);
  const json = crawled.responses++ < MAX_NOTED.responses ? parseJson(text) : undefined;
  const source = { route: url.pathname, path: [] };
  if (json !== undefined) crawled.seen.addResponse(json, source, url.pathname.split('/').slice(-2), url);
}

/** The values in the URLs and the JSON that the crawl has read. */
export function crawledValues(work: StepContext): SeenValues {
  const { urls, seen } = crawledBy(work);
  for (const url of urls.toSorted()) if (URL.canParse(url)) seen.addUrl(new URL(url));
  return seen;
}
