// Finds the controls of each step of a sign-in in a view. It does no I/O.
import { destructionInLabels, gravityIn, wordsOf } from '../../../../platform/net/writes/words.js';
import { SIGN_IN_PATH } from '../../classifier/classify.js';
import { makesAnAccount } from '../../requests/form-signs.js';
import { NAMES_A_CODE, saysSignIn, turnsBack } from '../words.js';
import type { Control, View } from './view.js';

const TYPED = ['text', 'email', 'tel', 'number', 'password', 'url', 'textarea'];
const CLICKED = ['submit', 'button', 'link'];
/** A page of a sign-in has little else on it. */
const MAX_OTHER_CONTROLS = 25;
const BOXES_OF_A_CODE = { min: 4, max: 10 };

export interface PasswordForm {
  password: Control;
  user: Control | undefined;
  code: Control[];
}

/**
 * A group with two password fields makes an account or changes a password.
 * @param isSignInPage On any other page, so may one with a new password or with many fields.
 */
export function passwordFormOf(view: View, isSignInPage = true): PasswordForm | undefined {
  const passwords = view.controls.filter(isPassword);
  const forms = passwords.flatMap((password) => {
    const fields = typedIn(view).filter((field) => isTogether(field, password));
    const [button] = buttonsAfter(view, password);
    const isNew = button && makesAnAccount([button.label]) && !saysSignIn(button.label);
    const isCurrent = password.autocomplete.includes('current-password');
    if (isNew || (fields.filter(isPassword).length > 1 && (password.form >= 0 || !isCurrent))) return [];
    const names = fields.filter((field) => !isPassword(field) && !isCode(field));
    const mayBeNew = !isCurrent && (password.autocomplete.includes('new-password') || names.length > 2);
    if (mayBeNew && !isSignInPage && !saysSignIn(button?.label ?? '') && !isAtSignInPath(view)) return [];
    const before = names.filter((field) => view.controls.indexOf(field) < view.controls.indexOf(password));
    const user =
      names.find(({ autocomplete }) => autocomplete.includes('username')) ??
      before.findLast(({ type }) => type === 'email') ??
      before.at(-1);
    const doubt =
      fields.length + (password.autocomplete.includes('new-password') ? 10 : 0) - (isCurrent ? 10 : 0);
    return { password, user, code: fields.filter(isCode), doubt };
  });
  return forms.toSorted((a, b) => a.doubt - b.doubt)[0];
}

/**
 * The field of a page that asks for the name first. A lone field may also take a subscription, so more must say so.
 * @param isSignInPage The user has named the page, or a sign-in has led to it.
 */
export function nameFieldOf(view: View, isSignInPage: boolean): Control | undefined {
  const fields = typedIn(view).filter((field) => !isPassword(field) && field.type !== 'textarea');
  const declared = fields.find(({ autocomplete }) => autocomplete.includes('username'));
  const field = declared ?? (fields.length === 1 ? fields[0] : undefined);
  if (!field) return undefined;
  const words = [field.label, field.name, buttonsAfter(view, field)[0]?.label ?? ''];
  if (makesAnAccount(words) || gravityIn(words) || /subscri|newsletter/i.test(words.join(' ')))
    return undefined;
  const isNamed =
    [view.heading, words[2] ?? ''].some(saysSignIn) ||
    isAtSignInPath(view) ||
    /user|login|identifier/i.test(field.name);
  return declared || (isSparse(view) && (isSignInPage || isNamed)) ? field : undefined;
}

/**
 * The field of a one-time code, or its boxes of a digit each.
 * @param isExpected The user has given a secret, so a lone field is taken for it.
 */
export function codeFieldsOf(view: View, isExpected: boolean): Control[] {
  const fields = typedIn(view).filter((field) => field.type !== 'textarea');
  const boxes = fields.filter(({ maxLength }) => maxLength === 1);
  const declared = fields.filter(isCode);
  for (const group of [boxes, declared])
    if (group.length >= BOXES_OF_A_CODE.min && group.length <= BOXES_OF_A_CODE.max) return group;
  if (declared.length > 0) return declared.slice(0, 1);

  const [field, other] = fields.filter((one) => !isPassword(one) && (one.isEmpty || fields.length === 1));
  if (!field || other || field.type === 'email' || !isSparse(view)) return [];
  const signs = [
    field.inputMode === 'numeric' || field.type === 'number' || field.type === 'tel',
    field.maxLength >= 6 && field.maxLength <= 8,
    /code|token/i.test(`${field.name} ${field.hints}`),
    NAMES_A_CODE.test(`${view.url.pathname} ${view.heading}`),
  ].filter(Boolean).length;
  // Beside the form that has just been sent, a field may have been there all along.
  const needed = isExpected ? Number(fields.length > 1) : 2;
  return signs >= needed ? [field] : [];
}

