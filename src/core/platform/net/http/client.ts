import type { Socket } from 'node:net';
import { NEVER_SENT } from '../../../shared/catalogue/writes.js';
import { ANONYMOUS, DEFAULT_IDENTITY } from '../../../shared/contracts/sign-in.js';
import { sleep } from '../../../shared/support/abort.js';
import { Credentials } from '../credentials.js';
import { createResolve } from '../dns.js';
import { NetError, type NetErrorKind, RefusedError } from '../errors.js';
import { destinationOf, type WebDestination } from '../host.js';
import { type HttpRequest, type HttpResponse, type ResponseHead, retryAfterMs } from '../http-message.js';
import type { HostPacing, Pacing } from '../pacing.js';
import { connectThrough, type HttpProxy } from '../proxy.js';
import type { Router } from '../router.js';
import { type Alpn, secure } from '../tls.js';
import type { Traffic } from '../traffic.js';
import type { PageLoad, PageLoads } from '../writes/page-loads.js';
import {
  mayLoadWithPage,
  type RequestClass,
  WithheldError,
  type WritePolicy,
  withheldOf,
} from '../writes/policy.js';
import { crossSiteCredentials } from './cross-site.js';
import { type ExchangeRequest, exchange } from './exchange.js';
import { headersFor, type ProbeCookies } from './headers.js';
import { OriginHealth } from './health.js';
import { type BrowserState, Identity, type IdentityDefinition, type SessionChannel } from './identity.js';
import { Transport } from './transport.js';
import { openWebSocket, type WebSocketClient } from './web-socket.js';

const ATTEMPTS: Partial<Record<NetErrorKind, number>> = { reset: 4, refused: 2, timeout: 2 };
const NEVER_CONNECTED: readonly NetErrorKind[] = ['dns', 'refused', 'unreachable', 'local'];
const ATTEMPTS_WHEN_BUSY = 4;
const MAX_PAUSE_MS = 120_000;

interface HttpClientOptions {
  router: Router;
  /** The first is the default. */
  identities: readonly IdentityDefinition[];
  signsInTogether?: boolean;
  pacing: Pacing;
  traffic: Traffic;
  policy: WritePolicy;
  pageLoads: PageLoads;
  onWrite?(write: WriteRecord): void;
  proxy?: HttpProxy;
  timeoutMs: number;
  signal: AbortSignal;
}

export interface SendOptions {
  /** By default every body is read. */
  wantsBody?: (head: ResponseHead) => boolean;
  /** Reading stops after this much of the body, which does not count as being cut. */
  firstBytes?: number;
  /** A redirect led here, so the name is resolved and checked anew. */
  redirected?: boolean;
  /** It is what a visitor would send, so the cookies that it gets join the scan's session. A probe's do not. */
  isVisit?: boolean;
  cookies?: ProbeCookies;
  pageLoad?: PageLoad;
  /** It is a guess, which is never worth a write, whatever the user has allowed. */
  isGuess?: boolean;
  /** It puts a form's own values back. */
  restores?: boolean;
  /** It only serves to compare with, and is no part of the check that a retest watches. */
  isControl?: boolean;
  /** The request is the handshake of this client's WebSocket. */
  webSocket?: WebSocketClient;
  /** Takes the place of the scan's signal. */
  signal?: AbortSignal;
}

/** A write that reached its target, or may have. */
export interface WriteRecord {
  request: HttpRequest;
  at: Date;
  status: number | null;
  restores: boolean;
}

interface AttemptOptions extends SendOptions {
  keepsCookies?(): boolean;
  isWrite?: boolean;
}

interface Route {
  destination: WebDestination;
  address: string;
}

interface Attempt {
  response: HttpResponse;
  failure: NetError | undefined;
}

export type Http = Pick<
  HttpClient,
  | 'get'
  | 'send'
  | 'classify'
  | 'hasIdentity'
  | 'sendsUserHeaders'
  | 'isSignedIn'
  | 'signIns'
  | 'cookieNamesFor'
  | 'isSessionProven'
  | 'credentialsFor'
  | 'cookiesFor'
  | 'hasUserHeader'
  | 'hasCrossSiteCredentials'
>;

/** HTTP through the gate. A redirect is returned, not followed: its destination is a new request. */
export class HttpClient {
  private readonly transport: Transport;
  private readonly identities: Identity[];
  private readonly first: Identity;
  private readonly health = new OriginHealth((url) => this.stillAnswers(url));
  /** Origins that asked for a longer pause than a scan waits, and until when. */
  private readonly barredUntil = new Map<string, number>();
  /** Connections outlast the scan's stop, for the requests that put a form's values back. */
  private readonly closing = new AbortController();

