import { isCredential } from '../../net/credentials.js';
import { maskCredentials } from '../../steps/js-scan/find/credentials.js';
import { REDACTED, Redactor } from '../../support/redact.js';
import { truncate } from '../../support/text.js';

/** Read past the cut, so that a secret which straddles it is still recognised. */
const MARGIN = 2000;

const SECRET_NAME = String.raw`[\w.[\]-]{0,40}(?:pass(?:word|wd|phrase)?|pwd|secret|token|api[-_]?key|access[-_]?key|private[-_]?key|sess(?:ion)?[-_]?id)[\w\]]{0,20}`;
const HEADER = /^([ \t]*([\w-]{1,60}):[ \t]*)(\S.*)$/gm;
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

/** What a tool captured, bounded and without the credentials in it. */
export function scrub(text: string, length: number): string {
  if (text === '') return text;
  const cleaned = tidy(text, length + MARGIN)
    .replace(HEADER, (_, start: string, name: string, value: string) => start + headerValue(name, value))
    .replace(QUOTED_HEADER, (whole, start: string, _, name: string) =>
      isSecret(name) ? start + REDACTED : whole,
    )
    .replace(ASSIGNMENT, `$1$2${REDACTED}`)
    .replace(FORM_PART, `$1${REDACTED}`)
    .replace(XML_SECRET, `$1${REDACTED}`);
  return truncate(maskCredentials(redactor.text(cleaned)).masked, length);
}

/** A command that is cut would do something else, so a long one is dropped. */
export function scrubCommand(command: string, length: number): string | null {
  if (command === '' || command.length > length) return null;
  return scrub(command.replace(CURL_LOGIN, `$1'${REDACTED}'`), length + MARGIN);
}

function headerValue(name: string, value: string): string {
  // A cookie's name and flags are often the very finding.
  if (/^set-cookie$/i.test(name)) return value.replace(/^([^=;]*=)[^;]*/, `$1${REDACTED}`);
  return isSecret(name) ? REDACTED : value;
}

function isSecret(name: string): boolean {
  return isCredential({ name, value: '' }) && !/authenticate$|^access-control-|^author$/i.test(name);
}
