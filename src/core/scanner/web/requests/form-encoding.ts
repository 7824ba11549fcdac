import iconv from 'iconv-lite';
import type { Field } from './request-template.js';

/** Fields as a browser writes them into a query or a body. */
export function encodeForm(fields: readonly Pick<Field, 'name' | 'value'>[], charset = 'UTF-8'): string {
  if (charset === 'UTF-8')
    return new URLSearchParams(fields.map(({ name, value }): [string, string] => [name, value])).toString();
  const encode = (text: string): string =>
    iconv
      .encode(inRepertoire(text, charset), charset)
      .toString('latin1')
      .replace(/[^\w*.-]/g, (byte) =>
        byte === ' ' ? '+' : `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
      );
  return fields.map(({ name, value }) => `${encode(name)}=${encode(value)}`).join('&');
}

/** A browser writes a character that the encoding lacks as a character reference. */
export function inRepertoire(text: string, charset: string): string {
  const lacking = new Set(
    [...new Set(text)].filter(
      (character) => iconv.decode(iconv.encode(character, charset), charset) !== character,
    ),
  );
  return text.replace(/[^\0-\x7f]/gu, (character) =>
    lacking.has(character) ? `&#${character.codePointAt(0)};` : character,
  );
}
