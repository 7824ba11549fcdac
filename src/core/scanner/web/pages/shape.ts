import { queryOf } from '../../../platform/net/query.js';
import type { Plan } from '../../engine/plan.js';
import type { Quota } from '../../engine/step.js';
import { namedRouteOf } from '../../places/route.js';

/** How many URLs of each kind are requested before the rest are deduplicated into one line of coverage. */
const MAX_URLS = {
  /** One shape, where each leads to the next or holds a date: calendars and endless paging. */
  generated: 25,
  /** One shape, such as the records of a list. */
  alike: 100,
  /** One path and route with the same parameters, whatever their values. */
  queries: 2500,
  /** Paths that keep growing from the page that links to them. */
  growing: 100,
  /** The entries of one folder. */
  siblings: 1000,
};
const MAX_REPEATS = 2;
const LONG_PATH = 6;

const DATE = /(?:19|2\d)\d\d[-/.]\d\d?(?!\d)|\b(?:year|month|week|day|date)=/i;
const MONTH =
  /^(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|tember|ober|ember)?$/i;

const PROGRAM = /\.(?:php\d?|phtml|as[hmp]x|asp|jspx?|jsf|xhtml|cfm|cgi|pl|py|do|action)$/i;

/** A URL with its numbers, dates and tokens replaced by `{n}`. Only responses can show that URLs of one shape are one page. */
export function shapeOf(url: URL): string {
  const parameters = new Set(
    [...queryOf(url)].map(([name, value]) => `${shapeOfPart(name)}=${shapeOfPart(value)}`),
  );
  const query = parameters.size > 0 ? `?${[...parameters].sort().join('&')}` : '';
  return url.origin + url.pathname.split('/').map(shapeOfPart).join('/') + query;
}

/** A file of code, which is never taken for a record, whatever its name. */
export function isProgram(segment: string): boolean {
  return PROGRAM.test(segment);
}

/** Whether a path segment or a value is a number, a date or a token, and nothing else. */
export function isId(part: string): boolean {
  return /^(?:\{n\}[-_.:, ]*)+(?:\.[a-z]\w{1,4})?$/i.test(shapeOfPart(part));
}

export function shapeOfPart(part: string): string {
  if (isProgram(part)) return part;
  return part
    .replace(/(?<![\da-f])[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi, '0')
    .replace(/[a-z\d]+/gi, (word) => (isToken(word) || MONTH.test(word) ? '0' : word))
    .replace(/-?\d+(?:\.\d+)*/g, '{n}');
}

/** Hexadecimal, or letters and digits that take turns too often for words: `Tag2Html` is no token. */
function isToken(word: string): boolean {
  if (word.length < 6 || !/\d/.test(word)) return word.length >= 32;
  return /^[a-f\d]+$/i.test(word) || (word.match(/\d+/g)?.length ?? 0) >= (word.length >= 20 ? 2 : 3);
}

/** The bounds that keep a crawl finite, the narrowest first. */
export function quotasOf(url: URL, foundOn: URL | undefined, depth: number, plan: Plan): Quota[] {
  const shape = shapeOf(url);
  const segments = url.pathname.split('/').filter(Boolean);
  const branch = `${url.origin}/${shapeOfPart(segments[0] ?? '')}/…`;
  const quota = (place: string, limit: number, what: string): Quota => ({
    place,
    limit,
    reason: `Deduplicated: the crawl requests only ${limit} ${what}`,
  });
  const quotas: Quota[] = [];

  if (depth > plan.depth)
    quotas.push({ place: `${url.origin}/…`, limit: 0, reason: `Deeper than --depth ${plan.depth}` });
  if (repeats(segments))
    quotas.push({
      place: branch,
      limit: 0,
      reason: 'Deduplicated: the path repeats a segment, as in a crawler trap',
    });
  if (segments.length > LONG_PATH && foundOn && url.pathname.startsWith(foundOn.pathname)) {
    quotas.push(quota(branch, MAX_URLS.growing, 'ever longer paths'));
  }
  if (DATE.test(url.pathname + url.search) || (foundOn && shapeOfPage(foundOn) === shape)) {
    quotas.push(quota(shape, MAX_URLS.generated, 'URLs in a series'));
  }
  quotas.push(quota(shape, MAX_URLS.alike, 'URLs of this shape'));
  if (url.search) {
    const route = namedRouteOf([...queryOf(url)], null);
    const names = [...new Set(queryOf(url).keys())].map((name) => `${shapeOfPart(name)}=…`).sort();
    const place = `${url.origin}${url.pathname}?${[route, ...names].filter(Boolean).join('&')}`;
    quotas.push(quota(place, MAX_URLS.queries, 'queries of one path'));
  }
  if (segments.length > 1)
    quotas.push(
      quota(`${url.origin}/${segments.slice(0, -1).join('/')}/*`, MAX_URLS.siblings, 'entries of one folder'),
    );
  quotas.push({
    place: `${url.origin}/…`,
    limit: plan.maxPages,
    reason: `More than --max-pages ${plan.maxPages}`,
  });
  return quotas;
}

let lastPage = { href: '', shape: '' };

/** Caches the last shape, as all the links of one page need it in a row. */
function shapeOfPage(url: URL): string {
  if (lastPage.href !== url.href) lastPage = { href: url.href, shape: shapeOf(url) };
  return lastPage.shape;
}

function repeats(segments: readonly string[]): boolean {
  const counts = new Map<string, number>();
  for (const segment of segments) {
    if (!/^\d+$/.test(segment)) counts.set(segment, (counts.get(segment) ?? 0) + 1);
  }
  return [...counts.values()].some((count) => count > MAX_REPEATS);
}

/** The shape without its query. */
export function pathShapeOf(url: URL): string {
  return shapeOf(url).replace(/\?.*/, '');
}
