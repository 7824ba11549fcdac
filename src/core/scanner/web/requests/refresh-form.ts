import type { RetestClient } from '../../engine/retest-rules.js';
import { pageOf } from '../pages/page.js';
import { templatesOfForm } from './from-pages.js';
import { type InsertionPoint, insertionPointsOf } from './insertion-points.js';
import { commandsOf, fieldsOf, type RequestTemplate, withFields } from './request-template.js';

/**
 * For a retest: a template with its form as the page shows it now. The site might refuse the stored one for want of
 * a new field, and its old values would overwrite what has been entered since.
 */
export async function refreshTemplate(
  template: RequestTemplate,
  client: RetestClient,
): Promise<RequestTemplate> {
  return (await currentTemplates(template, client))[0] ?? template;
}

export async function refreshInsertionPoint(
  input: InsertionPoint,
  client: RetestClient,
): Promise<InsertionPoint> {
  const [current] = await currentTemplates(input.operation, client);
  if (!current) return input;
  const same = insertionPointsOf(current).find((one) => one.in === input.in && one.name === input.name);
  if (same) return same;
  // The server may still read a field that its form no longer shows.
  const lost = input.in === 'field' ? fieldsOf(input.operation)[Number(input.at[0])] : undefined;
  const fields = [...fieldsOf(current), ...(lost ? [lost] : [])];
  const template = withFields(current, fields);
  return { ...input, operation: template, at: lost ? [fields.length - 1] : input.at };
}

/** The page's forms that may be this one, the likeliest first. */
async function currentTemplates(template: RequestTemplate, client: RetestClient): Promise<RequestTemplate[]> {
  const { formOn, method, url, purpose } = template;
  const stored = fieldsOf(template);
  if (formOn === null || stored.length === 0) return [];
  // The check itself will meet whatever stands in the way, and say so.
  const response = await client.http.get(new URL(formOn)).catch(() => undefined);
  if (!response || response.cut !== null) return [];

  const page = pageOf(response, client);
  const context = { isSignedIn: client.isSignedIn, isSignInPage: purpose === 'sign-in form' };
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
    .map((current) => ({ ...current, url }))
    .sort((a, b) => likeness(b) - likeness(a));
}
