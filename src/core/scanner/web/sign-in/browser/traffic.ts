import { getDomain } from 'tldts';
import type { PageRequest } from '../../../../platform/net/browser/sign-in-tab.js';
import { NetError, RefusedError } from '../../../../platform/net/errors.js';
import { destinationOf } from '../../../../platform/net/host.js';
import { type HttpRequest, type HttpResponse, redirectOf } from '../../../../platform/net/http-message.js';
import { isSameSiteRedirect } from '../../../../platform/net/scope.js';
import { hasSafeMethod } from '../../../../platform/net/writes/effect.js';
import { mayLoadWithPage } from '../../../../platform/net/writes/policy.js';
import { matcherOf } from '../../../../shared/redaction/spellings.js';
import { SIGN_IN_PATH } from '../../classifier/classify.js';
import type { Attempt } from '../attempt.js';

const MAX_REQUESTS = 3000;
const MAX_KEPT_BYTES = 64 * 1024;
const PROTOCOL_FIELDS = ['client_id', 'SAMLRequest', 'wtrealm', 'openid.mode'];
const DISCOVERY = /\/\.well-known\/(?:openid-configuration|oauth-authorization-server)/;

/** What is being done in the tab: a page loads, a control is tried or followed, or fields are sent. */
export type Activity = 'loading' | 'guessing' | 'entering' | 'submitting';

/** Decides what a sign-in's tab may send and where to, and keeps what came of it. */
export class SignInTraffic {
  activity: Activity = 'loading';
  /** How many requests that are no GET have left since the activity began. */
  submissions = 0;
  /** The response to the last request that carried what was typed. */
  verdict: HttpResponse | undefined;
  /** The application's responses in their order, without the bodies of scripts and styles. */
  readonly responses: { kind: PageRequest['kind']; response: HttpResponse }[] = [];
  /** Why a page could not be loaded, or what was typed could not be sent. */
  obstacle: string | undefined;
  /** Origins whose scripts or data the application asked for in vain. */
  readonly missed = new Set<string>();
  /** Where an OAuth flow that has begun must end. */
  returnsTo: URL | undefined;
  /** Answers for a page in place of the site. */
  standIn: HttpResponse | undefined;
  private page: URL;
  private redirectedTo: string | undefined;
  private typed: { secret: string; matcher: RegExp | undefined } | undefined;
  private count = 0;
  private hasGuessed = false;
  private hasBegunOAuth = false;
  private readonly submitted = new Map<string, Promise<HttpResponse | undefined>>();
  private readonly visited = new Set<string>();

  /** @param start The user has named it, so it may lie out of scope. */
  constructor(
    private readonly start: URL,
    private readonly attempt: Attempt,
  ) {
    this.page = start;
    this.visited.add(start.origin);
    if (!this.isOwn(start)) attempt.providers.add(start.origin);
  }

  /** @param secret What has been typed for this submission. */
  begin(activity: Activity, secret?: string): void {
    this.activity = activity;
    this.hasGuessed ||= activity === 'guessing';
    this.submissions = 0;
    this.obstacle = undefined;
    this.submitted.clear();
    if (activity === 'submitting') this.verdict = undefined;
    this.typed = secret === undefined ? undefined : { secret, matcher: matcherOf([secret]) };
  }

  /** Waits for the responses to what was submitted, however slow the check of a password is. */
  async answered(): Promise<void> {
    await Promise.all(this.submitted.values());
  }

  isOwn(url: URL): boolean {
    const { gate, targets } = this.attempt;
    const isInScope = !gate.scope.check(destinationOf(url))?.allowWith;
    return isInScope || targets.some((target) => isSameSiteRedirect(target, url));
  }

  readonly fetch = async (request: PageRequest): Promise<HttpResponse | undefined> => {
    const { url, kind } = request;
    if (kind === 'page' && this.standIn) return this.standIn;
    if (!/^https?:$/.test(url.protocol) || ++this.count > MAX_REQUESTS) return undefined;
    const isSubmission = this.isSubmission(request);
    const obstacle = this.obstacleTo(request, isSubmission);
    if (obstacle !== undefined) {
      if (kind === 'page' || isSubmission) this.obstacle ??= obstacle;
      else if (!this.isOwn(url)) this.missed.add(url.origin);
      return undefined;
    }
    if (!isSubmission && !this.isHarmless(request)) return undefined;
    if (!hasSafeMethod(request) || isSubmission) this.submissions++;
    if (!isSubmission) return this.send(request, false);

    // A page may repeat a refused request by itself.
    const key = `${url.href} ${request.body}`;
    const sending = this.submitted.get(key) ?? this.send(request, true);
    this.submitted.set(key, sending);
    const response = await sending;
    // After these redirects, the browser sends the same body on.
    const isTaken = response && response.status < 400 && ![307, 308].includes(response.status);
    if (isTaken && this.holdsTyped(request)) this.typed = undefined;
    return response;
  };

  private async send(request: PageRequest, isSubmission: boolean): Promise<HttpResponse | undefined> {
    const { url, kind } = request;
    try {
      const ledFrom = url.origin === this.start.origin ? undefined : this.start;
      const response = await this.attempt.gate.sendToSignIn(this.attempt, request, ledFrom);
      if (isSubmission) this.verdict = response;
      this.note(request, response);
      return response;
    } catch (error) {
      const isKnown = error instanceof NetError || error instanceof RefusedError;
      if (isKnown && (kind === 'page' || isSubmission)) this.obstacle ??= `${url.origin}: ${error.message}`;
      return undefined;
    }
  }

