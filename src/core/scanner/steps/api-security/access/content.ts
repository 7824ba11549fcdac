import { crc32 } from 'node:zlib';
import type { HttpResponse } from '../../../../platform/net/http-message.js';
import { type Json, parseJson } from '../../../web/api/json.js';
import { decodeBody, kindOf } from '../../../web/extract/index.js';
import { readTags } from '../../../web/extract/tags.js';

const MAX_MARKS = 3000;
const MAX_JSON_DEPTH = 8;
const MIN_TELLING_LENGTH = 3;
const UNSEEN_TAGS = new Set(['script', 'style', 'noscript']);
const NO_VALUES = ['hidden', 'submit', 'button', 'password'];

/**
 * A hash of one value or text of a response, so that responses can be compared without keeping what they say.
 * It is negative for a flag or a small number, which two records may share by chance.
 */
export type Mark = number;

/**
 * The marks of a response, each with the name of the field or the element that holds it.
 * What only repeats the request is left out, so `Order 17` and `Order 18` are one mark.
 */
export function marksOf(response: HttpResponse): Map<Mark, string> {
  const marks = new Map<Mark, string>();
  const { url, body } = response.request;
  const asked = `${url.pathname} ${url.search} ${body?.slice(0, 2000) ?? ''}`;
  const echoed = new Set(asked.toLowerCase().match(/[\p{L}\d]+/gu));
  const add = (value: string, field: string): void => {
    const words =
      value
        .slice(0, 500)
        .toLowerCase()
        .match(/[\p{L}\d]+/gu) ?? [];
    const text = words.filter((word) => !echoed.has(word)).join(' ');
    if (['', '0', 'false'].includes(text) || marks.size >= MAX_MARKS) return;
    const isWeak = text.length < MIN_TELLING_LENGTH || text === 'true';
    marks.set(isWeak ? -1 - crc32(`${field} ${text}`) : crc32(text), field);
  };

  const kind = kindOf(response);
  if (kind === 'binary')
    return response.body.length > 0 ? marks.set(crc32(response.body), 'the file') : marks;
  const text = decodeBody(response);
  const json = /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
  if (json !== undefined) readJson(json, [], add);
  else if (kind === 'html' || kind === 'xml') readMarkup(text, add);
  else for (const line of text.split('\n')) add(line, 'a line of text');
  return marks;
}

/** Any other name may itself be data, such as an address or an id. */
function nameOf(text: string | undefined): string | undefined {
  return text !== undefined && /^[A-Za-z_$@][A-Za-z_-]{0,40}\d?$/.test(text) ? text : undefined;
}

function readJson(json: Json, keys: readonly string[], add: (value: string, field: string) => void): void {
  if (json === null || keys.length > MAX_JSON_DEPTH) return;
  if (typeof json !== 'object') add(String(json), keys.join('.') || 'the body');
  else if (Array.isArray(json)) for (const item of json) readJson(item, keys, add);
  else for (const [key, value] of Object.entries(json)) readJson(value, [...keys, nameOf(key) ?? '*'], add);
}

function readMarkup(markup: string, add: (value: string, field: string) => void): void {
  let [run, element, unseen] = ['', 'text', ''];
  const endRun = (): void => {
    if (unseen === '') add(run, `<${element}>`);
    run = '';
  };
  readTags(markup, {
    open(tag, attributes) {
      endRun();
      element = nameOf(tag) ?? 'element';
      if (unseen === '' && UNSEEN_TAGS.has(tag)) unseen = tag;
      if (tag === 'input' && !NO_VALUES.includes(attributes.get('type') ?? ''))
        add(attributes.get('value') ?? '', nameOf(attributes.get('name')) ?? '<input>');
    },
    close(tag) {
      endRun();
      if (tag === unseen) unseen = '';
    },
    text(piece) {
      run += piece;
    },
    comment() {},
    declaration() {},
  });
  endRun();
}

/** Whether a response holds enough of the owner's marks to be the same content. A page differs in its greeting too. */
export function holdsMost(
  marks: readonly Mark[],
  held: { has(mark: Mark): boolean },
  isPage: boolean,
): boolean {
  const count = marks.filter((mark) => held.has(mark)).length;
  return count > 0 && count >= marks.length * (isPage ? 0.6 : 0.75);
}
