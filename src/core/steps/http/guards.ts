import { isToken } from '../../net/writes/parameters.js';
import type { Page } from '../web-crawl/page.js';
import type { Field, Operation } from './operation.js';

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
  const offered = forms
    .toSorted((a, b) => Number(b.action.pathname === path) - Number(a.action.pathname === path))
    .flatMap(({ fields }) => fields);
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