/** The controls that may send a field, the likeliest first. */
export function buttonsAfter({ controls }: View, field: Control): Control[] {
  const rankOf = ({ type, label, hints }: Control): number =>
    (type === 'submit' ? 4 : 0) +
    (label === '' ? -3 : 0) +
    (saysSignIn(label) ? 2 : Number(/submit|primary/i.test(hints)));
  return controls
    .slice(controls.indexOf(field) + 1)
    .filter((control) => control.type === 'submit' || control.type === 'button')
    .filter((control) => control.frame === field.frame && (control.form === field.form || control.form < 0))
    .filter((control) => !turnsBack(control.label) && isHarmless(control))
    .toSorted((a, b) => rankOf(b) - rankOf(a));
}

/** The controls that say that they lead to the sign-in, the plainest first. */
export function entriesOf({ controls, url }: View): Control[] {
  const saysSo = ({ label, hints, href }: Control): boolean =>
    saysSignIn(label) ||
    saysSignIn(hints) ||
    (href !== url.href && isSignInPath(href.replace(/^\w+:\/\/[^/]*/, '')));
  const lengthOf = ({ label }: Control): number => (saysSignIn(label) ? wordsOf(label).length : 3);
  return controls
    .filter((control) => CLICKED.includes(control.type) && saysSo(control) && isHarmless(control))
    .filter(
      ({ label }) =>
        !turnsBack(label) && (saysSignIn(label) || !makesAnAccount([label])) && label.length < 60,
    )
    .toSorted((a, b) => lengthOf(a) - lengthOf(b));
}

/** Whatever else may open the sign-in, in a language that is not known: buttons first, as menus hide behind them. */
export function guessesOf({ controls, url }: View): Control[] {
  const others = controls.filter(
    (control) => isHarmless(control) && !makesAnAccount([control.label, control.href]),
  );
  return [
    ...others.filter(({ type }) => type === 'button'),
    ...others.filter(({ type, href }) => type === 'link' && href !== url.href),
  ];
}

/** The button with which an identity provider asks whether to go on to the application. */
export function consentOf(view: View): Control | undefined {
  if (typedIn(view).length > 0 || !isSparse(view)) return undefined;
  const buttons = view.controls.filter(
    (control) => ['submit', 'button'].includes(control.type) && control.label !== '' && isHarmless(control),
  );
  const agreeing = buttons.filter(({ label, name, hints }) => ![label, name, hints].some(turnsBack));
  return (
    agreeing.find(({ hints }) => /primary/i.test(hints)) ??
    agreeing.find(({ type }) => type === 'submit') ??
    agreeing[0]
  );
}

function typedIn({ controls }: View): Control[] {
  return controls.filter(
    ({ type, isSearch, name, hints }) =>
      TYPED.includes(type) && !isSearch && !/search|^[qs] /i.test(`${name} ${hints}`),
  );
}

function isPassword({ type, autocomplete }: Control): boolean {
  return type === 'password' && !autocomplete.includes('one-time-code');
}

/** Some pages give every field `one-time-code`, to keep password managers away. */
function isCode(field: Control): boolean {
  const isDeclared = field.autocomplete.includes('one-time-code') && !/user|mail/i.test(field.name);
  return !isPassword(field) && (isDeclared || NAMES_A_CODE.test(`${field.name} ${field.hints}`));
}

function isTogether(a: Control, b: Control): boolean {
  return a.frame === b.frame && a.form === b.form;
}

function isSignInPath(path: string): boolean {
  return SIGN_IN_PATH.test(path) || /\/auth\/?(?:$|\?)/.test(path);
}

function isAtSignInPath({ url }: View): boolean {
  return isSignInPath(url.pathname + url.hash);
}

function isSparse({ controls }: View): boolean {
  return controls.length <= MAX_OTHER_CONTROLS;
}

function isHarmless({ label, hints }: Control): boolean {
  return !destructionInLabels([label, hints]) && gravityIn([label]) !== 'payment';
}
