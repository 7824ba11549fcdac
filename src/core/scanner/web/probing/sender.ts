import { destinationOf } from '../../../platform/net/host.js';
import type { SendOptions } from '../../../platform/net/http/client.js';
import { CookieStore } from '../../../platform/net/http/cookies.js';
import { followRedirects } from '../../../platform/net/http/redirects.js';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import { WithheldError } from '../../../platform/net/writes/policy.js';
import { Semaphore } from '../../../shared/support/semaphore.js';
import type { Unit } from '../../engine/step.js';
import { pageOf } from '../pages/page.js';
import { hasCsrfToken, withCsrfTokensOf } from '../requests/csrf-tokens.js';
import { requestOf } from '../requests/request-of.js';
import type { RequestTemplate } from '../requests/request-template.js';

const TRIES_WITH_A_TOKEN = 3;

// Loading a form may void the token of its last load, so one form of a scan is loaded and sent at a time.
const tokenTurns = new WeakMap<Unit['gate'], Semaphore>();

interface Sending extends Pick<SendOptions, 'restores' | 'signal' | 'isControl'> {
  /** The unmodified template, when this one is a probe. */
  original?: RequestTemplate;
  /** Gives the page that a redirect within the site leads to. */
  follows?: boolean;
}

/** Sends a request template as its page would, with fresh CSRF tokens and a cookie store of its own. */
export async function sendTemplate(
  template: RequestTemplate,
  unit: Unit,
  { original = template, follows = false, restores, signal, isControl }: Sending = {},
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
    return follows ? redirectTargetOf(response, unit, { cookies, isControl }) : response;
  };
  if (formOn === null) return send(template);
  const sendAfresh = async (): Promise<HttpResponse> => {
    const loading = isIsolated ? { isVisit: false, cookies } : { signal };
    return send(withCsrfTokensOf(pageOf(await unit.http.get(new URL(formOn), loading), unit), template));
  };
  if (isIsolated) return sendAfresh();
  if (!hasCsrfToken(template)) return send(template);

  const turns = tokenTurns.get(unit.gate) ?? new Semaphore(1);
  tokenTurns.set(unit.gate, turns);
  const release = await turns.acquire(signal ?? unit.signal);
  try {
    for (let tries = 1; ; tries++) {
      const { signIns } = unit.http;
      const response = await sendAfresh();
      // A token dies with its session, so a renewal in between has voided this one.
      if (unit.http.signIns === signIns || tries === TRIES_WITH_A_TOKEN) return response;
    }
  } finally {
    release();
  }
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
): Promise<HttpResponse> {
  const landing = await followRedirects(response, {
    maxHops: 1,
    mayFollow: (next) => next.origin === response.url.origin && isReadable(next, unit),
    send: (url) => unit.http.send({ url }, { ...options, redirected: true }),
  });
  if (landing === response) return response;
  return {
    ...landing,
    request: response.request,
    isLanding: true,
    elapsedMs: response.elapsedMs + landing.elapsedMs,
  };
}
