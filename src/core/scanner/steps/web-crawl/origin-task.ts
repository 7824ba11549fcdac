import * as z from 'zod';
import { DEFAULT_PORTS, destinationOf, hostOf } from '../../../platform/net/host.js';
import { followRedirects } from '../../../platform/net/http/redirects.js';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import { parseTarget } from '../../../platform/net/target.js';
import type { StepId } from '../../../shared/catalogue/steps.js';
import type { StepContext, Task, Unit } from '../../engine/step.js';
import { whyNoBrowser } from '../../web/browser/tab.js';
import { classify } from '../../web/classifier/classify.js';
import { haveSameFrame, isSamePage } from '../../web/classifier/compare.js';
import { notePage } from '../../web/classifier/known-pages.js';
import { profileOf } from '../../web/classifier/profile.js';
import { isListing } from '../../web/pages/listing.js';
import type { Page } from '../../web/pages/page.js';
import { madeUpBeside, partsOf } from '../../web/pages/sibling.js';
import { isReadable } from '../../web/probing/sender.js';

/** By origin, the first page that it served. */
const FIRST_PAGES = 'first pages';
/** Origins that were seen to be more than one page, and more than an empty shell. */
const WITH_OTHER_PAGES = 'origins with other pages';
const WITH_CONTENT = 'origins with content';
const NEED_PAGES: readonly StepId[] = ['web_crawl', 'xss_scan', 'vuln_scan', 'web_security_advanced'];
const SITE_FILE = /\/(?:robots\.txt|sitemap\.xml)$/;
const MAX_SHELL_WORDS = 10;
const MOUNT_POINT = /<(?:(?:div|main|section)\b[^<>]{0,200}\bid\s*=|[a-z]+-[a-z-]+[\s>])/i;

const firstResponses = new WeakMap<StepContext['notes'], Map<string, HttpResponse>>();

/** Notes what a page shows of its origin as a whole. */
export function noteOrigin(page: Page, { notes, plan }: StepContext): void {
  const { url, kind, response } = page;
  const { origin } = url;
  const note = (topic: string, value = ''): void => notes.write({ topic, key: origin, value }, Infinity);
  const firsts = firstResponses.get(notes) ?? new Map<string, HttpResponse>();
  firstResponses.set(notes, firsts);
  const isContent = page.isSuccess && (kind === 'html' || kind === 'json' || page.context.isStart);

  if (isContent && !isListing(page) && classify(response).code === 'served') notePage(response, notes);
  if (isContent && kind !== 'json' && !notes.on(WITH_CONTENT).has(origin) && !isShell(page))
    note(WITH_CONTENT);
  if (kind === 'json' && page.context.isStart) note(WITH_CONTENT);
  if (
    isContent &&
    !firsts.has(origin) &&
    (!notes.on(FIRST_PAGES).has(origin) || !notes.on(WITH_OTHER_PAGES).has(origin))
  ) {
    note(FIRST_PAGES, url.href);
    firsts.set(origin, response);
  } else if (!notes.on(WITH_OTHER_PAGES).has(origin) && (isContent || page.status === 404)) {
    const first = firsts.get(origin);
    // A maintenance page often leaves robots.txt and the sitemap alone, so their 404 counts only if no paths are guessed.
    const hasMissingPages =
      page.status === 404 && !(SITE_FILE.test(url.pathname) && plan.steps.includes('vuln_scan'));
    if (hasMissingPages || (page.status !== 404 && first && isOtherPage(first, response)))
      note(WITH_OTHER_PAGES);
  }
  if (notes.on(WITH_OTHER_PAGES).has(origin)) firsts.delete(origin);
}

/** What a browser made of a page. An empty shell that its scripts have filled is an application. */
export function noteRendered(source: HttpResponse, shown: Page, { notes }: StepContext): void {
  const key = shown.url.origin;
  notes.write({ topic: WITH_CONTENT, key, value: '' }, Infinity);
  if (notes.on(WITH_OTHER_PAGES).has(key)) return;
  const [before, after] = [profileOf(source), profileOf(shown.response)];
  if (
    before.words <= MAX_SHELL_WORDS &&
    (after.words > before.words || after.links > before.links || shown.forms.length > 0)
  )
    notes.write({ topic: WITH_OTHER_PAGES, key, value: '' }, Infinity);
}

