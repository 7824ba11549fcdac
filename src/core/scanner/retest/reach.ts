import { type HttpResponse, redirectOf } from '../../platform/net/http-message.js';
import { isSameSiteRedirect } from '../../platform/net/scope.js';
import { groupBy } from '../../shared/support/group.js';
import { classify, type ResponseCode } from '../web/classifier/classify.js';
import { isSamePage } from '../web/classifier/compare.js';
import { profileOf } from '../web/classifier/profile.js';
import { ordinaryAt } from '../web/classifier/record-control.js';
import type { Witness } from './earlier-finding.js';
import type { SameApplication } from './same-application.js';
import type { Watched, WatchedHttp } from './watched-http.js';

/**
 * `open`: the check reached the place, and its own outcome stands. `ended`: the place itself is no more.
 * `withdrawn`: it is no longer offered, which alone shows nothing. `barred`: something stood in the way.
 */
export type Way = { is: 'open' } | { is: 'ended' | 'withdrawn' | 'barred'; reason: string };

export interface Circumstances {
  isExposure: boolean;
  /** The check judges pages as they come, so that moving them to HTTPS ends what it found on HTTP. */
  isPassive: boolean;
  /** The flaw is a web application's, so the responses must be that application's. */
  needsApplication: boolean;
  /** The task shows that by controls of its own, wherever the place is served. */
  provesReach: boolean;
  witness: Witness;
  /** The path at which the flaw showed. */
  path: string | undefined;
  application: SameApplication;
  http: WatchedHttp;
}

