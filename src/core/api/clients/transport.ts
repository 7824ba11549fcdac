import { randomUUID } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import { Readable } from 'node:stream';
import { Agent, type Dispatcher, request } from 'undici';
import { baseUrlSchema } from '../../platform/settings/external-keys.js';
import { changesNothing, type Endpoint, requestOf } from '../../shared/contracts/api/index.js';
import { NEVER_ABORTS, sleep } from '../../shared/support/abort.js';
import { codeOf, messageOf, ParapetError } from '../../shared/support/errors.js';
import { validate } from '../../shared/support/validate.js';
import { VERSION } from '../../shared/support/version.js';
import type { CallOptions } from '../context.js';
import { ApiError, ConnectionError } from './errors.js';

const TRANSIENT_STATUSES = [502, 503, 504];
/** Nothing was sent, so even a write can be tried again. */
const NEVER_CONNECTED = ['ECONNREFUSED', 'EAI_AGAIN', 'UND_ERR_CONNECT_TIMEOUT'];
const FIRST_PAUSE_MS = 250;
/** How much longer than others a heavy call, or one that waits for a scan, may take. */
const SLOW_FACTOR = 60;
const MAX_ERROR_BYTES = 65_536;

export interface TransportOptions {
  /** Of the server, with its prefix if it has one. */
  baseUrl: string;
  /** For an ordinary call. By default 30 seconds. */
  timeoutMs?: number;
  /** Further attempts, where repeating is safe. By default 2. */
  retries?: number;
  /** Authorities to trust instead of the usual ones, in PEM. */
  ca?: string;
}

export type ServerResponse = Dispatcher.ResponseData;

/** Sends calls to one server. It follows no redirect, so that a token goes nowhere else. */
export class Transport {
  readonly baseUrl: string;
  private readonly agent: Agent;

  constructor(
    private readonly options: TransportOptions,
    private readonly errorLabel: string,
  ) {
    this.baseUrl = validate(baseUrlSchema, options.baseUrl, 'server').replace(/\/+$/, '');
    this.agent = new Agent({
      connect: { ca: options.ca, timeout: Math.min(10_000, options.timeoutMs ?? Infinity) },
    });
  }

  /** Returns a successful response, whose body the caller must read. */
  async send(
    endpoint: Endpoint,
    input: object,
    token: string | undefined,
    options: CallOptions,
  ): Promise<ServerResponse> {
    const { signal = NEVER_ABORTS } = options;
    const retries = endpoint.takesFiles ? 0 : (this.options.retries ?? 2);
    for (let attempt = 0; ; attempt++) {
      try {
        return await this.attempt(endpoint, input, token, options);
      } catch (error) {
        signal.throwIfAborted();
        const isTransient =
          error instanceof ApiError ? TRANSIENT_STATUSES.includes(error.status) : isConnectionFailure(error);
        const isSafe = changesNothing(endpoint) || NEVER_CONNECTED.includes(codeOf(error) ?? '');
        if (!isTransient || !isSafe || attempt >= retries) throw this.explain(error);
        await sleep(FIRST_PAUSE_MS * 2 ** attempt, signal);
      }
    }
  }

  explain(error: unknown): ParapetError {
    if (error instanceof ParapetError) return error;
    const isUntrusted = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(codeOf(error) ?? '');
    const advice = isUntrusted ? '; name a private authority in NODE_EXTRA_CA_CERTS' : '';
    return new ConnectionError(this.baseUrl, (messageOf(error) || codeOf(error)) + advice, error);
  }

  close(): Promise<void> {
    return this.agent.destroy();
  }

  private async attempt(
    endpoint: Endpoint,
    input: object,
    token: string | undefined,
    options: CallOptions,
  ): Promise<ServerResponse> {
    const { path, body } = requestOf(endpoint, input);
    const boundary = randomUUID();
    const isSlow = endpoint.isHeavy || endpoint.waits || endpoint.isLarge;
    const timeout = (this.options.timeoutMs ?? 30_000) * (isSlow ? SLOW_FACTOR : 1);
    const response = await request(this.baseUrl + path, {
      dispatcher: this.agent,
      method: endpoint.method,
      headers: {
        'user-agent': `Parapet/${VERSION}`,
        authorization: token && `Bearer ${token}`,
        'content-type': endpoint.takesFiles
          ? `multipart/form-data; boundary=${boundary}`
          : body && 'application/json',
      },
      body: endpoint.takesFiles ? Readable.from(multipartOf(boundary, options), { objectMode: false }) : body,
      headersTimeout: timeout,
      // An event stream sends a keep-alive every 15 seconds.
      bodyTimeout: endpoint.response === 'events' ? 45_000 : timeout,
      signal: options.signal,
    });
    if (response.statusCode < 300) return response;

    let text = '';
    for await (const chunk of response.body) {
      text += chunk;
      if (text.length > MAX_ERROR_BYTES) break;
    }
    throw new ApiError(this.errorLabel, response.statusCode, STATUS_CODES[response.statusCode] ?? '', text);
  }
}

function isConnectionFailure(error: unknown): boolean {
  return [...NEVER_CONNECTED, 'ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET'].includes(codeOf(error) ?? '');
}

async function* multipartOf(
  boundary: string,
  { files = [], onProgress }: CallOptions,
): AsyncGenerator<Buffer | string> {
  for (const { name, bytes, size } of files) {
    const quoted = name.replace(/["\\]/g, '\\$&').replace(/[\r\n]/g, ' ');
    yield `--${boundary}\r\nContent-Disposition: form-data; name="files"; filename="${quoted}"\r\n\r\n`;
    let bytesRead = 0;
    for await (const chunk of bytes) {
      bytesRead += chunk.length;
      onProgress?.({ name, bytesRead, size, records: 0 });
      yield chunk;
    }
    yield '\r\n';
  }
  yield `--${boundary}--\r\n`;
}
