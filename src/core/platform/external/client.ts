import { LIMITS } from '../../shared/catalogue/limits.js';
import { Redactor } from '../../shared/redaction/redact.js';
import { onAbort, sleep, startDeadline } from '../../shared/support/abort.js';
import { plural } from '../../shared/support/text.js';
import { VERSION } from '../../shared/support/version.js';
import { secretsOf } from '../net/credentials.js';
import { createResolve, type Resolve } from '../net/dns.js';
import { NetError, toNetError } from '../net/errors.js';
import { destinationOf } from '../net/host.js';
import { followRedirects } from '../net/http/redirects.js';
import { headerValue, isRedirect, retryAfterMs } from '../net/http-message.js';
import { connectForHttp, type Trust } from './connect.js';
import { describeFailure, quote } from './describe-failure.js';
import { ExternalError, FinalError, ResponseTooLarge } from './errors.js';
import { type ExternalResponse, exchange, type Message } from './exchange.js';
import type { ExternalPolicy } from './policy.js';

// 529 is Anthropic's "overloaded".
const TRANSIENT_STATUSES = [408, 429, 500, 502, 503, 504, 529];

/** Cloudflare's statuses for a service behind it that is down or too slow. */
export function isProxyFault(status: number): boolean {
  return status >= 520 && status <= 524;
}

const RETRY_DEFAULTS = {
  /** For one attempt, from the look-up to the last byte. */
  timeoutMs: 30_000,
  attempts: 4,
  firstPauseMs: 500,
  /** The client gives up on a service that asks for a longer wait. */
  maxPauseMs: 60_000,
};

export interface ExternalService extends Partial<typeof RETRY_DEFAULTS>, Trust {
  /** For messages, as the start of a sentence. */
  name: string;
  baseUrl: string;
  /** Headers by lower-case name, which go to the origin of the base URL alone. */
  credentials?: Readonly<Record<string, string>>;
  /** Secrets that are sent in a body or a URL. They are protected like credentials. */
  secrets?: readonly string[];
  /** For a service whose failures are read by the caller. */
  isAnswer?(response: ExternalResponse): boolean;
  /** Overrides whether a failure is transient: some services throttle with 403, and some send 429 permanently. */
  isTransient?(response: ExternalResponse): boolean | undefined;
  /** For a service that has other ways than `Retry-After` to say how long to wait. */
  pauseAfter?(response: ExternalResponse): number | undefined;
}

export interface ExternalRequest extends Partial<Omit<Message, 'url'>> {
  /** Below the base URL, or a whole URL such as the link to a next page. */
  path: string;
  /** Of the decompressed response. */
  maxBytes?: number;
  signal: AbortSignal;
}

interface Failure {
  problem: string;
  isTransient: boolean;
  status?: number;
  askedPauseMs?: number;
}

/** The client for every service that is not a target. A request that timed out may have arrived, and is still retried. */
export class ExternalClient {
  /** Knows the service's credentials, for whatever else is quoted from its responses. */
  readonly redactor: Redactor;
  private readonly service: ExternalService & typeof RETRY_DEFAULTS;
  private readonly base: URL;

