import { unescape as percentDecode } from 'node:querystring';
import * as z from 'zod';
import { isToken } from '../../../platform/net/writes/parameters.js';
import type { Json } from '../../../shared/readers/parse-json.js';
import { markerFor } from '../pages/marker.js';
import { isGuard } from './csrf-tokens.js';
import { encodeForm } from './form-encoding.js';
import { type Operation, operationSchema } from './request-template.js';

const MOST_INPUTS = 60;
const DEEPEST_JSON = 6;
const NOT_INPUTS = ['submit', 'image', 'file'];

/** One value of an operation that its sender chooses. */
export const inputSchema = z.object({
  operation: operationSchema,
  in: z.enum(['query', 'path', 'field', 'json']),
  name: z.string(),
  /** The segment, the field's index, or the keys that lead to it. For a query, nothing. */
  at: z.array(z.union([z.string(), z.int()])),
  value: z.string(),
});
export type Input = z.infer<typeof inputSchema>;

export function inputsOf(operation: Operation): Input[] {
  const url = new URL(operation.url);
  const segments = url.pathname.split('/');
  const { body } = operation;
  const inputs: Omit<Input, 'operation'>[] = [];

  for (const name of new Set(url.searchParams.keys())) {
    const value = url.searchParams.get(name) ?? '';
    // A bare number, as in ?1700000000, only gets round caches, and would be a new input every second.
    const isCacheBuster = value === '' && /^[\d.]+$/.test(name);
    if (!isCacheBuster && !(operation.hazard && isToken([name, value])))
      inputs.push({ in: 'query', name, at: [], value });
  }
  for (const { name, segment } of operation.pathInputs) {
    inputs.push({ in: 'path', name, at: [segment], value: percentDecode(segments[segment] ?? '') });
  }
  if (body?.type === 'json') inputs.push(...leavesOf(body.value, []));
  for (const [index, { name, value, type }] of (body && body.type !== 'json' ? body.fields : []).entries()) {
    if (!isGuard({ type, name, value }) && !NOT_INPUTS.includes(type) && name !== '_method')
      inputs.push({ in: 'field', name, at: [index], value });
  }
  // A GraphQL document is no value; its variables are.
  const values = inputs.filter(({ name, value }) => name !== 'query' || !/^\s*(?:query\b.*)?\{/s.test(value));
  return values.slice(0, MOST_INPUTS).map((input) => ({ ...input, operation }));
}

/** The operation with one input changed. */
export function withValue({ operation, in: where, name, at }: Input, value: string): Operation {
  const { body } = operation;
  if (body?.type === 'json' && where === 'json')
    return { ...operation, body: { ...body, value: replaced(body.value, at, value) } };
  if (body && body.type !== 'json' && where === 'field') {
    const fields = body.fields.map((field, index) => (index === at[0] ? { ...field, value } : field));
    return { ...operation, body: { ...body, fields } };
  }

  const url = new URL(operation.url);
  if (where === 'query') url.search = withParameter(url.search, name, value);
  else url.pathname = url.pathname.split('/').with(Number(at[0]), encodeURIComponent(value)).join('/');
  return { ...operation, url: url.href };
}

/** The operation with a value in a parameter that no application knows, carried as the input is. */
export function withIgnoredParameter({ operation, in: where }: Input, value: string): Operation {
  const { body } = operation;
  const name = markerFor('ignored');
  if (where === 'field' && body && body.type !== 'json')
    return { ...operation, body: { ...body, fields: [...body.fields, { name, value, type: 'text' }] } };
  const json = where === 'json' && body?.type === 'json' ? body.value : null;
  if (json !== null && typeof json === 'object' && !Array.isArray(json))
    return { ...operation, body: { type: 'json', value: { ...json, [name]: value } } };
  const url = new URL(operation.url);
  url.search = withParameter(url.search, name, value);
  return { ...operation, url: url.href };
}

/** The others stay as they are spelled, in whatever encoding. */
function withParameter(search: string, name: string, value: string): string {
  const parts = search === '' ? [] : search.slice(1).split('&');
  const at = parts.findIndex((part) => new URLSearchParams(part).has(name));
  const spelled = parts[at]?.replace(/=.*/s, '') ?? encodeURIComponent(name);
  return parts
    .toSpliced(at < 0 ? parts.length : at, 1, spelled + encodeForm([{ name: '', value }]))
    .join('&');
}

function leavesOf(json: Json, at: Input['at']): Omit<Input, 'operation'>[] {
  if (typeof json === 'string' || typeof json === 'number') {
    return [
      {
        in: 'json',
        name: at.filter((key) => typeof key === 'string').join('.') || 'body',
        at,
        value: String(json),
      },
    ];
  }
  if (json === null || typeof json === 'boolean' || at.length >= DEEPEST_JSON) return [];
  if (Array.isArray(json)) return json[0] === undefined ? [] : leavesOf(json[0], [...at, 0]);
  return Object.entries(json).flatMap(([key, value]) => leavesOf(value, [...at, key]));
}

function replaced(json: Json, [key, ...rest]: Input['at'], value: string): Json {
  if (key === undefined || json === null || typeof json !== 'object') return value;
  if (Array.isArray(json)) return json.with(Number(key), replaced(json[Number(key)] ?? null, rest, value));
  return { ...json, [key]: replaced(json[key] ?? null, rest, value) };
}
