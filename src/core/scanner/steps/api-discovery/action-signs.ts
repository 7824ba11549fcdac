import { destructionAt } from '../../../platform/net/writes/url-signs.js';
import { destructionInLabels, gravityIn } from '../../../platform/net/writes/words.js';
import type { WriteReason } from '../../../shared/catalogue/writes.js';
import { parametersOf } from '../../web/api/parameters.js';
import { COMMAND_FIELD, fieldsOf, type RequestTemplate } from '../../web/requests/request-template.js';
import { PASSWORD_FIELD } from './credentials.js';

const READS = /^(?:get|list|find|search|read|fetch|show|view|return|retrieve|query|count|check|look|lookup)$/;
/** Verbs that mark an operation as a write although its method is safe. */
const WRITES = /^(?:create|update|populate|seed|send|set|insert|import|initiali[sz]e)$/;
const DRASTIC =
  /^(?:reset|clear|flush|cancel|refund|transfer|withdraw|pay|charge|ban|suspend|kill|stop|restore|rollback)$/;
const CREDENTIAL_CHANGE =
  /\b(?:change|update|set|forgot|recover|rotate|regenerate|renew|enable|enrol+)\b(?: \w+){0,2} (?:password|credential|secret|key|email|mfa|totp)s?\b/;
const CREDENTIAL_PATH = /passw|credential|(?:api|access).?key|\/(?:mfa|2fa|totp|e-?mail)\/?$/i;
/** A GET of one token, unlike one of a list of them, often issues it. */
const ISSUES_TOKEN = /token\/?$/i;
const NEW_PASSWORD = /new|old|current|confirm|repeat/i;
const SIGNS_IN =
  /\b(?:logs? ?(?:\w+ )?(?:in|on|into)|sign ?in|authenticate|auth|token|sessions?)$|\b(?:login|signin)\b/;

/** What a description calls an operation. */
export interface Labels {
  /** Its id, whose verb may stand anywhere, as in `UsersController_remove`. */
  name?: string;
  /** A sentence, which starts with its verb. */
  summary?: string;
}

/** The sign of an action that a description gives for an operation, going by its path, its labels and its fields. */
export function actionSignOf(
  template: RequestTemplate,
  { name = '', summary = '' }: Labels,
): WriteReason | undefined {
  const url = new URL(template.url);
  const isReading = ['GET', 'HEAD', 'OPTIONS'].includes(template.method);
  const segments = url.pathname.split('/').map(wordsOf);
  const fields = parametersOf(template).map((parameter) => parameter.name.split('.').at(-1) ?? '');
  const phrases = [wordsOf(name), wordsOf(summary), ...segments].map((words) => words.join(' '));

  const passwords = fields.filter((field) => PASSWORD_FIELD.test(field));
  const isSignIn = phrases.some((phrase) => SIGNS_IN.test(phrase)) && !/regist|sign.?up/i.test(url.pathname);
  const changesCredentials =
    passwords.some((field) => NEW_PASSWORD.test(field)) ||
    phrases.some((phrase) => CREDENTIAL_CHANGE.test(phrase)) ||
    (!isReading && (CREDENTIAL_PATH.test(url.pathname) || (passwords.length > 0 && !isSignIn)));
  if (changesCredentials) return 'credentials';
  const endsInInput = template.pathInputs.some(({ segment }) => segment === segments.length - 1);
  if (isReading && !endsInInput && ISSUES_TOKEN.test(url.pathname)) return 'action-word';

  const opening = wordsOf(summary)
    .slice(0, 3)
    .map((word, at) => (at === 0 ? word.replace(/s$/, '') : word));
  if (isReading && [opening[0], wordsOf(name)[0]].some((verb = '') => WRITES.test(verb)))
    return 'action-word';
  const commands = [
    wordsOf(name),
    opening,
    ...(isReading ? [] : [...segments, ...commandsIn(template).map(wordsOf)]),
  ];
  return (
    destructionAt(url) ??
    commands.map(actionSignOfCommand).find(Boolean) ??
    (isReading ? undefined : destructionInLabels(fields))
  );
}

/** Whether a description says that an operation only reads, which its path may leave in doubt. */
export function saysItReads({ name = '', summary = '' }: Labels): boolean {
  return [name, summary].some((label) => READS.test(wordsOf(label)[0]?.replace(/s$/, '') ?? ''));
}

/** Whether a value, such as one of an enumeration, reads like a destructive command. */
export function isDangerousWord(text: string): boolean {
  return actionSignOfCommand(wordsOf(text)) !== undefined;
}

function actionSignOfCommand(words: readonly string[]): WriteReason | undefined {
  // "List the trash" reads; "find and delete" does not.
  if (READS.test(words[0] ?? '') && !words.includes('and')) return undefined;
  const pairs = words.map((_, at) => words.slice(at, at + 2).join(' '));
  const drastic = words.filter((word) => DRASTIC.test(word));
  return destructionInLabels(pairs) ?? (drastic.length > 0 ? (gravityIn(drastic) ?? 'deletion') : undefined);
}

/** The values of fields such as `action`, which choose what the request does. */
function commandsIn(template: RequestTemplate): string[] {
  const { body } = template;
  const pairs: [string, unknown][] =
    body?.type === 'json'
      ? Object.entries(body.value ?? {})
      : fieldsOf(template).map(({ name, value }) => [name, value]);
  return pairs.flatMap(([name, value]) =>
    COMMAND_FIELD.test(name) && typeof value === 'string' ? [value] : [],
  );
}

function wordsOf(text: string): string[] {
  const spaced = text.slice(0, 200).replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2');
  return spaced.toLowerCase().match(/\p{L}+/gu) ?? [];
}