const OPEN: Way = { is: 'open' };
// Refusing these is what a mended server does.
const ASKED_ON_PURPOSE = ['TRACE', 'OPTIONS'];
const MAX_TELLING_FIRST: readonly ResponseCode[] = [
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

export const NO_CONTROL =
  'An earlier version of Parapet stored it without an ordinary response to compare with, so it closes only after a scan has seen it again';

/** Whether a check that found nothing could have found it, judged by the responses that it got. */
export async function wayTo(seen: readonly Watched[], circumstances: Circumstances): Promise<Way> {
  const direct = seen.filter(
    ({ isLanding, response }) => !isLanding && !ASKED_ON_PURPOSE.includes(methodOf(response)),
  );
  const own = direct.filter(({ response }) => !response.request.isAnonymous);
  // A form's page may be open while the form itself is not.
  // So may other paths, while the one that showed the flaw is not.
  const telling = own.length > 0 ? own : direct;
  const atPath = telling.filter(({ response }) => response.url.pathname === circumstances.path);
  const groups = [atPath, telling].flatMap((some) => [
    ...groupBy(some, ({ response }) => methodOf(response)).values(),
  ]);
  const { needsApplication, witness } = circumstances;
  if (needsApplication && seen.length > 0 && !witness.control && !witness.controlResponse)
    return barred(NO_CONTROL);
  let way: Way = OPEN;
  for (const group of groups) {
    const next = await judge(group, circumstances);
    if (next.is === 'barred' || next.is === 'withdrawn') return next;
    if (next.is === 'ended' && way.is === 'open') way = next;
  }
  const responses = (atPath.length > 0 ? atPath : telling).map(({ response }) => response);
  return way.is === 'open' && responses.length > 0 ? judgeServed(responses, circumstances) : way;
}

export function outageIn(seen: readonly Watched[]): string | undefined {
  const busy = seen.find(({ code }) => code === 'busy');
  return busy && `A block or maintenance page (status ${busy.response.status}) came in place of the response`;
}

/** For requests of one method. They are open if the application dealt with any, if only by finding fault. */
async function judge(group: readonly Watched[], circumstances: Circumstances): Promise<Way> {
  const { isExposure, isPassive, provesReach, witness, application, http } = circumstances;
  const isDealtWith = ({ is, code, response }: Watched): boolean =>
    response.status === witness.errorStatus ||
    (is === 'application' && (code !== 'redirect' || methodOf(response) !== 'GET'));
  const [worst] = group.toSorted(
    (a, b) => MAX_TELLING_FIRST.indexOf(a.code) - MAX_TELLING_FIRST.indexOf(b.code),
  );
  if (!worst || group.some(isDealtWith)) return OPEN;
  const { code, reason, response } = worst;
  const { url, status, request } = response;
  const next = redirectOf(response);

  switch (code) {
    case 'redirect': {
      const isAllSentThere =
        url.pathname !== '/' &&
        !provesReach &&
        redirectOf((await http.control(new URL('/', url))).response)?.pathname === next?.pathname;
      return isAllSentThere ? barred(`The whole site redirects to ${next?.pathname}`) : OPEN;
    }
    case 'moved':
      return isPassive && next && isSameSiteRedirect(url, next)
        ? ended(`It now redirects to ${next.origin}`)
        : withdrawn(`It now redirects to ${next?.origin}, where the flaw may live on`);
    case 'missing':
      return judgeGone(response, circumstances);
    case 'server-error':
      return barred(`The server answered ${status} to every request`);
    case 'block-page':
      return barred('A block page came in place of the response');
    default: {
      const isSignInLost = worst.is === 'sign-in-wall' && response.userHeaders.length > 0;
      if (isSignInLost) return barred(`The sign-in is no longer accepted: ${reason}. Give fresh credentials`);
      const isSiteUp = async (): Promise<boolean> =>
        (await application.isSiteUnchanged(url)) ??
        ((await application.madeUp(request)).status !== status ||
          (worst.is === 'sign-in-wall' && request.isAnonymous === true));
      if (isExposure && (await isSiteUp())) return ended(`It is no longer served: ${reason}`);
      return (response.userHeaders.length > 0 ? barred : withdrawn)(`Shut out: ${reason}`);
    }
  }
}

async function judgeGone(response: HttpResponse, circumstances: Circumstances): Promise<Way> {
  const { isExposure, needsApplication, provesReach, witness, application } = circumstances;
  const { url, status, request } = response;
  const gone = ended(`It is gone (${status})`);
  if (!needsApplication) return gone;

  const isSiteUnchanged = await application.isSiteUnchanged(url);
  if (isSiteUnchanged === false) return barred(`It answers ${status}, but ${SITE_HAS_CHANGED}`);
  if (isExposure) {
    // An API may never have had another page.
    const isSure = witness.control
      ? (isSiteUnchanged ?? (await isPlainlyMissing(response, circumstances)))
      : await application.isMadeUpPathUnchanged(request);
    return isSure
      ? gone
      : barred(`It answers ${status}, but so may any server that has taken the application's place`);
  }
  if (provesReach) {
    const isRouteGone =
      witness.control?.input?.hidesMissingRecords === false &&
      isSamePage(response, await application.madeUp(request));
    if (!isRouteGone) return barred(`It answers ${status}, but only the record that was tested may be gone`);
  }
  return isSiteUnchanged
    ? gone
    : withdrawn(
        `It answers ${status}, and no other page of the site is known, so the application may be down`,
      );
}

async function isPlainlyMissing(
  { request }: HttpResponse,
  { witness, application }: Circumstances,
): Promise<boolean> {
  return witness.controlResponse === undefined || application.isMadeUpPathUnchanged(request);
}

/** The place answers. It must be the application that does, or the check's silence says nothing. */
async function judgeServed(responses: readonly HttpResponse[], circumstances: Circumstances): Promise<Way> {
  const { isExposure, needsApplication, provesReach, witness, path, application } = circumstances;
  const { control } = witness;
  const [first] = responses as [HttpResponse];
  if (!needsApplication) return OPEN;
  if (provesReach) return OPEN;

  const ordinary = ordinaryAt(path ?? '', responses, control?.page?.method) ?? first;
  if (control?.page && control.page.status >= 400) {
    // The flaw was in an error page, which its fix may well replace.
    const isCovered = ordinary.status < 400 && (await application.coversAll(ordinary));
    const isUp = !isCovered && (await application.isSiteUnchanged(ordinary.url)) !== false;
    return isUp ? OPEN : barred(`The page no longer shows it, but ${SITE_HAS_CHANGED}`);
  }
  if (isExposure && (await isWithdrawnInPlace(ordinary, circumstances))) return OPEN;

  // A browser loads the page once for each probe, and a filter would answer only those.
  const loads = responses.filter(({ request }) => request.original && request.body === undefined);
  for (const response of [ordinary, ...loads]) {
    const isKnown = (control !== undefined || !isExposure) && (await application.isStoredPage(response));
    if (isKnown) continue;
    if (response !== ordinary)
      return barred('A probe got another page than the ordinary request, as from a filter');
    const isElsewhere = classify(response).code === 'redirect' && !isExposure;
    if (isElsewhere) return withdrawn(`It now redirects to ${redirectOf(response)?.pathname}`);
    return barred(
      'The page that came is unlike the one in which the flaw was found, so it may stand in front of it',
    );
  }
  return OPEN;
}

/** Something that was exposed is gone although the server says 200 or redirects, as it does for any missing path. */
async function isWithdrawnInPlace(
  response: HttpResponse,
  { application, witness, isPassive }: Circumstances,
): Promise<boolean> {
  const { url, request } = response;
  const isSiteUnchanged = await application.isSiteUnchanged(url);
  if (isSiteUnchanged === false) return false;
  if (isSamePage(response, await application.madeUp(request)))
    return witness.controlResponse
      ? application.isMadeUpPathUnchanged(request)
      : isSiteUnchanged === true && !redirectOf(response);
  // An empty index page is the usual way to end a directory listing.
  return (
    isPassive && isSiteUnchanged === true && response.status === 200 && profileOf(response).format === 'empty'
  );
}

function methodOf({ request }: HttpResponse): string {
  return request.method ?? 'GET';
}

function ended(reason: string): Way {
  return { is: 'ended', reason };
}

function withdrawn(reason: string): Way {
  return { is: 'withdrawn', reason };
}

function barred(reason: string): Way {
  return { is: 'barred', reason };
}
