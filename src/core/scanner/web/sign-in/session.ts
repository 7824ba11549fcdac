import type { Header } from '../../../platform/net/credentials.js';
import { NetError } from '../../../platform/net/errors.js';
import { destinationOf } from '../../../platform/net/host.js';
import type { Session, SessionSend } from '../../../platform/net/http/session.js';
import { type HttpRequest, type HttpResponse, redirectOf } from '../../../platform/net/http-message.js';
import type { Pair } from '../../../platform/net/writes/parameters.js';
import { isStaticFile } from '../../../platform/net/writes/url-signs.js';
import type { Plan, PlannedIdentity } from '../../engine/plan.js';
import type { SessionHost } from '../../engine/services.js';
import { SignInError } from '../../engine/sign-in-error.js';
import { classify } from '../classifier/classify.js';
import { profileOf } from '../classifier/profile.js';
import type { Attempt } from './attempt.js';
import { signInAsClient } from './client-credentials.js';
import { OneTimeCodes } from './one-time-codes.js';
import { addressOf, type Candidates, callOf, Prover, type SignInProof } from './prove-sign-in.js';
import { signInWithState } from './saved-session.js';
import { SessionEnders } from './session-enders.js';
import { SessionHeaders } from './session-headers.js';
import { signInWithPassword } from './with-password.js';

const TRIES_OF_A_REQUEST = 8;
/** Some applications answer a lapsed session as they would an anonymous user, without a sign of it. */
const CHECK_EVERY_MS = 30_000;
/** A server may count a token's last second. */
const AFTER_EXPIRY_MS = 1000;
const MAX_LATER_PROOFS = 30;
const LOSSES_BEFORE_A_TRIAL = 2;

/** Signs an identity in, notices when the session is lost, renews it and repeats what was affected. */
export class SignInSession implements Session {
  /** A response to a request of an earlier sign-in says nothing of the present. */
  generation = 0;
  userParameter: Pair | undefined;
  landing: URL | undefined;
  private readonly targets: URL[];
  private readonly origins: Set<string>;
  private readonly headers: SessionHeaders;
  private attempt: Attempt | undefined;
  private underWay: Promise<unknown> | undefined;
  private proof: SignInProof | undefined;
  private failure: unknown;
  private checkedAt = 0;
  private readonly triedAsProof = new Set<string>();
  private readonly enders: SessionEnders;
  private readonly inFlight = new Set<Promise<HttpResponse>>();

