import { followRedirects } from '../../../platform/net/http/redirects.js';
import type { HttpRequest, HttpResponse } from '../../../platform/net/http-message.js';
import { Redactor } from '../../../shared/redaction/redact.js';
import type { PlannedIdentity } from '../../engine/plan.js';
import type { Control } from '../extract/document.js';
import { type Page, type PageForm, pageOf } from '../pages/page.js';
import { makesAnAccount } from '../requests/form-signs.js';
import { requestOf } from '../requests/request-of.js';
import { templateOf } from '../requests/request-template.js';
import { charsetOf, entriesOf, isTypedIn } from '../requests/submission.js';

const MAX_REDIRECTS = 8;
const NAMES_A_USER = /user|login|mail|name|account|^u$/i;

export type Login = NonNullable<PlannedIdentity['login']>;
export type Send = (request: HttpRequest) => Promise<HttpResponse>;

export interface SignedIn {
  /** The page that it ended on. */
  landing: HttpResponse;
  passwordField: string;
}

export class SignInRefused extends Error {}

/**
 * Loads the form, with its hidden tokens, and submits it once. Throws `SignInRefused` if the site says no.
 * After the first time, a page without the form means that the session still stands, and gives undefined.
 */
export async function submitSignIn(
  { url, user, password }: Login,
  send: Send,
  isFirst: boolean,
): Promise<SignedIn | undefined> {
  const page = await visit({ url: new URL(url) }, send);
  const form = signInFormOf(page);
  const passwordField = form?.fields.find(({ type }) => type === 'password');
  if (!form && !isFirst && page.isSuccess) return undefined;
  if (!form || !passwordField?.name) {
    throw new SignInRefused(
      `${url} (status ${page.status}) has no sign-in form that works without JavaScript`,
    );
  }
  if (form.method !== 'POST') throw new SignInRefused('the form is not sent by POST');
  if (form.action.origin !== new URL(url).origin) {
    throw new SignInRefused(
      `the form would send the password to ${form.action.origin}, which --login-url does not name`,
    );
  }

  const typed = form.fields.filter(({ type }) => type === 'text' || type === 'email');
  const userField = typed.find(({ name }) => NAMES_A_USER.test(name)) ?? typed[0];
  const filled = (control: Control): Control => {
    if (control !== passwordField && control !== userField) return control;
    // A script may enable the field, or the button, once there is a name.
    return { ...control, isDisabled: false, value: control === passwordField ? password : user };
  };
  const button = form.buttons.find(({ control }) => control.type !== 'button');
  if (button) button.control.isDisabled = false;
  const charset = charsetOf(form, page);
  const fields = entriesOf({ ...form, fields: form.fields.map(filled) }, button, charset);
  const body = { type: form.enctype.includes('multipart') ? 'multipart' : 'form', fields } as const;
  const headers = { origin: page.url.origin, referer: page.url.href };

  const landing = await visit(
    requestOf(templateOf('POST', form.action.href, { body, headers, charset })),
    send,
    form.action.origin,
  );
  if (landing.status >= 400 && landing.status !== 404)
    throw new SignInRefused(`the site answered ${landing.status}`);
  if (signInFormOf(landing)?.fields.some(({ name }) => name === passwordField.name)) {
    throw new SignInRefused('the site showed its sign-in form again; check the user name and the password');
  }
  return { landing: landing.response, passwordField: passwordField.name };
}

/** A form with two password fields, or with one for a new password, makes an account or changes a password. */
function signInFormOf({ forms }: Page): PageForm | undefined {
  const shaped = forms.filter(({ fields }) => fields.filter(({ type }) => type === 'password').length === 1);
  const doubtOf = ({ fields, action, buttons }: PageForm): number =>
    fields.filter(isTypedIn).length +
    (fields.some(({ autocomplete }) => autocomplete.includes('new-password')) ? 10 : 0) +
    (makesAnAccount([action.pathname, action.search, ...buttons.map(({ text }) => text)]) ? 10 : 0);
  return shaped.toSorted((a, b) => doubtOf(a) - doubtOf(b))[0];
}

/** Follows redirects with GET, and with `within` no further than that origin. */
async function visit(request: HttpRequest, send: Send, within?: string): Promise<Page> {
  const response = await followRedirects(await send(request), {
    maxHops: MAX_REDIRECTS,
    mayFollow: ({ origin }) => origin === (within ?? origin),
    send: (url) => send({ url }),
  });
  return pageOf(response, { redactor: new Redactor() });
}
