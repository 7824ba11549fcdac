import { unescape as percentDecode } from 'node:querystring';
import { queryOf } from '../../../platform/net/query.js';
import type { LinkFacts } from '../../../platform/net/writes/link-facts.js';
import { isStaticFile, recordIdsOf, recordPathOf } from '../../../platform/net/writes/url-signs.js';
import {
  destructionInLabels,
  gravityIn,
  isCommand,
  MAX_COMMAND_WORDS,
  mayChange,
  onlyShows,
  wordsOf,
} from '../../../platform/net/writes/words.js';
import { MARKER_PREFIX } from '../../../shared/catalogue/marker.js';
import type { WriteReason } from '../../../shared/catalogue/writes.js';
import { groupBy } from '../../../shared/support/group.js';
import type { Link, Page } from '../pages/page.js';

/** The controls of a row follow its name closely. */
const LINKS_IN_A_ROW = 4;
const SLUGS_IN_A_LIST = 3;
const IMAGE_NAME = /\.(?:png|jpe?g|gif|webp|avif|svg)$/i;

/** What a user sees of something that can be clicked. */
export interface Clickable {
  text: string;
  isButton: boolean;
  isSwitch?: boolean;
  /** The same text stands on the same link of other records, or beside a link that names this one. */
  isRowControl: boolean;
}

/** The doubt that a control casts on the request that it makes, if any. */
export function doubtOf(
  { text, isButton, isSwitch, isRowControl }: Clickable,
  url: URL,
  isSignedIn: boolean,
): WriteReason | undefined {
  const hasRecord = recordIdsOf(url).length > 0;
  const hasSubject = hasRecord || url.search !== '';
  if (isStaticFile(url)) return undefined;
  if (isSwitch && isSignedIn) return 'control';
  if (!/[\p{L}\d]/u.test(text))
    return hasRecord || (isSignedIn && hasSubject && !isPaging(url)) ? 'control' : undefined;

  const words = wordsOf(text);
  const [verb = ''] = words;
  const isShort = words.length <= MAX_COMMAND_WORDS.inLabel;
  const isOnRecord = hasRecord && (isButton || isRowControl || words.length === 1);
  const isOrder =
    isCommand(verb) || (mayChange(verb) && (isOnRecord || (isSignedIn && (hasSubject || verb === 'send'))));
  if (isShort && isOrder) return 'action-word';
  if (isOnRecord && gravityIn([text]) === 'payment') return 'action-word';
  const actsOnRecord = isRowControl || (isButton && hasRecord);
  return isSignedIn && actsOnRecord && words.length > 0 && !onlyShows(text) ? 'control' : undefined;
}

/** Tells the gate what a page shows of its links. Only those of its own origin can be judged by the page's layout. */
export function noteLinks(page: Page, facts: LinkFacts, isSignedIn: boolean): void {
  const links = page.links.filter(({ url, labels }) => labels && url.href !== page.url.href);
  const plain = new Set(links.filter(({ scripted }) => !scripted).map(({ url }) => url.href));
  for (const link of links) {
    const sign = signOfLink(link, plain.has(link.url.href));
    if (sign) facts.noteSign(link.url, sign);
  }

  const clickable = links.filter(({ text, scripted }) => text !== undefined && !scripted);
  const rowControls = rowControlsAmong(clickable, page.url);
  for (const alike of groupBy(clickable, ({ url }) => url.href).values()) {
    const doubts = alike.map((link) => {
      const control = {
        text: textOf(link),
        isButton: link.isButton ?? false,
        isSwitch: link.isSwitch,
        isRowControl: rowControls.has(link),
      };
      return doubtOf(control, link.url, isSignedIn);
    });
    const [{ url }] = alike as [Link];
    const [doubt] = doubts;
    // An icon or a "Read more" beside the record's name leads where the name does.
    if (doubt && doubts.every(Boolean)) facts.noteDoubt(url, doubt);
    else facts.notePlainLink(url);
  }
  for (const url of pagesAmong(page, clickable)) facts.notePage(url);
}

function signOfLink(
  { url, labels = [], asksFirst, scripted }: Link,
  isAlsoPlain: boolean,
): WriteReason | undefined {
  if (isStaticFile(url) && url.search === '') return undefined;
  const destruction = destructionInLabels(labels);
  if (!scripted) return destruction ?? (asksFirst ? 'confirmation' : undefined);
  // DELETE /posts/1 says nothing against a plain link to /posts/1.
  if (destruction === 'sign-out') return destruction;
  return scripted.method === 'POST' && scripted.body === '' && !isAlsoPlain ? 'scripted-method' : undefined;
}

/** A picture of the record names it as well as a title does. An icon is the same for every record. */
function textOf({ text = '', picture, url }: Link): string {
  if (text !== '' || picture === undefined) return text;
  const isNumbered = recordIdsOf(url).some((id) => picture.split(/[/.=_&-]/).includes(id));
  const isNamed = [...queryOf(url).values()].some(
    (value) => IMAGE_NAME.test(value) && percentDecode(picture).includes(value),
  );
  return isNumbered || isNamed ? 'photo' : text;
}

