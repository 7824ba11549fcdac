import { NetError } from '../../platform/net/errors.js';
import type { SendOptions } from '../../platform/net/http/send-options.js';
import { HttpWrapper } from '../../platform/net/http/wrapper.js';
import type { HttpRequest, HttpResponse } from '../../platform/net/http-message.js';
import { type Classification, classify } from '../web/classifier/classify.js';

const MAX_KEPT_BYTES = 512 * 1024;

export interface WatchedResponse extends Classification {
  response: HttpResponse;
  /** It was requested because a redirect led there. */
  isLanding: boolean;
}

/** Lets a check run as it always does, and keeps the responses that it got. */
export class WatchedHttp extends HttpWrapper {
  readonly seen: WatchedResponse[] = [];
  /** The requests that brought no response. */
  readonly unanswered: URL[] = [];

  /** A request of the retest's own, which is not counted among what the check saw. */
  async control(url: URL, as?: string): Promise<WatchedResponse> {
    const aside = new WatchedHttp(this.http);
    await aside.send({ url, as, purpose: 'page' }, { isVisit: true });
    return aside.seen[0] as WatchedResponse;
  }

  async send(request: HttpRequest, options?: SendOptions): Promise<HttpResponse> {
    // A refusal's body is read even if the check has no use for it: it may be a block page.
    const wantsBody: SendOptions['wantsBody'] = (head) =>
      head.status >= 400 || (options?.wantsBody?.(head) ?? true);
    const response = await this.http.send(request, { ...options, wantsBody }).catch((error: unknown) => {
      if (error instanceof NetError) this.unanswered.push(request.url);
      throw error;
    });
    // Controls, and putting a form's values back, are no part of the check.
    if (options?.signal || options?.isControl) return response;
    const body =
      response.body.length > MAX_KEPT_BYTES
        ? Buffer.from(response.body.subarray(0, MAX_KEPT_BYTES))
        : response.body;
    this.seen.push({
      response: { ...response, body },
      ...classify(response),
      isLanding: options?.redirected === true,
    });
    return response;
  }
}
