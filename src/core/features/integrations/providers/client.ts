import * as z from 'zod';
import type { Actor } from '../../../access/accounts/actor.js';
import {
  ExternalClient,
  type ExternalRequest,
  type ExternalService,
} from '../../../platform/external/client.js';
import { fingerprintsIn, type Trust } from '../../../platform/external/connect.js';
import { ExternalError } from '../../../platform/external/errors.js';
import type { ExternalResponse } from '../../../platform/external/exchange.js';
import type { ExternalPolicy } from '../../../platform/external/policy.js';
import { policyFor } from '../../../platform/external/user-policy.js';
import type { Store } from '../../../platform/store/store.js';
import { PROVIDER_FIELDS, type ProviderSettings } from '../../../shared/catalogue/provider-fields.js';
import { PROVIDER_NAMES, type ProviderId } from '../../../shared/catalogue/providers.js';
import { parseJson } from '../../../shared/readers/parse-json.js';
import { tokensIn } from '../../../shared/redaction/shown-url.js';

const MAX_RESPONSE_BYTES = 32 * 1024 * 1024;

export type Call = Omit<ExternalRequest, 'signal'> &
  Pick<ExternalService, 'credentials' | 'isAnswer' | 'pauseAfter'> & {
    json?: unknown;
    form?: Record<string, string>;
  };

/** The client for one destination: its settings and secrets, under the address rules of whoever entered them. */
export class DestinationClient {
  private readonly tokens = new Map<string, { value: string; until: number }>();

  static async open(
    store: Store,
    provider: ProviderId,
    settings: ProviderSettings,
    { role }: Pick<Actor, 'role'>,
    signal: AbortSignal,
  ): Promise<DestinationClient> {
    return new DestinationClient(store, provider, settings, await policyFor(store.db, role), signal);
  }

  private constructor(
    readonly store: Store,
    private readonly provider: ProviderId,
    readonly settings: ProviderSettings,
    readonly policy: ExternalPolicy,
    readonly signal: AbortSignal,
  ) {}

  get name(): string {
    return PROVIDER_NAMES[this.provider];
  }

  get trust(): Trust {
    const canPin = PROVIDER_FIELDS[this.provider].some(({ kind }) => kind === 'fingerprints');
    const pins = canPin ? fingerprintsIn(this.setting('certificate_fingerprints')) : undefined;
    return { authority: this.settings.ca_certificate, pins };
  }

  /** Empty where it is not set. */
  setting(key: string): string {
    return this.settings[key] ?? '';
  }

  /** Makes one attempt. The outbox and the next sync do the retrying. */
  async request(
    baseUrl: string,
    { credentials, isAnswer, pauseAfter, json, form, ...request }: Call,
  ): Promise<ExternalResponse> {
    const secrets = [
      ...PROVIDER_FIELDS[this.provider].flatMap(
        ({ key, isSecret }) => (isSecret && this.settings[key]) || [],
      ),
      ...PROVIDER_FIELDS[this.provider].flatMap(({ key, kind }) =>
        kind === 'url' ? tokensIn(this.setting(key)) : [],
      ),
      ...[...this.tokens.values()].map(({ value }) => value),
    ];
    const service = { name: this.name, baseUrl, credentials, isAnswer, pauseAfter, secrets, attempts: 1 };
    const body = form ? new URLSearchParams(form).toString() : (request.body ?? JSON.stringify(json));
    const type = form ? 'application/x-www-form-urlencoded' : 'application/json';
    return new ExternalClient({ ...service, ...this.trust }, this.policy).send({
      method: body === undefined ? 'GET' : 'POST',
      maxBytes: MAX_RESPONSE_BYTES,
      ...request,
      body,
      headers: {
        accept: 'application/json',
        ...(body !== undefined && { 'content-type': type }),
        ...request.headers,
      },
      signal: this.signal,
    });
  }

  async read<Value>(schema: z.ZodType<Value>, baseUrl: string, call: Call): Promise<Value> {
    return this.parse(schema, (await this.request(baseUrl, call)).body.toString());
  }

  /** A sign-in page with status 200 is a failure, not an empty result. */
  parse<Value>(schema: z.ZodType<Value>, text: string): Value {
    const result = schema.safeParse(parseJson(text));
    if (result.success) return result.data;
    throw new ExternalError(`The response is not one that ${this.name} gives. Check the URL and its port.`);
  }

  /** An access token, which is kept until shortly before it expires. */
  async token(purpose: string, obtain: () => Promise<{ value: string; seconds: number }>): Promise<string> {
    const kept = this.tokens.get(purpose);
    if (kept && kept.until > Date.now()) return kept.value;
    const { value, seconds } = await obtain();
    this.tokens.set(purpose, { value, until: Date.now() + (seconds - 60) * 1000 });
    return value;
  }

  /** The header for an OAuth 2 access token. */
  async bearer(
    purpose: string,
    tokenUrl: string,
    form: Record<string, string>,
  ): Promise<Record<string, string>> {
    const token = await this.token(purpose, async () => {
      const grant = await this.read(grantSchema, tokenUrl, { path: tokenUrl, form });
      return { value: grant.access_token, seconds: grant.expires_in };
    });
    return { authorization: `Bearer ${token}` };
  }
}

const grantSchema = z.object({ access_token: z.string(), expires_in: z.coerce.number().catch(600) });
