import type { Refusal } from '../../shared/contracts/observations.js';
import { ANONYMOUS } from '../../shared/contracts/sign-in.js';
import { AddressBook } from './address-book.js';
import { Browser } from './browser/browser.js';
import { BufferedSocket, type ReadOnlySocket } from './buffered-socket.js';
import { ConnectScanner } from './connect-scanner.js';
import type { Resolve } from './dns.js';
import { DnsClient } from './dns-query/client.js';
import { RefusedError } from './errors.js';
import { type Destination, destinationOf } from './host.js';
import { type Http, HttpClient } from './http/client.js';
import { CookieStore } from './http/cookies.js';
import type { WriteRecord } from './http/delivery.js';
import type { IdentityDefinition, SessionChannel } from './http/identity.js';
import { SIGN_IN } from './http/send-options.js';
import type { HttpRequest, HttpResponse } from './http-message.js';
import type { Ticket } from './pacer.js';
import { Pacing, type Rates } from './pacing.js';
import type { HttpProxy } from './proxy.js';
import { type Connection, Router } from './router.js';
import { denyLeadingInward, type Scope } from './scope.js';
import { socketBudget } from './socket-budget.js';
import { Traffic } from './traffic.js';
import { LinkFacts, type Notes } from './writes/link-facts.js';
import { PageLoads } from './writes/page-loads.js';
import { READS_ONLY, type WritePermission, WritePolicy } from './writes/policy.js';

export interface GateOptions {
  scope: Scope;
  /** Whom requests can be made as. The first is the default; with none, no credentials are sent. */
  identities: readonly IdentityDefinition[];
  /** The first request of any identity signs them all in. */
  signsInTogether?: boolean;
  rates: Rates;
  /** Requests and raw connections in flight to one address. By default, no limit. */
  concurrency?: number;
  resolve: Resolve;
  /** For DNS queries: `IP:PORT`, or null for the system's. */
  resolver: string | null;
  /** By default, only reads are sent. */
  permission?: WritePermission;
  /** Keeps what pages have shown of their links. */
  notes?: Notes;
  onWrite?(write: WriteRecord): void;
  /** For HTTP only. */
  proxy?: HttpProxy;
  /** The path of Chromium, if one may be used. */
  chromium?: string;
  /** The counters to continue, where a scan has more than one gate. */
  traffic?: Traffic;
  /** For one connection or one response. */
  timeoutMs: number;
  /** Ends everything that is under way. */
  signal: AbortSignal;
  /** Ends the traffic to one host sooner. */
  signalOf?(host: string): AbortSignal;
  /** For refusals that fail no request, such as a changed DNS answer. */
  onRefusal(refusal: Refusal): void;
}

/** The only way to a target. Whatever passes is in scope, a read or an allowed write, paced, counted, bounded and cancellable. */
export class Gate {
  readonly traffic: Traffic;
  readonly scope: Scope;
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
  readonly http: HttpClient;
  readonly dns: DnsClient;
  readonly links: LinkFacts;
  private readonly writes: { policy: WritePolicy; pageLoads: PageLoads };
  private readonly router: Router;
  private readonly pacing: Pacing;
  private readonly addressBook: AddressBook;
  /** By origin. */
  private readonly providers = new Map<string, HttpClient>();
  private startedBrowser: Browser | undefined;

  constructor(private readonly options: GateOptions) {
    this.traffic = options.traffic ?? new Traffic();
    this.scope = options.scope;
    this.timeoutMs = options.timeoutMs;
    this.signal = options.signal;
    this.addressBook = new AddressBook(options.resolve, options.onRefusal, options.signal);
    this.router = new Router(options.scope, this.addressBook, options.signalOf);
    this.pacing = new Pacing(options.rates, options.concurrency);
    this.links = new LinkFacts(options.notes);
    const policy = new WritePolicy(options.permission ?? READS_ONLY, this.links);
    this.writes = { policy, pageLoads: new PageLoads() };
    const shared = {
      ...options,
      ...this.writes,
      router: this.router,
      pacing: this.pacing,
      traffic: this.traffic,
    };
    this.http = new HttpClient(shared);
    this.dns = new DnsClient(shared);
  }

  /** The addresses of a host that may be contacted. Only the resolver is asked. */
  addressesOf(host: string): Promise<string[]> {
    return this.router.routeHost(host);
  }

