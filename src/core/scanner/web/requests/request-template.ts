import * as z from 'zod';
import { hasSafeMethod } from '../../../platform/net/writes/effect.js';
import { storedSignSchema } from '../../../platform/net/writes/link-facts.js';
import { namesAction } from '../../../platform/net/writes/parameters.js';
import { truncate } from '../../../shared/support/text.js';
import { pathShapeOf } from '../pages/shape.js';

/** A field whose value chooses what the request does. */
export const COMMAND_FIELD = /^_?(?:action|op|operation|command|cmd|method|do)$/i;

const fieldSchema = z.object({
  name: z.string(),
  value: z.string(),
  /** The kind of form control; `text` where there is none. */
  type: z.string(),
  /** The page left it empty, and the value is made up. */
  isFilled: z.boolean().optional(),
});
export type Field = z.infer<typeof fieldSchema>;

/** A request that the application expects, with values that it is likely to accept. The active checks vary it. */
export const requestTemplateSchema = z.object({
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
  /** The sign of an action that its source saw. Once it has been offered to the checks, why it is a write. */
  hazard: storedSignSchema.nullable(),
  /** What shows that it only reads. */
  purpose: z.enum(['page', 'search', 'sign-in form', 'sign-in']).optional(),
  /** Its values are the application's own, and are sent once more after the probes. */
  edits: z.boolean().optional(),
  /** The encoding of its form, unless that is UTF-8. */
  charset: z.string().optional(),
});
export type RequestTemplate = z.infer<typeof requestTemplateSchema>;

declare module '../../engine/step.js' {
  interface LeadKinds {
    request_template: RequestTemplate;
  }
}

export function templateOf(
  method: string,
  url: string,
  rest: Partial<RequestTemplate> = {},
): RequestTemplate {
  return { method, url, pathInputs: [], headers: {}, body: null, formOn: null, hazard: null, ...rest };
}

export function isWrite(template: RequestTemplate): boolean {
  return template.hazard !== null || (!hasSafeMethod(template) && template.purpose === undefined);
}

/** The same for a form on every page and for every record that it stands on. */
export function formShapeOf(template: RequestTemplate): string {
  const { url, body } = template;
  const names = body && body.type !== 'json' ? body.fields.map(({ name }) => name) : [];
  return [pathShapeOf(new URL(url)), ...names, ...commandsOf(template)].join(' ');
}

/** The button and the hidden command, which tell apart the forms that are sent to one URL. */
export function commandsOf({ body }: RequestTemplate): string[] {
  const fields = body && body.type !== 'json' ? body.fields : [];
  return fields
    .filter(({ type, name }) => type === 'submit' || (type === 'hidden' && namesAction(name)))
    .map(({ name, value }) => `${name}=${truncate(value, 40)}`);
}
