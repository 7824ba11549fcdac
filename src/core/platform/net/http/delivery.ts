import type { Socket } from 'node:net';
import { ANONYMOUS } from '../../../shared/contracts/sign-in.js';
import { sleep, unlessAborted } from '../../../shared/support/abort.js';
import { createResolve } from '../dns.js';
import { NetError, type NetErrorKind, RefusedError, toNetError } from '../errors.js';
import { destinationOf, type WebDestination } from '../host.js';
import { type HttpRequest, type HttpResponse, type ResponseHead, retryAfterMs } from '../http-message.js';
import { FREE_TICKET } from '../pacer.js';
import type { HostPacing, Pacing } from '../pacing.js';
import { connectThrough, type HttpProxy } from '../proxy.js';
import type { Router } from '../router.js';
import { type Alpn, secure } from '../tls.js';
import type { Traffic } from '../traffic.js';
import { type ExchangeRequest, exchange, NO_BYTES } from './exchange.js';
import { headersFor, type Outgoing } from './headers.js';
import { OriginHealth } from './health.js';
import type { Identity, IdentityDefinition } from './identity.js';
import { Lulls } from './lulls.js';
import type { Burst, SendOptions } from './send-options.js';
import { Transport } from './transport.js';
import { openWebSocket, type WebSocketClient } from './web-socket.js';

const ATTEMPTS: Partial<Record<NetErrorKind, number>> = { reset: 4, refused: 2, timeout: 2 };
const NEVER_CONNECTED: readonly NetErrorKind[] = ['dns', 'refused', 'unreachable', 'local'];
const ATTEMPTS_WHEN_BUSY = 4;
const MAX_PAUSE_MS = 120_000;

export interface DeliveryOptions {
  router: Router;
  identities: readonly IdentityDefinition[];
  pacing: Pacing;
  traffic: Traffic;
  onWrite?(write: WriteRecord): void;
  proxy?: HttpProxy;
  timeoutMs: number;
  signal: AbortSignal;
}

/** A write that reached its target, or may have. */
export interface WriteRecord {
  request: HttpRequest;
  at: Date;
  status: number | null;
  restores: boolean;
}

export interface AttemptOptions extends SendOptions {
  keepsCookies?(): boolean;
  isWrite?: boolean;
}

interface Route {
  origin: string;
  destination: WebDestination;
  address: string;
}

interface Attempt {
  response: HttpResponse;
  failure: NetError | undefined;
}

/** Takes a request that may be sent to its target: in scope, paced, counted, and tried again where that helps. */
export class Delivery {
  private readonly transport: Transport;
  private readonly health = new OriginHealth((url) => this.stillAnswers(url));
  private readonly lulls = new Lulls();
  /** Origins that asked for a longer pause than a scan waits, and until when. */
  private readonly barredUntil = new Map<string, number>();
  /** Connections outlast the scan's stop, for the requests that put a form's values back. */
  private readonly closing = new AbortController();

  /** @param first Asks whether an origin still answers. */
  constructor(
    private readonly options: DeliveryOptions,
    private readonly first: Identity,
  ) {
    this.transport = new Transport((origin, alpn) => this.connect(origin, alpn), options.proxy);
  }

  /** Throws unless the URL may be asked for, which each new connection checks again. Retries what is worth retrying. */
  async send(request: HttpRequest, identity: Identity, options: AttemptOptions): Promise<HttpResponse> {
    const { url } = request;
    const { router } = this.options;
    const destination = destinationOf(url);
    // Each wait costs as much as the checks themselves, so there is none where the answer is at hand.
    const [address] =
      (!options.redirected && router.routeAtOnce(destination, options.signal)) ||
      (await router.route(destination, options.redirected, options.signal));
    const route = { origin: url.origin, destination, address };
    const isUp = this.health.assertUp(route.origin);
    if (isUp) await isUp;

    for (let attempt = 1; ; attempt++) {
      const wasMalformed = this.transport.isMalformed(url);
      try {
        const { response, failure } = await this.attempt(request, identity, route, options);
        const isWorthRetrying = failure?.kind === 'reset' || (isBusy(response) && !this.isBarred(url));
        if (!isWorthRetrying || attempt >= ATTEMPTS_WHEN_BUSY) return response;
      } catch (error) {
        if (!(error instanceof NetError)) throw error;
        const deservesLenience = !wasMalformed && this.transport.isMalformed(url);
        if (!deservesLenience && attempt >= (ATTEMPTS[error.kind] ?? 1)) {
          this.health.noteFailure(route.origin);
          throw error;
        }
      }
      await sleep(25 * 2 ** attempt, options.signal ?? this.options.signal);
    }
  }

