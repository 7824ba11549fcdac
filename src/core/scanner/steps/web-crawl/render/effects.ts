import type { HttpRequest } from '../../../../platform/net/http-message.js';
import { nameOf } from '../../../../platform/net/writes/describe.js';
import { bodyPairsOf } from '../../../../platform/net/writes/parameters.js';
import { digestOf } from '../../../../shared/support/digest.js';
import type { Notebook } from '../../../engine/notebook.js';
import { shapeOf } from '../../../web/pages/shape.js';
import type { Outcome } from './click-plan.js';
import type { Screen } from './screen.js';
import { viewOf, withoutIds } from './views.js';

const SEEN = 'reads and links of rendered pages';
const MAX_NOTES = 50_000;

/** Gathers what a click does: its requests, and the links, forms, controls and view that it shows. */
export class Effects {
  private readonly all = new Set<string>();
  /** What is news unless some page has had it before. */
  private readonly candidates = new Set<string>();
  /** The kinds of the requests, such as `script`. */
  readonly kinds = new Set<string>();
  hasRead = false;
  private hasAsked = false;

  constructor(private readonly notes: Notebook) {}

  /** @param isSent The page gets its response, and so may go on to show more. */
  addRequest(request: HttpRequest, isSent: boolean): void {
    const { method, url, body = '' } = request;
    this.hasAsked = true;
    this.hasRead ||= isSent;
    // A request may hold the time.
    this.all.add(`${method} ${shapeOf(withoutIds(url.href))} ${body.replace(/\d{10,}/g, '')}`);
    const graphql = /\{[^{("]{1,100}/.exec(
      bodyPairsOf(request).find(([name]) => name.endsWith('query'))?.[1] ?? '',
    );
    const names = [...new Set([...url.searchParams.keys(), ...nameOf(request).fields])];
    if (isSent) this.candidates.add(`${method} ${viewOf(url.href)} ${names.sort()} ${graphql ?? ''}`);
  }

  addShown(what: string, mayBeNews = false): void {
    this.all.add(what);
    if (mayBeNews) this.candidates.add(what);
  }

  /**
   * Ends the click.
   * @param titles Of the controls that led here. As a part of an address, each is taken for the name of a record.
   */
  outcome(titles: readonly string[], before: Screen, after: Screen): Outcome {
    const shown = new Set(before.controls.flatMap(({ isShown, node }) => (isShown ? node : [])));
    for (const { isShown, node, path } of after.controls) if (isShown && !shown.has(node)) this.all.add(path);
    const view = viewOf(after.url);
    if (view !== viewOf(before.url)) this.all.add(view);
    const effect = [...this.all].sort().join();
    const names = new Set(titles.flatMap((title) => [title, encodeURIComponent(title)]));
    const unnamed = (text: string): string =>
      text.replace(/(?<=[/=])[^/=?&, ]+/g, (part) => (names.has(part) ? '' : part));
    const isNews = [...this.candidates].filter((one) => this.isUnseen(unnamed(one))).length > 0;
    return { effect, kindOfEffect: unnamed(effect), isNews, onlyShows: effect !== '' && !this.hasAsked };
  }

  /** Ends a page's load. Says whether it brought news. */
  endLoad(): boolean {
    return [...this.candidates].filter((one) => this.isUnseen(one)).length > 0;
  }

  private isUnseen(what: string): boolean {
    const key = digestOf(what);
    const isUnseen = !this.notes.on(SEEN).has(key) && this.notes.on(SEEN).size < MAX_NOTES;
    this.notes.write({ topic: SEEN, key, value: '' }, MAX_NOTES);
    return isUnseen;
  }
}
