// YAML is read with every value as text, so that a word such as `1.10` stays as it is written.
import * as z from 'zod';
import { parseText } from '../language/syntax.js';
import { toBytes } from '../language/values.js';

export const scalarSchema = z.union([z.string(), z.number(), z.boolean()]).transform(String);
export const bytesSchema = scalarSchema.transform(toBytes);
/** Text that may hold markers. */
export const textSchema = bytesSchema.transform((text) => parseText(text));
export const flagSchema = z.union([z.boolean(), z.stringbool()]).default(false);
export const countSchema = z.coerce.number<number>().int().min(0);
export const conditionSchema = choiceOf('and', 'or').default('or');

export function choiceOf<const Choice extends string>(...choices: [Choice, ...Choice[]]) {
  return z.string().toLowerCase().pipe(z.enum(choices));
}

/** A key with nothing after it is an empty list. */
export function listOf<Item extends z.ZodType>(item: Item) {
  return z.preprocess((value) => value || [], z.array(item)).default([]);
}

export function entriesOf<Item extends z.ZodType>(item: Item) {
  return z
    .preprocess((value) => value || {}, z.record(z.string(), item))
    .transform((record) => Object.entries<z.output<Item>>(record))
    .default([]);
}

export function oneOrMore<Item extends z.ZodType>(item: Item) {
  return z.array(item).min(1);
}

/** One text, or a list of them. */
export const textsSchema = z
  .union([scalarSchema.transform((text) => [text]), z.array(scalarSchema)])
  .catch([]);

export const wordsSchema = textsSchema.transform((texts) =>
  texts.flatMap((text) => text.toLowerCase().split(/[\s,]+/)).filter(Boolean),
);
