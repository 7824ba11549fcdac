import { unescape as percentDecode } from 'node:querystring';
import type { Json } from '../../../shared/readers/parse-json.js';
import { isRecord } from '../../../shared/support/objects.js';

export { type Json, parseJson } from '../../../shared/readers/parse-json.js';
export type Entries = Readonly<Record<string, unknown>>;

// Real descriptions break their specification in small ways, so a part of the wrong type reads as absent.

export function recordOf(value: unknown): Entries {
  return isRecord(value) ? value : {};
}

export function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** A value as a path, a query or a form spells it. */
export function spell(value: Json): string {
  if (Array.isArray(value)) return value.map(spell).join(',');
  if (value === null) return '';
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** The dotted names of a value's leaves. The items of a list share the list's name. */
export function leafNames(value: Json, name = ''): string[] {
  if (typeof value !== 'object' || value === null) return name === '' ? [] : [name];
  if (Array.isArray(value)) return [...new Set(value.flatMap((item) => leafNames(item, name)))];
  return Object.entries(value).flatMap(([key, item]) => leafNames(item, name ? `${name}.${key}` : key));
}

/** What a JSON pointer such as `/items/0/id` leads to. The empty one is the whole document. */
export function atPointer(document: unknown, pointer: string): unknown {
  if (pointer !== '' && !pointer.startsWith('/')) return undefined;
  let node = document;
  for (const token of pointer.split('/').slice(1)) {
    const key = keyInPointer(token);
    if (typeof node !== 'object' || node === null || !Object.hasOwn(node, key)) return undefined;
    node = Reflect.get(node, key);
  }
  return node;
}

export function keyInPointer(token: string): string {
  return percentDecode(token).replaceAll('~1', '/').replaceAll('~0', '~');
}
