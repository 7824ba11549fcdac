import type { Json } from './json.js';

const MAX_DEPTH = 3;
const MAX_FIELDS = 20;
/** Any other key may itself be data, such as an address or an id. */
const FIELD_NAME = /^[A-Za-z_$@][A-Za-z_-]{0,40}\d?$/;

/** The names and types in a JSON value. That proves what was served, and keeps none of it. */
export function outlineOf(value: Json, depth = 0): string {
  if (value === null) return 'null';
  if (typeof value !== 'object') return `<${typeof value}>`;
  if (depth >= MAX_DEPTH) return '…';
  if (Array.isArray(value)) return value[0] === undefined ? '[]' : `[${outlineOf(value[0], depth + 1)}, …]`;
  const fields = Object.entries(value)
    .slice(0, MAX_FIELDS)
    .map(([name, item]) => `${FIELD_NAME.test(name) ? `"${name}"` : '<key>'}: ${outlineOf(item, depth + 1)}`);
  return `{${[...new Set(fields)].join(', ')}}`;
}