  constructor(private readonly options: HttpClientOptions) {
    this.identities = options.identities.map((definition) => new Identity(definition));
    this.first =
      this.identities[0] ?? new Identity({ name: DEFAULT_IDENTITY, credentials: new Credentials([]) });
    this.transport = new Transport((origin, alpn) => this.connect(origin, alpn), options.proxy);
  }

  /** Asks for a page as a visitor would. */
  get(url: URL, options?: SendOptions): Promise<HttpResponse> {
    return this.send({ url }, { isVisit: true, ...options });
  }

  /** Whether a request is a read or a write, and whether it would be sent. */
  classify(request: HttpRequest): RequestClass {
    return this.options.policy.classify(request, this.hasIdentity(request.url, request.as));
  }

  /** Throws `RefusedError` (`WithheldError` for a write), `NetError`, or the reason of the scan's stop. */
  async send(request: HttpRequest, options: SendOptions = {}): Promise<HttpResponse> {
    // Where a session holds is known only after its sign-in, and decides what is a write.
    if (request.as !== ANONYMOUS && this.identityOf(request.as).session?.generation === 0)
      await this.signIn(request.as);
    const { write, withheld } = this.classify(request);
    if (write === undefined) return this.sendInSession(request, options);

    // A connection cannot be replayed, and its address often holds a token.
    if (options.webSocket && options.pageLoad && !NEVER_SENT.includes(write))
      return this.sendInSession(request, options);

    if (options.pageLoad && mayLoadWithPage(write, this.hasIdentity(request.url, request.as))) {
      const whole = { isVisit: true, redirected: options.redirected };
      const send = (): Promise<HttpResponse> => this.sendInSession(request, whole);
      const response = await this.options.pageLoads.once(request, options.pageLoad, send);
      if (response) return response;
    }
    if (withheld || options.isGuess || options.pageLoad)
      throw new WithheldError(withheld ?? withheldOf(request, write));
    return this.sendInSession(request, { ...options, isWrite: true });
  }

  private async sendInSession(request: HttpRequest, options: AttemptOptions): Promise<HttpResponse> {
    const { as } = request;
    const { session } = this.identityOf(as);
    const { isVisit = false, cookies } = options;
    const isOutside =
      as === ANONYMOUS || request.swapsCredential || cookies?.isIsolated || !session?.covers(request.url);
    const response = await (isOutside || !session
      ? this.sendPatiently(request, options)
      : session.send(request, (own, mayKeep) =>
          this.sendPatiently(own, { ...options, keepsCookies: () => isVisit && mayKeep() }),
        ));
    cookies?.store.keep(response);
    return response;
  }

  /** Retries what is worth retrying. */
  private async sendPatiently(request: HttpRequest, options: AttemptOptions): Promise<HttpResponse> {
    const { url } = request;
    const route = await this.routeTo(url, options.redirected, options.signal);
    await this.health.assertUp(url);

    for (let attempt = 1; ; attempt++) {
      const wasMalformed = this.transport.isMalformed(url);
      try {
        const { response, failure } = await this.attempt(request, route, options);
        const isWorthRetrying = failure?.kind === 'reset' || (isBusy(response) && !this.isBarred(url));
        if (!isWorthRetrying || attempt >= ATTEMPTS_WHEN_BUSY) return response;
      } catch (error) {
        if (!(error instanceof NetError)) throw error;
        const deservesLenience = !wasMalformed && this.transport.isMalformed(url);
        if (!deservesLenience && attempt >= (ATTEMPTS[error.kind] ?? 1)) {
          this.health.noteFailure(url);
          throw error;
        }
      }
      await sleep(25 * 2 ** attempt, options.signal ?? this.options.signal);
    }
  }

  /** Whether requests to this URL carry headers of the user's. */
  sendsUserHeaders(url: URL, as?: string): boolean {
    return this.identityOf(as).headersFor(url).length > 0;
  }

  /** Whether the scan acts as a user there, and so has the rights to do harm with a mere link. */
  hasIdentity(url: URL, as?: string): boolean {
    return this.identityOf(as).isKnownAt(url);
  }

  /** Whether requests to this URL carry anything that could be a session. */
  isSignedIn(url: URL): boolean {
    return this.sendsUserHeaders(url) || this.first.cookies.keptFor(url).length > 0;
  }

  /** How often the first identity has signed in. */
  get signIns(): number {
    return this.first.session?.generation ?? 0;
  }

