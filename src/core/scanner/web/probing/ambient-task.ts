import * as z from 'zod';
import { hostOf } from '../../../platform/net/host.js';
import { USER_AGENT } from '../../../platform/net/http/headers.js';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import { isToken } from '../../../platform/net/writes/parameters.js';
import { MEBIBYTE } from '../../../shared/catalogue/units.js';
import { isSecretName } from '../../../shared/redaction/fields.js';
import { NoListener } from '../../engine/callbacks.js';
import type { CoverageNote, Lead, StepContext, Task, Unit } from '../../engine/step.js';
import { isExactly } from '../classifier/compare.js';
import {
  type InsertionPoint,
  insertionPointsOf,
  isAmbient,
  markerOfRead,
  withValue,
} from '../requests/insertion-points.js';
import { type RequestTemplate, templateOf } from '../requests/request-template.js';
import { siteMapOf } from '../site-map/site-map.js';
import type { InputTask } from './input-task.js';
import { isReadable, sendTemplate } from './sender.js';
import { requestKeyOf, SharedResponses } from './shared-responses.js';

const FIRST_PAGES = 'first pages';
const MAX_COOKIES = 8;
const MAX_PAGE_BYTES = MEBIBYTE;
/** Large pages share a framework, which reads cookies and headers for all of them. */
const PAGES = { large: { screened: 30, probed: 2 }, small: { screened: 500, probed: 12 } };
/** Kept for documentation, so it is nobody's. */
const EXAMPLE_ADDRESS = '192.0.2.1';

const ONLY_SCREENED: CoverageNote = {
  status: 'skipped',
  reason:
    "Deduplicated: cookies and headers that do not change a page are probed on the origin's first page alone",
};

const pageSchema = z.object({
  url: z.string(),
  pageType: z.string(),
  size: z.enum(['large', 'small']),
  /** The first page that was read of its origin. */
  first: z.string(),
});
type AmbientPage = z.infer<typeof pageSchema>;

/** What the steps of a scan share, so that a page is screened once. */
interface Shared {
  pageTypes: Set<string>;
  screened: Map<string, Promise<{ points: InsertionPoint[]; read: Set<string> }>>;
  /** By origin, size of page and input: on how many pages it had an effect. */
  effects: Map<string, number>;
}

const sharedByScan = new WeakMap<StepContext['notes'], Shared>();

function sharedOf({ notes }: StepContext): Shared {
  const shared = sharedByScan.get(notes) ?? {
    pageTypes: new Set(),
    screened: new Map(),
    effects: new Map(),
  };
  sharedByScan.set(notes, shared);
  return shared;
}

export interface AmbientTask extends Task<AmbientPage> {
  onLead(lead: Lead, work: StepContext): void;
}

/**
 * Screens the cookies and the common headers on a page of each type, all in one request, and hands those that have
 * an effect to a task of checks.
 * @param findsBlindFlaws The checks need no effect, so they get all of them on an origin's first page.
 */
export function ambientTask(checks: InputTask, { findsBlindFlaws = false } = {}): AmbientTask {
  const task: AmbientTask = {
    id: `${checks.id}-ambient`,
    step: checks.step,
    input: pageSchema,
    checks: checks.checks,
    concurrency: { total: 16, perHost: 3 },
    priority: 'late',
    describe: ({ url, pageType }) => ({
      host: hostOf(url),
      place: `GET ${url} (cookies and headers)`,
      identity: pageType,
      // The crawl collects the cookies.
      waitsFor: 'page',
    }),
    quotas: ({ url, size }) => [
      {
        place: `${new URL(url).origin}/… (cookies and headers)`,
        limit: PAGES[size].screened,
        reason: `Deduplicated: cookies and headers are tested on ${PAGES[size].screened} types of ${size} page`,
      },
    ],

    onLead({ kind, data: page }, work) {
      if (kind !== 'page' || !page.isSuccess || !['html', 'json'].includes(page.kind)) return;
      const { url, response } = page;
      // An endless or huge page would be read whole again for each probe.
      if (response.cut !== null || response.body.length > MAX_PAGE_BYTES) return;
      const { pageTypes } = sharedOf(work);
      const siteMap = siteMapOf(url, work);
      const pageType = siteMap.pageTypeOf(url);
      const first = work.notes.on(FIRST_PAGES).get(url.origin) ?? url.href;
      if (first === url.href)
        work.notes.write({ topic: FIRST_PAGES, key: url.origin, value: first }, Infinity);
      if (!pageTypes.has(pageType)) SharedResponses.of(work).keep(keyOfPage(url.href), response);
      pageTypes.add(pageType);
      const size = siteMap.isLargeApplication || siteMap.clusterOf(url)?.isRich ? 'large' : 'small';
      work.enqueue(task, { url: url.href, pageType, size, first });
    },

    async run(page, unit) {
      if (!isReadable(new URL(page.url), unit))
        return unit.dismiss({ status: 'skipped', reason: 'Cookies and headers are tested only on reads' });
      const { screened } = sharedOf(unit);
      const screening = screened.get(page.url) ?? screen(page, unit);
      screened.set(page.url, screening);
      const { points, read } = await screening;
      const isFirst = page.url === page.first;
      const chosen = points.filter(
        (point) => checks.accepts(point) && (read.has(point.name) || (findsBlindFlaws && isFirst)),
      );
      const alsoOn = !isFirst && isReadable(new URL(page.first), unit) ? page.first : undefined;
      const peers = chosen.map(({ name }) => name);
      for (const point of chosen) unit.enqueue(checks, { ...point, peers, alsoOn });
      await coverScreened(
        checks,
        new URL(page.url),
        findsBlindFlaws && !isFirst ? ONLY_SCREENED : { status: 'completed' },
        unit,
      );
    },
  };
  return task;
}

