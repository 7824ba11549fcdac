import { MEBIBYTE } from '../../../shared/catalogue/units.js';
import type { HttpRequest, HttpResponse } from '../http-message.js';

const MAX_REQUESTS = 10_000;
const MAX_KEPT_BYTES = 32 * MEBIBYTE;

/** A request that a page makes by itself while it loads. */
export interface PageLoad {
  /** Identifies the request within its page, so that a second load matches it despite a new time stamp. */
  slot?: string;
  /** The page was opened with a probe, which must not be sent on in a write. */
  replaysOnly?: boolean;
}

/** Lets what a page sends by itself out once, and answers its later loads with the same response. */
export class PageLoads {
  private readonly responses = new Map<string, Promise<HttpResponse | undefined>>();
  private keptBytes = 0;

  /** Gives undefined where it is not to be sent, and no response was kept. */
  async once(
    { method = 'GET', url, body = '', as = '' }: HttpRequest,
    { slot, replaysOnly }: PageLoad,
    send: () => Promise<HttpResponse>,
  ): Promise<HttpResponse | undefined> {
    const keys = [`${method} ${url.href} ${body}`, ...(slot === undefined ? [] : [slot])].map(
      (key) => `${as} ${key}`,
    );
    const earlier = keys.map((key) => this.responses.get(key)).find(Boolean);
    if (earlier || replaysOnly || this.responses.size >= MAX_REQUESTS) return earlier;

    const sent = send();
    const kept = sent.then(
      (response) => {
        this.keptBytes += response.body.length;
        return this.keptBytes <= MAX_KEPT_BYTES ? response : undefined;
      },
      () => undefined,
    );
    for (const key of keys) this.responses.set(key, kept);
    return sent;
  }
}
