import type * as z from 'zod';
import { parseJson } from '../../shared/readers/parse-json.js';
import { sleep } from '../../shared/support/abort.js';
import { classifyAddress, isAddress } from '../net/address.js';
import { createResolve } from '../net/dns.js';
import { hostOf } from '../net/host.js';
import { ExternalClient, type ExternalRequest, type ExternalService } from './client.js';
import { ExternalError } from './errors.js';
import type { ExternalResponse } from './exchange.js';
import type { ExternalPolicy } from './policy.js';
import { isPrivateHost, isPrivateName, isTestName } from './private-names.js';
import { PUBLIC_SOURCES, type PublicSource, type SourceId } from './source-list.js';

export const PRIVATE_SUBJECT = 'Private names and addresses are never sent to a public source';
export const OFFLINE = 'Public sources are not asked with --offline';

/** What a scan's plan says of public sources. */
interface SourcePlan extends Omit<ExternalPolicy, 'allowList'> {
  /** Base URLs that replace the usual ones. */
  sources: Partial<Record<SourceId, string>>;
  isPractice: boolean;
  resolver: string | null;
}

/** By base URL, for every scan of this process: when the next call may be made. */
const nextCalls = new Map<string, number>();

/** An external client that keeps to its source's rate limit. */
export class SourceClient extends ExternalClient {
  readonly baseUrl: string;
  private readonly name: string;

  constructor(
    service: ExternalService,
    private readonly ownPolicy: ExternalPolicy,
    private readonly pauseMs: number,
  ) {
    // A retry keeps to the rate limit too. Its pause is at least half of this.
    super(pauseMs > 0 ? { firstPauseMs: 2 * pauseMs, ...service } : service, ownPolicy);
    this.name = service.name;
    this.baseUrl = service.baseUrl.replace(/\/+$/, '');
  }

  override async send(request: ExternalRequest): Promise<ExternalResponse> {
    const turn = Math.max(performance.now(), nextCalls.get(this.baseUrl) ?? 0);
    nextCalls.set(this.baseUrl, turn + this.pauseMs);
    await sleep(turn - performance.now(), request.signal);
    return super.send(request);
  }

  /** An error page with status 200 is a failure, not an empty result. */
  parse<Value>(schema: z.ZodType<Value>, text: string): Value {
    const result = schema.safeParse(parseJson(text));
    if (result.success) return result.data;
    const kind = /^\s*</.test(text) ? 'a web page' : 'something else';
    throw new ExternalError(
      `${this.name} at ${new URL(this.baseUrl).origin} failed. It sent ${kind} in place of its data`,
    );
  }

  /** A service that this one refers to, under the same rules. */
  referral(service: ExternalService): SourceClient {
    return new SourceClient(service, this.ownPolicy, this.pauseMs);
  }
}

/**
 * The client for querying a source about one name or address, or the reason why it is skipped. A name reserved for
 * tests may go to a mock on loopback, and from there to no public address.
 */
export async function openSource(
  id: SourceId,
  subject: string,
  { plan, signal }: { plan: SourcePlan; signal: AbortSignal },
  service: Partial<Omit<ExternalService, 'baseUrl'>> = {},
): Promise<SourceClient | { skipped: string }> {
  const { pauseMs, ...source }: PublicSource = PUBLIC_SOURCES[id];
  const baseUrl = plan.sources[id] ?? source.baseUrl;
  const host = hostOf(baseUrl);
  const isMock = isAddress(host) && classifyAddress(host) === 'loopback';
  const isTest = isMock && isTestName(subject);

  if (plan.isPractice || (!isTest && isPrivateName(subject))) return { skipped: PRIVATE_SUBJECT };
  if (plan.isOffline && !isPrivateName(host)) return { skipped: OFFLINE };
  if (!isTest && (await isPrivateHost(subject, createResolve(plan.resolver), signal)))
    return { skipped: PRIVATE_SUBJECT };

  const policy = { allowRestricted: plan.allowRestricted, isOffline: plan.isOffline || isTest };
  return new SourceClient({ ...source, ...service, baseUrl }, policy, isMock ? 0 : pauseMs);
}
