import { type Json, parseJson } from '../../../../shared/readers/parse-json.js';

const MAX_JSON_DEPTH = 6;

/** The indexes or keys that lead to a value. */
export type Position = (string | number)[];

/** One value in a part of a request, or within another value. */
export interface Slot {
  name: string;
  at: Position;
  value: string;
  /** It must stay well-formed, as a token or a GraphQL document must, so only values within it are inputs. */
  isOpaque?: boolean;
}

/** A typed value where only text can stand. */
export function asText(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** The strings and numbers of a document. Of a list, the first item stands for all. */
export function jsonSlots(json: Json, at: Position = []): Slot[] {
  if (typeof json === 'string' || typeof json === 'number')
    return [{ name: at.filter((key) => typeof key === 'string').join('.'), at, value: String(json) }];
  if (json === null || typeof json === 'boolean' || at.length >= MAX_JSON_DEPTH) return [];
  if (Array.isArray(json)) return json[0] === undefined ? [] : jsonSlots(json[0], [...at, 0]);
  return Object.entries(json).flatMap(([key, value]) => jsonSlots(value, [...at, key]));
}

/** A number stays one where it can, since a typed API refuses its digits in a string. */
export function withJsonValue(json: Json, [key, ...rest]: Position, value: Json): Json {
  if (key === undefined || json === null || typeof json !== 'object') {
    const number = typeof json === 'number' && typeof value === 'string' ? parseJson(value) : undefined;
    return typeof number === 'number' && String(number) === value ? number : value;
  }
  if (Array.isArray(json))
    return json.with(Number(key), withJsonValue(json[Number(key)] ?? null, rest, value));
  return { ...json, [key]: withJsonValue(json[key] ?? null, rest, value) };
}