  constructor(
    service: ExternalService,
    private readonly policy: ExternalPolicy,
    private readonly resolve: Resolve = createResolve(null),
  ) {
    this.service = { ...RETRY_DEFAULTS, ...service };
    this.base = new URL(service.baseUrl.replace(/\/*$/, '/'));
    const credentials = Object.values(service.credentials ?? {});
    this.redactor = new Redactor([
      ...credentials.flatMap((value) => secretsOf({ name: 'authorization', value })),
      ...(service.secrets ?? []),
    ]);
  }

  /** Returns a 2xx or 304 response. Otherwise it throws an `ExternalError`, or the signal's reason. */
  async send(request: ExternalRequest): Promise<ExternalResponse> {
    const { name, attempts, firstPauseMs, maxPauseMs } = this.service;
    for (let attempt = 1; ; attempt++) {
      const outcome = await this.attempt(request);
      if (!('problem' in outcome)) return outcome;

      const { problem, isTransient, status, askedPauseMs = 0 } = outcome;
      const tries = attempt > 1 ? ` after ${plural(attempt, 'attempt')}` : '';
      const failure = `${name} at ${this.base.origin} failed${tries}. ${problem}`;
      if (!isTransient || attempt >= attempts) throw new ExternalError(failure, status, askedPauseMs);
      if (askedPauseMs > maxPauseMs) {
        throw new ExternalError(
          `${failure}; it asks for a wait of ${Math.ceil(askedPauseMs / 1000)} s`,
          status,
          askedPauseMs,
        );
      }
      const backoffMs = Math.min(firstPauseMs * 2 ** (attempt - 1), maxPauseMs);
      await sleep(Math.max(askedPauseMs, backoffMs * (0.5 + Math.random() / 2)), request.signal);
    }
  }

  private async attempt(request: ExternalRequest): Promise<ExternalResponse | Failure> {
    request.signal.throwIfAborted();
    const { timeoutMs } = this.service;
    const own = new AbortController();
    const stopListening = onAbort(request.signal, () => own.abort(request.signal.reason));
    const cancelDeadline = startDeadline(timeoutMs, () =>
      own.abort(new NetError('timeout', `It did not answer within ${timeoutMs / 1000} s`)),
    );
    try {
      const response = await this.follow({ ...request, signal: own.signal });
      const { status } = response;
      if ((status >= 200 && status < 300) || status === 304 || this.service.isAnswer?.(response))
        return response;
      return {
        problem: describeFailure(response, this.redactor),
        isTransient:
          this.service.isTransient?.(response) ??
          (TRANSIENT_STATUSES.includes(status) || isProxyFault(status)),
        status,
        askedPauseMs: this.service.pauseAfter?.(response) ?? retryAfterMs(response),
      };
    } catch (error) {
      request.signal.throwIfAborted();
      if (error instanceof ResponseTooLarge)
        throw new ResponseTooLarge(`${this.service.name} at ${this.base.origin} failed. ${error.message}`);
      if (error instanceof FinalError)
        return { problem: quote(error.message, this.redactor), isTransient: false };
      const { kind, message } = toNetError(own.signal.aborted ? own.signal.reason : error);
      return { problem: quote(message, this.redactor), isTransient: kind !== 'protocol' };
    } finally {
      cancelDeadline();
      stopListening();
    }
  }

  private async follow(request: ExternalRequest): Promise<ExternalResponse> {
    const { method = 'GET', body, maxBytes = LIMITS.bodyBytes, signal } = request;
    let isAtHome = true;
    const send = async (url: URL): Promise<ExternalResponse> => {
      // After a redirect to a foreign origin, no credentials are sent, even on a redirect back.
      isAtHome &&= url.origin === this.base.origin;
      const credentials = (isAtHome && this.service.credentials) || {};
      const { secrets = [], authority, pins } = this.service;
      const exposesCredentials =
        url.protocol === 'http:' && Object.keys(credentials).length + secrets.length > 0;
      const { resolve, policy } = this;
      const route = { resolve, policy, exposesCredentials, authority, pins, signal };
      const connection = await connectForHttp(destinationOf(url), route);

      const headers = { 'user-agent': `Parapet/${VERSION}`, 'accept-encoding': 'gzip', ...request.headers };
      const message = { url, method, headers: { ...headers, ...credentials }, body };
      return exchange(connection, message, maxBytes, signal);
    };
    const first = await send(webUrl(request.path.replace(/^\/+/, ''), this.base));
    const mayFollow = (_: URL, from: ExternalResponse): boolean => assertFollowable(from, method);
    const last = await followRedirects(first, { maxHops: LIMITS.redirects, mayFollow, send });
    if (isRedirect(last) && assertFollowable(last, method))
      throw new FinalError(`It redirects more than ${LIMITS.redirects} times`);
    return last;
  }
}

function assertFollowable(response: ExternalResponse, method: string): true {
  const next = webUrl(headerValue(response, 'location') ?? '', response.url);
  const isDowngrade = response.url.protocol === 'https:' && next.protocol === 'http:';
  // What is sent is as private as the credentials.
  const mayResend = next.origin === response.url.origin && [307, 308].includes(response.status);
  if (!isDowngrade && (method === 'GET' || mayResend)) return true;
  throw new FinalError(
    `It redirects to ${next.origin}${next.pathname}, which was not followed; check its base URL`,
  );
}

function webUrl(text: string, base: URL): URL {
  const url = URL.canParse(text, base.href) ? new URL(text, base) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw new FinalError('It points to a place that is no HTTP URL');
}
