import { isCredential, secretsOf } from '../../net/credentials.js';
import { maskCredentials } from '../../steps/js-scan/find/credentials.js';
import { REDACTED, Redactor } from '../../support/redact.js';
import { truncate } from '../../support/text.js';

/** Read past the cut, so that a secret which straddles it is still recognised. */
const MARGIN = 2000;
const LONGEST_HEAD = 16_384;
const MOST_SECRETS = 50;
/** A shorter value may well be a common word. */
const SHORTEST_SECRET = 8;

const SECRET_NAME = String.raw`[\w.[\]-]{0,40}(?:pass(?:word|wd|phrase)?|pwd|secret|token|api[-_]?key|access[-_]?key|private[-_]?key|sess(?:ion)?[-_]?id)[\w\]]{0,20}`;
const HEADER = /^([ \t]*([\w-]{1,60}):[ \t]*)(\S.*)$/gm;
const SET_COOKIE = /^set-cookie$/i;
const QUOTED_HEADER = /((?:-H|--header) \$?(['"])([\w-]{1,60}): ?)(?:(?!\2).)*/g;
const CURL_LOGIN = /( (?:-u|--user|-b|--cookie) )(?:'[^']*'|"[^"]*"|\S+)/g;
const ASSIGNMENT = new RegExp(
  String.raw`((?<![\w.[\]-])${SECRET_NAME}(?:\\?["'])?[ \t]?(?:=|[=:][ \t]?(?=\\?["'])))(?:(\\?["'])(?:(?!\2).)*|[^&\s"'<>;]+)`,
  'gi',
);
const FORM_PART = new RegExp(String.raw`(name="${SECRET_NAME}"\n\n).+`, 'gi');
const XML_SECRET = new RegExp(`(<${SECRET_NAME}>)[^<]+`, 'gi');

const redactor = new Redactor();

/** A tool's prose, bounded. */
export function tidy(text: string, length: number): string {
  return truncate(
    text
      .slice(0, 2 * length)
      .replace(/\r\n?/g, '\n')
      .trim(),
    length,
  );
}

export function oneLine(text: string, length: number): string {
  return truncate(
    text
      .slice(0, length + MARGIN)
      .replace(/\s+/g, ' ')
      .trim(),
    length,
  );
}

export function scrubUrl(url: string): string {
  return redactor.text(url);
}

/** The credentials in the headers of a request or reply, which a page may repeat. */
export function secretsIn(message: string): string[] {
  const [head = ''] = message.slice(0, LONGEST_HEAD).split(/\n\r?\n/, 1);
  return [...head.matchAll(HEADER)]
    .flatMap(([, , name = '', value = '']) => {
      if (!isSecret(name)) return [];
      return secretsOf({ name, value: SET_COOKIE.test(name) ? value.replace(/;.*/, '') : value });
    })
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .slice(0, MOST_SECRETS);
}

/** What a tool captured, bounded and without the credentials in it. */
export function scrub(text: string, length: number, secrets: readonly string[]): string {
  if (text === '') return text;
  const cleaned = tidy(text, length + MARGIN)
    .replace(HEADER, (_, start: string, name: string, value: string) => start + headerValue(name, value))
    .replace(QUOTED_HEADER, (whole, start: string, _, name: string) =>
      isSecret(name) ? start + REDACTED : whole,
    )
    .replace(ASSIGNMENT, `$1$2${REDACTED}`)
    .replace(FORM_PART, `$1${REDACTED}`)
    .replace(XML_SECRET, `$1${REDACTED}`);
  const unechoed = secrets.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), cleaned);
  return truncate(maskCredentials(redactor.text(unechoed)).masked, length);
}

/** A command that is cut would do something else, so a long one is dropped. */
export function scrubCommand(command: string, length: number, secrets: readonly string[]): string | null {
  if (command === '' || command.length > length) return null;
  return scrub(command.replace(CURL_LOGIN, `$1'${REDACTED}'`), length + MARGIN, secrets);
}

function headerValue(name: string, value: string): string {
  // A cookie's name and flags are often the very finding.
  if (SET_COOKIE.test(name)) return value.replace(/^([^=;]*=)[^;]*/, `$1${REDACTED}`);
  return isSecret(name) ? REDACTED : value;
}

function isSecret(name: string): boolean {
  return isCredential({ name, value: '' }) && !/authenticate$|^access-control-|^author$/i.test(name);
}