  /** The names of the cookies that the site itself has set for this URL, as during the sign-in. */
  cookieNamesFor(url: URL): string[] {
    return this.first.cookies.keptFor(url).map(({ key }) => key);
  }

  get isSessionProven(): boolean {
    return this.first.session?.isProven ?? false;
  }

  /** The values of the user's headers and of the site's cookies that requests to this URL carry. */
  credentialsFor(url: URL, as?: string): string[] {
    const identity = this.identityOf(as);
    return [...identity.headersFor(url), ...identity.cookies.keptFor(url)].map(({ value }) => value);
  }

  /** @param name In lower case. */
  hasUserHeader(url: URL, name: string): boolean {
    return this.first.headersFor(url).some((header) => header.name.toLowerCase() === name);
  }

  /** The cookies that requests to this URL carry, the user's own first. */
  cookiesFor(url: URL): { name: string; value: string; isHttpOnly: boolean }[] {
    const { cookies } = this.first;
    const own = this.first.headersFor(url).find(({ name }) => name.toLowerCase() === 'cookie');
    const hidden = cookies.keptFor(url).flatMap(({ key, httpOnly }) => (httpOnly ? key : []));
    return (cookies.headerFor(url, own?.value)?.split('; ') ?? []).flatMap((pair) => {
      const [, name, value = ''] = /^([^=]+)=(.*)$/.exec(pair) ?? [];
      return name === undefined ? [] : { name, value, isHttpOnly: hidden.includes(name) };
    });
  }

  /** Whether a browser in our place would add credentials to a form that another site posts here. */
  hasCrossSiteCredentials(url: URL): boolean {
    return crossSiteCredentials(this.first.headersFor(url), this.first.cookies.keptFor(url)).length > 0;
  }

  async browserStateOf(as?: string): Promise<BrowserState> {
    if (as === ANONYMOUS) return { cookies: [], origins: [] };
    await this.signIn(as);
    return this.identityOf(as).browserState;
  }

  /** Sends a page's request in its identity's name, so that the session sees the tokens in it. */
  fromPage(
    request: HttpRequest,
    send: (request: HttpRequest) => Promise<HttpResponse | undefined>,
  ): Promise<HttpResponse | undefined> {
    const session = request.as === ANONYMOUS ? undefined : this.identityOf(request.as).session;
    return session ? session.fromPage(request, send) : send(request);
  }

  channelOf(as: string): SessionChannel {
    const classify = (request: HttpRequest): RequestClass => this.options.policy.classify(request, true);
    const send = async (request: HttpRequest, options: AttemptOptions): Promise<HttpResponse> => {
      const { write } = classify(request);
      if (write) throw new WithheldError(withheldOf(request, write));
      const response = await this.sendPatiently({ ...request, as }, options);
      options.cookies?.store.keep(response);
      return response;
    };
    return {
      identity: this.identityOf(as),
      classify,
      send: (request) => send(request, { isVisit: true }),
      sendWithoutSession: (request, store) => send(request, { cookies: { store, isIsolated: true } }),
    };
  }

  /** One after another, so that a wrong password of any identity stops the scan at its start. */
  private async signIn(as: string | undefined): Promise<void> {
    for (const { session } of this.options.signsInTogether ? this.identities : [this.identityOf(as)])
      await session?.ready();
  }

  /** An anonymous request is classed as carefully as the first identity's, which it is compared with. */
  private identityOf(as: string | undefined): Identity {
    if (as === undefined || as === ANONYMOUS) return this.first;
    const identity = this.identities.find(({ name }) => name === as);
    if (!identity) throw new Error(`This scan has no identity "${as}"`);
    return identity;
  }

  close(): Promise<void> {
    this.closing.abort(new NetError('local', 'The scan is over'));
    return this.transport.close();
  }

  /** Throws unless the URL may be asked for. Each new connection is checked again. */
  private async routeTo(url: URL, recheck?: boolean, signal?: AbortSignal): Promise<Route> {
    const destination = destinationOf(url);
    const [address] = await this.options.router.route(destination, recheck, signal);
    return { destination, address };
  }

  private attempt(request: HttpRequest, route: Route, options: AttemptOptions): Promise<Attempt> {
    const place = this.options.pacing.enter(route.address, options.signal ?? this.options.signal);
    if (!place) return this.sendOnce(request, route, options);
    return place.then((leave) => this.sendOnce(request, route, options).finally(leave));
  }

