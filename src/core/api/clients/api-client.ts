import { unescape as percentDecode } from 'node:querystring';
import { setTimeout as delay } from 'node:timers/promises';
import { SESSION_CHECK_MS } from '../../shared/catalogue/rate-limits.js';
import type { Grant } from '../../shared/contracts/account.js';
import {
  type CallName,
  type Download,
  type Endpoint,
  endpointOf,
  type InputOf,
  type ResponseOf,
} from '../../shared/contracts/api/index.js';
import { parseJson } from '../../shared/readers/parse-json.js';
import { isErrorOfKind, ParapetError } from '../../shared/support/errors.js';
import { safeFileName } from '../../shared/support/text.js';
import type { Api, CallOptions } from '../context.js';
import { UNEXPECTED_RESPONSE } from './errors.js';
import { followEvents } from './events.js';
import { type ServerResponse, Transport, type TransportOptions } from './transport.js';

/** Time for another process that refreshed first to save its new tokens. */
const REFRESH_RACE_MS = 500;

export type SessionTokens = Pick<Grant, 'access_token' | 'refresh_token' | 'expires_at'>;

/** Where a sign-in is kept. Several processes may share it. */
export interface SessionStore {
  load(): Promise<SessionTokens | undefined> | SessionTokens | undefined;
  save(tokens: SessionTokens): Promise<void> | void;
}

export interface ClientOptions extends TransportOptions {
  /** An API token. */
  token?: string;
  /** By default, what `signIn` gives is kept in memory. */
  session?: SessionStore;
}

/** Makes any call of the contracts on a server, and keeps its session fresh. */
export class ApiClient implements Api {
  private readonly transport: Transport;
  private readonly token: string | undefined;
  private readonly session: SessionStore;
  private refreshing: Promise<SessionTokens> | undefined;

  constructor(options: ClientOptions, errorLabel = 'API Error') {
    this.transport = new Transport(options, errorLabel);
    this.token = options.token;
    this.session = options.session ?? sessionInMemory();
  }

  async call<Name extends CallName>(
    name: Name,
    input: InputOf<Name>,
    options: CallOptions = {},
  ): Promise<ResponseOf<Name>> {
    const endpoint = endpointOf(name);
    const response = await this.send(endpoint, input, options);
    if (endpoint.response === 'file') return downloadOf(response) as ResponseOf<Name>;
    if (endpoint.response !== 'events') return (await this.read(endpoint, response)) as ResponseOf<Name>;
    const reconnect = (after: number | undefined): Promise<ServerResponse> =>
      this.send(endpoint, after === undefined ? input : { ...input, after }, options);
    return followEvents(response, reconnect, options.signal) as AsyncIterable<unknown> as ResponseOf<Name>;
  }

  /** @param code Of an authenticator, or a recovery code. */
  async signIn(email: string, password: string, code?: string): Promise<Grant> {
    const grant = await this.call('signIn', { email, password, code });
    await this.session.save(grant);
    return grant;
  }

  close(): Promise<void> {
    return this.transport.close();
  }

  private async send(endpoint: Endpoint, input: object, options: CallOptions): Promise<ServerResponse> {
    let tokens =
      this.token === undefined && endpoint.access !== 'public' ? await this.session.load() : undefined;
    if (tokens && Date.parse(tokens.expires_at) - Date.now() < SESSION_CHECK_MS)
      tokens = await this.refresh(tokens);
    try {
      return await this.transport.send(
        endpoint,
        input,
        this.token ?? tokens?.access_token ?? undefined,
        options,
      );
    } catch (error) {
      // A call that failed authentication did nothing, and can be retried unless its files were consumed.
      if (!tokens || !isErrorOfKind(error, 'unauthenticated') || endpoint.takesFiles) throw error;
      return this.transport.send(
        endpoint,
        input,
        (await this.refresh(tokens)).access_token ?? undefined,
        options,
      );
    }
  }

  private refresh(stale: SessionTokens): Promise<SessionTokens> {
    this.refreshing ??= this.exchange(stale).finally(() => {
      this.refreshing = undefined;
    });
    return this.refreshing;
  }

  private async exchange({ refresh_token }: SessionTokens): Promise<SessionTokens> {
    const newer = async (): Promise<SessionTokens | undefined> => {
      const stored = await this.session.load();
      return stored?.refresh_token === refresh_token ? undefined : stored;
    };
    const rivals = await newer();
    if (rivals) return rivals;
    try {
      const grant = await this.call('signIn', {
        grant_type: 'refresh_token',
        refresh_token: refresh_token ?? '',
      });
      await this.session.save(grant);
      return grant;
    } catch (error) {
      if (!isErrorOfKind(error, 'unauthenticated')) throw error;
      return (await delay(REFRESH_RACE_MS).then(newer)) ?? Promise.reject(error);
    }
  }

  /** Returns the body unchanged, with any fields that a newer server has added. */
  private async read({ response: schema }: Endpoint, { body }: ServerResponse): Promise<unknown> {
    const value = parseJson(
      await body.text().catch((error: unknown) => Promise.reject(this.transport.explain(error))),
    );
    if (typeof schema === 'string' || schema.safeParse(value).success) return value;
    throw new ParapetError(
      `${UNEXPECTED_RESPONSE} (${this.transport.baseUrl}). Check that this is the address of a Parapet server.`,
      'unavailable',
    );
  }
}

function sessionInMemory(): SessionStore {
  let held: SessionTokens | undefined;
  return {
    load: () => held,
    save(tokens) {
      held = tokens;
    },
  };
}

function downloadOf({ headers, body }: ServerResponse): Download {
  const escaped = /filename\*=UTF-8''([^;]+)/.exec(String(headers['content-disposition']))?.[1] ?? '';
  const [mediaType = ''] = String(headers['content-type']).split(';');
  return { name: safeFileName(percentDecode(escaped)), mediaType, content: body };
}
