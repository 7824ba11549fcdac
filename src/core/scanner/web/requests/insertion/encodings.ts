import { isUtf8 } from 'node:buffer';
import { decodeXML, escapeUTF8 } from 'entities';
import { kindOfDocument } from '../../../../platform/net/writes/graphql.js';
import { type Json, parseJson } from '../../../../shared/readers/parse-json.js';
import { asText, jsonSlots, type Position, type Slot, withJsonValue } from './slot.js';

/** A way in which one value holds others. */
interface Encoding {
  /** None if the text is not written this way. */
  slotsOf(text: string): Slot[];
  put(text: string, at: Position, value: Json): string;
}

const BASE64 = /^(?:[\w+/-]{8,}={0,2}|[\w+/-]{2,}={1,2})$/;
const PAIRS = /^[\w.-]{1,40}=[^&|=]+(?:[&|][\w.-]{1,40}=[^&|]*)*$/;
const XML = /^\s*(?:<[?!]|<([\w:.-]{1,100})[\s>].*<\/\1>\s*$)/s;
const HTML = /^\s*<(?:!doctype html|!--|(?:html|div|p|span|[ou]l|table|h\d|[abi]|em|strong)[\s>])/i;

/** An encoding whose values a pattern finds, in the groups `name` and `value`. Each is known by its place among them. */
function byPattern(
  isWrittenSo: (text: string) => boolean,
  pattern: RegExp,
  decode: (written: string) => string,
  encode: (value: Json) => string,
): Encoding {
  return {
    slotsOf: (text) =>
      [...(isWrittenSo(text) ? text.matchAll(pattern) : [])].map(({ groups }, index) => ({
        name: groups?.name ?? '',
        at: [index],
        value: decode(groups?.value ?? ''),
      })),
    put(text, [index], value) {
      const [start, end] = [...text.matchAll(pattern)][Number(index)]?.indices?.groups?.value ?? [];
      return start === undefined ? text : text.slice(0, start) + encode(value) + text.slice(end);
    },
  };
}

const base64: Encoding = {
  slotsOf(text) {
    const bytes = BASE64.test(text) ? Buffer.from(text, 'base64') : undefined;
    if (!bytes || !isUtf8(bytes)) return [];
    const value = bytes.toString();
    // A word that happens to decode gives control characters, or other bits than it had.
    const isMeant = /^[\P{C}\t\r\n]+$/u.test(value) && base64.put(text, [], value) === text;
    return isMeant ? [{ name: '', at: [], value }] : [];
  },
  put(text, _, value) {
    const isForUrls = /[-_]/.test(text) || text.length % 4 !== 0;
    const encoded = Buffer.from(asText(value)).toString(isForUrls ? 'base64url' : 'base64');
    return text.endsWith('=') ? encoded.padEnd(Math.ceil(encoded.length / 4) * 4, '=') : encoded;
  },
};

export const ENCODINGS = {
  base64,
  json: {
    slotsOf: (text) => (/^\s*[{[]/.test(text) ? jsonSlots(parseJson(text) ?? null) : []),
    put: (text, at, value) => JSON.stringify(withJsonValue(parseJson(text) ?? null, at, value)),
  },
  /** As in `lang=en&sort=price`. */
  pairs: byPattern(
    (text) => PAIRS.test(text),
    /(?<=^|[&|])(?<name>[\w.-]+)=(?<value>[^&|]*)/dg,
    (written) => written,
    (value) => asText(value).replace(/[&|]/g, encodeURIComponent),
  ),
  /** The text of the elements that hold no others. */
  xml: byPattern(
    isXml,
    /<(?<tag>(?:[\w.-]{1,50}:)?(?<name>[\w.-]{1,100}))(?:\s[^<>]{0,1000})?>(?<value>[^<]*|<!\[CDATA\[[^\]]{0,2000}\]\]>)<\/\k<tag>>/dg,
    (written) => /^<!\[CDATA\[(.*)\]\]>$/s.exec(written)?.[1] ?? decodeXML(written),
    (value) => escapeUTF8(asText(value)),
  ),
  'xml-attribute': byPattern(
    isXml,
    /\s(?!xmlns\b|version=|encoding=|standalone=)(?<name>[\w.-]{1,100})=(["'])(?<value>[^<"']*)\2(?=[^<>]{0,1000}>)/dg,
    decodeXML,
    (value) => escapeUTF8(asText(value)),
  ),
  /** The strings that a document passes as arguments. Its variables are JSON beside it. */
  graphql: byPattern(
    (text) => kindOfDocument(text) !== undefined,
    /\b(?<name>\w{1,100})\s?:\s?(?<value>"(?:[^"\\\n]|\\.){0,1000}")(?!")/dg,
    (written) => String(parseJson(written) ?? ''),
    (value) => JSON.stringify(asText(value)),
  ),
} satisfies Record<string, Encoding>;

export type EncodingName = keyof typeof ENCODINGS;

/** A fragment of a page, as an editor sends it, is not. */
export function isXml(text: string): boolean {
  return XML.test(text) && !HTML.test(text);
}
