import { queryOf } from '../../../platform/net/query.js';
import { hasSafeMethod } from '../../../platform/net/writes/effect.js';
import { namesAction } from '../../../platform/net/writes/parameters.js';
import { namesIn, recordIdsOf } from '../../../platform/net/writes/url-signs.js';
import {
  destructionInLabels,
  gravityIn,
  mayChange,
  onlyShows,
  wordsOf,
} from '../../../platform/net/writes/words.js';
import type { WriteReason } from '../../../shared/catalogue/writes.js';
import { SIGN_IN_PATH } from '../classifier/classify.js';
import type { Button, Control } from '../extract/document.js';
import type { PageForm } from '../pages/page.js';
import type { RequestTemplate } from './request-template.js';
import { isTypedIn } from './submission.js';

const MAKES_AN_ACCOUNT = /regist(?:er|ration)|sign.?up|create.?account/i;
const SAYS_SEARCH =
  /^(?:search|filter|find|lookup|look up|suchen?|filtern|recherche[r]?|filtrer|buscar|busqueda|filtrar|pesquisar?|cerca|ricerca|zoeken|szukaj|sok|поиск|найти|検索|搜索|검색)$/u;
const SEARCH_FIELD = /^(?:q|s|query|search|term|keywords?|filter)$/i;
/** With a value in it, such a field may as well be a setting: `search_engine`. */
const SEARCH_PREFIX = /^(?:search|filter|such)[\w[\]]*$/i;
/** A search takes none of these, and a form that takes one has something to keep or to send. */
const NOT_SEARCHED_BY = ['password', 'file', 'textarea', 'email', 'tel', 'url'];

export interface FormContext {
  isSignedIn: boolean;
  /** The page of the form is the one that `--login-url` names, or one that a protected page led to. */
  isSignInPage: boolean;
}

/** What sending a form with one of its buttons does, as far as the page shows. The gate judges the rest. */
export function signsOfForm(
  form: PageForm,
  button: Button | undefined,
  context: FormContext,
): Pick<RequestTemplate, 'hazard' | 'purpose'> {
  const text = button?.text.trim() ?? '';
  const labels = [...form.labels, text, ...(button?.labels ?? [])];
  const controls = form.fields.filter(({ isDisabled }) => !isDisabled);

  if (controls.some(({ type }) => type === 'password')) {
    const signsIn = isSignInForm(form, controls, text, context) && !destructionInLabels(labels);
    return signsIn ? { hazard: null, purpose: 'sign-in form' } : { hazard: 'credentials' };
  }
  const destruction = destructionOf(controls, labels);
  if (destruction) return { hazard: destruction };

  const asksFirst = form.asksFirst || button?.asksFirst;
  const sign = asksFirst
    ? 'confirmation'
    : hasSafeMethod(form)
      ? signOfGetForm(form, controls, text, context)
      : null;
  if (!sign && hasSafeMethod(form)) return { hazard: gravityIn([text]) === 'payment' ? 'payment' : null };
  if (!sign && isSearchForm(form, controls, text, context)) return { hazard: null, purpose: 'search' };

  const words = [form.action.pathname, form.action.search, ...labels];
  if (makesAnAccount(words)) return { hazard: 'credentials' };
  return { hazard: gravityIn([text, ...(button?.labels ?? [])]) ?? sign };
}

export function makesAnAccount(texts: readonly string[]): boolean {
  return texts.some((text) => MAKES_AN_ACCOUNT.test(text));
}

function destructionOf(controls: readonly Control[], labels: string[]): WriteReason | undefined {
  if (controls.some(({ autocomplete }) => autocomplete.includes('cc-'))) return 'payment';
  const hidden = controls.filter(({ type }) => type === 'hidden').map(({ value }) => value);
  return destructionInLabels([...labels, ...hidden.filter((value) => /^[a-z_-]{1,30}$/i.test(value))]);
}

