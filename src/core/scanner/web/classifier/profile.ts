import { unescape as percentDecode } from 'node:querystring';
import {
  type HttpResponse,
  headerValue,
  mediaTypeOf,
  redirectOf,
} from '../../../platform/net/http-message.js';
import { type Json, parseJson } from '../../../shared/readers/parse-json.js';
import type { FORMATS } from '../../engine/control.js';
import { decodeBody } from '../extract/index.js';
import { type Attributes, readTags } from '../extract/tags.js';

const MAX_READ_BYTES = 512 * 1024;
const MAX_FEATURES = 20_000;
const MAX_JSON_DEPTH = 6;
const UNSEEN_TAGS = new Set(['script', 'style', 'noscript', 'template']);
// A URL in an attribute is encoded twice over.
const ENCODED =
  /(?:%|&#x25;|&#0?37;|\\u0025|\\x25)(?:25){0,3}[\da-f]{2}|&(?:amp;){0,3}#?\w{1,8};|\\u[\da-f]{4}/gi;
// Scripts that put no space between words are read a character at a time.
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\d]{1,40}/gu;
/** Whether these are sent depends on the body, the connection or the client, and not on who answered. */
const INCIDENTAL_HEADERS =
  /^(?:date|age|connection|keep-alive|content-\w+|transfer-encoding|etag|last-modified|set-cookie|vary|access-control-.*)$/;

export type Format = (typeof FORMATS)[number];

const RICH_FROM: Partial<Record<Format, number>> = { html: 30, json: 8 };

/** A response as it is compared with others: its structure, and its words without echoes, ids and times. */
export interface Profile {
  status: number;
  format: Format;
  /** Where it redirects, or where the redirect that was followed led. Empty if it stayed. */
  destination: string;
  /** Elements with their ids and classes, or the paths of JSON keys. */
  structure: Set<string>;
  /** Pairs of words that follow one another, and words that stand alone. */
  phrases: Set<string>;
  /** Short numbers, which may be a count and may be the time. */
  numbers: Set<string>;
  headers: Set<string>;
  title: string;
  /** How many words a user sees. */
  words: number;
  links: number;
  /** The name of its password field, if it has exactly one. */
  passwordField: string | undefined;
}

const profiles = new WeakMap<HttpResponse, { echoed: string; profile: Profile }>();

/** @param echoed What the request said besides its URL, which the response may repeat. */
export function profileOf(response: HttpResponse, echoed = ''): Profile {
  const known = profiles.get(response);
  if (known?.echoed === echoed) return known.profile;
  const profile = readProfile(response, echoed);
  if (!known) profiles.set(response, { echoed, profile });
  return profile;
}

