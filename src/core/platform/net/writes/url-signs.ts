import { unescape as percentDecode } from 'node:querystring';
import type { WriteReason } from '../../../shared/catalogue/writes.js';
import { queryOf } from '../query.js';
import { writtenPathOf } from '../written-url.js';
import { isToken, namesAction, namesDestination, type Pair } from './parameters.js';
import {
  destructionIn,
  isCommand,
  MAX_COMMAND_WORDS,
  mayChange,
  mayHoldChange,
  onlyShows,
  wordsOf,
} from './words.js';

const STATIC_FILE = /\.(?:s?css|less|m?js|map|png|jpe?g|gif|svg|webp|avif|ico|woff2?|ttf|pdf)$/i;
const PROGRAM_ENDING = /\.(?:php|aspx?|ashx|jsp|cgi|do|action|html?|json)$/i;
/** A number, a UUID, an ObjectId, or a code such as `A-1001` or `ord_8f3k2`. A hash of content is none. */
const RECORD_ID =
  /^(?:\d+|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{24}|[\da-f]{32}|[a-z]{1,5}[_-]?\d{2,}|(?=[\w-]*[a-z]\d+[a-z]+\d)(?![\da-f]{40,}$)[\w-]{5,36})$/i;
const DATE_IN_PATH = /\/(?:19|20)\d\d\/\d\d(?:\/\d\d)?(?=\/)|\/api\/\d(?=\/)/;
const NAMES_A_POSITION = /^(?:page|paged|pg|offset|start|pos|limit|per_?page|size|year|month|day|v|ver)$/i;
/** Applications keep these for a user, from whichever link last named them. */
const NAMES_A_PREFERENCE = /^(?:mode|skin|layout|locale|set_?lang\w*)$/i;
/** By convention these show an empty form, which a POST then sends. */
const FORM_PAGES = ['new', 'create', 'add', 'import'];
/** What the crawl types into an empty field. No application has an action of that name. */
export const TYPED_WORD = 'test';

export interface UrlContext {
  isSignedIn: boolean;
  /** The page has shown that the words after the id are a record's name or a tab. */
  isPage: boolean;
  /** The folder of the target that it lies in. An id in there is the site's own, such as a tenant's. */
  root: string;
}

export function isStaticFile({ pathname }: URL): boolean {
  return STATIC_FILE.test(pathname);
}

/** The ids that a URL holds, in its path and in its query. */
export function recordIdsOf(url: URL): string[] {
  const segments = url.pathname.replace(DATE_IN_PATH, '').split('/');
  const inPath = segments.filter((_, at) => !NAMES_A_POSITION.test(segments[at - 1] ?? ''));
  const inQuery = pairsOf(url).flatMap(([name, value]) => (NAMES_A_POSITION.test(name) ? [] : [value]));
  return [...inPath.map((segment) => segment.replace(PROGRAM_ENDING, '')), ...inQuery].filter((part) =>
    RECORD_ID.test(part),
  );
}

/** The short texts of a URL that may name what it does: segments, routes, and parameters' names and values. */
export function namesIn(url: URL): string[] {
  const names = segmentsOf(writtenPathOf(url)).map((segment) => segment.replace(/\.[a-z]{2,5}$/i, ''));
  for (const [name, value] of pairsOf(url)) {
    names.push(...name.split('/'));
    if (isToken([name, value])) continue;
    if (!value.includes('/')) names.push(value);
    else if (isRoute([name, value])) names.push(...segmentsOf(value).slice(-2));
  }
  return names;
}

/** Whether merely requesting the URL might sign the user out or delete something. */
export function destructionAt(url: URL): WriteReason | undefined {
  if (url.search === '' && isStaticFile(url)) return undefined;
  return destructionIn(namesIn(url), MAX_COMMAND_WORDS.inUrl);
}

/** The sign of an action that a URL shows by itself, if it shows one. */
export function signOfUrl(url: URL, context: UrlContext): WriteReason | undefined {
  if (isStaticFile(url)) return undefined;
  // Most of a word list ends here.
  if (url.search === '' && !/\d/.test(url.pathname) && !mayHoldChange(url.pathname)) return undefined;
  const query = pairsOf(url);
  if (query.some((pair) => pair[1] !== '' && isToken(pair))) return 'token';
  if (query.some((pair) => choosesAction(pair, context.isSignedIn))) return 'action-parameter';

  const path = url.pathname.slice(url.pathname.startsWith(context.root) ? context.root.length - 1 : 0);
  const routes = query.filter(isRoute).map(([, value]) => value);
  if (!context.isPage && [path, ...routes].some(hasVerbAfterId)) return 'verb';
  return namesChange(url, [path, ...routes], query, context) ? 'action-word' : undefined;
}