/** A GET form with nothing to fill in or to choose is a button, and one that holds a user's texts may save them. */
function signOfGetForm(
  { action }: PageForm,
  controls: readonly Control[],
  text: string,
  { isSignedIn }: FormContext,
): WriteReason | null {
  if (onlyShows(text) || says(text, SAYS_SEARCH)) return null;
  const [verb = ''] = wordsOf(text);
  if (mayChange(verb) && (isSignedIn || controls.some(({ type }) => type === 'textarea')))
    return 'action-word';
  const written = controls.filter(({ type, value }) => ['text', 'email'].includes(type) && value !== '');
  if (isSignedIn && (written.length > 1 || controls.some(({ type }) => type === 'textarea')))
    return 'control';
  const isButton = controls.every(({ type }) => ['hidden', 'submit', 'image'].includes(type));
  const hasSubject = controls.length > 0 || recordIdsOf(action).length > 0;
  return isButton && hasSubject && (isSignedIn || verb === '' || mayChange(verb)) ? 'control' : null;
}

/**
 * A name and a password, and something that says that they are checked and not stored. Without a name to make
 * up, any probe would be a guess at a real account's password.
 */
function isSignInForm(
  { action, method }: PageForm,
  controls: readonly Control[],
  text: string,
  { isSignInPage }: FormContext,
): boolean {
  const [password, second] = controls.filter(({ type }) => type === 'password');
  const names = controls.filter((control) => isTypedIn(control) && control.type !== 'password');
  const isShaped =
    method === 'POST' &&
    !second &&
    names.some(({ isReadOnly }) => !isReadOnly) &&
    names.length <= 2 &&
    !password?.autocomplete.includes('new-password');
  const words = [...namesIn(action), text];
  if (!isShaped || makesAnAccount(words) || gravityIn(words)) return false;
  const isNamed = words.some((word) => SIGN_IN_PATH.test(word) || namesSignInWithin(word));
  return (
    isNamed ||
    (isSignInPage && names.length === 1) ||
    password?.autocomplete.includes('current-password') === true
  );
}

/** As in `userLogin`, and not in `updateLogin`. */
function namesSignInWithin(name: string): boolean {
  const words = wordsOf(name);
  return SIGN_IN_PATH.test(words.join('-')) && !words.some(mayChange);
}

/** Markup that says so counts twice, and each name that agrees counts once. */
function isSearchForm(
  { action, isSearch, method }: PageForm,
  controls: readonly Control[],
  text: string,
  { isSignedIn }: FormContext,
): boolean {
  const asked = controls.filter(({ type }) => !['hidden', 'submit', 'image'].includes(type));
  if (method !== 'POST' || asked.length === 0 || asked.some(({ type }) => NOT_SEARCHED_BY.includes(type)))
    return false;
  const commands = [
    ...[...queryOf(action)].filter(([name]) => namesAction(name)).map(([, value]) => value),
    ...controls.filter(({ name }) => namesAction(name)).map(({ value }) => value),
  ].filter((value) => !says(value, SAYS_SEARCH));
  const words = [text, ...namesIn(action), ...controls.map(({ name }) => name)].flatMap(wordsOf);
  const doesMore = (word: string): boolean => mayChange(word) || /^(?:replace|saved|alert)/.test(word);
  if (words.some(doesMore) || commands.some((command) => !onlyShows(command))) return false;

  const typed = asked.filter(isTypedIn);
  // A search box also picks the user or the tag that a form then adds.
  const mayPick = isSignedIn && controls.some(({ type }) => type === 'hidden');
  const evidence = [
    isSearch ? 2 : 0,
    typed.length > 0 && typed.every(({ type }) => type === 'search') ? (mayPick ? 1 : 2) : 0,
    asked.length === 1 && asked[0]?.name === 'q' && !mayPick ? 1 : 0,
    asked.some(({ name, value }) => SEARCH_FIELD.test(name) || (SEARCH_PREFIX.test(name) && value === ''))
      ? 1
      : 0,
    namesIn(action)
      .slice(-2)
      .some((name) => says(name, SAYS_SEARCH))
      ? 1
      : 0,
    says(text, SAYS_SEARCH) ? 1 : 0,
  ];
  return evidence.reduce((sum, weight) => sum + weight) >= 2;
}

function says(text: string, pattern: RegExp): boolean {
  return pattern.test(wordsOf(text).join(' '));
}
