import { createHmac, hash, randomInt } from 'node:crypto';
import { gunzipSync, inflateRawSync, inflateSync } from 'node:zlib';
import { parseJson } from '../../../shared/readers/parse-json.js';
import { murmur3 } from './murmur.js';
import { replacePattern, testPattern } from './pattern.js';
import {
  assertFits,
  bufferOf,
  EvaluationError,
  fromBytes,
  joined,
  listOf,
  lowerCase,
  MAX_TEXT_LENGTH,
  textOf,
  toBytes,
  type Value,
} from './values.js';
import { meetsConstraints } from './version-constraints.js';

const DIGITS = '0123456789';
const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
const MAX_RANDOM_LENGTH = 8192;
const HTML_ESCAPES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&#34;', "'": '&#39;' } as const;

export interface Helper {
  minArguments: number;
  call(values: readonly Value[]): Value;
  /** It gives another value each time. */
  isVolatile?: boolean;
}

/** A function of its arguments as text. */
function ofText(minArguments: number, call: (...texts: string[]) => Value): Helper {
  return { minArguments, call: (values) => call(...values.map(textOf)) };
}

function volatile(minArguments: number, call: (...texts: string[]) => Value): Helper {
  return { ...ofText(minArguments, call), isVolatile: true };
}

/** One template may apply it to the same body a thousand times. */
function costly(convert: (bytes: string) => Value): Helper {
  let last: { bytes: string; result: Value } | undefined;
  return ofText(1, (bytes) => {
    if (last?.bytes !== bytes) last = { bytes, result: convert(bytes) };
    return last.result;
  });
}

function digest(algorithm: string): Helper {
  return costly((bytes) => hash(algorithm, bufferOf(bytes)));
}

function unpacking(unpack: typeof gunzipSync): Helper {
  return costly((bytes) => {
    try {
      return unpack(bufferOf(bytes), { maxOutputLength: MAX_TEXT_LENGTH }).toString('latin1');
    } catch {
      return fail();
    }
  });
}

function inBase(base: number, prefix: string): Helper {
  return ofText(1, (text) => numberOf(String(Number.parseInt(text.replace(prefix, ''), base))));
}

function fail(): never {
  throw new EvaluationError('an argument does not fit its function');
}

function numberOf(text: string): number {
  return /^[+-]?\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i.test(text) ? Number(text) : fail();
}

function countOf(text: string): number {
  return /^\d{1,15}$/.test(text) ? Number(text) : fail();
}

function randomText(alphabet: string, length: string, without = ''): string {
  const letters = [...alphabet].filter((letter) => !without.includes(letter));
  if (letters.length === 0 || countOf(length) > MAX_RANDOM_LENGTH) fail();
  return Array.from({ length: countOf(length) }, () => letters[randomInt(letters.length)]).join('');
}

function trimLeft(text: string, cutset: string): string {
  const unwanted = new Set(cutset);
  let start = 0;
  while (unwanted.has(text.charAt(start))) start++;
  return text.slice(start);
}

