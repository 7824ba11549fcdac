import { ANONYMOUS } from '../../../shared/contracts/sign-in.js';
import { VERSION } from '../../../shared/support/version.js';
import type { HttpRequest } from '../http-message.js';
import type { CookieStore } from './cookies.js';
import { crossSiteCredentials } from './cross-site.js';
import { ACCEPT_ENCODING } from './decompress.js';
import type { Identity } from './identity.js';

export const USER_AGENT = `Mozilla/5.0 (compatible; Parapet/${VERSION})`;

const USUAL_HEADERS = {
  'user-agent': USER_AGENT,
  accept: 'text/html,application/xhtml+xml,*/*;q=0.8',
  'accept-encoding': ACCEPT_ENCODING,
};

export interface Outgoing {
  headers: Record<string, string>;
  /** The names of those that are the user's own. */
  userHeaders: string[];
}

/** The cookies of one probe and the redirect that it leads to, which stay out of the scan's session. */
export interface ProbeCookies {
  store: CookieStore;
  /** The session's cookies and headers are not sent with them. */
  isIsolated: boolean;
}

function withCookies(header: string | undefined, changed: Readonly<Record<string, string>>): string {
  const others =
    header?.split('; ').filter((pair) => !Object.hasOwn(changed, pair.replace(/=.*/s, ''))) ?? [];
  return [...others, ...Object.entries(changed).map((pair) => pair.join('='))].join('; ');
}

function swapIn(headers: Record<string, string>, { own, by }: { own: string; by: string }): void {
  for (const [name, value] of Object.entries(headers)) headers[name] = value.replaceAll(own, by);
}

/** The request's headers override the user's, which override the scanner's defaults. */
export function headersFor(
  { url, method, headers: asked, cookies: changed, as, isCrossSite, swapsCredential }: HttpRequest,
  identity: Identity,
  probe?: ProbeCookies,
): Outgoing {
  const { cookies: ofSession, session } = identity;
  const isAnonymous = as === ANONYMOUS;
  const isIsolated = probe?.isIsolated ?? false;
  const cookies = probe?.isIsolated ? probe.store : ofSession;
  const all = isIsolated ? identity.givenHeadersFor(url) : identity.headersFor(url, method);
  const ambient = isCrossSite ? crossSiteCredentials(all, cookies.keptFor(url)) : [];
  const given = (isAnonymous ? ambient : all).filter(
    ({ name }) => !isIsolated || name.toLowerCase() !== 'cookie',
  );
  if (given.length === 0 && !asked && !changed && !probe && !cookies.hasAnyFor(url))
    return { headers: USUAL_HEADERS, userHeaders: [] };

  const own = new Map<string, string>();
  for (const { name, value } of given) {
    const key = name.toLowerCase();
    own.set(key, own.has(key) ? [own.get(key), value].join(key === 'cookie' ? '; ' : ', ') : value);
  }
  const kept = isAnonymous ? undefined : cookies.headerFor(url, own.get('cookie'), probe?.store);
  const cookie = changed ? withCookies(kept ?? own.get('cookie'), changed) : kept;
  const headers = { ...USUAL_HEADERS, ...Object.fromEntries(own), ...(cookie ? { cookie } : {}), ...asked };
  if (swapsCredential) swapIn(headers, swapsCredential);
  const hasSession = kept !== undefined && !own.has('cookie') && !isIsolated && session?.covers(url);
  return { headers, userHeaders: [...given.map(({ name }) => name), ...(hasSession ? ['Cookie'] : [])] };
}
