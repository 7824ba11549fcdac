import { isCredential, secretsOf } from '../../../platform/net/credentials.js';
import { maskCredentials } from '../../../scanner/secrets/credentials.js';
import type { Evidence } from '../../../shared/contracts/finding.js';
import { REDACTED, Redactor } from '../../../shared/redaction/redact.js';
import { memoized } from '../../../shared/support/memo.js';
import { truncate } from '../../../shared/support/text.js';

/** Read past the cut, so that a secret which straddles it is still recognised. */
const MARGIN = 2000;
const MAX_HEAD_LENGTH = 16_384;
const MAX_SECRETS = 50;
/** A shorter value may well be a common word. */
const MIN_SECRET_LENGTH = 8;

const HEADER = /^([ \t]*([\w-]{1,60}):[ \t]*)(\S.*)$/gm;
const SET_COOKIE = /^set-cookie$/i;
const QUOTED_HEADER = /((?:-H|--header) \$?(['"])([\w-]{1,60}): ?)(?:(?!\2).)*/g;
const CURL_LOGIN = /( (?:-u|--user|-b|--cookie) )(?:'[^']*'|"[^"]*"|\S+)/g;

const redactor = new Redactor();
/** Descriptions repeat for every host, and a record names its URL twice. */
const recentlyScrubbed = memoized((text) => redactor.text(text), 200);

/** A tool's prose, bounded. */
export function tidy(text: string, length: number): string {
  if (text === '') return text;
  return truncate(
    text
      .slice(0, 2 * length)
      .replace(/\r\n?/g, '\n')
      .trim(),
    length,
  );
}

export function oneLine(text: string, length: number): string {
  if (text === '') return text;
  return truncate(
    text
      .slice(0, length + MARGIN)
      .replace(/\s+/g, ' ')
      .trim(),
    length,
  );
}

export function scrubUrl(url: string): string {
  return url && recentlyScrubbed(url);
}

/** The credentials in the headers of a request or response, which a page may repeat. */
function secretsIn(message: string): string[] {
  const [head = ''] = message.slice(0, MAX_HEAD_LENGTH).split(/\n\r?\n/, 1);
  return [...head.matchAll(HEADER)]
    .flatMap(([, , name = '', value = '']) => {
      if (!isSecret(name)) return [];
      return secretsOf({ name, value: SET_COOKIE.test(name) ? value.replace(/;.*/, '') : value });
    })
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .slice(0, MAX_SECRETS);
}

/** What a tool captured, bounded and without the credentials in it. */
export function scrubEvidence({ summary, exchanges, command }: Evidence, length: number): Evidence {
  const echoed = exchanges.flatMap(({ request, response }) => [
    ...secretsIn(request),
    ...secretsIn(response),
  ]);
  const withoutHeaders = (text: string): string =>
    echoed.reduce(
      (rest, secret) => rest.replaceAll(secret, REDACTED),
      tidy(text, length + MARGIN)
        .replace(HEADER, (_, start: string, name: string, value: string) => start + headerValue(name, value))
        .replace(QUOTED_HEADER, (whole, start: string, _, name: string) =>
          isSecret(name) ? start + REDACTED : whole,
        ),
    );
  const redacted = redactor.evidence({
    summary: withoutHeaders(summary),
    exchanges: exchanges.map(({ request, response }) => ({
      request: withoutHeaders(request),
      response: withoutHeaders(response),
    })),
    // A command that is cut would do something else, so a long one is dropped.
    command:
      command && command.length <= length
        ? withoutHeaders(command.replace(CURL_LOGIN, `$1'${REDACTED}'`))
        : null,
  });
  const bounded = (text: string): string => text && truncate(maskCredentials(text).masked, length);
  return {
    summary: bounded(redacted.summary),
    exchanges: redacted.exchanges.map(({ request, response }) => ({
      request: bounded(request),
      response: bounded(response),
    })),
    command: redacted.command && maskCredentials(redacted.command).masked,
  };
}

function headerValue(name: string, value: string): string {
  // A cookie's name and flags are often the very finding.
  if (SET_COOKIE.test(name)) return value.replace(/^([^=;]*=)[^;]*/, `$1${REDACTED}`);
  return isSecret(name) ? REDACTED : value;
}

function isSecret(name: string): boolean {
  return isCredential({ name, value: '' }) && !/authenticate$|^access-control-|^author$/i.test(name);
}
