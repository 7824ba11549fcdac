import * as z from 'zod';
import { isRecord } from '../support/objects.js';

// Schemas that accept anything. Tools change the types of their fields, and one odd field must not cost a record.

const anything = z.unknown().optional();

/** Empty where there is none. */
export const text = anything.transform(textOf);

/** A list of texts, or one alone. */
export const texts = anything.transform((value) => listOf(value).map(textOf).filter(Boolean));

export function list<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return anything.transform((value) => listOf(value).map((each) => item.parse(each)));
}

export function object<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const schema = z.object(shape);
  const empty = schema.parse({});
  return anything.transform((value) => (isRecord(value) ? schema.parse(value) : empty));
}

export function dictionary<Item extends z.ZodType>(item: Item): z.ZodType<Map<string, z.output<Item>>> {
  return anything.transform(
    (value) =>
      new Map(Object.entries(isRecord(value) ? value : {}).map(([key, each]) => [key, item.parse(each)])),
  );
}

function textOf(value: unknown): string {
  return ['string', 'number', 'boolean'].includes(typeof value) ? String(value).trim() : '';
}

function listOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return value === undefined || value === null ? [] : [value];
}
