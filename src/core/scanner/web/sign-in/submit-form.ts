import { destinationOf } from '../../../platform/net/host.js';
import { followRedirects } from '../../../platform/net/http/redirects.js';
import { type HttpRequest, type HttpResponse, headerValues } from '../../../platform/net/http-message.js';
import type { SignInStep } from '../../../shared/contracts/sign-in.js';
import { Redactor } from '../../../shared/redaction/redact.js';
import { SignInError } from '../../engine/sign-in-error.js';
import { SIGN_IN_PATH } from '../classifier/classify.js';
import type { Control } from '../extract/document.js';
import { type Page, type PageForm, pageOf } from '../pages/page.js';
import { makesAnAccount } from '../requests/form-signs.js';
import { requestOf } from '../requests/request-of.js';
import { templateOf } from '../requests/request-template.js';
import { charsetOf, entriesOf, isTypedIn } from '../requests/submission.js';
import { type Attempt, atStep, type Login, namesLoginPage, secretsInCookies } from './attempt.js';
import { NAMES_A_CODE, NAMES_A_USER, NEEDS_A_CODE, NEEDS_A_USER, saysSignIn } from './words.js';

const MAX_REDIRECTS = 8;
/** A name, a password and one more, such as a domain or a code. */
const MAX_FIELDS = 3;
const USUAL_PATHS =
  'login signin users/sign_in user/login accounts/login/ auth/login wp-login.php admin/'.split(' ');

/** The site has said no, with this page. */
export class FormRefused extends SignInError {
  constructor(
    step: SignInStep,
    message: string,
    readonly page: Page,
  ) {
    super(step, message);
  }
}

/** Follows its redirects as far as they stay in scope. */
export function openLoginPage({ url }: Login, attempt: Attempt): Promise<Page> {
  const isInScope = (next: URL): boolean => !attempt.gate.scope.check(destinationOf(next));
  return visit('open', { url: new URL(url) }, attempt, isInScope);
}

/** For a target that shows no form: the first page with one, among its links that say so and the usual places. */
export async function findLoginPage(
  start: URL,
  links: Page['links'],
  attempt: Attempt,
): Promise<Page | undefined> {
  const named = links.filter(
    ({ use, text = '', url }) => use === 'link' && (saysSignIn(text) || SIGN_IN_PATH.test(url.pathname)),
  );
  const urls = [
    ...named.slice(0, 3).map(({ url }) => url),
    ...USUAL_PATHS.map((path) => new URL(path, start)),
  ];
  const mayOpen = (url: URL): boolean => url.origin === start.origin && !attempt.classify({ url }).write;
  for (const url of urls.filter(mayOpen)) {
    const page = await visit('form', { url }, attempt, mayOpen).catch((error: unknown) => {
      if (!(error instanceof SignInError)) throw error;
    });
    if (page?.isSuccess && signInFormOf(page, false)) return page;
  }
  return undefined;
}

/** The page's sign-in form, or why it cannot be sent as it stands. Undefined if there is none. */
export function plainFormOf(page: Page, login: Login, attempt: Attempt): PageForm | string | undefined {
  const form = signInFormOf(page, namesLoginPage(login, attempt));
  if (!form) return undefined;
  if (form.method !== 'POST') return 'the form is not sent by POST';
  return form.action.origin === new URL(login.url).origin
    ? form
    : `the form would send the password to ${form.action.origin}, which --login-url does not name`;
}

/** Submits the form once, with its hidden tokens, and then a form that asks for a code. Gives the page that it ends on. */
export async function submitSignIn(
  login: Login,
  page: Page,
  form: PageForm,
  attempt: Attempt,
): Promise<Page> {
  const passwordField = form.fields.find(isPassword);
  const codeField = form.fields.find(isCode);
  const typed = form.fields.filter(
    (field) => ['text', 'email', 'tel'].includes(field.type) && !isCode(field),
  );
  const userField =
    typed.find(({ autocomplete }) => autocomplete.includes('username')) ??
    typed.find(({ name }) => NAMES_A_USER.test(name)) ??
    typed[0];
  if (userField?.isRequired && !userField.value && !login.user)
    throw new FormRefused('user', NEEDS_A_USER, page);
  const values = new Map([[passwordField, login.password]]);
  if (login.user) values.set(userField, login.user);
  if (codeField && attempt.codes) values.set(codeField, await attempt.codes.next());
  attempt.form = { url: page.url, passwordField: passwordField?.name ?? '' };
  attempt.origins.add(form.action.origin);

  const landing = await submit('password', page, form, values, attempt);
  if (signInFormOf(landing)?.fields.some(({ name }) => name === passwordField?.name)) {
    const reason = 'the site showed its sign-in form again; check the user name and the password';
    throw new FormRefused('password', reason, landing);
  }
  return answerCodeForm(landing, attempt);
}

