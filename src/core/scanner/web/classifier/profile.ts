import { unescape as percentDecode } from 'node:querystring';
import { type HttpResponse, headerValue, redirectOf } from '../../../platform/net/http-message.js';
import { queryOf } from '../../../platform/net/query.js';
import { type Format, type Outline, outlineOf, plainWordsIn } from './outline.js';

const MAX_FEATURES = 20_000;
/** Whether these are sent depends on the body, the connection or the client, and not on who answered. */
const INCIDENTAL_HEADERS =
  /^(?:date|age|connection|keep-alive|content-\w+|transfer-encoding|etag|last-modified|set-cookie|vary|access-control-.*)$/;

const RICH_FROM: Partial<Record<Format, number>> = { html: 30, json: 8 };

/** A response as it is compared with others: its structure, and its words without echoes, ids and times. */
export interface Profile extends Omit<Outline, 'elements' | 'paths' | 'runs'> {
  status: number;
  /** Where it redirects, or where the redirect that was followed led. Empty if it stayed. */
  destination: string;
  /** Elements with their ids and classes, or the paths of JSON keys. */
  structure: Set<string>;
  /** Pairs of words that follow one another, and words that stand alone. */
  phrases: Set<string>;
  headers: Set<string>;
}

const readings = new WeakMap<HttpResponse, { outline: Outline; echoed: string; profile: Profile }>();

/** @param echoed What the request said besides its URL, which the response may repeat. */
export function profileOf(response: HttpResponse, echoed = ''): Profile {
  const known = readings.get(response);
  if (known?.echoed === echoed) return known.profile;
  const outline = known?.outline ?? outlineOf(response);
  const profile = withoutEchoes(response, outline, echoed);
  if (!known) readings.set(response, { outline, echoed, profile });
  return profile;
}

function withoutEchoes(response: HttpResponse, outline: Outline, echoed: string): Profile {
  const { status, url, request, isLanding } = response;
  const { elements, paths, runs, numbers, ...rest } = outline;
  const next = redirectOf(response) ?? (isLanding ? url : undefined);
  const server = headerValue(response, 'server')?.replace(/[/\s].*/s, '');
  const echoes = new Set(plainWordsIn(`${[...queryOf(request.url).values()].join(' ')} ${echoed}`));
  const isOwn = (word: string): boolean => !echoes.has(word);

  const structure = [...paths];
  for (const [tag, names] of elements) {
    if (!isOwn(tag) && tag.length > 6) continue;
    structure.push(tag);
    for (const name of names) if (isOwn(name)) structure.push(`${tag}.${name}`);
  }
  const phrases = new Set<string>();
  for (const run of runs) {
    if (phrases.size >= MAX_FEATURES) break;
    const words = run.filter(isOwn);
    if (words.length === 1) phrases.add(words[0] ?? '');
    for (let at = 1; at < words.length; at++) phrases.add(`${words[at - 1]} ${words[at]}`);
  }
  return {
    ...rest,
    status,
    destination: next ? destinationOf(next, request.url) : '',
    structure: new Set(structure.slice(0, MAX_FEATURES)),
    phrases,
    numbers: new Set([...numbers].filter(isOwn)),
    headers: new Set([
      ...Object.keys(response.headers).filter((name) => !INCIDENTAL_HEADERS.test(name)),
      `server ${server}`,
    ]),
  };
}

/** Whether it has so much structure that pages of different code seldom share it. */
export function isRich({ format, structure }: Profile): boolean {
  return structure.size >= (RICH_FROM[format] ?? Infinity);
}

/** The words of a URL's path, for where two different paths are compared. */
export function wordsOfPath({ pathname }: URL): string {
  return percentDecode(pathname);
}

/** Without numbers, and with the request's own path as a placeholder, so that /a to /old/a is like /b to /old/b. */
function destinationOf(next: URL, asked: URL): string {
  const own = asked.pathname.replace(/\/$/, '');
  const path = own === '' ? next.pathname : next.pathname.replace(own, '/{path}');
  return (next.origin === asked.origin ? '' : next.origin) + path.replace(/[a-z]*\d[a-z\d]*/gi, '0');
}
