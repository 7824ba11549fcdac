import type { Http } from '../../platform/net/http/client.js';
import type { Redactor } from '../../shared/redaction/redact.js';
import { pageOf } from '../web/pages/page.js';
import { templatesOfForm } from '../web/requests/from-pages.js';
import {
  type InsertionPoint,
  insertionPointSchema,
  insertionPointsOf,
} from '../web/requests/insertion-points.js';
import {
  commandsOf,
  type Field,
  type RequestTemplate,
  requestTemplateSchema,
} from '../web/requests/request-template.js';

export interface Visitor {
  http: Http;
  isSignedIn: boolean;
  redactor: Redactor;
}

/**
 * A unit's input, with its form as the page shows it today. As it was stored, the site might refuse it for want of
 * a new field, and its old values would overwrite what has been entered since.
 */
export async function withTodaysForm(stored: unknown, visitor: Visitor): Promise<unknown> {
  const template = requestTemplateSchema.safeParse(stored).data;
  if (template) return (await todaysOperations(template, visitor))[0] ?? template;
  const input = insertionPointSchema.safeParse(stored).data;
  if (input) return todaysInput(input, visitor);
  const holdsInput = typeof stored === 'object' && stored !== null && 'input' in stored;
  return holdsInput ? { ...stored, input: await withTodaysForm(stored.input, visitor) } : stored;
}

async function todaysInput(input: InsertionPoint, visitor: Visitor): Promise<InsertionPoint> {
  const [today] = await todaysOperations(input.operation, visitor);
  if (!today?.body || today.body.type === 'json') return input;
  const same = insertionPointsOf(today).find((one) => one.in === input.in && one.name === input.name);
  if (same) return same;
  // The server may still read a field that its form no longer shows.
  const lost = input.in === 'field' ? fieldsOf(input.operation)[Number(input.at[0])] : undefined;
  const fields = [...today.body.fields, ...(lost ? [lost] : [])];
  const template = { ...today, body: { ...today.body, fields } };
  return { ...input, operation: template, at: lost ? [fields.length - 1] : input.at };
}

/** The page's forms that may be this one, the likeliest first. */
async function todaysOperations(template: RequestTemplate, visitor: Visitor): Promise<RequestTemplate[]> {
  const { formOn, method, url, purpose } = template;
  const stored = fieldsOf(template);
  if (formOn === null || stored.length === 0) return [];
  // The check itself will meet whatever stands in the way, and say so.
  const response = await visitor.http.get(new URL(formOn)).catch(() => undefined);
  if (!response || response.cut !== null) return [];

  const page = pageOf(response, visitor);
  const context = { isSignedIn: visitor.isSignedIn, isSignInPage: purpose === 'sign-in form' };
  const likeness = (other: RequestTemplate): number => {
    const fields = fieldsOf(other);
    const named = fields.filter(({ name }) => stored.some((one) => one.name === name));
    // The forms of a list differ only in a hidden id.
    const equal = named.filter(({ name, value }) =>
      stored.some((one) => one.name === name && one.value === value),
    );
    return named.length + equal.length + Number(`${commandsOf(other)}` === `${commandsOf(template)}`);
  };
  return page.forms
    .filter((form) => form.method === method && form.action.pathname === new URL(url).pathname && !form.isCut)
    .filter(({ fields }) => fields.some(({ name }) => stored.some((one) => one.name === name)))
    .flatMap((form) => templatesOfForm(form, page, context))
    .map((today) => ({ ...today, url }))
    .sort((a, b) => likeness(b) - likeness(a));
}

function fieldsOf({ body }: RequestTemplate): Field[] {
  return body && body.type !== 'json' ? body.fields : [];
}