  /** A page may send the password hashed, so the first write after the submit counts too. */
  private isSubmission(request: PageRequest): boolean {
    const { method = 'GET', headers } = request;
    const mayCarry = ['POST', 'PUT'].includes(method) || /^basic /i.test(headers?.authorization ?? '');
    if (this.activity !== 'submitting' || !mayCarry) return false;
    return (this.submissions === 0 && this.mayPostTo(request)) || this.holdsTyped(request);
  }

  private holdsTyped({ body = '' }: HttpRequest): boolean {
    return this.typed?.matcher !== undefined && body.search(this.typed.matcher) >= 0;
  }

  /** Whether a page may send what was typed there: to a page of the sign-in, or by a script to its own API. */
  private mayPostTo({ url, kind }: PageRequest): boolean {
    if (this.visited.has(url.origin)) return true;
    const site = getDomain(url.hostname, { allowPrivateDomains: true });
    const isSameSite = site !== null && site === getDomain(this.page.hostname, { allowPrivateDomains: true });
    return kind === 'data' && (this.isOwn(url) || isSameSite);
  }

  /** Why a request may not go to its origin, if it may not. */
  private obstacleTo(request: PageRequest, isSubmission: boolean): string | undefined {
    const { url, kind } = request;
    const isOwn = this.isOwn(url);
    if (
      kind === 'page' &&
      this.typed &&
      [...url.searchParams.values()].includes(this.typed.secret) &&
      this.submissions === 0
    )
      return 'the form is not sent by POST';
    const isTyped =
      isSubmission ||
      (this.activity === 'submitting' &&
        this.submissions === 0 &&
        kind === 'page' &&
        !hasSafeMethod(request));
    if ((isTyped || !isOwn) && url.protocol === 'http:' && this.start.protocol === 'https:')
      return `the sign-in would go on at ${url.origin}, without TLS`;
    if (isTyped && !this.mayPostTo(request)) {
      const remedy = kind === 'data' ? `; allow it with --scope ${url.origin}` : '';
      return `the form would send the password to ${url.origin}, which --login-url does not name${remedy}`;
    }
    if (isOwn || isSubmission || this.attempt.providers.has(url.origin)) return undefined;

    const isAtProvider = this.attempt.providers.has(this.page.origin);
    const isAllowed =
      kind === 'page'
        ? isAtProvider || this.leadsToProvider(request)
        : (isAtProvider && (kind === 'code' || this.mayPostTo(request))) ||
          (this.activity === 'submitting' && request.method === 'OPTIONS' && this.mayPostTo(request)) ||
          (hasSafeMethod(request) && DISCOVERY.test(url.pathname));
    return isAllowed
      ? undefined
      : `the page leads to ${url.origin}, which shows no sign of an identity provider. If it is one, give its sign-in page as --login-url`;
  }

  /** A provider is told who asks, by its protocol or by the address to come back to. */
  private leadsToProvider({ url, body }: PageRequest): boolean {
    const fields = [...url.searchParams, ...new URLSearchParams(body)];
    const namesUs = fields.some(
      ([name, value]) => PROTOCOL_FIELDS.includes(name) || value.includes(`//${this.page.host}`),
    );
    const isRedirected = url.href === this.redirectedTo && SIGN_IN_PATH.test(url.pathname);
    // A link for sharing the page holds its address too.
    if (this.activity === 'guessing') return fields.some(([name]) => PROTOCOL_FIELDS.includes(name));
    return namesUs || isRedirected;
  }

  /** In the application, anything but the sign-in itself is held to what a page may send as it loads. */
  private isHarmless(request: PageRequest): boolean {
    const isSafe = hasSafeMethod(request);
    if (!this.isOwn(request.url)) return isSafe || this.activity !== 'guessing';
    const { write } = this.attempt.classify(request);
    if (write === undefined) return true;
    if (this.activity === 'guessing') return false;
    // The pages of a sign-in pass tokens on, and are named by verbs.
    const isStep = request.kind === 'page' && (isSafe || request.method === 'POST');
    if (isStep) return write !== 'sign-out' && write !== 'deletion';
    // An application may put off what a guessed control does until the user has signed in.
    return mayLoadWithPage(write, true) && (!this.hasGuessed || this.hasBegunOAuth);
  }

  private note({ url, kind }: PageRequest, response: HttpResponse): void {
    const isOwn = this.isOwn(url);
    if (isOwn) {
      const isKept = kind === 'page' || (kind === 'data' && response.body.length <= MAX_KEPT_BYTES);
      this.responses.push({ kind, response: isKept ? response : { ...response, body: Buffer.alloc(0) } });
    }
    if (kind !== 'page') return;
    const next = redirectOf(response);
    this.redirectedTo = next?.href;
    if (!isOwn) this.attempt.providers.add(url.origin);
    if (!next) this.page = url;
    this.visited.add(url.origin);
    this.hasBegunOAuth ||= url.searchParams.has('client_id');
    const returnsTo = url.searchParams.has('client_id') ? url.searchParams.get('redirect_uri') : null;
    if (returnsTo !== null && URL.canParse(returnsTo)) this.returnsTo ??= new URL(returnsTo);
    else if (url.origin === this.returnsTo?.origin && url.pathname === this.returnsTo.pathname)
      this.returnsTo = undefined;
  }
}
