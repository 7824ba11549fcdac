import { unescape as percentDecode } from 'node:querystring';
import * as z from 'zod';
import { isToken } from '../../../platform/net/writes/parameters.js';
import type { Json } from '../../../shared/readers/parse-json.js';
import { markerFor } from '../pages/marker.js';
import { isCsrfToken } from './csrf-tokens.js';
import { encodeForm } from './form-encoding.js';
import { formShapeOf, type RequestTemplate, requestTemplateSchema } from './request-template.js';

const MAX_INSERTION_POINTS = 60;
const MAX_JSON_DEPTH = 6;
const NOT_INPUTS = ['submit', 'image', 'file'];

/** One value of a request template that the client chooses. The key `operation` is stored with units and findings. */
export const insertionPointSchema = z.object({
  operation: requestTemplateSchema,
  in: z.enum(['query', 'path', 'field', 'json']),
  name: z.string(),
  /** The segment, the field's index, or the keys that lead to it. For a query, nothing. */
  at: z.array(z.union([z.string(), z.int()])),
  value: z.string(),
  /** Equal for the requests of which one is tested for all, as the site map had it when this one was found. */
  group: z.object({ route: z.string(), variant: z.string(), isRich: z.boolean() }).optional(),
  /** The names of those that are tested on this request, its own included. */
  peers: z.array(z.string()).optional(),
});
export type InsertionPoint = z.infer<typeof insertionPointSchema>;

export function insertionPointsOf(template: RequestTemplate): InsertionPoint[] {
  const url = new URL(template.url);
  const segments = url.pathname.split('/');
  const { body } = template;
  const inputs: Omit<InsertionPoint, 'operation'>[] = [];

  for (const name of new Set(url.searchParams.keys())) {
    const value = url.searchParams.get(name) ?? '';
    // A bare number, as in ?1700000000, only gets round caches, and would be a new input every second.
    const isCacheBuster = value === '' && /^[\d.]+$/.test(name);
    if (!isCacheBuster && !(template.hazard && isToken([name, value])))
      inputs.push({ in: 'query', name, at: [], value });
  }
  for (const { name, segment } of template.pathInputs) {
    inputs.push({ in: 'path', name, at: [segment], value: percentDecode(segments[segment] ?? '') });
  }
  if (body?.type === 'json') inputs.push(...leavesOf(body.value, []));
  for (const [index, { name, value, type }] of (body && body.type !== 'json' ? body.fields : []).entries()) {
    if (!isCsrfToken({ type, name, value }) && !NOT_INPUTS.includes(type) && name !== '_method')
      inputs.push({ in: 'field', name, at: [index], value });
  }
  // A GraphQL document is no value; its variables are.
  const values = inputs.filter(({ name, value }) => name !== 'query' || !/^\s*(?:query\b.*)?\{/s.test(value));
  return values.slice(0, MAX_INSERTION_POINTS).map((input) => ({ ...input, operation: template }));
}

/** The request template with one value changed. */
export function withValue(
  { operation: template, in: where, name, at }: InsertionPoint,
  value: string,
): RequestTemplate {
  const { body } = template;
  if (body?.type === 'json' && where === 'json')
    return { ...template, body: { ...body, value: replaced(body.value, at, value) } };
  if (body && body.type !== 'json' && where === 'field') {
    const fields = body.fields.map((field, index) => (index === at[0] ? { ...field, value } : field));
    return { ...template, body: { ...body, fields } };
  }

  const url = new URL(template.url);
  if (where === 'query') url.search = withParameter(url.search, name, value);
  else url.pathname = url.pathname.split('/').with(Number(at[0]), encodeURIComponent(value)).join('/');
  return { ...template, url: url.href };
}

/** The request template with a value in a parameter that no application knows, carried as the input is. */
export function withIgnoredParameter(
  { operation: template, in: where }: InsertionPoint,
  value: string,
): RequestTemplate {
  const { body } = template;
  const name = markerFor('ignored');
  if (where === 'field' && body && body.type !== 'json')
    return { ...template, body: { ...body, fields: [...body.fields, { name, value, type: 'text' }] } };
  const json = where === 'json' && body?.type === 'json' ? body.value : null;
  if (json !== null && typeof json === 'object' && !Array.isArray(json))
    return { ...template, body: { type: 'json', value: { ...json, [name]: value } } };
  const url = new URL(template.url);
  url.search = withParameter(url.search, name, value);
  return { ...template, url: url.href };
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

function leavesOf(json: Json, at: InsertionPoint['at']): Omit<InsertionPoint, 'operation'>[] {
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
  if (json === null || typeof json === 'boolean' || at.length >= MAX_JSON_DEPTH) return [];
  if (Array.isArray(json)) return json[0] === undefined ? [] : leavesOf(json[0], [...at, 0]);
  return Object.entries(json).flatMap(([key, value]) => leavesOf(value, [...at, key]));
}

function replaced(json: Json, [key, ...rest]: InsertionPoint['at'], value: string): Json {
  if (key === undefined || json === null || typeof json !== 'object') return value;
  if (Array.isArray(json)) return json.with(Number(key), replaced(json[Number(key)] ?? null, rest, value));
  return { ...json, [key]: replaced(json[key] ?? null, rest, value) };
}

/** A site may keep what a mere read sends it, as in a list of recent searches. This marker shows which input it came from. */
export function markerOfRead({ operation: template, name }: InsertionPoint): string {
  return markerFor(`${formShapeOf(template)} ${name}`);
}
