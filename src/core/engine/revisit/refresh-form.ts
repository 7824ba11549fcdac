import type { Http } from '../../net/http/client.js';
import { type Operation, operationSchema } from '../../steps/http/operation.js';
import { operationOfForm } from '../../steps/web-crawl/operations.js';
import { pageOf } from '../../steps/web-crawl/page.js';
import type { Redactor } from '../../support/redact.js';

export interface Visitor {
  http: Http;
  isSignedIn: boolean;
  redactor: Redactor;
}

/**
 * A unit's input, with the fields that its form has gained since. Without a new token or a new required field,
 * the site would refuse the form as it was stored, and every check would find nothing.
 */
export async function withTodaysForm(input: unknown, visitor: Visitor): Promise<unknown> {
  const operation = operationSchema.safeParse(input).data;
  if (operation) return refreshed(operation, visitor);
  if (typeof input !== 'object' || input === null) return input;
  if ('operation' in input) return { ...input, operation: await withTodaysForm(input.operation, visitor) };
  return 'input' in input ? { ...input, input: await withTodaysForm(input.input, visitor) } : input;
}

async function refreshed(operation: Operation, visitor: Visitor): Promise<Operation> {
  const { body, formOn, method, url } = operation;
  if (formOn === null || !body || body.type === 'json') return operation;
  // The check itself will meet whatever stands in the way, and say so.
  const reply = await visitor.http.get(new URL(formOn)).catch(() => undefined);
  if (!reply) return operation;

  const page = pageOf(reply, visitor);
  const isKnown = ({ name }: { name: string }): boolean => body.fields.some((field) => field.name === name);
  const [form] = page.forms
    .filter((one) => one.method === method && one.action.pathname === new URL(url).pathname)
    .filter(({ fields }) => fields.some(isKnown))
    .sort((a, b) => b.fields.filter(isKnown).length - a.fields.filter(isKnown).length);
  const today = form && operationOfForm(form, page, visitor.isSignedIn);
  if (!today?.body || today.body.type === 'json') return operation;

  // Inputs are addressed by their index, so the new ones go last.
  const fields = [...body.fields, ...today.body.fields.filter((field) => !isKnown(field))];
  return { ...operation, body: { ...body, fields }, hazard: operation.hazard ?? today.hazard };
}