function readProfile(response: HttpResponse, echoed: string): Profile {
  const { status, url, request, isLanding } = response;
  const next = redirectOf(response) ?? (isLanding ? url : undefined);
  const text = decodeBody({ ...response, body: response.body.subarray(0, MAX_READ_BYTES) }).trim();
  const json = /^[[{"]/.test(text) ? parseJson(text) : undefined;
  const server = headerValue(response, 'server')?.replace(/[/\s].*/s, '');
  const profile: Profile = {
    status,
    format: formatOf(response, text, json),
    destination: next ? destinationOf(next, request.url) : '',
    structure: new Set(),
    phrases: new Set(),
    numbers: new Set(),
    headers: new Set([
      ...Object.keys(response.headers).filter((name) => !INCIDENTAL_HEADERS.test(name)),
      `server ${server}`,
    ]),
    title: '',
    words: 0,
    links: 0,
    passwordField: undefined,
  };
  const values = [...request.url.searchParams.values()].join(' ');
  const reader = new Reader(profile, new Set(wordsIn(`${values} ${echoed}`)));
  if (profile.format === 'html') reader.readMarkup(text);
  else if (profile.format === 'json') reader.readJson(json ?? null, []);
  else if (profile.format === 'text') for (const line of text.split('\n')) reader.readText(line);
  return profile;
}

/** Whether it has so much structure that pages of different code seldom share it. */
export function isRich({ format, structure }: Profile): boolean {
  return structure.size >= (RICH_FROM[format] ?? Infinity);
}

/** The words of a URL's path, for where two different paths are compared. */
export function wordsOfPath({ pathname }: URL): string {
  return percentDecode(pathname);
}

function formatOf(response: HttpResponse, text: string, json: Json | undefined): Format {
  if (redirectOf(response)) return 'redirect';
  if (text === '') return 'empty';
  const type = mediaTypeOf(response) ?? 'text/plain';
  if (json !== undefined && typeof json === 'object') return 'json';
  if (/html|[/+]xml$/.test(type)) return 'html';
  return /^text\/plain$|json$/.test(type) ? 'text' : 'other';
}

/** Without numbers, and with the request's own path as a placeholder, so that /a to /old/a is like /b to /old/b. */
function destinationOf(next: URL, asked: URL): string {
  const own = asked.pathname.replace(/\/$/, '');
  const path = own === '' ? next.pathname : next.pathname.replace(own, '/{path}');
  return (next.origin === asked.origin ? '' : next.origin) + path.replace(/[a-z]*\d[a-z\d]*/gi, '0');
}

/** An echo may come back encoded, which would glue its words to the codes. */
export function withoutCodes(text: string): string {
  return text.replace(ENCODED, ' ');
}

function wordsIn(text: string): string[] {
  return withoutCodes(text).toLowerCase().match(WORD) ?? [];
}

class Reader {
  constructor(
    private readonly profile: Profile,
    private readonly echoes: ReadonlySet<string>,
  ) {}

  readText(text: string): number {
    const { phrases, numbers } = this.profile;
    const all = wordsIn(text);
    const words = all.filter((word) => !this.echoes.has(word));
    for (const word of words) if (/^\d{1,4}$/.test(word)) numbers.add(word);
    const plain = words.filter((word) => !/\d/.test(word) && word.length < 30 && !word.startsWith('parapet'));
    if (phrases.size < MAX_FEATURES) {
      if (plain.length === 1) phrases.add(plain[0] ?? '');
      for (let at = 1; at < plain.length; at++) phrases.add(`${plain[at - 1]} ${plain[at]}`);
    }
    return all.length;
  }

  readJson(json: Json, keys: string[]): void {
    if (json === null || typeof json !== 'object') {
      this.note(keys.join('.'));
      this.profile.words += this.readText(String(json));
    } else if (keys.length < MAX_JSON_DEPTH) {
      for (const [key, value] of Object.entries(json))
        this.readJson(value, [...keys, /\d/.test(key) ? '*' : key]);
    }
  }

  readMarkup(markup: string): void {
    const { profile } = this;
    const passwords: string[] = [];
    let [run, current, unseen] = ['', '', ''];
    const endRun = (): void => {
      if (current === 'title') profile.title ||= run.trim().slice(0, 200);
      const count = unseen === '' && run.trim() !== '' ? this.readText(run) : 0;
      if (current !== 'title') profile.words += count;
      run = '';
    };
    readTags(markup, {
      open: (tag, attributes) => {
        endRun();
        current = tag;
        if (unseen === '' && UNSEEN_TAGS.has(tag)) unseen = tag;
        if (tag === 'a' && attributes.has('href')) profile.links++;
        if (attributes.get('type')?.toLowerCase() === 'password')
          passwords.push(attributes.get('name') ?? '');
        this.noteElement(tag, attributes);
      },
      close: (tag) => {
        endRun();
        current = '';
        if (tag === unseen) unseen = '';
      },
      text: (text) => {
        run += text;
      },
      comment() {},
      declaration() {},
    });
    endRun();
    profile.passwordField = passwords.length === 1 ? passwords[0] : undefined;
  }

  private noteElement(tag: string, attributes: Attributes): void {
    if (tag.startsWith('parapet') || (this.echoes.has(tag) && tag.length > 6)) return;
    this.note(tag);
    for (const attribute of ['id', 'class', 'name']) {
      const names = attributes.get(attribute)?.slice(0, 300).split(/\s+/) ?? [];
      // Generated names change with every build, and some with every response.
      for (const name of names)
        if (/^[a-z_-]{1,40}$/i.test(name) && !this.echoes.has(name)) this.note(`${tag}.${name}`);
    }
  }

  private note(feature: string): void {
    if (this.profile.structure.size < MAX_FEATURES) this.profile.structure.add(feature);
  }
}