  private async sendOnce(
    request: HttpRequest,
    { destination, address }: Route,
    options: AttemptOptions,
  ): Promise<Attempt> {
    const { url, as } = request;
    const identity = this.identityOf(as);
    const { wantsBody, firstBytes, isGuess, keepsCookies, isVisit, signal = this.options.signal } = options;
    const { traffic, timeoutMs } = this.options;
    if (this.isBarred(url))
      throw new NetError('unreachable', 'The server asked for a longer pause than a scan waits');
    const pacing = this.options.pacing.of(address);
    const ticket = await pacing.request(signal);

    const sentAt = performance.now();
    let elapsedMs = 0;
    const record: WriteRecord | undefined = options.isWrite
      ? { request, at: new Date(), status: null, restores: options.restores ?? false }
      : undefined;
    let hasLeft = true;
    const onHead = (head: ResponseHead): boolean => {
      elapsedMs = performance.now() - sentAt;
      if (record) record.status = head.status;
      ticket.done();
      if (as !== ANONYMOUS && (keepsCookies?.() ?? isVisit)) identity.cookies.keep(head);
      this.noteAnswer(head, pacing);
      return wantsBody?.(head) ?? true;
    };
    try {
      traffic.request(
        `${destination.scheme} ${request.method ?? 'GET'}`,
        destination.host,
        address,
        destination.port,
      );
      ticket.sent();
      const { headers, userHeaders } = headersFor(request, identity, options.cookies);
      // Fields are named and not spread, which here would cost V8 a new shape for every request.
      const {
        status,
        headers: replied,
        isHttp2,
        bytes,
        failure,
      } = await this.exchange(options.webSocket, {
        message: { url, method: request.method, headers, body: request.body, charset: request.charset },
        timeoutMs,
        signal,
        firstBytes,
        isGuess,
        onHead,
      });
      return {
        response: {
          url,
          status,
          headers: replied,
          isHttp2,
          request,
          elapsedMs,
          body: bytes,
          cut: failure?.message ?? null,
          userHeaders,
        },
        failure,
      };
    } catch (error) {
      // A refused connection costs the host nothing, and is no sign of load.
      if (error instanceof NetError && ['reset', 'timeout'].includes(error.kind))
        pacing.requests.noteOutcome(false);
      hasLeft = !(
        error instanceof RefusedError ||
        (error instanceof NetError && NEVER_CONNECTED.includes(error.kind))
      );
      throw error;
    } finally {
      ticket.done();
      if (record && hasLeft) this.options.onWrite?.(record);
    }
  }

  private async exchange(
    webSocket: WebSocketClient | undefined,
    request: ExchangeRequest,
  ): ReturnType<typeof exchange> {
    if (!webSocket) return exchange(this.transport, request);
    return openWebSocket(await this.connect(request.message.url, ['http/1.1'], true), webSocket, request);
  }

  private noteAnswer(head: ResponseHead, pacing: HostPacing): void {
    if (!isBusy(head)) {
      pacing.requests.noteOutcome(true);
      this.health.noteAnswer(head.url);
      return;
    }
    const pauseMs = retryAfterMs(head) ?? (head.status === 429 ? 1000 : 0);
    if (pauseMs > MAX_PAUSE_MS && head.status === 429)
      this.barredUntil.set(head.url.origin, Date.now() + pauseMs);
    pacing.requests.backOff(pauseMs > MAX_PAUSE_MS ? 0 : pauseMs);
  }

  private isBarred(url: URL): boolean {
    return this.barredUntil.size > 0 && (this.barredUntil.get(url.origin) ?? 0) > Date.now();
  }

  private async connect(origin: URL, alpn: Alpn[], needsTunnel = false): Promise<Socket> {
    const { router, identities, proxy, timeoutMs } = this.options;
    const { signal } = this.options.signal.aborted ? this.closing : this.options;
    const { scheme, host, port } = destinationOf(origin);
    const destination = { scheme, host, port };
    // A proxy's own name is this machine's business, not the scan's resolver's.
    const socket = await (proxy
      ? connectThrough(proxy, destination, { resolve: createResolve(null), timeoutMs, signal, needsTunnel })
      : router.connect(destination, timeoutMs, signal));
    return scheme === 'https'
      ? secure(socket, host, timeoutMs, signal, {
          certificate: identities[0]?.credentials.certificateFor(destination),
          alpn,
        })
      : socket;
  }

  private async stillAnswers(url: URL): Promise<boolean> {
    try {
      await this.attempt({ url }, await this.routeTo(url), { wantsBody: () => false });
      return true;
    } catch (error) {
      if (error instanceof NetError) return false;
      throw error;
    }
  }
}

function isBusy(head: ResponseHead): boolean {
  return head.status === 429 || head.status === 503;
}
