import { NetError, RefusedError } from '../../../platform/net/errors.js';
import { CookieStore } from '../../../platform/net/http/cookies.js';
import type { SessionChannel } from '../../../platform/net/http/identity.js';
import { type HttpRequest, type HttpResponse, redirectOf } from '../../../platform/net/http-message.js';
import { queryOf, replacingParameter } from '../../../platform/net/query.js';
import type { Pair } from '../../../platform/net/writes/parameters.js';
import { destructionInLabels } from '../../../platform/net/writes/words.js';
import { Redactor } from '../../../shared/redaction/redact.js';
import { classify } from '../classifier/classify.js';
import { type Difference, isLikeFirst, isSamePage, tellApart } from '../classifier/compare.js';
import { profileOf } from '../classifier/profile.js';
import { newMarker } from '../pages/marker.js';
import { pageOf } from '../pages/page.js';

const MAX_PAGES_COMPARED = 12;
const MAX_CALLS_COMPARED = 12;
/** A page's other headers may hold tokens, which die with its session. */
const KEPT_HEADERS = ['accept', 'content-type', 'x-requested-with'];

/** A request that a signed-in user and an anonymous user get different responses to. */
export interface SignInProof {
  request: HttpRequest;
  /** Whether a response to it is the user's. */
  shows(response: HttpResponse): boolean;
  ofAnonymous: HttpResponse;
}

/** Where to look for a proof, before the targets. */
export interface Candidates {
  /** Reads that the application has made for data. */
  calls?: readonly HttpRequest[];
  /** The page that the sign-in ended on. */
  landing?: HttpResponse;
  pages?: readonly URL[];
}

/** A page's request, as it can be repeated in any session. */
export function callOf({ url, method, body, headers = {} }: HttpRequest): HttpRequest {
  const kept = Object.entries(headers).filter(([name]) => KEPT_HEADERS.includes(name));
  return { url, method, body, headers: Object.fromEntries(kept) };
}

/** The page that a form's own response shows has no address to ask for. */
export function addressOf(landing: HttpResponse | undefined): URL | undefined {
  return landing && landing.request.body === undefined ? (redirectOf(landing) ?? landing.url) : undefined;
}

/** Compares what an identity gets with what an anonymous user gets. What a site says of a sign-in is no proof of one. */
export class Prover {
  private readonly anonymousCookies = new CookieStore();

  constructor(
    private readonly channel: SessionChannel,
    private readonly usualPages: readonly URL[],
    private readonly mayTry: (url: URL) => boolean,
    private readonly formUrl: URL | undefined,
  ) {}

  async holds({ request, shows }: SignInProof): Promise<boolean> {
    const response = await unlessFailed(this.channel.send(request));
    return response !== undefined && shows(response);
  }

  /** An outage says nothing of the session. */
  async isLost({ request, shows }: SignInProof): Promise<boolean> {
    const response = await unlessFailed(this.channel.send(request));
    return response !== undefined && !shows(response) && classify(response).is !== 'outage';
  }

  async find({ calls = [], landing, pages = [] }: Candidates): Promise<SignInProof | undefined> {
    // The anonymous user loads the form too, to get the cookies that it gives to everyone.
    if (this.formUrl && this.mayTry(this.formUrl))
      await unlessFailed(this.asAnonymous({ url: this.formUrl }));
    const tried = calls.filter(({ url }) => this.mayTry(url)).slice(0, MAX_CALLS_COMPARED);
    for (const call of tried) {
      const proof = await this.byRefusal(call);
      if (proof) return proof;
    }
    const ended = addressOf(landing);
    const first = [...(ended ? [ended] : []), ...pages, ...this.usualPages].filter(this.mayTry);
    const ofPage = await this.amongPages(first, landing ? linksOf(landing) : []);
    if (ofPage) return ofPage;
    for (const call of tried) {
      const { proof } = await this.byDifference(call, []);
      if (proof) return proof;
    }
    return undefined;
  }

  /** The strongest proof, and one that outlasts any change of the content. */
  async byRefusal(request: HttpRequest): Promise<SignInProof | undefined> {
    const ofAnonymous = await unlessFailed(this.asAnonymous(request));
    if (!ofAnonymous || ![401, 403].includes(ofAnonymous.status)) return undefined;
    const shows = (response: HttpResponse): boolean =>
      ![401, 403].includes(response.status) && classify(response).is !== 'sign-in-wall';
    const ofUser = await unlessFailed(this.channel.send(request));
    return ofUser && ofUser.status < 500 && shows(ofUser) ? { request, shows, ofAnonymous } : undefined;
  }

  /** The parameter that holds the user's name, if another name there gets the sign-in form. It tries one, once. */
  async userParameterOf({ request, ofAnonymous }: SignInProof, user: string): Promise<Pair | undefined> {
    const pair = [...queryOf(request.url)].find(([, value]) => value === user);
    const { passwordField } = profileOf(ofAnonymous);
    if (!pair || passwordField === undefined) return undefined;
    const url = replacingParameter(request.url, pair[0], newMarker());
    const response = await unlessFailed(this.channel.send({ ...request, url }));
    if (response?.status !== ofAnonymous.status) return undefined;
    // With a success, the field might be that of a form for the account.
    const isSignIn =
      response.status >= 400
        ? profileOf(response).passwordField === passwordField
        : isSamePage(response, ofAnonymous);
    return isSignIn ? pair : undefined;
  }

  /** Looks among some pages, and then among those that they link to. */
  private async amongPages(pages: readonly URL[], linked: readonly URL[]): Promise<SignInProof | undefined> {
    const queue = new Map([...pages, ...linked].map((url) => [url.href, url]));
    let compared = 0;
    for (const url of queue.values()) {
      if (!this.mayTry(url)) continue;
      if (compared++ >= MAX_PAGES_COMPARED) return undefined;
      const { proof, ofUser } = await this.byDifference({ url }, pages);
      if (proof) return proof;
      for (const link of ofUser ? linksOf(ofUser) : []) queue.set(link.href, queue.get(link.href) ?? link);
    }
    return undefined;
  }

  private async byDifference(
    request: HttpRequest,
    pages: readonly URL[],
  ): Promise<{ proof?: SignInProof; ofUser?: HttpResponse }> {
    const last: { ofUser?: HttpResponse; ofAnonymous?: HttpResponse } = {};
    const keeping =
      (side: keyof typeof last, send: () => Promise<HttpResponse>) => async (): Promise<HttpResponse> => {
        last[side] = await send();
        return last[side];
      };
    const difference = await unlessFailed(
      tellApart(
        keeping('ofUser', () => this.channel.send(request)),
        keeping('ofAnonymous', () => this.asAnonymous(request)),
      ),
    );
    const { ofUser, ofAnonymous } = last;
    const isProof = difference && ofUser && ofUser.status < 400 && !mayBeRefusal(ofUser, difference, pages);
    if (!isProof || !ofAnonymous) return { ofUser };
    const shows = (response: HttpResponse): boolean =>
      isLikeFirst(response, difference) && response.status !== 401;
    return { proof: { request, shows, ofAnonymous } };
  }

  private asAnonymous(request: HttpRequest): Promise<HttpResponse> {
    return this.channel.sendWithoutSession(request, this.anonymousCookies);
  }
}

function unlessFailed<Result>(sending: Promise<Result>): Promise<Result | undefined> {
  return sending.catch((error: unknown) => {
    if (error instanceof RefusedError || error instanceof NetError) return undefined;
    throw error;
  });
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
function linksOf(response: HttpResponse): URL[] {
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
