import * as z from 'zod';
import { type RequestTemplate, requestTemplateSchema } from '../requests/request-template.js';
import { endpointSchema } from './leads.js';

export const PLACEHOLDER = /\{([^{}]*)\}/g;

const parameterSchema = z.object({
  name: z.string(),
  /** What the operation's sample request has. */
  sample: z.string(),
  /** Where the sample comes from. A `choice` is one of an enumeration, which no record supplies. */
  source: z.enum(['example', 'choice', 'made-up']),
  /** `other` is a flag or a formatted text, such as a date. */
  type: z.enum(['number', 'text', 'other']),
});
export type ApiParameter = z.infer<typeof parameterSchema>;

/** A described operation: its sample request, and the parameters that real values may take the place of. */
export const operationSchema = endpointSchema.extend({
  /** Its method and its path, as the description writes them. */
  id: z.string(),
  /** The segments of its path, as in `pathname.split('/')`, with their placeholders. */
  route: z.array(z.string()),
  /** One for each placeholder, in order. */
  path: z.array(parameterSchema),
  /** `keys` are the names that it has in the URL: an object is spread over several. */
  query: z.array(parameterSchema.extend({ isRequired: z.boolean(), keys: z.array(z.string()) })),
  /** Where it takes XML beside the body of its sample. */
  xmlBody: requestTemplateSchema.shape.body,
  /** OpenAPI links: the operations that take values from this one's response, each by a runtime expression. */
  links: z.array(z.object({ to: z.string(), values: z.record(z.string(), z.string()) })),
});
export type ApiOperation = z.infer<typeof operationSchema>;
export type QueryParameter = ApiOperation['query'][number];

declare module '../../engine/step.js' {
  interface LeadKinds {
    /** The reads of a described API, before any is called. */
    described_api: { operations: ApiOperation[] };
  }
}

/** The values of a call. A required query parameter without one keeps its sample, and an optional one is left out. */
export interface Arguments {
  path: readonly string[];
  query: ReadonlyMap<string, string>;
}

export function isVariable(segment: string): boolean {
  return segment.includes('{');
}

export function countPlaceholders(segments: readonly string[]): number {
  return segments.join('/').match(PLACEHOLDER)?.length ?? 0;
}

/** The same for two routes that differ only in what they call their parameters. */
export function keyOfRoute(segments: readonly string[]): string {
  return segments.join('/').replace(PLACEHOLDER, '{}').replace(/\/$/, '');
}

/** The operation as coverage names it. */
export function placeOfOperation({ operation: { method, url }, route }: ApiOperation): string {
  return `${method} ${new URL(url).origin}${route.join('/')}`;
}

export function templateWith(described: ApiOperation, { path, query }: Arguments): RequestTemplate {
  const url = new URL(described.operation.url);
  let at = 0;
  url.pathname = described.route.join('/').replace(PLACEHOLDER, () => encodeURIComponent(path[at++] ?? ''));
  for (const { name, keys, sample, isRequired } of described.query) {
    const value = query.get(name) ?? (isRequired ? sample : undefined);
    if (value === undefined) for (const key of keys) url.searchParams.delete(key);
    else if (value !== sample && keys.includes(name)) url.searchParams.set(name, value);
  }
  return { ...described.operation, url: url.href };
}
