import { hasSafeMethod } from '../../../platform/net/writes/effect.js';
import { destructionInLabels, gravityIn } from '../../../platform/net/writes/words.js';
import { LIMITS } from '../../../shared/catalogue/limits.js';
import type { Button } from '../extract/document.js';
import { markerFor } from '../pages/marker.js';
import type { Link, Page, PageForm } from '../pages/page.js';
import { encodeForm } from './form-encoding.js';
import { type FormContext, signsOfForm } from './form-signs.js';
import { type Field, type RequestTemplate, templateOf } from './request-template.js';
import { buttonsOf, charsetOf, editsValues, filledEntriesOf, isTypedIn } from './submission.js';

const STATIC_FILE = /\.(?:css|m?js|map|png|jpe?g|gif|svg|webp|avif|ico|woff2?|ttf)$/i;
const RECORD = /^(?:\d+|[\da-f-]{24,})$/i;

/** The request that fetched a page, if anything in it may be an input. */
export function templateOfPage({ url, status, response }: Page): RequestTemplate | undefined {
  if (STATIC_FILE.test(url.pathname) && !/[./]/.test(url.search.replace(/=v?[\d.]+/g, ''))) return undefined;
  const segments = url.pathname.split('/');
  const last = segments.findLastIndex(Boolean);
  // A record's number anywhere, and a last word under a folder, as in /users/alice.
  const pathInputs = segments.flatMap((segment, index) => {
    const isLastWord = index === last && index > 1 && !/\.(?:php|aspx?|jsp|html?|cgi)$/i.test(segment);
    return status !== 404 && status !== 405 && (RECORD.test(segment) || isLastWord)
      ? [{ name: `path segment ${index}`, segment: index }]
      : [];
  });
  const { purpose, headers = {} } = response.request;
  return url.search || pathInputs.length > 0
    ? templateOf('GET', url.href, { pathInputs, purpose, headers })
    : undefined;
}

/** The requests that a form makes, filled in as a user would: one for each of its buttons. */
export function templatesOfForm(form: PageForm, page: Page, context: FormContext): RequestTemplate[] {
  return buttonsOf(form).map((button) => templateOfButton(form, button, page, context));
}

function templateOfButton(
  form: PageForm,
  button: Button | undefined,
  page: Page,
  context: FormContext,
): RequestTemplate {
  const { method, action, enctype } = form;
  const signs = { ...signsOfForm(form, button, context), headers: form.headers ?? {} };
  const charset = charsetOf(form, page);
  const entries = filledEntriesOf(form, button, charset);
  if (hasSafeMethod(form)) {
    const url = new URL(action);
    url.search = encodeForm(entries, charset);
    return templateOf(method, (url.href.length <= LIMITS.urlLength ? url : action).href, signs);
  }
  const signsIn = signs.purpose === 'sign-in form';
  const fields = signsIn ? entries.map((entry) => madeUp(entry, action)) : entries;
  return templateOf(method, action.href, {
    ...signs,
    body: { type: enctype.includes('multipart') ? 'multipart' : 'form', fields },
    formOn: page.url.href,
    ...(charset === 'UTF-8' ? {} : { charset }),
    ...(!signsIn && editsValues(form) ? { edits: true } : {}),
  });
}

/** A name that the page has remembered is a real user's, whom failed sign-ins could lock out. */
function madeUp(field: Field, { origin }: URL): Field {
  if (!isTypedIn(field)) return field;
  const name = markerFor(origin);
  const isAddress = field.type === 'email' || (field.isFilled && field.value.includes('@'));
  return { ...field, value: isAddress ? `${name}@${name}.invalid` : name };
}

/** What the script behind `data-method` and its kin sends: a form, with the page's token and the method's name. */
export function templateOfScriptedLink(
  { url, scripted, labels = [], headers }: Link,
  page: Page,
): RequestTemplate {
  const { method = 'POST', body = '' } = scripted ?? {};
  // htmx uses the method itself.
  const sentAs = headers ? method : 'POST';
  const [parameter, token] = ['csrf-param', 'csrf-token'].map((name) => page.document.meta.get(name));
  const hidden: [string, string][] = [
    ...(method === sentAs ? [] : [['_method', method.toLowerCase()] as [string, string]]),
    ...(parameter && token ? [[parameter, token] as [string, string]] : []),
    ...new URLSearchParams(body),
  ];
  return templateOf(sentAs, url.href, {
    headers: headers ?? {},
    body: { type: 'form', fields: hidden.map(([name, value]) => ({ name, value, type: 'hidden' })) },
    formOn: page.url.href,
    hazard:
      destructionInLabels(labels) ??
      gravityIn(labels) ??
      (sentAs === 'POST' ? 'scripted-method' : sentAs === 'DELETE' ? 'deletion' : 'method'),
  });
}
