import { type HttpResponse, headerValue, redirectOf } from '../../platform/net/http-message.js';
import type { KnownPage, Sketch } from '../engine/control.js';
import { classify } from '../web/classifier/classify.js';
import { haveSameFrame, isSamePage } from '../web/classifier/compare.js';
import { profileOf } from '../web/classifier/profile.js';
import { resemblanceOf } from '../web/classifier/sketch.js';
import { madeUpBeside } from '../web/pages/sibling.js';
import type { Reproduction } from './earlier-finding.js';
import type { WatchedHttp } from './watched-http.js';

const LENGTH_TOLERANCE = 0.25;

/** Sends control requests, to tell whether a retest has met the application in which its flaw was found. */
export class SameApplication {
  private readonly controls = new Map<string, Promise<HttpResponse>>();
  private siteUnchanged: Promise<boolean | undefined> | undefined;

  constructor(
    private readonly reproduction: Reproduction,
    private readonly http: WatchedHttp,
  ) {}

  /** The response to a path that no site has, beside this one. */
  madeUp({ url, as }: HttpResponse['request']): Promise<HttpResponse> {
    return this.cached(`${url.pathname} ${as}`, madeUpBeside(url), as);
  }

  fetchOnce(url: URL): Promise<HttpResponse> {
    return this.cached(url.href, url);
  }

  /** Whether another page of the site still resembles itself. Undefined where no other was known. */
  isSiteUnchanged(url: URL): Promise<boolean | undefined> {
    this.siteUnchanged ??= this.compareKnownPages(url);
    return this.siteUnchanged;
  }

  /** Whether a made-up path is still answered as it was when it served as the flaw's control. */
  async isMadeUpPathUnchanged(request: HttpResponse['request']): Promise<boolean> {
    const { controlResponse } = this.reproduction;
    return controlResponse !== undefined && hasSameHead(await this.madeUp(request), controlResponse);
  }

  /** Whether a response is still the page that was stored with the finding, and not one in front of it. */
  async isStoredPage(response: HttpResponse): Promise<boolean> {
    const { control, controlResponse } = this.reproduction;
    if (!control)
      return (
        controlResponse !== undefined &&
        hasSameHead(response, controlResponse) &&
        !(await this.coversAll(response))
      );
    if (!control.page) return false;

    const likeness = await this.likenessOf(response, control.page);
    // Where the page's text has changed, or it has none, the rest of the site must be as it was.
    return (
      likeness === 'whole' || (likeness === 'frame' && (await this.isSiteUnchanged(response.url)) !== false)
    );
  }

  /** Whether the same page, or one like it in all but its words, now comes for any path. */
  async coversAll(response: HttpResponse): Promise<boolean> {
    const madeUp = await this.madeUp({ ...response.request, url: new URL('/', response.url) });
    return isSamePage(response, madeUp) || haveSameFrame(profileOf(response), profileOf(madeUp));
  }

  private cached(key: string, url: URL, as?: string): Promise<HttpResponse> {
    const response = this.controls.get(key) ?? this.http.control(url, as).then((one) => one.response);
    this.controls.set(key, response);
    return response;
  }

  private async compareKnownPages(url: URL): Promise<boolean | undefined> {
    const { control, servedPaths } = this.reproduction;
    if (!control)
      return this.areServed(
        servedPaths.filter((path) => path !== url.pathname),
        url,
      );
    if (control.known.length === 0) return undefined;
    for (const page of control.known) if (await this.resemblesItself(page, url)) return true;
    return false;
  }

  /** Data format 11 kept only which pages were served. The root counts only alone, as any server has one. */
  private async areServed(paths: readonly string[], { origin }: URL): Promise<boolean | undefined> {
    const inner = paths.filter((path) => path !== '/');
    for (const path of inner.length > 0 ? inner : paths) {
      const page = await this.http.control(new URL(origin + path));
      if (page.code === 'served' && !(await this.coversAll(page.response))) return true;
    }
    return paths.length > 0 ? false : undefined;
  }

  private async resemblesItself({ path, sketch }: KnownPage, origin: URL): Promise<boolean> {
    const { response } = await this.http.control(new URL(origin.origin + path));
    const next = redirectOf(response);
    const isFollowed =
      next && classify(response).code === 'redirect' && !this.http.classify({ url: next }).write;
    // The redirect may lead to an excluded place.
    const page = isFollowed ? (await this.http.control(next).catch(() => undefined))?.response : response;
    return page !== undefined && (await this.likenessOf(page, sketch)) !== 'none';
  }

  private async likenessOf(page: HttpResponse, sketch: Sketch): Promise<'whole' | 'frame' | 'none'> {
    const { structure, words, isUnmistakable, isIdentical, headers } = resemblanceOf(profileOf(page), sketch);
    const hasWords = isUnmistakable || (structure && words && sketch.ownPhrases !== '');
    if (isIdentical) return 'whole';
    if (!hasWords && !(structure && (words || headers))) return 'none';
    if (!(await this.coversAll(page))) return hasWords ? 'whole' : 'frame';
    // Words that any path now has are those of the layout.
    const madeUp = await this.madeUp({ ...page.request, url: new URL('/', page.url) });
    return hasWords && !resemblanceOf(profileOf(madeUp), sketch).words ? 'whole' : 'none';
  }
}

/** Evidence holds the head of its control's response, and little or none of its body. */
function hasSameHead(response: HttpResponse, stored: HttpResponse): boolean {
  const [now = Number.NaN, then = Number.NaN] = [response, stored].map((one) =>
    Number(headerValue(one, 'content-length')),
  );
  const typeOf = (one: HttpResponse): string | undefined =>
    headerValue(one, 'content-type')?.replace(/;.*/s, '');
  const [own, earlier] = [response, stored].map((one) => profileOf(one).headers) as [
    Set<string>,
    Set<string>,
  ];
  const kept = [...earlier].filter((name) => own.has(name));
  return (
    response.status === stored.status &&
    typeOf(response) === typeOf(stored) &&
    kept.length > earlier.size / 2 &&
    !(Math.abs(now - then) > 20 + LENGTH_TOLERANCE * then)
  );
}
