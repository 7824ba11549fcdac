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
  /** Of a chosen file, whose name is the value. */
  content: z.object({ mediaType: z.string(), base64: z.string() }).optional(),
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
  /** As they are written. They take the place of the session's cookies of these names. Never a credential. */
  cookies: z.record(z.string(), z.string()).optional(),
  /** With GET, a form is sent in the query. */
  body: z
    .union([
      z.object({ type: z.enum(['form', 'multipart']), fields: z.array(fieldSchema) }),
      z.object({ type: z.literal('json'), value: z.json() }),
      z.object({ type: z.literal('raw'), mediaType: z.string(), text: z.string() }),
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
  /** The encoding of its body, unless that is UTF-8. With `latin1`, a raw body can hold any bytes. */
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

export function fieldsOf({ body }: Pick<RequestTemplate, 'body'>): Field[] {
  return body && 'fields' in body ? body.fields : [];
}

/** A template that is no form stays as it is. */
export function withFields(template: RequestTemplate, fields: Field[]): RequestTemplate {
  const { body } = template;
  return body && 'fields' in body ? { ...template, body: { ...body, fields } } : template;
}

/** The same for a form on every page and for every record that it stands on. */
export function formShapeOf(template: RequestTemplate): string {
  const names = fieldsOf(template).map(({ name }) => name);
  return [pathShapeOf(new URL(template.url)), ...names, ...commandsOf(template)].join(' ');
}

/** The button and the hidden command, which tell apart the forms that are sent to one URL. */
export function commandsOf(template: RequestTemplate): string[] {
  return fieldsOf(template)
    .filter(({ type, name }) => type === 'submit' || (type === 'hidden' && namesAction(name)))
    .map(({ name, value }) => `${name}=${truncate(value, 40)}`);
}
