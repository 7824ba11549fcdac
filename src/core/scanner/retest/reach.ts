import { type HttpResponse, redirectOf } from '../../platform/net/http-message.js';
import { isSameSiteRedirect } from '../../platform/net/scope.js';
import { ANONYMOUS } from '../../shared/contracts/sign-in.js';
import { groupBy } from '../../shared/support/group.js';
import type { Reach } from '../engine/retest-rules.js';
import { classify, type ResponseCode } from '../web/classifier/classify.js';
import { isSamePage } from '../web/classifier/compare.js';
import { profileOf } from '../web/classifier/profile.js';
import { ordinaryAt } from '../web/classifier/record-control.js';
import type { Reproduction } from './earlier-finding.js';
import type { SameApplication } from './same-application.js';
import type { WatchedHttp, WatchedResponse } from './watched-http.js';

export type Reachability =
  { is: 'reached' } | { is: Exclude<Reach, 'reached'>; reason: string; lacksControl?: boolean };

interface ReachContext {
  isExposure: boolean;
  isCrawl: boolean;
  /** The flaw is a web application's, so the responses must be that application's. */
  needsApplication: boolean;
  /** The task shows that by controls of its own, wherever the place is served. */
  provesReach: boolean;
  reproduction: Reproduction;
  /** The path at which the flaw showed. */
  path: string | undefined;
  application: SameApplication;
  http: WatchedHttp;
}

const REACHED: Reachability = { is: 'reached' };
// Refusing these is what a fixed server does.
const ASKED_ON_PURPOSE = ['TRACE', 'OPTIONS'];
const CODES_BY_PRIORITY: readonly ResponseCode[] = [
  'block-page',
  'redirect',
  'server-error',
  'sign-in-redirect',
  'unauthenticated',
  'refused',
  'moved',
  'missing',
];
const SITE_HAS_CHANGED = "the site's other pages no longer look as they did";

/** Whether a check that found nothing could have found it, judged by the responses that it got. */
export async function reachOf(
  seen: readonly WatchedResponse[],
  context: ReachContext,
): Promise<Reachability> {
  const direct = seen.filter(
    ({ isLanding, response }) => !isLanding && !ASKED_ON_PURPOSE.includes(methodOf(response)),
  );
  const own = direct.filter(({ response }) => response.request.as !== ANONYMOUS);
  // Each method and the flaw's own path are judged apart, as a form can be blocked while its page is served.
  const relevant = own.length > 0 ? own : direct;
  const atPath = relevant.filter(({ response }) => response.url.pathname === context.path);
  const groups = [atPath, relevant].flatMap((some) => [
    ...groupBy(some, ({ response }) => methodOf(response)).values(),
  ]);
  const { needsApplication, reproduction } = context;
  if (needsApplication && seen.length > 0 && !reproduction.control && !reproduction.controlResponse)
    return {
      is: 'blocked',
      lacksControl: true,
      reason:
        'An earlier version of Parapet stored the finding without an ordinary response to compare with, so it closes only after a scan has seen it again',
    };
  let reach: Reachability = REACHED;
  for (const group of groups) {
    const next = await judge(group, context);
    if (next.is === 'blocked' || next.is === 'withdrawn') return next;
    if (next.is === 'gone' && reach.is === 'reached') reach = next;
  }
  const responses = (atPath.length > 0 ? atPath : relevant).map(({ response }) => response);
  return reach.is === 'reached' && responses.length > 0 ? judgeServed(responses, context) : reach;
}

export function outageIn(seen: readonly WatchedResponse[]): string | undefined {
  const busy = seen.find(({ code }) => code === 'busy');
  return busy && `A block or maintenance page (status ${busy.response.status}) came in place of the response`;
}

/** For requests of one method. The place is reached if the application handled any, even with an error. */
async function judge(group: readonly WatchedResponse[], context: ReachContext): Promise<Reachability> {
  const { isExposure, isCrawl, provesReach, reproduction, application, http } = context;
  const isHandled = ({ is, code, response }: WatchedResponse): boolean =>
    response.status === reproduction.errorStatus ||
    (is === 'application' && (code !== 'redirect' || methodOf(response) !== 'GET'));
  const [worst] = group.toSorted(
    (a, b) => CODES_BY_PRIORITY.indexOf(a.code) - CODES_BY_PRIORITY.indexOf(b.code),
  );
  if (!worst || group.some(isHandled)) return REACHED;
  const { code, reason, response } = worst;
  const { url, status, request } = response;
  const next = redirectOf(response);

  switch (code) {
    case 'redirect': {
      const isAllSentThere =
        url.pathname !== '/' &&
        !provesReach &&
        redirectOf((await http.control(new URL('/', url))).response)?.pathname === next?.pathname;
      return isAllSentThere ? blocked(`The whole site redirects to ${next?.pathname}`) : REACHED;
    }
    case 'moved':
      return isCrawl && next && isSameSiteRedirect(url, next)
        ? gone(`The page now redirects to ${next.origin}`)
        : withdrawn(`The page now redirects to ${next?.origin}, where the flaw may live on`);
    case 'missing':
      return judgeGone(response, context);
    case 'server-error':
      return blocked(`The server answered ${status} to every request`);
    case 'block-page':
      return blocked('A block page came in place of the response');
    default: {
      const isSignInLost = worst.is === 'sign-in-wall' && response.userHeaders.length > 0;
      if (isSignInLost)
        return blocked(`The sign-in is no longer accepted: ${reason}. Give fresh credentials`);
      const isSiteUp = async (): Promise<boolean> =>
        (await application.isSiteUnchanged(url)) ??
        ((await application.madeUp(request)).status !== status ||
          (worst.is === 'sign-in-wall' && request.as === ANONYMOUS));
      if (isExposure && (await isSiteUp())) return gone(`The page is no longer served: ${reason}`);
      return (response.userHeaders.length > 0 ? blocked : withdrawn)(`Access was denied: ${reason}`);
    }
  }
}

