import { createHash } from 'node:crypto';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import { MEBIBYTE } from '../../../shared/catalogue/units.js';
import type { Unit } from '../../engine/step.js';
import type { RequestTemplate } from '../requests/request-template.js';

const MAX_BYTES = { large: 12 * MEBIBYTE, packed: 16 * MEBIBYTE, small: 4 * MEBIBYTE };
const BYTES_BESIDE_A_BODY = 2048;
const MAX_VERDICTS = 20_000;

/** What the units that probe the same request need not each find out. Whatever has been dropped is asked again. */
export class SharedResponses {
  private static readonly byScan = new WeakMap<Unit['notes'], SharedResponses>();

  /** Apart, so that large pages do not push out an API's many small responses. */
  private readonly large = cacheOf(MAX_BYTES.large, (response, key, reason) => {
    if (reason === 'evict' && !this.packed.has(key))
      this.packed.set(key, { ...response, body: deflateRawSync(response.body, { level: 1 }) });
  });
  /** Those that have left `large`, deflated, since a later check costs the target a whole page otherwise. */
  private readonly packed = cacheOf(MAX_BYTES.packed);
  private readonly small = cacheOf(MAX_BYTES.small);
  /** By origin and failure: how many requests that failed so were left unchanged by odd values. */
  readonly unreachable = new Map<string, number>();
  /** By parameter and how it is treated: the routes on which it gets every probe. */
  readonly probedRoutes = new Map<string, Set<string>>();
  readonly flawedParameters = new Set<string>();
  private readonly underWay = new Map<string, Promise<HttpResponse>>();
  private readonly verdicts = new LRUCache<string, Promise<boolean>>({ max: MAX_VERDICTS });

  private readonly controls = new LRUCache<string, { sentAt: number; lapse: Promise<string | undefined> }>({
    max: MAX_VERDICTS,
  });

  static of({ notes }: Pick<Unit, 'notes'>): SharedResponses {
    const shared = SharedResponses.byScan.get(notes) ?? new SharedResponses();
    SharedResponses.byScan.set(notes, shared);
    return shared;
  }

  get(key: string): HttpResponse | undefined {
    const known = this.small.get(key) ?? this.large.get(key);
    const packed = known ? undefined : this.packed.get(key);
    if (!packed) return known;
    const response = { ...packed, body: inflateRawSync(packed.body) };
    this.large.set(key, response);
    return response;
  }

  async response(key: string, send: () => Promise<HttpResponse>): Promise<HttpResponse> {
    const known = this.get(key) ?? this.underWay.get(key);
    if (known) return known;
    const sent = send();
    this.underWay.set(key, sent);
    try {
      const response = await sent;
      this.keep(key, response);
      return response;
    } finally {
      this.underWay.delete(key);
    }
  }

  keep(key: string, response: HttpResponse): void {
    // An outage passes, and must not be taken for the page by every later unit.
    if (response.status >= 500 || response.status === 429) return;
    for (const cache of [this.small, this.large, this.packed]) cache.delete(key);
    // A copy, which leaves the parsed profile of the original free to be collected.
    (response.body.length > BYTES_BESIDE_A_BODY ? this.large : this.small).set(key, { ...response });
  }

  /** One ordinary request stands for all the probes of that request which were answered before it was sent. */
  controlAfter(
    key: string,
    answeredAt: number,
    whyLapsed: () => Promise<string | undefined>,
  ): Promise<string | undefined> {
    const known = this.controls.get(key);
    if (known && known.sentAt > answeredAt) return known.lapse.catch(whyLapsed);
    const control = { sentAt: performance.now(), lapse: whyLapsed() };
    this.controls.set(key, control);
    return control.lapse;
  }

  verdict(key: string, find: () => Promise<boolean>): Promise<boolean> {
    const verdict = this.verdicts.get(key) ?? find();
    this.verdicts.set(key, verdict);
    return verdict;
  }
}

export function requestKeyOf(template: RequestTemplate): string {
  return createHash('sha256').update(JSON.stringify(template)).digest('base64');
}

function cacheOf(
  maxSize: number,
  dispose?: LRUCache.Disposer<string, HttpResponse>,
): LRUCache<string, HttpResponse> {
  return new LRUCache({ maxSize, dispose, sizeCalculation: ({ body }) => body.length + BYTES_BESIDE_A_BODY });
}