function trimRight(text: string, cutset: string): string {
  const unwanted = new Set(cutset);
  let end = text.length;
  while (unwanted.has(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

function repeat(text: string, count: number): string {
  assertFits(text.length * count);
  return text.repeat(count);
}

function split(text: string, separator: string, count?: string): string[] {
  if (count === undefined && /^[1-9]\d{0,5}$/.test(separator))
    return text.match(new RegExp(`.{1,${separator}}`, 'gs')) ?? [];
  const parts = text.split(separator);
  const kept = count === undefined || numberOf(count) < 0 ? parts.length : numberOf(count) - 1;
  return kept >= parts.length ? parts : [...parts.slice(0, kept), parts.slice(kept).join(separator)];
}

export function percentEncoded(byte: string): string {
  return `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
}

/** As `%Y-%M-%D %H:%m:%s` spells it, or Go's sample date. */
function formatDate(format: string, seconds?: string): string {
  const date = seconds === undefined ? new Date() : new Date(1000 * numberOf(seconds));
  if (Number.isNaN(date.getTime())) fail();
  const parts = date.toISOString().split(/\D/);
  const codes = format.includes('%')
    ? ['%[Yy]', '%M', '%[Dd]', '%[Hh]', '%m', '%[Ss]']
    : ['2006', '01', '02', '15', '04', '05'];
  return format.replace(
    new RegExp(codes.map((code) => `(${code})`).join('|'), 'g'),
    (_, ...groups: unknown[]) => parts[groups.findIndex(Boolean)] ?? '',
  );
}

function minifyJson(bytes: string): string {
  const sorted = (_: string, value: unknown): unknown =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return toBytes(JSON.stringify(parseJson(fromBytes(bytes)) ?? fail(), sorted));
}

const SPACE = ' \t\r\n\v\f';

/** None of them reaches a file, the environment or the network, or waits. */
const HELPERS: Record<string, Helper> = {
  contains: ofText(2, (text, part) => text.includes(part)),
  contains_all: ofText(1, (text, ...parts) => parts.every((part) => text.includes(part))),
  contains_any: ofText(1, (text, ...parts) => parts.some((part) => text.includes(part))),
  equals_any: ofText(2, (text, ...others) => others.includes(text)),
  starts_with: ofText(2, (text, ...starts) => starts.some((start) => text.startsWith(start))),
  ends_with: ofText(2, (text, ...ends) => ends.some((end) => text.endsWith(end))),
  line_starts_with: ofText(2, (text, ...starts) => starts.some((one) => `\n${text}`.includes(`\n${one}`))),
  line_ends_with: ofText(2, (text, ...ends) => ends.some((one) => `${text}\n`.includes(`${one}\n`))),
  regex: ofText(2, testPattern),
  regex_all: ofText(2, (pattern, ...texts) => texts.every((text) => testPattern(pattern, text))),
  regex_any: ofText(2, (pattern, ...texts) => texts.some((text) => testPattern(pattern, text))),
  compare_versions: ofText(2, (version, ...constraints) => meetsConstraints(version, constraints)),
  count: ofText(2, (text, part) => text.split(part).length - 1),
  len: {
    minArguments: 1,
    call: ([value = '']) => (typeof value === 'object' ? value : textOf(value)).length,
  },
  index: {
    minArguments: 2,
    call: ([value = '', at = 0]) =>
      (typeof value === 'object' ? value : textOf(value))[countOf(textOf(at))] ?? fail(),
  },

  concat: { minArguments: 0, call: joined },
  join: { minArguments: 2, call: ([by = '', ...items]) => joined(items.flatMap(listOf), textOf(by)) },
  split: ofText(2, split),
  to_lower: costly(lowerCase),
  to_upper: costly((text) => text.replace(/[a-z]+/g, (run) => run.toUpperCase())),
  repeat: ofText(2, (text, count) => repeat(text, countOf(count))),
  replace: ofText(3, (text, old, next) => (old === next ? text : joined(text.split(old), next))),
  replace_regex: ofText(3, replacePattern),
  remove_bad_chars: ofText(2, (text, bad) => text.replace(/./gs, (one) => (bad.includes(one) ? '' : one))),
  reverse: ofText(1, (text) => toBytes([...fromBytes(text)].reverse().join(''))),
  substr: ofText(2, (text, start, end = String(text.length)) =>
    countOf(start) <= countOf(end) && countOf(end) <= text.length
      ? text.slice(countOf(start), countOf(end))
      : fail(),
  ),
  padding: ofText(4, (text, filler, length, side) => {
    assertFits(countOf(length));
    return side === 'prefix' ? text.padStart(countOf(length), filler) : text.padEnd(countOf(length), filler);
  }),
  trim: ofText(2, (text, cutset) => trimLeft(trimRight(text, cutset), cutset)),
  trim_left: ofText(2, trimLeft),
  trim_right: ofText(2, trimRight),
  trim_space: ofText(1, (text) => trimLeft(trimRight(text, SPACE), SPACE)),
  trim_prefix: ofText(2, (text, start) => (text.startsWith(start) ? text.slice(start.length) : text)),
  trim_suffix: ofText(2, (text, end) => (end && text.endsWith(end) ? text.slice(0, -end.length) : text)),

  to_string: ofText(1, (text) => text),
  to_number: ofText(1, numberOf),
  dec_to_hex: ofText(1, (text) => Math.trunc(numberOf(text)).toString(16)),
  hex_to_dec: inBase(16, '0x'),
  oct_to_dec: inBase(8, '0o'),
  bin_to_dec: inBase(2, '0b'),
  base64: costly(btoa),
  base64_py: costly((bytes) => `${btoa(bytes).replace(/.{76}(?!$)/g, '$&\n')}\n`),
  base64_decode: ofText(1, (text) =>
    /^[\w+/\r\n]*={0,2}\s*$/.test(text) ? Buffer.from(text, 'base64').toString('latin1') : fail(),
  ),
  hex_encode: costly((bytes) => bufferOf(bytes).toString('hex')),
  hex_decode: ofText(1, (text) =>
    text.length % 2 === 0 && /^[\da-f]*$/i.test(text) ? Buffer.from(text, 'hex').toString('latin1') : fail(),
  ),
  url_encode: ofText(1, (text, all = '') =>
    text.replace(all === 'true' ? /[^a-z\d]/gi : /[^\w.!~*'()-]/g, percentEncoded),
  ),
  url_decode: ofText(1, (text) =>
    text.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16))),
  ),
  html_escape: ofText(1, (text) =>
    text.replace(/[&<>"']/g, (sign) => HTML_ESCAPES[sign as keyof typeof HTML_ESCAPES]),
  ),
  json_minify: costly(minifyJson),
  gzip_decode: unpacking(gunzipSync),
  zlib_decode: unpacking(inflateSync),
  inflate: unpacking(inflateRawSync),

  md5: digest('md5'),
  sha1: digest('sha1'),
  sha256: digest('sha256'),
  sha512: digest('sha512'),
  mmh3: costly((bytes) => String(murmur3(bufferOf(bytes)))),
  hmac: ofText(3, (algorithm, data, key) =>
    /^sha-?(?:1|256|512)$/.test(algorithm)
      ? createHmac(algorithm.replace('-', ''), bufferOf(key)).update(bufferOf(data)).digest('hex')
      : fail(),
  ),

  rand_base: volatile(1, (length, alphabet = '') => randomText(alphabet.trim() || LETTERS + DIGITS, length)),
  rand_char: volatile(0, (alphabet = '') => randomText(alphabet.trim() || LETTERS + DIGITS, '1')),
  rand_text_alpha: volatile(1, (length, without) => randomText(LETTERS, length, without)),
  rand_text_alphanumeric: volatile(1, (length, without) => randomText(LETTERS + DIGITS, length, without)),
  rand_text_numeric: volatile(1, (length, without) => randomText(DIGITS, length, without)),
  rand_int: volatile(0, (min = '0', max = String(2 ** 31 - 1)) =>
    Math.floor(numberOf(min) + Math.random() * (numberOf(max) - numberOf(min))),
  ),
  unix_time: volatile(0, (ahead = '0') => Math.floor(Date.now() / 1000) + numberOf(ahead)),
  to_unix_time: ofText(1, (text) =>
    /^\d+$/.test(text) ? Number(text) : numberOf(String(Math.floor(Date.parse(text) / 1000))),
  ),
  date_time: volatile(1, formatDate),
};

const BY_NAME = new Map(
  Object.entries(HELPERS).flatMap(([name, helper]) => [
    [name, helper] as const,
    // Older templates leave the underscores out.
    [name.replaceAll('_', ''), helper] as const,
  ]),
);

export function helperNamed(name: string): Helper | undefined {
  return BY_NAME.get(name);
}
