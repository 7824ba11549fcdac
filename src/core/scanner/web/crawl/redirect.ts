import { destinationOf } from '../../../platform/net/host.js';
import { headerValue } from '../../../platform/net/http-message.js';
import { isSameSiteRedirect } from '../../../platform/net/scope.js';
import { recordPathOf } from '../../../platform/net/writes/url-signs.js';
import { LIMITS } from '../../../shared/catalogue/limits.js';
import type { CoverageNote, Unit } from '../../engine/step.js';
import { asUtf8 } from '../extract/headers.js';
import type { Page } from '../pages/page.js';
import { resolveUrl } from '../pages/resolve-url.js';
import type { Frontier } from './frontier.js';
import type { Visit } from './visit.js';

/** Follows a redirect as a new visit. Gives the gap, if it leaves a target untested. */
export function followRedirect(
  page: Page,
  visit: Visit,
  frontier: Frontier,
  unit: Unit,
): CoverageNote | undefined {
  const isStart = visit.role === 'start';
  const gap = (reason: string): CoverageNote => ({ status: isStart ? 'partial' : 'skipped', reason });
  const next = resolveUrl(asUtf8(headerValue(page.response, 'location') ?? ''), page.url);
  if (!next) return gap('The page redirects to something that is not a web address');

  const redirects = [...visit.redirects, visit.url];
  // Coming back once is how a site sets a cookie; more than that is a loop.
  const isLoop = redirects.filter((url) => url === next.href).length > 1;
  if (isLoop || redirects.length > LIMITS.redirects) return gap('The page redirects without end');

  if (isStart) admitSameSite(page, next, redirects, unit);
  // Where a guess is sent instead is a page like any other.
  const role = visit.role === 'guess' && !next.pathname.endsWith(page.url.pathname) ? 'found' : visit.role;
  // /products/12 leads to /products/12/blue-shirt, where the words are the record's name.
  if (recordPathOf(next) === page.url.pathname.replace(/\/$/, '')) unit.gate.links.notePage(next);
  // A browser follows a target's redirects by itself.
  const how = { role, foundOn: visit.url, redirects, loadsWithPage: isStart || visit.loadsWithPage };
  const denial = frontier.follow(next, { ...visit, ...how, url: next.href });
  if (!denial || !isStart) return undefined;
  const remedy = denial.allowWith ? `; allow it with ${denial.allowWith}` : '';
  return gap(`The page redirects to ${next.href}, which was not followed (${denial.reason})${remedy}`);
}

function admitSameSite(page: Page, next: URL, redirects: readonly string[], unit: Unit): void {
  const chain = [...redirects.map((url) => new URL(url)), next];
  const isFirstMove = chain.slice(1).every((to, index) => isSameSiteRedirect(chain[index] ?? to, to));
  if (!isFirstMove || !unit.scope.check(destinationOf(next))?.allowWith) return;

  unit.scope.admit(next.origin, page.url.href);
  unit.observe({ kind: 'origin', data: { origin: next.origin, redirected_from: page.url.href } });
  if (page.response.userHeaders.length > 0 && !unit.http.sendsUserHeaders(next)) {
    unit.notice(
      `Your headers were given for ${page.url.origin} and are not sent to ${next.origin}. To send them, scan that URL.`,
    );
  }
}
