import type { Http } from '../../../platform/net/http/client.js';
import type { Redactor } from '../../../shared/redaction/redact.js';
import { pageOf } from '../../web/pages/page.js';
import { operationsOfForm } from '../../web/requests/from-pages.js';
import { type Input, inputSchema, inputsOf } from '../../web/requests/insertion-points.js';
import {
  commandsOf,
  type Field,
  type Operation,
  operationSchema,
} from '../../web/requests/request-template.js';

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
  const operation = operationSchema.safeParse(stored).data;
  if (operation) return (await todaysOperations(operation, visitor))[0] ?? operation;
  const input = inputSchema.safeParse(stored).data;
  if (input) return todaysInput(input, visitor);
  const holdsInput = typeof stored === 'object' && stored !== null && 'input' in stored;
  return holdsInput ? { ...stored, input: await withTodaysForm(stored.input, visitor) } : stored;
}

async function todaysInput(input: Input, visitor: Visitor): Promise<Input> {
  const [today] = await todaysOperations(input.operation, visitor);
  if (!today?.body || today.body.type === 'json') return input;
  const same = inputsOf(today).find((one) => one.in === input.in && one.name === input.name);
  if (same) return same;
  // The server may still read a field that its form no longer shows.
  const lost = input.in === 'field' ? fieldsOf(input.operation)[Number(input.at[0])] : undefined;
  const fields = [...today.body.fields, ...(lost ? [lost] : [])];
  const operation = { ...today, body: { ...today.body, fields } };
  return { ...input, operation, at: lost ? [fields.length - 1] : input.at };
}

/** The page's forms that may be this one, the likeliest first. */
async function todaysOperations(operation: Operation, visitor: Visitor): Promise<Operation[]> {
  const { formOn, method, url, purpose } = operation;
  const stored = fieldsOf(operation);
  if (formOn === null || stored.length === 0) return [];
  // The check itself will meet whatever stands in the way, and say so.
  const reply = await visitor.http.get(new URL(formOn)).catch(() => undefined);
  if (!reply || reply.cut !== null) return [];

  const page = pageOf(reply, visitor);
  const context = { isSignedIn: visitor.isSignedIn, isSignInPage: purpose === 'sign-in form' };
  const likeness = (other: Operation): number => {
    const fields = fieldsOf(other);
    const named = fields.filter(({ name }) => stored.some((one) => one.name === name));
    // The forms of a list differ only in a hidden id.
    const equal = named.filter(({ name, value }) =>
      stored.some((one) => one.name === name && one.value === value),
    );
    return named.length + equal.length + Number(`${commandsOf(other)}` === `${commandsOf(operation)}`);
  };
  return page.forms
    .filter((form) => form.method === method && form.action.pathname === new URL(url).pathname && !form.isCut)
    .filter(({ fields }) => fields.some(({ name }) => stored.some((one) => one.name === name)))
    .flatMap((form) => operationsOfForm(form, page, context))
    .map((today) => ({ ...today, url }))
    .sort((a, b) => likeness(b) - likeness(a));
}

function fieldsOf({ body }: Operation): Field[] {
  return body && body.type !== 'json' ? body.fields : [];
}
