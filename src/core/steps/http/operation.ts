import * as z from 'zod';
import { pathShapeOf } from '../web-crawl/shape.js';

const fieldSchema = z.object({
  name: z.string(),
  value: z.string(),
  /** The kind of form control; `text` where there is none. */
  type: z.string(),
});
export type Field = z.infer<typeof fieldSchema>;

/** A request that the application expects, with values that it is likely to accept. The active checks vary it. */
export const operationSchema = z.object({
  method: z.string(),
  /** With sample values in its path and its query. */
  url: z.string(),
  /** The segments of the path that are inputs, by their index in `pathname.split('/')`. */
  pathInputs: z.array(z.object({ name: z.string(), segment: z.int() })),
  /** By lower-case name. Never a credential. */
  headers: z.record(z.string(), z.string()),
  body: z
    .union([
      z.object({ type: z.enum(['form', 'multipart']), fields: z.array(fieldSchema) }),
      z.object({ type: z.literal('json'), value: z.json() }),
    ])
    .nullable(),
  /** The page of the form that sends it, from which fresh hidden tokens can be had. */
  formOn: z.string().nullable(),
  /** Why it must not be sent, as when it looks destructive. Coverage then says so. */
  hazard: z.string().nullable(),
});
export type Operation = z.infer<typeof operationSchema>;

declare module '../../engine/step.js' {
  interface LeadKinds {
    operation: Operation;
  }
}

export function operationOf(method: string, url: string, rest: Partial<Operation> = {}): Operation {
  return { method, url, pathInputs: [], headers: {}, body: null, formOn: null, hazard: null, ...rest };
}

/** The same for a form on every page and for every record that it stands on. */
export function formShapeOf({ url, body }: Operation): string {
  const names = body && body.type !== 'json' ? body.fields.map(({ name }) => name) : [];
  return [pathShapeOf(new URL(url)), ...names].join(' ');
}