/** A refused code may have been used a moment ago, so the next one is tried too. */
async function answerCodeForm(page: Page, attempt: Attempt, triesLeft = 2): Promise<Page> {
  const form = page.forms.find(({ method, action, fields }) => {
    const [field, other] = fields.filter(isTypedIn);
    return method === 'POST' && action.origin === page.url.origin && field && !other && isCode(field);
  });
  if (!form) return page;
  if (!attempt.codes) throw new FormRefused('code', NEEDS_A_CODE, page);
  if (triesLeft === 0) throw new FormRefused('code', 'the site asked for it again; check its secret', page);
  const values = new Map([[form.fields.find(isCode), await attempt.codes.next()]]);
  return answerCodeForm(await submit('code', page, form, values, attempt), attempt, triesLeft - 1);
}

async function submit(
  step: SignInStep,
  page: Page,
  form: PageForm,
  values: ReadonlyMap<Control | undefined, string>,
  attempt: Attempt,
): Promise<Page> {
  const filled = (control: Control): Control => {
    const value = values.get(control);
    // A script may enable the field, or the button, once there is a name.
    return value === undefined ? control : { ...control, isDisabled: false, value };
  };
  const button = form.buttons.find(({ control }) => control.type !== 'button');
  if (button) button.control.isDisabled = false;
  const charset = charsetOf(form, page);
  const fields = entriesOf({ ...form, fields: form.fields.map(filled) }, button, charset);
  const body = { type: form.enctype.includes('multipart') ? 'multipart' : 'form', fields } as const;
  const headers = { origin: page.url.origin, referer: page.url.href };
  const request = requestOf(templateOf('POST', form.action.href, { body, headers, charset }));

  const landing = await visit(step, request, attempt, ({ origin }) => origin === form.action.origin);
  if (landing.status >= 400 && landing.status !== 404)
    throw new FormRefused(step, `the site answered ${landing.status}`, landing);
  return landing;
}

/**
 * A form with two password fields, or with one for a new password, makes an account or changes a password.
 * @param isNamed The user has said that the page signs in. Otherwise a doubtful form needs an address that says so.
 */
function signInFormOf({ forms }: Page, isNamed = true): PageForm | undefined {
  const shaped = forms.filter(({ fields }) => fields.filter(isPassword).length === 1);
  const doubtOf = (form: PageForm): number =>
    form.fields.filter(isTypedIn).length +
    (form.fields.some(({ autocomplete }) => autocomplete.includes('new-password')) ? 10 : 0) +
    (saysNewAccount(form) ? 10 : 0);
  const isSure = (form: PageForm): boolean =>
    doubtOf(form) <= MAX_FIELDS || (SIGN_IN_PATH.test(form.action.pathname) && !saysNewAccount(form));
  return shaped.filter((form) => isNamed || isSure(form)).toSorted((a, b) => doubtOf(a) - doubtOf(b))[0];
}

function saysNewAccount({ action, buttons }: PageForm): boolean {
  return makesAnAccount([action.pathname, action.search, ...buttons.map(({ text }) => text)]);
}

function isPassword({ type, autocomplete }: Control): boolean {
  return type === 'password' && !autocomplete.includes('one-time-code');
}

function isCode(field: Control): boolean {
  const isNamed = field.autocomplete.includes('one-time-code') || NAMES_A_CODE.test(field.name);
  return isNamed && isTypedIn(field) && !isPassword(field);
}

async function visit(
  step: SignInStep,
  request: HttpRequest,
  attempt: Attempt,
  mayFollow: (next: URL) => boolean,
): Promise<Page> {
  const send = async (one: HttpRequest): Promise<HttpResponse> => {
    const response = await atStep(step, attempt.send({ ...one, purpose: 'sign-in' }));
    attempt.redact(secretsInCookies(headerValues(response, 'set-cookie')));
    return response;
  };
  const rules = { maxHops: MAX_REDIRECTS, mayFollow, send: (url: URL) => send({ url }) };
  return pageOf(await followRedirects(await send(request), rules), { redactor: new Redactor() });
}
