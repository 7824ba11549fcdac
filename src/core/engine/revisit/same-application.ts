import { classify, isSuccess } from '../../classifier/classify.js';
import { haveSameFrame, isSamePage } from '../../classifier/compare.js';
import type { KnownPage } from '../../classifier/control.js';
import { profileOf } from '../../classifier/profile.js';
import { resemblanceOf, type Sketch } from '../../classifier/sketch.js';
import { type HttpReply, headerValue, redirectOf } from '../../net/http/reply.js';
import { madeUpBeside } from '../../steps/http/sibling.js';
import type { Witness } from './earlier-findings.js';
import type { WatchedHttp } from './watched-http.js';

/** With this many features, a page's markup is its own and no other's. */
const TELLING_STRUCTURE = 8;
const LENGTH_TOLERANCE = 0.25;

/** Asks control requests, to tell whether a retest has met the application in which its flaw was found. */
export class SameApplication {
  private readonly madeUpPaths = new Map<string, Promise<HttpReply>>();
  private verdict: Promise<boolean | undefined> | undefined;

  constructor(
    private readonly witness: Witness,
    private readonly http: WatchedHttp,
  ) {}

  /** The response to a path that no site has, beside this one. */
  madeUp({ url, isAnonymous }: HttpReply['request']): Promise<HttpReply> {
    const key = `${url.pathname} ${isAnonymous}`;
    const response =
      this.madeUpPaths.get(key) ??
      this.http.control(madeUpBeside(url), isAnonymous).then(({ reply }) => reply);
    this.madeUpPaths.set(key, response);
    return response;
  }

  /** Whether another page of the site still resembles itself. Undefined where no other was known. */
  isSiteUnchanged(url: URL): Promise<boolean | undefined> {
    this.verdict ??= this.askKnownPages(url);
    return this.verdict;
  }

  /** Whether a made-up path is still answered as it was when it served as the flaw's control. */
  async isMadeUpPathUnchanged(request: HttpReply['request']): Promise<boolean> {
    const { controlResponse } = this.witness;
    return controlResponse !== undefined && hasSameHead(await this.madeUp(request), controlResponse);
  }

  /** Whether a response is still the page that was stored with the finding, and not one in front of it. */
  async isStoredPage(response: HttpReply): Promise<boolean> {
    const { control, controlResponse } = this.witness;
    if (!control)
      return (
        controlResponse !== undefined &&
        hasSameHead(response, controlResponse) &&
        !(await this.coversAll(response))
      );
    if (!control.page) return false;

    const { structure, words, isUnmistakable, headers } = resemblanceOf(profileOf(response), control.page);
    const hasWords = words && control.page.ownPhrases !== '';
    if (isUnmistakable || (hasWords && structure)) return true;
    // Its text may have changed, or it may have none. Then all else must be as it was.
    const isAlike = structure && (headers || words);
    return (
      isAlike && !(await this.coversAll(response)) && (await this.isSiteUnchanged(response.url)) !== false
    );
  }

  /** Whether the same page, or one like it in all but its words, now comes for any path. */
  async coversAll(response: HttpReply): Promise<boolean> {
    const madeUp = await this.madeUp(response.request);
    return isSamePage(response, madeUp) || haveSameFrame(profileOf(response), profileOf(madeUp));
  }

  private async askKnownPages(url: URL): Promise<boolean | undefined> {
    const { control, hadRoot } = this.witness;
    // Data format 11 kept only that the root was served.
    if (!control) return hadRoot && url.pathname !== '/' ? this.isRootServed(url) : undefined;
    if (control.known.length === 0) return undefined;
    for (const page of control.known) if (await this.resemblesItself(page, url)) return true;
    return false;
  }

  private async isRootServed(url: URL): Promise<boolean> {
    const root = await this.http.control(new URL('/', url));
    return isSuccess(root) && !(await this.coversAll(root.reply));
  }

  private async resemblesItself({ path, sketch }: KnownPage, origin: URL): Promise<boolean> {
    const { reply } = await this.http.control(new URL(origin.origin + path));
    const next = redirectOf(reply);
    const isFollowed =
      next && classify(reply).code === 'redirect' && !this.http.classify({ url: next }).write;
    // Where it leads may be excluded.
    const page = isFollowed ? (await this.http.control(next).catch(() => undefined))?.reply : reply;
    return page !== undefined && this.isKnownPage(page, sketch);
  }

  private async isKnownPage(page: HttpReply, sketch: Sketch): Promise<boolean> {
    const { structure, words, isUnmistakable, headers } = resemblanceOf(profileOf(page), sketch);
    if (isUnmistakable || (structure && words && sketch.ownPhrases !== '')) return true;
    return (
      structure && (words || headers || sketch.size >= TELLING_STRUCTURE) && !(await this.coversAll(page))
    );
  }
}

/** Evidence holds the head of its control's response, and little or none of its body. */
export function hasSameHead(response: HttpReply, stored: HttpReply): boolean {
  const [now = Number.NaN, then = Number.NaN] = [response, stored].map((one) =>
    Number(headerValue(one, 'content-length')),
  );
  const typeOf = (one: HttpReply): string | undefined =>
    headerValue(one, 'content-type')?.replace(/;.*/s, '');
  const serverOf = (one: HttpReply): string | undefined =>
    headerValue(one, 'server')?.replace(/[/\s].*/s, '');
  return (
    response.status === stored.status &&
    typeOf(response) === typeOf(stored) &&
    serverOf(response) === serverOf(stored) &&
    !(Math.abs(now - then) > 20 + LENGTH_TOLERANCE * then)
  );
}
