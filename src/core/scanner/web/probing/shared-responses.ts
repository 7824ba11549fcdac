import { LRUCache } from 'lru-cache';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import type { Unit } from '../../engine/step.js';

const MAX_BODY_BYTES = 16 * 1024 * 1024;
const BYTES_BESIDE_A_BODY = 4096;
const MAX_VERDICTS = 20_000;

/** What the units that probe the same request need not each find out. Whatever has been dropped is asked again. */
export class SharedResponses {
  private static readonly byScan = new WeakMap<Unit['gate'], SharedResponses>();

  private readonly responses = new LRUCache<string, HttpResponse>({
    maxSize: MAX_BODY_BYTES,
    sizeCalculation: ({ body }) => body.length + BYTES_BESIDE_A_BODY,
  });
  private readonly underWay = new Map<string, Promise<HttpResponse>>();
  private readonly verdicts = new LRUCache<string, Promise<boolean>>({ max: MAX_VERDICTS });

  static of({ gate }: Unit): SharedResponses {
    const shared = SharedResponses.byScan.get(gate) ?? new SharedResponses();
    SharedResponses.byScan.set(gate, shared);
    return shared;
  }

  async response(key: string, send: () => Promise<HttpResponse>): Promise<HttpResponse> {
    const known = this.responses.get(key) ?? this.underWay.get(key);
    if (known) return known;
    const sent = send();
    this.underWay.set(key, sent);
    try {
      const response = await sent;
      // An outage passes, and must not be taken for the page by every later unit.
      if (response.status < 500 && response.status !== 429) this.responses.set(key, response);
      return response;
    } finally {
      this.underWay.delete(key);
    }
  }

  verdict(key: string, find: () => Promise<boolean>): Promise<boolean> {
    const verdict = this.verdicts.get(key) ?? find();
    this.verdicts.set(key, verdict);
    return verdict;
  }
}
