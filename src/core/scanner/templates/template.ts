import * as z from 'zod';
import { SEVERITIES } from '../../shared/contracts/finding.js';
import { unknownVariableIn } from './variables.js';

/** Headers that can change neither where a request goes nor what it does. */
const PLAIN_HEADERS = ['accept', 'accept-language', 'content-type', 'range', 'referer', 'x-requested-with'];

const conditionSchema = z.enum(['and', 'or']).default('or');
const scalarSchema = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const hexSchema = z.string().regex(/^(?:[\da-f]{2})+$/i, 'is not hexadecimal');
const expandableSchema = scalarSchema.refine(
  (text) => unknownVariableIn(text) === undefined,
  'holds an expression or an unknown variable',
);
const tagsSchema = z
  .union([z.string().transform((text) => text.split(',')), z.array(scalarSchema)])
  .transform((tags) => tags.map((tag) => tag.trim().toLowerCase()));

function oneOrMore<Item extends z.ZodType>(item: Item) {
  return z.array(item).min(1);
}

const partSchema = z
  .enum(['body', 'header', 'all_headers', 'all', 'response', 'raw', 'content_type', 'location', 'server'])
  .default('body');
export type Part = z.infer<typeof partSchema>;

const common = {
  name: scalarSchema.optional(),
  part: partSchema,
  condition: conditionSchema,
  negative: z.boolean().default(false),
  'match-all': z.boolean().optional(),
};

// Strict, since a key that is not understood may change what a template means.
const matcherSchema = z.discriminatedUnion('type', [
  z.strictObject({
    ...common,
    type: z.literal('status'),
    status: oneOrMore(z.coerce.number<number>().int()),
  }),
  z.strictObject({ ...common, type: z.literal('size'), size: oneOrMore(z.coerce.number<number>().int()) }),
  z.strictObject({ ...common, type: z.literal('regex'), regex: oneOrMore(scalarSchema) }),
  z.strictObject({ ...common, type: z.literal('binary'), binary: oneOrMore(hexSchema) }),
  z.strictObject({
    ...common,
    type: z.literal('word'),
    words: oneOrMore(expandableSchema),
    'case-insensitive': z.boolean().default(false),
  }),
]);
export type Matcher = z.infer<typeof matcherSchema>;

const extractorSchema = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('regex'),
    name: scalarSchema.optional(),
    part: partSchema,
    regex: oneOrMore(scalarSchema),
    group: z.int().min(0).default(0),
  }),
  z.strictObject({
    type: z.literal('kval'),
    name: scalarSchema.optional(),
    part: z.string().optional(),
    kval: oneOrMore(z.string()),
  }),
]);
export type Extractor = z.infer<typeof extractorSchema>;

// Anything else after the variable, such as `.example.com` or `@example.com`, would name another host.
const pathSchema = expandableSchema.refine(
  (path) => /^\{\{(?:BaseURL|RootURL)\}\}(?:[/?]|$)/.test(path),
  'does not stay under {{BaseURL}} or {{RootURL}}',
);

const headersSchema = z
  .record(z.string(), expandableSchema.pipe(z.string().regex(/^[ -~]*$/, 'is not printable ASCII')))
  .transform((headers) =>
    Object.entries(headers).map(([name, value]) => ({ name: name.toLowerCase(), value })),
  )
  .refine(
    (headers) => headers.every(({ name }) => PLAIN_HEADERS.includes(name)),
    `may only be ${PLAIN_HEADERS.join(', ')}`,
  );

const requestSchema = z
  .strictObject({
    method: z
      .string()
      .toUpperCase()
      .pipe(z.enum(['GET', 'HEAD']))
      .default('GET'),
    path: oneOrMore(pathSchema),
    headers: headersSchema.default([]),
    redirects: z.boolean().default(false),
    'host-redirects': z.boolean().default(false),
    'max-redirects': z.int().min(0).optional(),
    'max-size': z.int().positive().optional(),
    'stop-at-first-match': z.boolean().default(false),
    'matchers-condition': conditionSchema,
    matchers: z.array(matcherSchema).default([]),
    extractors: z.array(extractorSchema).default([]),
  })
  .refine(
    ({ matchers, extractors }) => matchers.length + extractors.length > 0,
    'has no matcher or extractor',
  );
export type TemplateRequest = z.infer<typeof requestSchema>;

/** The part of nuclei's HTTP template format that needs no code. */
export const templateSchema = z.strictObject({
  id: scalarSchema.pipe(z.string().regex(/^[\w.-]{1,120}$/, 'may only hold letters, digits and . _ -')),
  info: z.object({
    name: scalarSchema,
    severity: z
      .string()
      .toLowerCase()
      .pipe(z.enum([...SEVERITIES, 'unknown']))
      .default('unknown'),
    description: z.string().nullish(),
    remediation: z.string().nullish(),
    tags: tagsSchema.nullish(),
    classification: z
      .object({ 'cwe-id': tagsSchema.nullish(), 'cvss-metrics': scalarSchema.nullish() })
      .nullish(),
  }),
  http: oneOrMore(requestSchema),
  'stop-at-first-match': z.boolean().default(false),
});
export type Template = z.infer<typeof templateSchema>;
export type TemplateSource = z.input<typeof templateSchema>;
