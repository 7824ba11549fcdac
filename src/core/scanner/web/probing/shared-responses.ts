import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import type { Unit } from '../../engine/step.js';
import type { RequestTemplate } from '../requests/request-template.js';

const MAX_BYTES = { large: 24 * 1024 * 1024, small: 4 * 1024 * 1024 };
const BYTES_BESIDE_A_BODY = 2048;
const MAX_VERDICTS = 20_000;

/** What the units that probe the same request need not each find out. Whatever has been dropped is asked again. */
export class SharedResponses {
  private static readonly byScan = new WeakMap<Unit['gate'], SharedResponses>();

  /** Apart, so that large pages do not push out an API's many small responses. */
  private readonly large = cacheOf(MAX_BYTES.large);
  private readonly small = cacheOf(MAX_BYTES.small);
  /** By origin and failure: how many requests that failed so were left unchanged by odd values. */
  readonly unreachable = new Map<string, number>();
  private readonly underWay = new Map<string, Promise<HttpResponse>>();
  private readonly verdicts = new LRUCache<string, Promise<boolean>>({ max: MAX_VERDICTS });

  static of({ gate }: Unit): SharedResponses {
    const shared = SharedResponses.byScan.get(gate) ?? new SharedResponses();
    SharedResponses.byScan.set(gate, shared);
    return shared;
  }

  async response(key: string, send: () => Promise<HttpResponse>): Promise<HttpResponse> {
    const known = this.small.get(key) ?? this.large.get(key) ?? this.underWay.get(key);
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
    // A copy, which leaves the parsed profile of the original free to be collected.
    (response.body.length > BYTES_BESIDE_A_BODY ? this.large : this.small).set(key, { ...response });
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

function cacheOf(maxSize: number): LRUCache<string, HttpResponse> {
  return new LRUCache({ maxSize, sizeCalculation: ({ body }) => body.length + BYTES_BESIDE_A_BODY });
}