/** A call is an effect too, so without a listener the screening clears no check that needs one. */
async function coverScreened(
  { checks, listenerChecks }: InputTask,
  url: URL,
  note: CoverageNote,
  unit: Unit,
): Promise<void> {
  try {
    if (listenerChecks.length > 0) await unit.callbacks.assertOn(url);
    unit.cover(note);
  } catch (error) {
    if (!(error instanceof NoListener)) throw error;
    unit.cover({ status: error.status, reason: error.message, checks: listenerChecks });
    unit.cover({ ...note, checks: checks.filter((id) => !listenerChecks.includes(id)) });
  }
}

/** Strict servers drop a cookie that holds a double quote, which would hide its effect. */
function oddValueOf(point: InsertionPoint): string {
  return `${point.value}${markerOfRead(point)}${point.in === 'cookie' ? "'" : `'"`}`;
}

function keyOfPage(url: string): string {
  return requestKeyOf(templateOf('GET', url));
}

/** The page's cookies and headers, and the names of those whose odd value changes it or shows in it. */
async function screen(
  { url, size }: AmbientPage,
  unit: Unit,
): Promise<{ points: InsertionPoint[]; read: Set<string> }> {
  const { effects } = sharedOf(unit);
  const keyOf = ({ name }: InsertionPoint): string => `${new URL(url).origin} ${size} ${name}`;
  const hasRoom = (point: InsertionPoint): boolean => (effects.get(keyOf(point)) ?? 0) < PAGES[size].probed;
  const template = withAmbientValues(new URL(url), unit);
  const points = insertionPointsOf(template).filter((point) => isAmbient(point) && hasRoom(point));
  const read = new Set<string>();
  if (points.length === 0) return { points, read };

  const sendOdd = (varied: readonly InsertionPoint[]): Promise<HttpResponse> =>
    sendTemplate(
      varied.reduce((sent, point) => withValue({ ...point, operation: sent }, oddValueOf(point)), template),
      unit,
      { original: template },
    );
  const echoed = points.map(({ value }) => value).join(' ');
  const showsMarker = ({ body }: HttpResponse): boolean =>
    points.some((point) => body.includes(markerOfRead(point)));
  // A cookie that holds values is changed within, and stays well-formed.
  const together = await sendOdd(
    points.filter(({ name }) => !points.some(({ within }) => within?.name === name)),
  );
  const crawled = SharedResponses.of(unit).get(keyOfPage(url));
  if (crawled && !showsMarker(together) && isExactly(together, crawled, echoed)) return { points, read };

  const ordinary = await sendOdd([]);
  if (!showsMarker(together) && isExactly(together, ordinary, echoed)) return { points, read };
  const isSteady =
    isExactly(crawled ?? together, ordinary, echoed) || isExactly(await sendOdd([]), ordinary, echoed);
  const hasEffect = (response: HttpResponse): boolean =>
    showsMarker(response) ||
    response.status !== ordinary.status ||
    (isSteady && !isExactly(response, ordinary, echoed));
  for (const point of hasEffect(together) ? points : []) {
    if (!hasEffect(await sendOdd([point])) || !hasRoom(point)) continue;
    effects.set(keyOf(point), (effects.get(keyOf(point)) ?? 0) + 1);
    read.add(point.name);
  }
  return { points, read };
}

/** The request for a page, with the site's cookies and the headers that applications commonly read or log. */
function withAmbientValues(url: URL, { http, redactor }: Unit): RequestTemplate {
  const isSignedIn = http.hasIdentity(url);
  // A session's cookie is not varied: it is a secret, and a wrong one may end the session.
  const cookies = http.cookiesFor(url).filter(({ name, value, isHttpOnly }) => {
    if (isSecretName(name) || isToken([name, '']) || redactor.text(value) !== value) return false;
    return !isSignedIn || !(isHttpOnly || isToken(['', value]));
  });
  const headers = Object.entries({
    'user-agent': USER_AGENT,
    referer: `${url.origin}/`,
    'x-forwarded-for': EXAMPLE_ADDRESS,
    'accept-language': 'en',
  });
  return templateOf('GET', url.href, {
    // One that the user gave may be what lets the scan in.
    headers: Object.fromEntries(headers.filter(([name]) => !http.hasUserHeader(url, name))),
    cookies: Object.fromEntries(cookies.slice(0, MAX_COOKIES).map(({ name, value }) => [name, value])),
  });
}
