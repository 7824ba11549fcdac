import { randomInt } from 'node:crypto';
import { formatNumber } from '../catalogue/units.js';

export { plural } from '../catalogue/units.js';
export { printable, printableJson } from '../contracts/text.js';

/** A copy that shares no memory with its source. In V8 a slice keeps the whole parent string alive. */
export function detach(text: string): string {
  return text && Buffer.from(text).toString();
}

export function truncate(text: string, length: number): string {
  return detach(text.length > length ? `${text.slice(0, length - 1)}…` : text);
}

/** Joins the first few items and counts the rest. */
export function listSome(items: readonly string[], max: number): string {
  const shown = items.slice(0, max).join(', ');
  return items.length > max ? `${shown} and ${formatNumber(items.length - max)} more` : shown;
}

/** Orders text so that `10.0.0.9` comes before `10.0.0.10`, the same on every machine. */
export const compareNaturally: (a: string, b: string) => number = (a, b) => {
  if (a === b) return 0;
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(a, b);
};
let collator: Intl.Collator | undefined;

/** Quotes one argument for a POSIX shell. */
export function shellQuote(argument: string): string {
  return /^[\w@%+=:,./-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", "'\\''")}'`;
}

/** A command of these words, without those that are `false`. */
export function shellLine(...words: (string | number | false)[]): string {
  return words.flatMap((word) => (word === false ? [] : [shellQuote(String(word))])).join(' ');
}

const ID_ALPHABET = '0123456789abcdefghjkmnpqrstvwxyz';

/** Sixty random bits, short enough to type. */
export function newId(): string {
  let id = '';
  while (id.length < 12) id += ID_ALPHABET[randomInt(ID_ALPHABET.length)];
  return id;
}

export function isId(text: string): boolean {
  return new RegExp(`^[${ID_ALPHABET}]{12}$`).test(text);
}

let idsMade = 0;

/** An id that orders the entries that this process makes in one moment. */
export function nextId(): string {
  return `${(idsMade++).toString(36).padStart(8, '0')}${newId()}`;
}

/** Safe to save under on any system: no folder, and no hidden file. */
export function safeFileName(path: string): string {
  return truncate(path.replace(/.*[/\\]/s, '').replace(/[\p{Cc}\p{Cf}<>:"|?*]|^\./gu, '_'), 120);
}
