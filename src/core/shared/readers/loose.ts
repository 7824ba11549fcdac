import { isRecord } from '../support/objects.js';

// Schemas that accept anything. Tools change the types of their fields, and one odd field must not cost a record.
// They have nothing to validate, and as zod's transforms they took a fifth of a large import.

export interface Loose<Value> {
  parse(value: unknown): Value;
}

export type Parsed<Schema extends Loose<unknown>> = ReturnType<Schema['parse']>;

export const anything: Loose<unknown> = { parse: (value) => value };

/** Empty where there is none. */
export const text: Loose<string> = { parse: textOf };

/** A list of texts, or one alone. */
export const texts: Loose<string[]> = { parse: (value) => listOf(value).map(textOf).filter(Boolean) };

export function list<Item>(item: Loose<Item>): Loose<Item[]> {
  return { parse: (value) => listOf(value).map((each) => item.parse(each)) };
}

export function object<Shape extends Record<string, Loose<unknown>>>(
  shape: Shape,
): Loose<{ [Key in keyof Shape]: Parsed<Shape[Key]> }> {
  const fields = Object.entries(shape);
  const read = (given: Record<string, unknown>): Record<string, unknown> => {
    const parsed: Record<string, unknown> = {};
    for (const [name, field] of fields) parsed[name] = field.parse(given[name]);
    return parsed;
  };
  const empty = read({});
  return {
    parse: (value) => (isRecord(value) ? read(value) : empty) as { [Key in keyof Shape]: Parsed<Shape[Key]> },
  };
}

export function dictionary<Item>(item: Loose<Item>): Loose<Map<string, Item>> {
  return {
    parse: (value) =>
      new Map(isRecord(value) ? Object.entries(value).map(([key, each]) => [key, item.parse(each)]) : []),
  };
}

function textOf(value: unknown): string {
  if (typeof value === 'string') return value.trim();
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : '';
}

function listOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return value === undefined || value === null ? [] : [value];
}