function rowControlsAmong(links: readonly Link[], pageUrl: URL): Set<Link> {
  // A text that stands on the links of several routes, as "here" does, says nothing of any.
  const byText = [...groupBy(links, ({ text }) => text).values()].filter(
    (alike) => new Set(alike.map(({ url }) => routeOf(url))).size === 1,
  );
  const worded = byText.map((alike) =>
    alike.filter(({ text = '', url }) => /\p{L}/u.test(text) && !names(text, url)),
  );
  const repeated = worded.filter((alike) => alike.some(({ url }) => url.href !== alike[0]?.url.href));

  const own = recordIdsOf(pageUrl);
  const ids = links.map(({ url }) => recordIdsOf(url));
  const isWorded = new Set(worded.flat());
  const besideName = links.filter((link, at) => {
    const id = ids[at]?.at(-1);
    if (id === undefined || !isWorded.has(link)) return false;
    const from = Math.max(0, at - LINKS_IN_A_ROW);
    const isNamedBefore = links
      .slice(from, at)
      .some(({ url }, offset) => url.href !== link.url.href && ids[from + offset]?.at(-1) === id);
    return own.includes(id) || isNamedBefore;
  });
  return new Set([...repeated.flat(), ...besideName]);
}

/** The same for /users/ann/ban and /users/bob/ban, and for /x/8 and /x/9. */
function routeOf(url: URL): string {
  const segments = url.pathname.split('/').filter(Boolean);
  const ids = recordIdsOf(url);
  const name = segments.findLast((segment) => !ids.includes(segment.replace(/\..*/, '')));
  return `${segments.length} ${name} ${[...queryOf(url).keys()]}`;
}

/** Whether a link's text is the name of its record: as the URL spells it, or as the scan itself typed it. */
function names(text: string, url: URL): boolean {
  if (text.startsWith(MARKER_PREFIX)) return true;
  const parts = text.split(/[^\p{L}\d]+/u);
  const values = [...queryOf(url).values()];
  const isFileName = /[./]/.test(text) && url.pathname.endsWith(text);
  return isFileName || values.includes(text) || recordIdsOf(url).some((id) => parts.includes(id));
}

/** The URLs whose words after an id, or whose icon, the page shows to be harmless. */
function pagesAmong(page: Page, links: readonly Link[]): URL[] {
  const listed = page.links.filter(({ isListedPage }) => isListedPage).map(({ url }) => url);
  // Where a record is linked by its id alone, what follows the id is not its name.
  const bare = new Set(links.map(({ url }) => url.pathname.replace(/\/$/, '')));
  const onRecord = links.filter(
    ({ url, isButton }) => !isButton && !bare.has(recordPathOf(url) ?? url.pathname.replace(/\/$/, '')),
  );

  // Each record of a list has its own name after its id, where an action would be the same for all.
  const byList = groupBy(onRecord, ({ url }) => recordPathOf(url)?.replace(/[^/]*$/, ''));
  const slugs = [...byList.values()].flatMap((list) => {
    const paths = [...new Map(list.map(({ url }) => [url.pathname, url])).values()];
    const byName = groupBy(paths, ({ pathname }) => pathname.split('/').findLast(Boolean));
    const byRecord = groupBy(paths, recordPathOf);
    const unique = [...byName.values()].flatMap((same) => (same.length === 1 ? same : []));
    const named = unique.filter((url) => byRecord.get(recordPathOf(url))?.length === 1);
    const titles = named.filter(
      ({ pathname }) => wordsOf(pathname.split('/').findLast(Boolean) ?? '').length > 1,
    );
    return named.length >= SLUGS_IN_A_LIST && titles.length > named.length / 2 ? named : [];
  });

  // A row of tabs holds the page that it stands on. A row of actions does not.
  const tabs = page.links.filter(({ tabBar, text = '' }) => tabBar !== undefined && /\p{L}/u.test(text));
  const ownBars = new Set(tabs.filter(({ url }) => url.href === page.url.href).map(({ tabBar }) => tabBar));
  const beside = tabs.filter(
    ({ url, tabBar, isButton, isSwitch, text = '' }) =>
      ownBars.has(tabBar) &&
      recordPathOf(url) === recordPathOf(page.url) &&
      !isButton &&
      !isSwitch &&
      !mayChange(wordsOf(text)[0] ?? ''),
  );
  return [...listed, ...slugs, ...beside.map(({ url }) => url)].filter((url) =>
    /\d|\?/.test(url.pathname + url.search),
  );
}

function isPaging(url: URL): boolean {
  return [...queryOf(url)].some(
    ([name, value]) => /^(?:page|paged|offset|pos)$/i.test(name) && /^\d+$/.test(value),
  );
}
