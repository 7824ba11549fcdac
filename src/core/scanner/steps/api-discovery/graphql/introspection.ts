import * as z from 'zod';
import { type Json, listOf, recordOf, textOf } from '../../../web/api/json.js';

const TYPE_DEPTH = 5;
const TYPE_REFERENCE = `${'kind name ofType{'.repeat(TYPE_DEPTH)}kind name${'}'.repeat(TYPE_DEPTH)}`;

export const INTROSPECTION_QUERY =
  '{__schema{queryType{name} types{kind name enumValues{name} inputFields{name type{...T}} ' +
  `fields{name type{...T} args{name type{...T}}}}}} fragment T on __Type{${TYPE_REFERENCE}}`;

// Names are written into queries, so anything else could smuggle a mutation in.
const nameSchema = z.string().regex(/^[A-Za-z_]\w{0,200}$/);

export interface TypeReference {
  kind: string;
  name?: string | null;
  ofType?: TypeReference | null;
}

function referenceSchema(depth: number): z.ZodType<TypeReference> {
  const ofType = depth === 0 ? z.null().optional() : referenceSchema(depth - 1).nullish();
  return z.object({ kind: z.string(), name: nameSchema.nullish(), ofType });
}

const inputSchema = z.object({ name: nameSchema, type: referenceSchema(TYPE_DEPTH) });
const fieldSchema = inputSchema.extend({ args: z.array(inputSchema).default([]) });
const typeSchema = z.object({
  kind: z.string(),
  name: nameSchema,
  enumValues: z.array(z.object({ name: nameSchema })).nullish(),
  inputFields: z.array(inputSchema).nullish(),
  fields: z.array(fieldSchema).nullish(),
});
const graphSchema = z.object({ queryType: z.object({ name: nameSchema }), types: z.array(typeSchema) });

export type GraphField = z.infer<typeof fieldSchema>;
export type GraphType = z.infer<typeof typeSchema>;
export type Graph = z.infer<typeof graphSchema>;

/** The schema in a response to introspection. graphql's `buildClientSchema` throws when a server hides one type. */
export function graphOf(response: Json | undefined): Graph | undefined {
  return graphSchema.safeParse(recordOf(recordOf(response).data).__schema).data;
}

/** Whether a response is a GraphQL service's, even one that refuses. */
export function speaksGraphql(response: Json | undefined): boolean {
  const { data, errors } = recordOf(response);
  return (
    '__schema' in recordOf(data) ||
    listOf(errors)
      .map(recordOf)
      .some(
        ({ message, locations, extensions }) =>
          (typeof message === 'string' && (locations ?? extensions) !== undefined) ||
          /graphql|introspection|__schema|provide (?:a )?query/i.test(textOf(message) ?? ''),
      )
  );
}
