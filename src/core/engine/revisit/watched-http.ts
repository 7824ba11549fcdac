import { NetError } from '../../net/errors.js';
import type { Http, SendOptions } from '../../net/http/client.js';
import type { HttpReply, HttpRequest } from '../../net/http/reply.js';
import type { Verdict } from '../../net/writes/policy.js';
import { kindOf, type ReplyKind } from './replies.js';

export interface Watched {
  /** Without its body. */
  reply: HttpReply;
  kind: ReplyKind;
  /** It was asked for because a redirect led there. */
  isLanding: boolean;
}

/** Lets a check run as it always does, and keeps what the server said to it. */
export class WatchedHttp implements Http {
  readonly seen: Watched[] = [];
  /** What was asked for and brought no reply. */
  readonly unanswered: URL[] = [];

  constructor(
    private readonly http: Http,
    private readonly options: { isSignedIn: boolean },
  ) {}

  get(url: URL, options?: SendOptions): Promise<HttpReply> {
    return this.send({ url }, { isVisit: true, ...options });
  }

  /** A request of the revisit's own, which is not counted among what the check saw. */
  async control(url: URL): Promise<Watched> {
    const aside = new WatchedHttp(this.http, this.options);
    await aside.get(url);
    return aside.seen[0] as Watched;
  }

  async send(request: HttpRequest, options?: SendOptions): Promise<HttpReply> {
    // A refusal's body is read even if the check has no use for it: it may be a block page.
    const wantsBody: SendOptions['wantsBody'] = (head) =>
      head.status >= 400 || (options?.wantsBody?.(head) ?? true);
    const reply = await this.http.send(request, { ...options, wantsBody }).catch((error: unknown) => {
      if (error instanceof NetError) this.unanswered.push(request.url);
      throw error;
    });
    const kind = kindOf(reply, this.options.isSignedIn && !request.isAnonymous);
    // Putting a form's values back is no part of the check.
    if (options?.signal) return reply;
    this.seen.push({
      reply: { ...reply, body: Buffer.alloc(0) },
      kind,
      isLanding: options?.redirected === true,
    });
    return reply;
  }

  classify(request: HttpRequest): Verdict {
    return this.http.classify(request);
  }

  hasIdentity(url: URL): boolean {
    return this.http.hasIdentity(url);
  }

  sendsUserHeaders(url: URL): boolean {
    return this.http.sendsUserHeaders(url);
  }

  isSignedIn(url: URL): boolean {
    return this.http.isSignedIn(url);
  }

  get signIns(): number {
    return this.http.signIns;
  }

  credentialsFor(url: URL): string[] {
    return this.http.credentialsFor(url);
  }

  hasCrossSiteCredentials(url: URL): boolean {
    return this.http.hasCrossSiteCredentials(url);
  }
}
