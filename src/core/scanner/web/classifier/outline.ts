import { type HttpResponse, mediaTypeOf, redirectOf } from '../../../platform/net/http-message.js';
import { MARKER_PREFIX } from '../../../shared/catalogue/marker.js';
import { type Json, parseJson } from '../../../shared/readers/parse-json.js';
import type { FORMATS } from '../../engine/control.js';
import { decodeBody } from '../extract/index.js';
import { type Attributes, readTags } from '../extract/tags.js';

const MAX_READ_BYTES = 512 * 1024;
const MAX_JSON_DEPTH = 6;
const UNSEEN_TAGS = new Set(['script', 'style', 'noscript', 'template']);
const NAMING_ATTRIBUTES = ['id', 'class', 'name'];
// A URL in an attribute is encoded twice over.
const ENCODED =
  /(?:%|&#x25;|&#0?37;|\\u0025|\\x25)(?:25){0,3}[\da-f]{2}|&(?:amp;){0,3}#?\w{1,8};|\\u[\da-f]{4}/gi;
// Scripts that put no space between words are read a character at a time.
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\d]{1,40}/gu;

export type Format = (typeof FORMATS)[number];

/** What a body holds, each thing once. Which of it is an echo depends on the request that it is compared for. */
export interface Outline {
  format: Format;
  /** By tag, the ids, classes and names that it bears. */
  elements: Map<string, Set<string>>;
  /** Of JSON keys. */
  paths: Set<string>;
  /** The words of each run of text, without those that hold a digit or a marker. */
  runs: string[][];
  /** Short numbers, which may be a count and may be the time. */
  numbers: Set<string>;
  title: string;
  /** How many words a user sees. */
  words: number;
  links: number;
  /** The name of its password field, if it has exactly one. */
  passwordField: string | undefined;
}

export function outlineOf(response: HttpResponse): Outline {
  const text = decodeBody({ ...response, body: response.body.subarray(0, MAX_READ_BYTES) }).trim();
  const json = /^[[{"]/.test(text) ? parseJson(text) : undefined;
  const outline: Outline = {
    format: formatOf(response, text, json),
    elements: new Map(),
    paths: new Set(),
    runs: [],
    numbers: new Set(),
    title: '',
    words: 0,
    links: 0,
    passwordField: undefined,
  };
  const reader = new Reader(outline);
  if (outline.format === 'html') reader.readMarkup(text);
  else if (outline.format === 'json') reader.readJson(json ?? null, []);
  else if (outline.format === 'text') for (const line of text.split('\n')) reader.readText(line);
  return outline;
}

function formatOf(response: HttpResponse, text: string, json: Json | undefined): Format {
  if (redirectOf(response)) return 'redirect';
  if (text === '') return 'empty';
  const type = mediaTypeOf(response) ?? 'text/plain';
  if (json !== undefined && typeof json === 'object') return 'json';
  if (/html|[/+]xml$/.test(type)) return 'html';
  return /^text\/plain$|json$/.test(type) ? 'text' : 'other';
}

/** An echo may come back encoded, which would glue its words to the codes. */
export function withoutCodes(text: string): string {
  return text.replace(ENCODED, ' ');
}

export function plainWordsIn(text: string): string[] {
  return withoutCodes(text).toLowerCase().match(WORD) ?? [];
}

class Reader {
  /** By run of text, its number of words. Tables and menus repeat most of theirs. */
  private readonly counts = new Map<string, number>();
  /** By tag, the values of naming attributes that have been read. */
  private readonly values = new Map<string, Set<string>>();

  constructor(private readonly outline: Outline) {}

  readText(text: string): number {
    const known = this.counts.get(text);
    if (known !== undefined) return known;
    const words = plainWordsIn(text);
    const plain: string[] = [];
    for (const word of words) {
      if (/^\d{1,4}$/.test(word)) this.outline.numbers.add(word);
      else if (!/\d/.test(word) && word.length < 30 && !word.startsWith(MARKER_PREFIX)) plain.push(word);
    }
    if (plain.length > 0) this.outline.runs.push(plain);
    this.counts.set(text, words.length);
    return words.length;
  }

  readJson(json: Json, keys: string[]): void {
    if (json === null || typeof json !== 'object') {
      this.outline.paths.add(keys.join('.'));
      this.outline.words += this.readText(String(json));
    } else if (keys.length < MAX_JSON_DEPTH) {
      for (const [key, value] of Object.entries(json))
        this.readJson(value, [...keys, /\d/.test(key) ? '*' : key]);
    }
  }

  readMarkup(markup: string): void {
    const { outline } = this;
    const passwords: string[] = [];
    let [run, current, unseen] = ['', '', ''];
    const endRun = (): void => {
      if (current === 'title') outline.title ||= run.trim().slice(0, 200);
      const count = unseen === '' && run !== '' ? this.readText(run) : 0;
      if (current !== 'title') outline.words += count;
      run = '';
    };
    readTags(markup, {
      open: (tag, attributes) => {
        endRun();
        current = tag;
        if (unseen === '' && UNSEEN_TAGS.has(tag)) unseen = tag;
        if (tag === 'a' && attributes.has('href')) outline.links++;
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
    outline.passwordField = passwords.length === 1 ? passwords[0] : undefined;
  }

  private noteElement(tag: string, attributes: Attributes): void {
    if (tag.startsWith(MARKER_PREFIX)) return;
    const [names, values] = [setAt(this.outline.elements, tag), setAt(this.values, tag)];
    for (const attribute of NAMING_ATTRIBUTES) {
      const value = attributes.get(attribute);
      if (value === undefined || values.has(value)) continue;
      values.add(value);
      // Generated names change with every build, and some with every response.
      for (const name of value.slice(0, 300).split(/\s+/)) if (/^[a-z_-]{1,40}$/i.test(name)) names.add(name);
    }
  }
}

function setAt(sets: Map<string, Set<string>>, key: string): Set<string> {
  let set = sets.get(key);
  if (!set) {
    set = new Set();
    sets.set(key, set);
  }
  return set;
}
