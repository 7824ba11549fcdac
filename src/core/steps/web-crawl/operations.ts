import { MARKER_PREFIX } from '../http/marker.js';
import { type Operation, operationOf } from '../http/operation.js';
import type { Field } from './extract/document.js';
import { CHANGES_CREDENTIALS, hazardOfLabels, hazardOfUrl } from './hazards.js';
import type { Page, PageForm } from './page.js';

const STATIC_FILE = /\.(?:css|m?js|map|png|jpe?g|gif|svg|webp|avif|ico|woff2?|ttf)$/i;
const RECORD = /^(?:\d+|[\da-f-]{24,})$/i;
const CREDENTIAL_FIELD =
  /(?:new|old|current|confirm|repeat).?(?:pass|pwd|e?mail)|(?:change|reset|update|set).?(?:pass|pwd|e.?mail)|resendpwd|forgot|2fa|totp/i;
const MAKES_AN_ACCOUNT = /regist(?:er|ration)|sign.?up|create.?account/i;
const DESTRUCTIVE_VALUE = /^(?:delete|remove|destroy|purge|logout)$/i;
const LONGEST_VALUE = 8192;

/** What is typed into an empty control of each type. */
export const TYPED_VALUES = new Map([
  ['text', MARKER_PREFIX],
  ['search', MARKER_PREFIX],
  ['textarea', MARKER_PREFIX],
  ['email', `${MARKER_PREFIX}@${MARKER_PREFIX}.invalid`],
  ['url', `https://${MARKER_PREFIX}.invalid/`],
  ['number', '1'],
  ['range', '1'],
  ['tel', '5550100'],
  ['date', '2020-01-01'],
]);
const FILLERS = new Map([
  ...TYPED_VALUES,
  ['checkbox', 'on'],
  ['radio', 'on'],
  ['hidden', ''],
  ['submit', ''],
  ['file', ''],
]);

/** The request that fetched a page, if anything in it may be an input. */
export function operationOfPage({ url, status }: Page): Operation | undefined {
  if (STATIC_FILE.test(url.pathname) && !/[./]/.test(url.search.replace(/=v?[\d.]+/g, ''))) return undefined;
  const segments = url.pathname.split('/');
  const last = segments.findLastIndex(Boolean);
  // A record's number anywhere, and a last word under a folder, as in /users/alice.
  const pathInputs = segments.flatMap((segment, index) => {
    const isLastWord = index === last && index > 1 && !/\.(?:php|aspx?|jsp|html?|cgi)$/i.test(segment);
    return status !== 404 && (RECORD.test(segment) || isLastWord)
      ? [{ name: `path segment ${index}`, segment: index }]
      : [];
  });
  return url.search || pathInputs.length > 0 ? operationOf('GET', url.href, { pathInputs }) : undefined;
}

/** A form with a body, filled in as a user would and sent by its first button. */
export function operationOfForm(form: PageForm, page: Page, isSignedIn: boolean): Operation {
  const firstButton = form.fields.find(({ type }) => type === 'submit');
  const sent = form.fields.filter(
    (field) => field.name !== '' && (field.type !== 'submit' || field === firstButton),
  );
  const fields = [...new Map(sent.toReversed().map((field) => [field.name, field])).values()]
    .reverse()
    .map(({ name, type, value }) => ({
      name: name.slice(0, LONGEST_VALUE),
      type,
      value:
        value.slice(0, LONGEST_VALUE) ||
        (FILLERS.get(type === 'text' && /e.?mail/i.test(name) ? 'email' : type) ?? MARKER_PREFIX),
    }));
  const body = { type: form.enctype.includes('multipart') ? 'multipart' : 'form', fields } as const;
  return operationOf(form.method, form.action.href, {
    body,
    formOn: page.url.href,
    hazard: hazardOfForm(form, isSignedIn) ?? null,
  });
}

/** By the names of a request's path and fields. */
export function hazardOfFields(names: readonly string[]): string | undefined {
  return names.some((name) => CREDENTIAL_FIELD.test(name)) ? CHANGES_CREDENTIALS : undefined;
}

function hazardOfForm({ action, labels, fields }: PageForm, isSignedIn: boolean): string | undefined {
  const passwords = fields.filter(({ type }) => type === 'password').length;
  const words = [action.pathname, action.search, ...labels, ...fields.map(({ name }) => name)];
  if (passwords > 1 || hazardOfFields(words)) return CHANGES_CREDENTIALS;
  if (words.some((word) => MAKES_AN_ACCOUNT.test(word))) return 'It looks as if it makes an account';
  if (passwords === 1 && isSignedIn) return "A wrong password here could end the scan's own session";
  const overridden = fields.find(isMethodOverride)?.value.toUpperCase();
  if (overridden) return `It stands for ${overridden}`;
  const commands = fields
    .filter(({ type, value }) => type === 'hidden' && DESTRUCTIVE_VALUE.test(value))
    .map(({ value }) => value);
  return hazardOfUrl(action) ?? hazardOfLabels([...labels, ...commands], action);
}

function isMethodOverride({ name, value }: Field): boolean {
  return name === '_method' && /^(?:put|patch|delete)$/i.test(value);
}
