import { NEVER_SENT } from '../../../shared/catalogue/writes.js';
import { ANONYMOUS } from '../../../shared/contracts/sign-in.js';
import type { HttpRequest, HttpResponse } from '../http-message.js';
import { replacingParameter } from '../query.js';
import type { PageLoads } from '../writes/page-loads.js';
import {
  mayLoadWithPage,
  type RequestClass,
  WithheldError,
  type WritePolicy,
  withheldOf,
} from '../writes/policy.js';
import { type AttemptOptions, Delivery, type DeliveryOptions } from './delivery.js';
import { Identities, type IdentitiesOptions } from './identities.js';
import type { SessionChannel } from './identity.js';
import type { Burst, SendOptions } from './send-options.js';
import { SIGN_IN } from './send-options.js';

interface HttpClientOptions extends DeliveryOptions, IdentitiesOptions {
  policy: WritePolicy;
  pageLoads: PageLoads;
}

export type Http = Pick<
  HttpClient,
  | 'get'
  | 'send'
  | 'sendBurst'
  | 'classify'
  | 'hasIdentity'
  | 'sendsUserHeaders'
  | 'isSignedIn'
  | 'signIns'
  | 'cookieNamesFor'
  | 'isSessionProven'
  | 'landing'
  | 'userParameterAt'
  | 'credentialsFor'
  | 'cookiesFor'
  | 'hasUserHeader'
  | 'hasCrossSiteCredentials'
>;

/** HTTP through the gate. A redirect is returned, not followed: its destination is a new request. */
export class HttpClient extends Identities {
  private readonly delivery: Delivery;

  constructor(private readonly options: HttpClientOptions) {
    super(options);
    this.delivery = new Delivery(options, this.identityOf(undefined));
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
    if (write === undefined) return await this.sendInSession(request, options);

    // A connection cannot be replayed, and its address often holds a token.
    if (options.webSocket && options.pageLoad && !NEVER_SENT.includes(write))
      return this.sendInSession(request, options);

    if (options.pageLoad && mayLoadWithPage(write, this.hasIdentity(request.url, request.as))) {
      const whole = { isVisit: true, redirected: options.redirected, sender: options.sender };
      const send = (): Promise<HttpResponse> => this.sendInSession(request, whole);
      const response = await this.options.pageLoads.once(request, options.pageLoad, send);
      if (response) return response;
    }
    if (withheld || options.isGuess || options.pageLoad)
      throw new WithheldError(withheld ?? withheldOf(request, write));
    return this.sendInSession(request, { ...options, isWrite: true });
  }

  /**
   * Asks for the status of guessed URLs of one origin, all at once. It sends only reads, and only where nothing limits
   * the pace. A session has to look at each response, so its requests are left out too.
   */
  sendBurst(urls: readonly URL[], options: SendOptions = {}): Promise<Burst> {
    const identity = this.identityOf(undefined);
    const { session } = identity;
    const isPlain = (url: URL): boolean =>
      (!session || (session.generation > 0 && !session.covers(url))) && !this.classify({ url }).write;
    return this.delivery.sendBurst(urls.filter(isPlain), identity, options);
  }

  private sendInSession(wanted: HttpRequest, options: AttemptOptions): Promise<HttpResponse> {
    const { as, url } = wanted;
    const { session } = this.identityOf(as);
    const { isVisit = false, cookies } = options;
    const isOutside =
      as === ANONYMOUS || wanted.swapsCredential || cookies?.isIsolated || !session?.covers(url);
    // Like a cookie, it goes with the session and only so, since failed sign-ins would lock the user out.
    const [name, user] = this.userParameterAt(url, as) ?? [];
    const request = name
      ? { ...wanted, url: replacingParameter(url, name, isOutside ? undefined : user) }
      : wanted;
    const sent =
      isOutside || !session
        ? this.deliver(request, options)
        : session.send(request, (own, mayKeep) =>
            this.deliver(own, { ...options, keepsCookies: () => isVisit && mayKeep() }),
          );
    if (!cookies) return sent;
    return sent.then((response) => {
      cookies.store.keep(response);
      return response;
    });
  }

  private deliver(request: HttpRequest, options: AttemptOptions): Promise<HttpResponse> {
    return this.delivery.send(request, this.identityOf(request.as), options);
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
      const response = await this.deliver({ ...request, as }, { ...options, sender: SIGN_IN });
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

  close(): Promise<void> {
    return this.delivery.close();
  }
}