async function judgeGone(response: HttpResponse, context: ReachContext): Promise<Reachability> {
  const { isExposure, needsApplication, provesReach, reproduction, application } = context;
  const { url, status, request } = response;
  const pageGone = gone(`The page is gone (${status})`);
  if (!needsApplication) return pageGone;

  const isSiteUnchanged = await application.isSiteUnchanged(url);
  if (isSiteUnchanged === false) return blocked(`The page answers ${status}, but ${SITE_HAS_CHANGED}`);
  if (isExposure) {
    // An API may never have had another page.
    const isSure = reproduction.control
      ? (isSiteUnchanged ?? (await isPlainlyMissing(response, context)))
      : await application.isMadeUpPathUnchanged(request);
    return isSure
      ? pageGone
      : blocked(`The page answers ${status}, but so may any server that has taken the application's place`);
  }
  if (provesReach) {
    const isRouteGone =
      reproduction.control?.input?.hidesMissingRecords === false &&
      isSamePage(response, await application.madeUp(request));
    if (!isRouteGone)
      return blocked(`The page answers ${status}, but only the record that was tested may be gone`);
  }
  return isSiteUnchanged
    ? pageGone
    : withdrawn(
        `The page answers ${status}, and no other page of the site is known, so the application may be down`,
      );
}

async function isPlainlyMissing(
  { request }: HttpResponse,
  { reproduction, application }: ReachContext,
): Promise<boolean> {
  return reproduction.controlResponse === undefined || application.isMadeUpPathUnchanged(request);
}

/** A place that answers counts as reached only if the application itself answered. */
async function judgeServed(responses: readonly HttpResponse[], context: ReachContext): Promise<Reachability> {
  const { isExposure, needsApplication, provesReach, reproduction, path, application } = context;
  const { control } = reproduction;
  const [first] = responses as [HttpResponse];
  if (!needsApplication || provesReach) return REACHED;

  const ordinary = ordinaryAt(path ?? '', responses, control?.page?.method) ?? first;
  if (control?.page && control.page.status >= 400) {
    // The flaw was in an error page, which its fix may well replace.
    const isCovered = ordinary.status < 400 && (await application.coversAll(ordinary));
    const isUp = !isCovered && (await application.isSiteUnchanged(ordinary.url)) !== false;
    return isUp ? REACHED : blocked(`The page no longer shows the flaw, but ${SITE_HAS_CHANGED}`);
  }
  if (isExposure && (await isWithdrawnInPlace(ordinary, context))) return REACHED;

  // A browser loads the page once for each probe, and a filter would answer only those.
  const loads = responses.filter(({ request }) => request.original && request.body === undefined);
  for (const response of [ordinary, ...loads]) {
    const isKnown = (control !== undefined || !isExposure) && (await application.isStoredPage(response));
    if (isKnown) continue;
    if (response !== ordinary)
      return blocked('A probe got another page than the ordinary request, as from a filter');
    const isElsewhere = classify(response).code === 'redirect' && !isExposure;
    if (isElsewhere) return withdrawn(`The page now redirects to ${redirectOf(response)?.pathname}`);
    return blocked(
      'The page that came is unlike the one in which the flaw was found, so it may stand in front of the application',
    );
  }
  return REACHED;
}

/** Something that was exposed is gone although the server says 200 or redirects, as it does for any missing path. */
async function isWithdrawnInPlace(
  response: HttpResponse,
  { application, reproduction, isCrawl }: ReachContext,
): Promise<boolean> {
  const { url, request } = response;
  const isSiteUnchanged = await application.isSiteUnchanged(url);
  if (isSiteUnchanged === false) return false;
  if (isSamePage(response, await application.madeUp(request)))
    return reproduction.controlResponse
      ? application.isMadeUpPathUnchanged(request)
      : isSiteUnchanged === true && !redirectOf(response);
  // An empty index page is the usual reach to end a directory listing.
  return (
    isCrawl && isSiteUnchanged === true && response.status === 200 && profileOf(response).format === 'empty'
  );
}

function methodOf({ request }: HttpResponse): string {
  return request.method ?? 'GET';
}

function gone(reason: string): Reachability {
  return { is: 'gone', reason };
}

function withdrawn(reason: string): Reachability {
  return { is: 'withdrawn', reason };
}

function blocked(reason: string): Reachability {
  return { is: 'blocked', reason };
}
