import { isToken } from '../../../platform/net/writes/parameters.js';
import type { Page, PageForm } from '../pages/page.js';
import { encodeForm } from './form-encoding.js';
import { type Field, fieldsOf, type RequestTemplate, withFields } from './request-template.js';

const CSRF_HEADER = /[cx]srf|verification.?token|nonce/i;

/** A hidden field that ties a form to its page, known by its name or by its random value. */
export function isCsrfToken({ type, name, value }: Field): boolean {
  return type === 'hidden' && isToken([name, value]);
}

/** A header in which a page's script sends such a token. */
export function isCsrfHeader(name: string): boolean {
  return CSRF_HEADER.test(name);
}

export function hasCsrfToken(template: RequestTemplate): boolean {
  return Object.keys(template.headers).some(isCsrfHeader) || formFieldsOf(template).some(isCsrfToken);
}

/** A GET form's fields are its query, where their kinds no longer show. */
export function formFieldsOf(template: RequestTemplate): Field[] {
  if (template.body || template.formOn === null || template.method !== 'GET') return fieldsOf(template);
  return [...new URL(template.url).searchParams].map(([name, value]) => ({ name, value, type: 'hidden' }));
}

/** The form with each of its tokens replaced, or left out. The other parameters of a query keep their spelling. */
export function withTokens(
  template: RequestTemplate,
  replace: (token: Field) => Field | undefined,
): RequestTemplate {
  const fields = formFieldsOf(template);
  if (template.body || fields.length === 0)
    return withFields(
      template,
      fields.flatMap((field) => (isCsrfToken(field) ? (replace(field) ?? []) : field)),
    );
  const url = new URL(template.url);
  const parts = url.search.slice(1).split('&').filter(Boolean);
  url.search = fields
    .flatMap((field, at) =>
      isCsrfToken(field) ? encodeForm([replace(field) ?? []].flat()) || [] : (parts[at] ?? []),
    )
    .join('&');
  return { ...template, url: url.href };
}

/** The request template with the CSRF tokens that its page hands out now. */
export function withCsrfTokensOf({ forms, document }: Page, template: RequestTemplate): RequestTemplate {
  const path = new URL(template.url).pathname;
  const sent = formFieldsOf(template);
  const pairs = new Set(sent.map(({ name, value }) => `${name}=${value}`));
  // A record's id may look like a token, and each row of a list has a form of its own.
  const likenessOf = ({ action, fields }: PageForm): number =>
    fields.filter(({ name, value, type }) => type === 'hidden' && pairs.has(`${name}=${value}`)).length +
    (action.pathname === path ? sent.length + 1 : 0);
  const offered = forms
    .map((form) => ({ form, likeness: likenessOf(form) }))
    .sort((a, b) => b.likeness - a.likeness)
    .flatMap(({ form }) => form.fields);
  const renewed = (token: Field): Field =>
    offered.find(({ name, type }) => name === token.name && (template.body || type === 'hidden')) ?? token;

  const [, announced] = [...document.meta].find(([name]) => /[cx]srf(?:.?token)?$/.test(name)) ?? [];
  const headers = Object.entries(template.headers).map(([name, value]) => [
    name,
    isCsrfHeader(name) ? (announced ?? value) : value,
  ]);
  return { ...withTokens(template, renewed), headers: Object.fromEntries(headers) };
}
