import type { Page } from '../web-crawl/page.js';
import type { Field, Operation } from './operation.js';

const GUARD_NAME =
  /[cx]srf|token|nonce|sectok|sesskey|__(?:viewstate|eventvalidation)|form_(?:key|build_id)/i;
const LOOKS_RANDOM = /^(?=.*\d)(?=.*[a-z])[\w+/=:-]{16,}$/i;
/** Ids, paths and slugs may look random too, and are inputs. */
const NAMES_A_RECORD = /id\]?$|slug|sku|ref|file|path|url|next|redir|return/i;
const GUARD_HEADER = /[cx]srf|verification.?token|nonce/i;

/** A hidden field that ties a form to its page, known by its name or by its random value. */
export function isGuard({ type, name, value }: Field): boolean {
  return (
    type === 'hidden' && (GUARD_NAME.test(name) || (LOOKS_RANDOM.test(value) && !NAMES_A_RECORD.test(name)))
  );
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