  /** Leaves out what `send` would refuse or hold back, and repeats nothing. */
  async sendBurst(wanted: readonly URL[], identity: Identity, options: SendOptions): Promise<Burst> {
    const { router, pacing, traffic, timeoutMs, signal } = this.options;
    const burst: Burst = { statuses: new Map(), hasFailed: false };
    const { urls = [], address = '' } = router.routeTogether(wanted) ?? {};
    const [first] = urls;
    if (!first || pacing.isLimited || !pacing.of(address).isFree || this.isBarred(first)) return burst;

    const { origin } = first;
    const items = urls.map((url) => ({ url, outgoing: headersFor({ url }, identity) }));
    const sentAt = performance.now();
    const sent = this.transport.sendBurst(origin, {
      items,
      timeoutMs,
      signal,
      onHead: ({ url, outgoing }, status, headers) => {
        const [request, { userHeaders }] = [{ url }, outgoing];
        const elapsedMs = performance.now() - sentAt;
        const response = {
          url,
          status,
          headers,
          isHttp2: false,
          request,
          elapsedMs,
          body: NO_BYTES,
          cut: null,
          userHeaders,
        };
        traffic.exchanged?.({ request, outgoing, options, address, sentAt, response });
        if (burst.statuses.size === 0 || isBusy(response))
          this.noteAnswer(origin, response, pacing.of(address));
        burst.statuses.set(url, status);
      },
    });
    if (!sent) return burst;
    const { scheme, host, port } = destinationOf(first);
    traffic.request(`${scheme} GET`, host, address, port, items.length);
    await sent.catch((cause: unknown) => {
      burst.hasFailed = true;
      for (const { url, outgoing } of items.slice(burst.statuses.size))
        traffic.exchanged?.({
          request: { url },
          outgoing,
          options,
          address,
          sentAt,
          error: toNetError(cause),
        });
      // A server that skips a request gives each later one the answer to the next.
      burst.statuses.clear();
    });
    signal.throwIfAborted();
    return burst;
  }

  close(): Promise<void> {
    this.closing.abort(new NetError('local', 'The scan is over'));
    return this.transport.close();
  }

  private attempt(
    request: HttpRequest,
    identity: Identity,
    route: Route,
    options: AttemptOptions,
  ): Promise<Attempt> {
    const place = this.options.pacing.enter(route.address, options.signal ?? this.options.signal);
    if (!place) return this.sendOnce(request, identity, route, options);
    return place.then((leave) => this.sendOnce(request, identity, route, options).finally(leave));
  }

  private async sendOnce(
    request: HttpRequest,
    identity: Identity,
    { origin, destination, address }: Route,
    options: AttemptOptions,
  ): Promise<Attempt> {
    const { url, as } = request;
    const { wantsBody, firstBytes, keepsCookies, isVisit, signal = this.options.signal } = options;
    const { traffic, timeoutMs } = this.options;
    if (this.isBarred(url))
      throw new NetError('unreachable', 'The server asked for a longer pause than a scan waits');
    const lull = this.lulls.before(origin);
    if (lull) await unlessAborted(lull, signal);
    const pacing = this.options.pacing.of(address);
    const ticket = pacing.isFree ? FREE_TICKET : await pacing.request(signal);

    const sentAt = performance.now();
    const stopAwaiting = this.lulls.sent(origin, sentAt);
    let elapsedMs = 0;
    const record: WriteRecord | undefined = options.isWrite
      ? { request, at: new Date(), status: null, restores: options.restores ?? false }
      : undefined;
    let hasLeft = true;
    let outgoing: Outgoing | undefined;
    const onHead = (head: ResponseHead): boolean => {
      elapsedMs = performance.now() - sentAt;
      if (record) record.status = head.status;
      ticket.done();
      stopAwaiting();
      if (as !== ANONYMOUS && (keepsCookies?.() ?? isVisit)) identity.cookies.keep(head);
      this.noteAnswer(origin, head, pacing);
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
      outgoing = headersFor(request, identity, options.cookies);
      const { headers, userHeaders } = outgoing;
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
        onHead,
      });
      const response = {
        url,
        status,
        headers: replied,
        isHttp2,
        request,
        elapsedMs,
        body: bytes,
        cut: failure?.message ?? null,
        userHeaders,
      };
      traffic.exchanged?.({ request, outgoing, options, address, sentAt, response });
      return { response, failure };
    } catch (error) {
      if (outgoing && !(error instanceof RefusedError))
        traffic.exchanged?.({ request, outgoing, options, address, sentAt, error });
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
      stopAwaiting();
      if (record && hasLeft) this.options.onWrite?.(record);
    }
  }

  private exchange(
    webSocket: WebSocketClient | undefined,
    request: ExchangeRequest,
  ): ReturnType<typeof exchange> {
    if (!webSocket) return exchange(this.transport, request);
    return this.connect(request.message.url, ['http/1.1'], true).then((socket) =>
      openWebSocket(socket, webSocket, request),
    );
  }

  private noteAnswer(origin: string, head: ResponseHead, pacing: HostPacing): void {
    if (!isBusy(head)) {
      pacing.requests.noteOutcome(true);
      this.health.noteAnswer(origin, head.url);
      return;
    }
    const pauseMs = retryAfterMs(head) ?? (head.status === 429 ? 1000 : 0);
    if (pauseMs > MAX_PAUSE_MS && head.status === 429) this.barredUntil.set(origin, Date.now() + pauseMs);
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
      const destination = destinationOf(url);
      const [address] = await this.options.router.route(destination);
      await this.attempt(
        { url },
        this.first,
        { origin: url.origin, destination, address },
        { wantsBody: () => false },
      );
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
