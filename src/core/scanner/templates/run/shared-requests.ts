import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { NetError } from '../../../platform/net/errors.js';
import type { SendOptions } from '../../../platform/net/http/send-options.js';
import type { HttpRequest, HttpResponse } from '../../../platform/net/http-message.js';
import { writtenHrefOf } from '../../../platform/net/written-url.js';
import { MEBIBYTE } from '../../../shared/catalogue/units.js';
import type { Requester } from '../../web/probing/requester.js';

const KEPT_BYTES = 8 * MEBIBYTE;
const KEPT_RESPONSES = 10_000;
const NO_BODY = Buffer.alloc(0);

export interface SharedOptions extends SendOptions {
  firstBytes: number;
  /** Asks the server for no more than `firstBytes`. */
  usesRange?: boolean;
  /** Only requests of the same round share a response. */
  round?: string;
}

interface Kept {
  /** Without its body. */
  response: HttpResponse;
  digest: string;
  /** How much was asked for, if that was less than the whole. */
  firstBytes: number;
}

/** Sends once what several templates ask for. Most bodies are a site's not-found page, which is kept once too. */
export class SharedRequests {
  private readonly kept = new LRUCache<string, Promise<Kept>>({ max: KEPT_RESPONSES });
  private readonly bodies = new LRUCache<string, Buffer>({
    maxSize: KEPT_BYTES,
    sizeCalculation: ({ length }) => length + 1,
  });

  constructor(private readonly requester: Requester) {}

  async send(request: HttpRequest, options: SharedOptions): Promise<HttpResponse> {
    const { method, url, headers, body, as } = request;
    const key = JSON.stringify([options.round, method, writtenHrefOf(url), headers, body, as]);
    for (let earlier = this.kept.get(key); earlier; ) {
      const known = await earlier.catch((error: unknown) => {
        // A refusal may have been for one template alone.
        if (error instanceof NetError) throw error;
      });
      const bytes = known && known.firstBytes >= options.firstBytes && this.bodies.get(known.digest);
      if (bytes) return { ...known.response, body: bytes };
      const later = this.kept.get(key);
      earlier = later === earlier ? undefined : later;
    }

    const sent = this.fetch(request, options);
    const kept = sent.then((response) => this.keep(response, options));
    kept.catch(() => {});
    this.kept.set(key, kept);
    return sent;
  }

  private async fetch(request: HttpRequest, { usesRange, ...options }: SharedOptions): Promise<HttpResponse> {
    if (!usesRange) return this.requester.ask(request, options);
    // A range of a compressed response could not be decoded.
    const range = { range: `bytes=0-${options.firstBytes - 1}`, 'accept-encoding': 'identity' };
    const response = await this.requester.ask(
      { ...request, headers: { ...request.headers, ...range } },
      options,
    );
    // The template did not ask for a range, and so expects the status of the whole file.
    return response.status === 206 ? { ...response, status: 200 } : response;
  }

  private keep(response: HttpResponse, { firstBytes }: SharedOptions): Kept {
    const digest = hash('sha1', response.body, 'base64');
    // A copy, since a body may be a view of a far larger buffer.
    if (!this.bodies.get(digest)) this.bodies.set(digest, Buffer.from(response.body));
    const isWhole = response.body.length < firstBytes && response.status !== 416;
    return { response: { ...response, body: NO_BODY }, digest, firstBytes: isWhole ? Infinity : firstBytes };
  }
}
