import { NetError, RefusedError } from '../../../platform/net/errors.js';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import { destructionInLabels } from '../../../platform/net/writes/words.js';
import { Redactor } from '../../../shared/redaction/redact.js';
import { type Difference, tellApart } from '../classifier/compare.js';
import { profileOf } from '../classifier/profile.js';
import { pageOf } from '../pages/page.js';

const MAX_PAGES_COMPARED = 12;

/** A page that a signed-in user and an anonymous user get differently. */
export interface SignInProof {
  url: URL;
  /** The user's side comes first. */
  difference: Difference;
  ofAnonymous: HttpResponse;
}

export interface Requesters {
  asUser(url: URL): Promise<HttpResponse>;
  asAnonymous(url: URL): Promise<HttpResponse>;
}

/** Looks among some pages, and then among those that they link to. What a site says of a sign-in is no proof of one. */
export async function proveSignIn(
  pages: readonly URL[],
  linked: readonly URL[],
  { asUser, asAnonymous }: Requesters,
): Promise<SignInProof | undefined> {
  const origin = pages[0]?.origin;
  const queue = new Map([...pages, ...linked].map((url) => [url.href, url]));
  let compared = 0;
  for (const url of queue.values()) {
    if (url.origin !== origin) continue;
    if (compared++ >= MAX_PAGES_COMPARED) return undefined;
    const last: { ofUser?: HttpResponse; ofAnonymous?: HttpResponse } = {};
    const keeping =
      (side: keyof typeof last, ask: Requesters['asUser']) => async (): Promise<HttpResponse> => {
        last[side] = await ask(url);
        return last[side];
      };
    const difference = await tellApart(keeping('ofUser', asUser), keeping('ofAnonymous', asAnonymous)).catch(
      (error: unknown) => {
        if (error instanceof RefusedError || error instanceof NetError) return undefined;
        throw error;
      },
    );
    const { ofUser, ofAnonymous } = last;
    const isProof = difference && ofUser && ofUser.status < 400 && !mayBeRefusal(ofUser, difference, pages);
    if (isProof && ofAnonymous) return { url, difference, ofAnonymous };
    for (const link of ofUser ? linksOf(ofUser) : []) queue.set(link.href, queue.get(link.href) ?? link);
  }
  return undefined;
}

/** A failed attempt may leave its mark too, as "4 attempts left" beside the form or on the page that it ends on. */
function mayBeRefusal(
  ofUser: HttpResponse,
  { onlyFirst, onlySecond }: Difference,
  [landing]: readonly URL[],
): boolean {
  const { passwordField, phrases, numbers } = profileOf(ofUser);
  const addsOnlyText =
    onlySecond.size === 0 && [...onlyFirst].every((one) => phrases.has(one) || numbers.has(one));
  const isLanding = ofUser.url.href === landing?.href && ofUser.url.pathname !== '/';
  return (passwordField !== undefined && onlySecond.size === 0) || (isLanding && addsOnlyText);
}

/** Only links that are known by a plain name, since no crawl has yet judged the rest. */
export function linksOf(response: HttpResponse): URL[] {
  return pageOf(response, { redactor: new Redactor() }).links.flatMap(
    ({ url, use, text = '', scripted, asksFirst, isButton, labels = [] }) =>
      use === 'link' &&
      /\p{L}/u.test(text) &&
      !scripted &&
      !asksFirst &&
      !isButton &&
      !/\d|\?/.test(url.pathname + url.search) &&
      !destructionInLabels(labels)
        ? [url]
        : [],
  );
}
