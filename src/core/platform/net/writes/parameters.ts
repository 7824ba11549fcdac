import { type Json, parseJson } from '../../../shared/readers/parse-json.js';
import type { HttpRequest } from '../http-message.js';

export type Pair = [name: string, value: string];

const MAX_JSON_DEPTH = 6;
const TOKEN_NAME =
  /[cx]srf|token|nonce|sectok|sesskey|__(?:viewstate|eventvalidation)|form_(?:key|build_id)/i;
/** Hexadecimal, or a longer run of letters and digits that no words make up. */
const LOOKS_RANDOM = /^(?=.*\d)(?=.*[a-z])(?:[\da-f]{10,}|(?=.*[a-z]\d+[a-z])[\w+/=:-]{16,})$/i;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** Ids, versions, paths and cursors may look random too. */
const NAMES_DATA =
  /id\]?$|slug|sku|ref|file|path|url|next|redir|return|^(?:v|ver|version|sha|commit|rev|cursor|after|before|q)$|(?:page|next|continuation).?token/i;
const ACTION_NAME =
  /^(?:.*[_.[-]|sub|bulk|do)?(?:action|aktion|accion|acao|azione|actie|akcja|cmd|command|op|operation|task)\d?\]?$|^_?(?:do|act|method|func|function|verb|exec)$/i;

/** Whether a parameter is a CSRF token, by its name or by its random value. */
export function isToken([name, value]: Pair): boolean {
  if (TOKEN_NAME.test(name)) return !/(?:page|next|continuation).?token/i.test(name);
  return value.length < 4096 && LOOKS_RANDOM.test(value) && !UUID.test(value) && !NAMES_DATA.test(name);
}

/** Whether a parameter chooses what its request does. */
export function namesAction(name: string): boolean {
  return name.length <= 100 && ACTION_NAME.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, '_'));
}

/** Whether a parameter's value is another URL, which is classified only if it is requested. */
export function namesDestination(name: string): boolean {
  return /url|uri|next|redir|return|refer|dest|goto|back|continue|target|^(?:to|from)$/i.test(name);
}

/** The names and values in a request's body. JSON gives its leaves, under their dotted names, and XML its elements. */
export function bodyPairsOf({ headers, body }: Pick<HttpRequest, 'headers' | 'body'>): Pair[] {
  if (!body) return [];
  const type = headers?.['content-type'] ?? '';
  if (type.includes('urlencoded')) return [...new URLSearchParams(body)];
  const boundary = /boundary="?([^";]+)/.exec(type)?.[1];
  if (boundary !== undefined) return body.split(`--${boundary}`).flatMap(pairOfPart);
  // The operation of a SOAP call is an element's name.
  if (/^\s*</.test(body))
    return [...body.matchAll(/<(?:[\w.-]{1,50}:)?([\w.-]{1,100})[^<>]{0,1000}>([^<]*)/g)].map(
      ([, name = '', text = '']) => [name, text],
    );
  const json = parseJson(body);
  return json === undefined ? [['body', body]] : leavesOf(json, []);
}

function pairOfPart(part: string): Pair[] {
  const headEnd = part.indexOf('\r\n\r\n');
  const name = /\bname="([^"]*)"/.exec(part.slice(0, Math.max(0, headEnd)))?.[1];
  return name === undefined ? [] : [[name, part.slice(headEnd + 4, -2)]];
}

function leavesOf(json: Json, keys: string[]): Pair[] {
  if (json === null || typeof json !== 'object') return [[keys.join('.') || 'body', String(json)]];
  if (keys.length >= MAX_JSON_DEPTH) return [];
  return Object.entries(json).flatMap(([key, value]) => leavesOf(value, [...keys, key]));
}