  private constructor(
    private readonly identity: PlannedIdentity,
    private readonly plan: Plan,
    private readonly host: SessionHost,
  ) {
    const { login } = identity;
    this.targets = plan.targets
      .filter((target) => /^https?:\/\//.test(target))
      .map((target) => new URL(target));
    const isAtTarget = login && this.targets.some(({ origin }) => origin === new URL(login.url).origin);
    this.origins = new Set((isAtTarget ? [new URL(login.url)] : this.targets).map(({ origin }) => origin));
    this.headers = new SessionHeaders(host.onSecrets);
    this.enders = new SessionEnders(this.targets);
  }

  static of(identity: PlannedIdentity, plan: Plan, host: SessionHost): SignInSession | undefined {
    return identity.login || identity.storageState || identity.oauth2
      ? new SignInSession(identity, plan, host)
      : undefined;
  }

  get isProven(): boolean {
    return this.proof !== undefined;
  }

  /** What carries the session and what shows it, in words. */
  get summary(): string {
    const { identity } = this.current;
    const hasCookies = [...this.origins].some((origin) => identity.cookies.hasAnyFor(new URL(origin)));
    const carriers = [
      ...(hasCookies ? ['cookies'] : []),
      ...this.headers.names.map((name) => `the ${name} header`),
    ];
    const shown = this.proof
      ? `${this.proof.request.url.href} differs from what an anonymous user gets.`
      : 'The site gave a token, but no page is known yet that needs it.';
    return `The session travels in ${carriers.join(' and ') || "the browser's storage"}. ${shown}`;
  }

  covers(url: URL): boolean {
    return this.origins.has(url.origin);
  }

  headersFor(url: URL, method?: string): Header[] {
    return this.headers.for(url, method);
  }

  async ready(): Promise<void> {
    if (this.generation === 0 && !this.failure) await this.alone(() => this.signIn());
    while (this.underWay) await this.underWay;
    if (this.failure) throw this.failure;
  }

  async send(request: HttpRequest, sendItself: SessionSend): Promise<HttpResponse> {
    for (let tries = 1; tries <= TRIES_OF_A_REQUEST; tries++) {
      if (this.isCheckDue()) await this.alone(() => this.renewIfLost());
      await this.ready();
      if (tries === LOSSES_BEFORE_A_TRIAL + 1) {
        while (this.underWay) await this.underWay;
        await this.alone(() => this.tryAsEnder(request, sendItself));
        await this.ready();
      }
      this.enders.refuse(request);
      const generation = this.generation;
      // A response to a lost session may hand out a fresh, anonymous cookie, which must not replace ours.
      const sent = sendItself(request, () => generation === this.generation && !this.underWay);
      this.inFlight.add(sent);
      const response = await sent.finally(() => this.inFlight.delete(sent));
      const nonce = this.headers.digest?.takeNonce(response);
      if (nonce === 'stale' || (nonce && tries === 1)) continue;
      if (!this.proof) await this.tryAsProof(response);
      if (!this.looksSignedOut(response)) return response;
      if (generation === this.generation) await this.alone(() => this.renewIfLost());
      if (generation === this.generation) return response;
    }
    throw new NetError('protocol', 'The session was lost each time that this was asked for');
  }

  async fromPage(
    request: HttpRequest,
    send: (request: HttpRequest) => Promise<HttpResponse | undefined>,
  ): Promise<HttpResponse | undefined> {
    const { generation } = this;
    const stripped = this.headers.strip(request);
    const response = await send(stripped);
    if (response && generation === this.generation && !this.underWay) {
      this.headers.learn(stripped, response);
      if (this.headers.for(request.url).length > 0) this.origins.add(request.url.origin);
    }
    return response;
  }

  /** Runs one sign-in or check at a time. A concurrent caller waits for the one under way. */
  private alone(work: () => Promise<void>): Promise<unknown> {
    this.underWay ??= work().finally(() => {
      this.underWay = undefined;
    });
    return this.underWay;
  }

  /** Sends a request while no other goes out. It ends the session if that is lost then, and outlasts another request. */
  private async tryAsEnder(request: HttpRequest, sendItself: SessionSend): Promise<void> {
    const { proof, prover } = this;
    if (!proof || !this.enders.mayAdd(request) || this.current.classify(request).write) return;
    await Promise.allSettled(this.inFlight);
    if (await prover.isLost(proof)) await this.signIn();
    // Its failure is its own, and not that of the requests that wait.
    await Promise.allSettled([sendItself(request, () => false)]);
    if (!(await prover.isLost(proof))) return;
    await this.signIn();
    if ((await prover.holds(proof)) && (await prover.holds(proof))) this.enders.add(request);
  }

  private isCheckDue(): boolean {
    if (this.generation === 0 || this.failure) return false;
    const now = Date.now();
    if (this.identity.oauth2 && now > this.headers.expiresAt) return true;
    return now - this.checkedAt > CHECK_EVERY_MS || now > this.headers.expiresAt + AFTER_EXPIRY_MS;
  }

  private async renewIfLost(): Promise<void> {
    this.checkedAt = Date.now();
    const hasExpired = this.checkedAt > this.headers.expiresAt;
    // A new token costs a client one request, so it does not wait to be refused.
    const isLost =
      this.proof && !(hasExpired && this.identity.oauth2) ? await this.prover.isLost(this.proof) : hasExpired;
    if (isLost) await this.signIn();
    else if (this.checkedAt > this.headers.expiresAt + AFTER_EXPIRY_MS) this.headers.expiresAt = Infinity;
  }

  private async signIn(): Promise<void> {
    const { login, storageState, oauth2 } = this.identity;
    const attempt = this.current;
    attempt.isRenewal = this.generation > 0;
    this.headers.clear();
    try {
      if (login) await signInWithPassword(login, attempt);
      if (storageState) await signInWithState(storageState, attempt);
      if (oauth2) await signInAsClient(oauth2, attempt);
      this.checkedAt = Date.now();
      this.generation++;
    } catch (error) {
      // Whatever went wrong, the password may have been sent.
      const hasBrowserFailed = error instanceof NetError;
      this.failure = hasBrowserFailed ? new SignInError(login ? 'form' : 'session', error.message) : error;
      if (this.failure instanceof SignInError) this.host.onFailure(this.failure);
      throw this.failure;
    }
  }

  private get current(): Attempt {
    const gate = this.host.gate();
    const { login, name } = this.identity;
    this.attempt ??= {
      ...gate.http.channelOf(name),
      gate,
      targets: this.targets,
      hasBrowser: this.plan.browser !== 'off' && this.plan.browser !== null,
      isRenewal: false,
      headers: this.headers,
      codes: login?.totp ? new OneTimeCodes(login.totp, gate.signal) : undefined,
      origins: this.origins,
      providers: new Set(),
      form: undefined,
      redact: this.host.onSecrets,
      prove: (candidates) => this.prove(candidates),
    };
    return this.attempt;
  }

  private get prover(): Prover {
    const { login } = this.identity;
    const { gate, form } = this.current;
    const own = login ? [new URL('/', login.url), new URL(login.url)] : [];
    const isTried = (url: URL): boolean => this.covers(url) && !gate.scope.check(destinationOf(url));
    return new Prover(this.current, [...this.targets, ...own], isTried, form?.url);
  }

  private async prove(candidates: Candidates): Promise<boolean> {
    const { prover, proof } = this;
    if (proof && (await prover.holds(proof))) return true;
    const found = Object.keys(candidates).length > 0 ? await prover.find(candidates) : undefined;
    this.proof = found ?? proof;
    if (!found) return false;
    this.landing ??= addressOf(candidates.landing);
    const user = this.identity.login?.user;
    if (user) this.userParameter ??= await prover.userParameterOf(found, user);
    return true;
  }

  /** A session that only a token vouches for gets its proof from the first request that turns out to need it. */
  private async tryAsProof({ request, status, url }: HttpResponse): Promise<void> {
    const isCandidate = status === 200 && (request.method ?? 'GET') === 'GET' && !request.original;
    if (!isCandidate || isStaticFile(url) || this.current.classify(request).write) return;
    if (this.triedAsProof.size >= MAX_LATER_PROOFS || this.triedAsProof.has(url.pathname)) return;
    this.triedAsProof.add(url.pathname);
    const found = await this.prover.byRefusal(callOf(request));
    this.proof ??= found;
  }

  /** Only a hint: the proof is then requested again to decide. */
  private looksSignedOut(response: HttpResponse): boolean {
    const { proof } = this;
    const { form, providers } = this.current;
    const { method = 'GET', body } = response.request;
    const isProof =
      response.url.href === proof?.request.url.href && method === (proof.request.method ?? 'GET');
    if (isProof && body === proof.request.body && !proof.shows(response)) return true;
    const isLoginPage = (url: URL): boolean =>
      url.pathname === form?.url.pathname && url.search.includes(this.loginQuery);
    if (isLoginPage(response.url)) return false;
    const next = redirectOf(response);
    if (next && (isLoginPage(next) || providers.has(next.origin))) return true;
    const { is } = classify(response, { wall: proof?.ofAnonymous });
    if (is === 'sign-in-wall' || is === 'filter') return true;
    const field = form?.passwordField;
    return (
      field !== undefined &&
      response.body.includes(field) &&
      /password/i.test(response.body.toString('latin1', 0, 500_000)) &&
      profileOf(response).passwordField === field
    );
  }

  /** Where one script serves every page, the query names the sign-in. */
  private get loginQuery(): string {
    return /\?([^#]*)/.exec(this.identity.login?.url ?? '')?.[1] ?? '';
  }
}