/** Where the words after a record's id begin: the part of the path up to and with that id. */
export function recordPathOf({ pathname }: URL): string | undefined {
  const segments = pathname.split('/');
  const at = segments.findLastIndex((segment) => RECORD_ID.test(segment));
  return at < 0 ? undefined : segments.slice(0, at + 1).join('/');
}

/** As in `index.php?route=/table/operations`. */
export function isRoute([name, value]: Pair): boolean {
  return value.includes('/') && !/\.\w{1,5}$/.test(value) && !namesDestination(name);
}

function choosesAction([name, value]: Pair, isSignedIn: boolean): boolean {
  if (['', '-1', TYPED_WORD].includes(value)) return false;
  const isToggle =
    /^(?:show|hide|expand|collapse)./i.test(name) && /^(?:true|false|[01]|yes|no|on|off)$/i.test(value);
  if (isSignedIn && (isToggle || NAMES_A_PREFERENCE.test(name))) return true;
  // For a user, an editor takes a lock or saves a draft as it opens.
  return namesAction(name) && (!onlyShows(value) || (isSignedIn && /^(?:edit|new)/i.test(value)));
}

function hasVerbAfterId(path: string): boolean {
  if (!/\d/.test(path)) return false;
  const segments = segmentsOf(path.replace(DATE_IN_PATH, ''));
  const after = segments
    .slice(segments.findLastIndex((segment) => RECORD_ID.test(segment)) + 1 || segments.length)
    .map((segment) => segment.replace(PROGRAM_ENDING, ''));
  // A file, a long title and a deep path are no commands.
  if (after.length > 2 || after.some((segment) => segment.includes('.'))) return false;
  return after.some((segment) => {
    const { length } = wordsOf(segment);
    return length > 0 && length <= MAX_COMMAND_WORDS.inUrl && !RECORD_ID.test(segment) && !onlyShows(segment);
  });
}

function namesChange(url: URL, paths: string[], query: Pair[], { isSignedIn, isPage }: UrlContext): boolean {
  const lastNames = paths.map((path) => segmentsOf(path).findLast((one) => !RECORD_ID.test(one)) ?? '');
  const flags = query.filter(([, value]) => /^(?:\d*|true|yes|on|all)$/i.test(value)).map(([name]) => name);
  // A title may begin with such a word, as "new-york" does. A lone one, or a command, is no title.
  const isTitle = (name: string): boolean =>
    isPage && wordsOf(name).length > 1 && !wordsOf(name).some(isCommand);

  return [...lastNames.filter((name) => !isTitle(name)), ...flags].some((name) => {
    const stem = name.endsWith('.json') ? name : name.replace(PROGRAM_ENDING, '');
    const words = stem.includes('.') ? [] : wordsOf(stem);
    if (words.length > MAX_COMMAND_WORDS.inUrl || /^(?:filters?|sort)$/.test(words.at(-1) ?? ''))
      return false;
    // A command's verb comes first or last: mark-read, post-new.
    const verbs = [words[0] ?? '', words.at(-1) ?? ''].filter(mayChange);
    if (verbs.length === 0) return false;
    if (verbs.some(isCommand)) return true;
    const hasRecord = recordIdsOf(url).length > 0;
    const isFormPage = FORM_PAGES.includes(stem) && !flags.includes(name) && (stem === 'new' || !hasRecord);
    return !isFormPage && (isSignedIn || hasRecord);
  });
}

function segmentsOf(path: string): string[] {
  const segments = path.match(/[^/]+/g) ?? [];
  return path.includes('%') ? segments.map((segment) => percentDecode(segment)) : segments;
}

function pairsOf(url: URL): Pair[] {
  if (url.search === '') return [];
  // A semicolon without `name=` after it may be part of a value, or begin a flag such as `;lock`. Both are judged.
  const split = url.search.includes(';') ? new URLSearchParams(url.search.replaceAll(';', '&')) : [];
  return [...queryOf(url), ...split];
}
