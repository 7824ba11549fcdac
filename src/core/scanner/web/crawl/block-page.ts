import { NetError } from '../../../platform/net/errors.js';
import { isRedirect } from '../../../platform/net/http-message.js';
import type { CoverageNote, Outcome, Unit } from '../../engine/step.js';
import { classify, FEW_LINKS, isBusy } from '../classifier/classify.js';
import { type Page, pageOf } from '../pages/page.js';
import { isReadable } from '../probing/sender.js';
import type { Visit } from './visit.js';

const AROUND_SIGNING_IN =
  /log.?[io]n|sign.?(?:in|up)|regist|forgot|reset|passw|auth|sso|privacy|terms|legal|imprint|cookie/i;
// With this many blocked pages, and this many for each open one, the scan has seen too little of the site.
const MOSTLY_BLOCKED = { pages: 5, forEachOpen: 4 };

/** What kept the checks from the page that was asked for, or from all of it. */
export async function coverageGapAt(page: Page, visit: Visit, unit: Unit): Promise<CoverageNote | undefined> {
  const { status, response, document, url } = page;
  const isStart = visit.role === 'start';
  const isApiBase = isStart && unit.plan.apiDescriptions.length > 0 && [401, 404, 405].includes(status);
  // A 401 despite the user's headers may mean that they are wrong.
  if (isApiBase && (status !== 401 || response.userHeaders.length === 0)) {
    return { status: 'skipped', reason: `The API answered ${status} here; its description is used` };
  }
  const blockReason = blockReasonOf(page);
  if (blockReason && !(isStart && isRedirect(response))) return judgeBlock(blockReason, page, visit, unit);

  // A site may well have no page at its root; any other error there means that the target was not seen.
  const isStartMissed = isStart && status >= 400 && !(status === 404 && url.pathname === '/');
  if (isStartMissed || isBusy(response)) {
    const hint = status === 400 && url.protocol === 'http:' ? '; it may expect https' : '';
    return {
      status: isStart ? 'partial' : 'failed',
      reason: `The server answered ${status} in place of the page${hint}`,
    };
  }
  if (isStart && isOnlySignIn(page, visit) && !landingBeside(page, unit))
    return { status: 'partial', reason: 'Only a sign-in page was met (see -H)' };
  if (response.cut) return { status: 'partial', reason: response.cut };
  return document.isOverfull
    ? { status: 'partial', reason: 'The response holds more URLs than are read from one page' }
    : undefined;
}

/** Where the sign-in led, if that is another page of this site. No link may lead there. */
export function landingBeside({ url }: Page, unit: Unit): URL | undefined {
  const { landing } = unit.http;
  return landing?.origin === url.origin && landing.href !== url.href && isReadable(landing, unit)
    ? landing
    : undefined;
}

/** Any site has a few blocked pages. It is a coverage gap when nearly all are. */
export function mostlyBlocked(outcomes: readonly Outcome[]): string | undefined {
  const placesOf = (test: (outcome: Outcome) => unknown): number =>
    outcomes.filter(test).reduce((sum, { places }) => sum + places, 0);
  const blocked = placesOf(({ status, code }) => status === 'skipped' && code === 'access-denied');
  const open = placesOf(({ status }) => status === 'completed');
  const isMost = blocked >= MOSTLY_BLOCKED.pages && blocked > MOSTLY_BLOCKED.forEachOpen * open;
  return isMost ? 'Nearly every page was blocked or wanted a sign-in (see -H)' : undefined;
}

export function isBlocked(page: Page): boolean {
  return blockReasonOf(page) !== undefined;
}

/** The classifier's reason, if the response is a sign-in wall or a block page. */
function blockReasonOf({ response, url }: Page): string | undefined {
  const { is, code, reason } = classify(response);
  // To register or to reset a password, a site may well send the user to its sign-in page.
  if (code === 'sign-in-redirect' && AROUND_SIGNING_IN.test(url.pathname)) return undefined;
  return is === 'sign-in-wall' || is === 'filter' ? reason : undefined;
}

async function judgeBlock(blockReason: string, page: Page, visit: Visit, unit: Unit): Promise<CoverageNote> {
  if (visit.role === 'start') return { status: 'partial', reason: `Access denied: ${blockReason} (see -H)` };
  // Trying words turns up many protected paths, which says nothing against the scan.
  if (visit.isUnlinked) return { status: 'skipped', reason: `Protected: ${blockReason}` };
  // A sign-in has been proven, and is renewed when it lapses. Given headers may simply be wrong.
  if (
    visit.role === 'found' &&
    unit.http.sendsUserHeaders(page.url) &&
    !unit.http.isSessionProven &&
    page.status !== 403
  ) {
    return { status: 'partial', reason: `Access denied despite the given headers: ${blockReason}` };
  }
  const wasOpen = visit.canRecheck && visit.redirects.length === 0 ? visit.foundOn : null;
  if (wasOpen !== null && (await isBlockedNow(wasOpen, unit))) {
    return {
      status: 'failed',
      reason: `Access denied, now also from pages that had been open: ${blockReason}`,
    };
  }
  return { status: 'skipped', code: 'access-denied', reason: `Access denied: ${blockReason} (see -H)` };
}

const rechecks = new WeakMap<Unit['gate'], Map<string, Promise<boolean>>>();

/** Asks again for a page that was served, which tells a protected page from a scan that has been blocked. */
function isBlockedNow(url: string, unit: Unit): Promise<boolean> {
  const underWay = rechecks.get(unit.gate) ?? new Map<string, Promise<boolean>>();
  rechecks.set(unit.gate, underWay);
  const ask = async (): Promise<boolean> => {
    try {
      return isBlocked(pageOf(await unit.http.get(new URL(url)), unit));
    } catch (error) {
      if (error instanceof NetError) return true;
      throw error;
    } finally {
      underWay.delete(url);
    }
  };
  const isBlockedAgain = underWay.get(url) ?? ask();
  underWay.set(url, isBlockedAgain);
  return isBlockedAgain;
}

function isOnlySignIn({ forms, links, url }: Page, { redirects }: Visit): boolean {
  if (!forms.some(({ fields }) => fields.some(({ type }) => type === 'password'))) return false;
  const paths = links
    .filter((link) => link.use === 'link' && link.url.origin === url.origin)
    .map((link) => link.url.pathname);
  const asked = new URL(redirects[0] ?? url).pathname;
  const elsewhere = new Set(
    paths.filter((path) => ![url.pathname, asked].includes(path) && !AROUND_SIGNING_IN.test(path)),
  );
  return elsewhere.size <= (asked === url.pathname ? 0 : FEW_LINKS);
}