  async connectScanner(host: string): Promise<ConnectScanner> {
    return new ConnectScanner(host, await this.router.routeHost(host), this.scope, this.pacing, this.traffic);
  }

  /** Opens a raw connection, which counts as one request, and closes it when `use` ends. */
  withSocket<Result>(
    destination: Destination,
    use: (socket: BufferedSocket) => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result> {
    return this.withConnection(destination, use, signal);
  }

  /** As `withSocket`, but nothing can be sent, so a printer's port is open to it too. */
  listen<Result>(
    destination: Destination,
    listening: (socket: ReadOnlySocket) => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result> {
    return this.withConnection({ ...destination, onlyListens: true }, listening, signal);
  }

  private async withConnection<Result>(
    destination: Connection,
    use: (socket: BufferedSocket) => Promise<Result>,
    signal: AbortSignal = this.options.signalOf?.(destination.host) ?? this.options.signal,
  ): Promise<Result> {
    const [address] = await this.router.route(destination);
    const leave = await this.pacing.enter(address, signal);
    let ticket: Ticket | undefined;
    let release: (() => void) | undefined;
    let buffered: BufferedSocket | undefined;
    try {
      ticket = await this.pacing.of(address).request(signal);
      release = await socketBudget.acquire(signal);
      this.traffic.request('probe', destination.host, address, destination.port);
      const startedAt = performance.now();
      const socket = await this.router.connect(destination, this.timeoutMs, signal);
      ticket.sent();
      buffered = new BufferedSocket(socket, destination.host, performance.now() - startedAt, signal);
      return await use(buffered);
    } finally {
      buffered?.close();
      release?.();
      ticket?.done();
      leave?.();
    }
  }

  /** Runs work with an empty cookie jar. A session keeps its cookies, so that the scan signs in only once. */
  async withFreshCookies<Result>(
    isSignedIn: boolean,
    work: (http: Http) => Promise<Result>,
  ): Promise<Result> {
    const identities = isSignedIn ? this.options.identities : [];
    if (identities.some(({ session }) => session)) return work(this.http);
    const http = this.clientOf(identities, this.router);
    try {
      return await work(http);
    } finally {
      await http.close();
    }
  }

  /**
   * Sends a request of a sign-in, with the cookies that it names. Only these may leave the scope, for an identity
   * provider, which gets none of the user's headers.
   * @param ledFrom Where the sign-in began, unless the user has named this origin too.
   */
  async sendToSignIn(channel: SessionChannel, request: HttpRequest, ledFrom?: URL): Promise<HttpResponse> {
    const { url, headers } = request;
    if (!this.scope.check(destinationOf(url))?.allowWith) {
      const given = channel.identity.givenHeadersFor(url).filter(({ name }) => /^cookie$/i.test(name));
      const cookie = [...given.map(({ value }) => value), headers?.cookie].filter(Boolean).join('; ');
      const own = {
        ...request,
        headers: { ...headers, ...(cookie && { cookie }) },
        purpose: 'sign-in',
      } as const;
      return channel.sendWithoutSession(own, new CookieStore());
    }
    if (ledFrom) {
      const [to = [], from = []] = await Promise.all(
        [url, ledFrom].map((one) => this.addressBook.addressesOf(destinationOf(one).host)),
      );
      const denial = denyLeadingInward(url, to, from);
      if (denial) throw new RefusedError(url.origin, denial);
    }
    const client =
      this.providers.get(url.origin) ??
      this.clientOf([], new Router(this.scope.ofProvider(url), this.addressBook));
    this.providers.set(url.origin, client);
    return client.send({ ...request, as: ANONYMOUS, purpose: 'sign-in' }, { sender: SIGN_IN });
  }

  private clientOf(identities: GateOptions['identities'], router: Router): HttpClient {
    const { pacing, traffic } = this;
    return new HttpClient({ ...this.options, ...this.writes, identities, router, pacing, traffic });
  }

  /** Started when its first tab is opened. */
  browser(): Browser {
    if (this.options.chromium === undefined) throw new Error('This scan has no browser');
    this.startedBrowser ??= new Browser(this.options.chromium, this.options.signal, this.http);
    return this.startedBrowser;
  }

  async close(): Promise<void> {
    this.dns.close();
    await Promise.all([
      this.startedBrowser?.close(),
      ...[this.http, ...this.providers.values()].map((http) => http.close()),
    ]);
  }
}

/** The gate without its HTTP client. */
export type RawGate = Omit<Gate, 'http'>;
