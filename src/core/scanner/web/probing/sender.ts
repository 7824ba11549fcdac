import { destinationOf } from '../../../platform/net/host.js';
import { CookieStore } from '../../../platform/net/http/cookies.js';
import { followRedirects } from '../../../platform/net/http/redirects.js';
import type { SendOptions } from '../../../platform/net/http/send-options.js';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import { WithheldError } from '../../../platform/net/writes/policy.js';
import type { Unit } from '../../engine/step.js';
import { isExactly } from '../classifier/compare.js';
import { pageOf } from '../pages/page.js';
import { hasCsrfToken, withCsrfTokensOf } from '../requests/csrf-tokens.js';
import { requestOf } from '../requests/request-of.js';
import type { RequestTemplate } from '../requests/request-template.js';
import { TokenTurns } from './token-turns.js';

const TRIES_WITH_A_TOKEN = 3;

interface Sending extends Pick<SendOptions, 'restores' | 'signal' | 'isControl'> {
  /** The unmodified template, when this one is a probe. */
  original?: RequestTemplate;
  /** Gives the page that a redirect within the site leads to. */
  follows?: boolean;
  /** Given in place of asking for it again, if a redirect leads there. */
  landing?: HttpResponse | null | undefined;
}

/** Sends a request template as its page would, with fresh CSRF tokens and a cookie store of its own. */
export async function sendTemplate(
  template: RequestTemplate,
  unit: Unit,
  { original = template, follows = false, landing, restores, signal, isControl }: Sending = {},
): Promise<HttpResponse> {
  const { formOn, purpose } = template;
  const unchanged = requestOf(original);
  // Checked first, so that the page of a withheld form is not loaded.
  const { withheld } = unit.http.classify(unchanged);
  if (withheld) throw new WithheldError(withheld);

  // Even a failed sign-in may end the session that it is sent in.
  const isIsolated = purpose === 'sign-in form';
  const cookies = { store: new CookieStore(), isIsolated };
  const send = async (ready: RequestTemplate): Promise<HttpResponse> => {
    const response = await unit.http.send(
      { ...requestOf(ready), original: unchanged },
      { cookies, restores, signal, isControl },
    );
    return follows ? redirectTargetOf(response, unit, { cookies, isControl }, landing) : response;
  };
  if (formOn === null) return send(template);
  const refreshed = async (stale: RequestTemplate): Promise<RequestTemplate> => {
    const loading = isIsolated ? { isVisit: false, cookies } : { signal };
    return withCsrfTokensOf(pageOf(await unit.http.get(new URL(formOn), loading), unit), stale);
  };
  if (isIsolated) return send(await refreshed(template));
  if (!hasCsrfToken(template)) return send(template);

  const sendAfresh = async (): Promise<HttpResponse> => {
    for (let tries = 1; ; tries++) {
      const { signIns } = unit.http;
      const response = await send(await refreshed(template));
      // A token dies with its session, so a renewal in between has voided this one.
      if (unit.http.signIns === signIns || tries === TRIES_WITH_A_TOKEN) return response;
    }
  };
  /** Sends the unchanged form with the newest token, and then with one from before that load and that use. */
  const doTokensLast = async (): Promise<boolean | undefined> => {
    const control = async (ready: RequestTemplate): Promise<HttpResponse> => {
      const options = { cookies: { store: new CookieStore(), isIsolated }, isControl: true };
      const response = await unit.http.send({ ...requestOf(ready), original: unchanged }, options);
      return redirectTargetOf(response, unit, options);
    };
    const older = await refreshed(original);
    const accepted = await control(await refreshed(original));
    return accepted.status < 400 ? isExactly(accepted, await control(older), '') : undefined;
  };
  const mayExperiment = !restores && !unit.onlyChecks;
  return TokenTurns.of(template, unit).take(original, sendAfresh, {
    unit,
    signal,
    doTokensLast: mayExperiment ? doTokensLast : undefined,
  });
}

/** Whether a URL is in scope and only reads, so that a check may ask for it on the way. */
export function isReadable(url: URL, { scope, http }: Unit): boolean {
  return !scope.check(destinationOf(url)) && http.classify({ url }).write === undefined;
}

/** The page that a browser would end on, one redirect later. Its request stays the one that led there. */
async function redirectTargetOf(
  response: HttpResponse,
  unit: Unit,
  options: SendOptions,
  known?: HttpResponse | null,
): Promise<HttpResponse> {
  const landing = await followRedirects(response, {
    maxHops: 1,
    mayFollow: (next) => next.origin === response.url.origin && isReadable(next, unit),
    send: async (url) =>
      known?.url.href === url.href
        ? { ...known, elapsedMs: 0 }
        : unit.http.send({ url }, { ...options, redirected: true }),
  });
  if (landing === response) return response;
  return {
    ...landing,
    request: response.request,
    isLanding: true,
    elapsedMs: response.elapsedMs + landing.elapsedMs,
  };
}
