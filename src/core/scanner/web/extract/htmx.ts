import { parseJson } from '../../../shared/readers/parse-json.js';
import type { Attributes } from './tags.js';

const METHODS = ['get', 'post', 'put', 'patch', 'delete'];
const MAX_VALUES = 50;

/** Servers answer these requests with a fragment, and some refuse them without it. */
const HEADERS = { 'hx-request': 'true' };

/** The request that htmx makes for an element. */
export interface HtmxRequest {
  method: string;
  url: string;
  /** What `hx-vals` adds to its query or its body. */
  values: [name: string, value: string][];
  headers: Record<string, string>;
}

export function isHtmxAddress(name: string): boolean {
  return /^(?:data-)?hx-(?:get|post|put|patch|delete)$/.test(name);
}

export function htmxRequestOf(attributes: Attributes): HtmxRequest | undefined {
  if (![...attributes.keys()].some(isHtmxAddress)) return undefined;
  const read = (name: string): string | undefined =>
    attributes.get(`hx-${name}`) ?? attributes.get(`data-hx-${name}`);
  const method = METHODS.find((name) => read(name) !== undefined) ?? 'get';
  const given = parseJson(read('vals') ?? '');
  const values = Object.entries(typeof given === 'object' ? (given ?? {}) : {})
    .filter(([, value]) => typeof value !== 'object')
    .slice(0, MAX_VALUES)
    .map(([name, value]): [string, string] => [name, String(value)]);
  return { method: method.toUpperCase(), url: read(method)?.trim() ?? '', values, headers: HEADERS };
}