/** For the end of the crawl: the origins of which it may not have seen the application. */
export function enqueueDoubtfulOrigins(work: StepContext): void {
  const { notes, plan } = work;
  // Scripts and descriptions are read without a page.
  if (
    plan.retests ||
    plan.apiDescriptions.length > 0 ||
    !plan.steps.some((step) => NEED_PAGES.includes(step))
  )
    return;
  for (const [origin, url] of notes.on(FIRST_PAGES)) {
    const isSeen = notes.on(WITH_CONTENT).has(origin) && notes.on(WITH_OTHER_PAGES).has(origin);
    if (!isSeen && isMeantAsSite(new URL(url), work)) work.enqueue(originTask, { url });
  }
}

/** Tells an application from one page in front of it, and from a shell that no browser has filled. */
export const originTask: Task<{ url: string }> = {
  id: 'web_crawl.origin',
  step: 'web_crawl',
  input: z.object({ url: z.string() }),
  checks: [],
  concurrency: { total: 16, perHost: 2 },
  priority: 'first',
  describe: ({ url }) => ({ host: hostOf(url), place: `${new URL(url).origin}/…` }),

  async run({ url: href }, unit) {
    const url = new URL(href);
    if (!unit.notes.on(WITH_CONTENT).has(url.origin)) {
      const why = whyNoBrowser(unit.plan) ?? 'the browser did not start';
      const remedy =
        unit.plan.browser === 'off'
          ? 'Leave that out'
          : 'Install Chromium (as with "apt-get install chromium"), or name it in PARAPET_CHROMIUM';
      return unit.cover({
        status: 'partial',
        reason: `The site is an empty shell that scripts fill, and they were not run: ${why}. ${remedy}`,
      });
    }
    const missing = madeUpBeside(url);
    const [page, madeUp] = [await redirectTargetOf(url, unit), await redirectTargetOf(missing, unit)];
    const isCatchAll = isSamePage(page, madeUp) || haveSameFrame(profileOf(page), profileOf(madeUp));
    // A site of one script may write its whole page from the URL, and still take input.
    const takesInput =
      /<form\b/i.test(page.body.toString()) &&
      madeUp.body.includes(partsOf(madeUp.url).stem) &&
      madeUp.url.href === missing.href;
    if (isCatchAll && !takesInput)
      unit.cover({
        status: 'partial',
        reason: 'Every path gets the same page, as during maintenance, so the application was not seen',
      });
  },
};

async function redirectTargetOf(url: URL, unit: Unit): Promise<HttpResponse> {
  return followRedirects(await unit.http.send({ url }, { isGuess: true }), {
    maxHops: 1,
    mayFollow: (next) => isReadable(next, unit),
    send: (next) => unit.http.send({ url: next }, { redirected: true }),
  });
}

/** With the same markup, only a site that has links or forms of its own is taken to have more to say. */
function isOtherPage(first: HttpResponse, other: HttpResponse): boolean {
  if (isSamePage(first, other)) return false;
  const [a, b] = [profileOf(first), profileOf(other)];
  return !haveSameFrame(a, b) || !SITE_FILE.test(other.url.pathname);
}

function isShell({ kind, text, response, forms, links, url }: Page): boolean {
  if (kind !== 'html' || forms.length > 0 || !/<script\b/i.test(text)) return false;
  const { words } = profileOf(response);
  // A link to skip to the content, or to a page on how to turn scripts on, leads nowhere in the site.
  const leadsOn = links.some(
    ({ use, url: next }) => use === 'link' && next.origin === url.origin && next.href !== url.href,
  );
  return !leadsOn && (words === 0 || (words <= MAX_SHELL_WORDS && MOUNT_POINT.test(text)));
}

/** A port that the port scan found may well be an agent with one page. */
function isMeantAsSite(url: URL, { plan }: StepContext): boolean {
  const { host, port } = destinationOf(url);
  if (Object.values(DEFAULT_PORTS).some((usual) => usual === port)) return true;
  return plan.targets
    .map(parseTarget)
    .some((target) => target.kind === 'url' && target.host === host && target.port === port);
}
