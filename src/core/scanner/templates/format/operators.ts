import * as z from 'zod';
import { parseJsonQuery } from '../language/json-query.js';
import { parseExpression, parseText } from '../language/syntax.js';
import { toBytes } from '../language/values.js';
import {
  bytesSchema,
  conditionSchema,
  countSchema,
  flagSchema,
  listOf,
  oneOrMore,
  scalarSchema,
} from './scalars.js';

export const MAX_EXTRACTED = 200;

const hexSchema = z
  .string()
  .regex(/^(?:[\da-f]{2})+$/i, 'is not hexadecimal')
  .transform((hex) => Buffer.from(hex, 'hex').toString('latin1'));

const expressionSchema = scalarSchema.transform((source) => ({
  source,
  expression: parseExpression(toBytes(source)),
}));

const common = {
  name: scalarSchema.optional(),
  part: z.string().optional(),
  internal: flagSchema,
  'case-insensitive': flagSchema,
};

const ofMatchers = { ...common, condition: conditionSchema, negative: flagSchema, 'match-all': flagSchema };
const ofExtractors = { ...common, group: countSchema.default(0) };

// Strict, since a key that is not understood may change what a template means.
const matcherSchema = z.discriminatedUnion('type', [
  z.strictObject({ ...ofMatchers, type: z.literal('status'), status: oneOrMore(countSchema) }),
  z.strictObject({ ...ofMatchers, type: z.literal('size'), size: oneOrMore(countSchema) }),
  z.strictObject({ ...ofMatchers, type: z.literal('regex'), regex: oneOrMore(bytesSchema) }),
  z.strictObject({ ...ofMatchers, type: z.literal('binary'), binary: oneOrMore(hexSchema) }),
  z.strictObject({ ...ofMatchers, type: z.literal('dsl'), dsl: oneOrMore(expressionSchema) }),
  z
    .strictObject({
      ...ofMatchers,
      type: z.literal('word'),
      words: listOf(scalarSchema),
      encoding: z.literal('hex').optional(),
    })
    .transform(({ words, ...matcher }) => ({
      ...matcher,
      words: words.map((source) => ({
        source,
        expression: parseText(
          matcher.encoding ? Buffer.from(source, 'hex').toString('latin1') : toBytes(source),
        ),
      })),
    })),
]);
export type Matcher = z.infer<typeof matcherSchema>;

const extractorSchema = z.discriminatedUnion('type', [
  z.strictObject({ ...ofExtractors, type: z.literal('regex'), regex: oneOrMore(bytesSchema) }),
  z.strictObject({ ...ofExtractors, type: z.literal('kval'), kval: oneOrMore(z.string().toLowerCase()) }),
  z.strictObject({ ...ofExtractors, type: z.literal('dsl'), dsl: oneOrMore(expressionSchema) }),
  z.strictObject({
    ...ofExtractors,
    type: z.literal('json'),
    json: oneOrMore(z.string().transform((query) => parseJsonQuery(query, MAX_EXTRACTED))),
  }),
]);
export type Extractor = z.infer<typeof extractorSchema>;

/** The keys that a request of any protocol has. */
export const OPERATORS = {
  id: scalarSchema.optional(),
  'matchers-condition': conditionSchema,
  matchers: listOf(matcherSchema),
  extractors: listOf(extractorSchema),
};
export type Operators = z.infer<z.ZodObject<typeof OPERATORS>>;
