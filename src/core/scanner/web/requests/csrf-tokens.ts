import { isToken } from '../../../platform/net/writes/parameters.js';
import type { Page, PageForm } from '../pages/page.js';
import type { Field, Operation } from './request-template.js';

const GUARD_HEADER = /[cx]srf|verification.?token|nonce/i;

/** A hidden field that ties a form to its page, known by its name or by its random value. */
export function isGuard({ type, name, value }: Field): boolean {
  return type === 'hidden' && isToken([name, value]);
}

/** A header in which a page's script sends such a token. */
export function isGuardHeader(name: string): boolean {
  return GUARD_HEADER.test(name);
}

export function isGuarded({ body, headers }: Operation): boolean {
  return (
    Object.keys(headers).some(isGuardHeader) || (body?.type !== 'json' && Boolean(body?.fields.some(isGuard)))
  );
}

/** The operation with the tokens that its page hands out now. */
export function withGuardsOf({ forms, document }: Page, operation: Operation): Operation {
  const path = new URL(operation.url).pathname;
  const sent = operation.body?.type === 'json' ? [] : (operation.body?.fields ?? []);
  const pairs = new Set(sent.map(({ name, value }) => `${name}=${value}`));
  // A record's id may look like a token, and each row of a list has a form of its own.
  const likenessOf = ({ action, fields }: PageForm): number =>
    fields.filter(({ name, value, type }) => type === 'hidden' && pairs.has(`${name}=${value}`)).length +
    (action.pathname === path ? sent.length + 1 : 0);
  const offered = forms
    .map((form) => ({ form, likeness: likenessOf(form) }))
    .sort((a, b) => b.likeness - a.likeness)
    .flatMap(({ form }) => form.fields);
  const renewed = (field: Field): Field =>
    (isGuard(field) && offered.find(({ name }) => name === field.name)) || field;

  const [, announced] = [...document.meta].find(([name]) => /[cx]srf(?:.?token)?$/.test(name)) ?? [];
  const headers = Object.entries(operation.headers).map(([name, value]) => [
    name,
    isGuardHeader(name) ? (announced ?? value) : value,
  ]);
  const { body } = operation;
  return {
    ...operation,
    headers: Object.fromEntries(headers),
    body: body && body.type !== 'json' ? { ...body, fields: body.fields.map(renewed) } : body,
  };
}
