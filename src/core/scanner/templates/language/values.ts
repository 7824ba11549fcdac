import { isUtf8 } from 'node:buffer';

/** Text is held as bytes, one a character: templates hash, measure and encode binary responses. */
export type Value = string | number | boolean | readonly Value[];

export type Lookup = (name: string) => Value | undefined;

export const MAX_TEXT_LENGTH = 4 * 1024 * 1024;

/** A template cannot be run as it is written. The message follows "because". */
export class Unsupported extends Error {}

/** An expression has no value for this response. */
export class EvaluationError extends Error {}

/** A template has gone past a bound, so what it would have found is unknown. */
export class BoundExceeded extends Error {}

const NOT_ASCII = /[^\0-\x7f]/;

export function isAscii(text: string): boolean {
  return !NOT_ASCII.test(text);
}

export function toBytes(text: string): string {
  return isAscii(text) ? text : Buffer.from(text).toString('latin1');
}

/** Bytes that are no UTF-8 stay as they are. */
export function fromBytes(bytes: string): string {
  if (isAscii(bytes)) return bytes;
  const buffer = bufferOf(bytes);
  return isUtf8(buffer) ? buffer.toString() : bytes;
}

export function bufferOf(bytes: string): Buffer {
  return Buffer.from(bytes, 'latin1');
}

export function lowerCase(bytes: string): string {
  return isAscii(bytes) ? bytes.toLowerCase() : bytes.replace(/[A-Z]+/g, (run) => run.toLowerCase());
}

/** A list is written as Go prints it. */
export function textOf(value: Value): string {
  return typeof value === 'object' ? `[${joined(value, ' ')}]` : String(value);
}

export function joined(values: readonly Value[], separator = ''): string {
  const texts = values.map(textOf);
  assertFits(texts.reduce((sum, { length }) => sum + length + separator.length, 0));
  return texts.join(separator);
}

export function listOf(value: Value): readonly Value[] {
  return typeof value === 'object' ? value : [value];
}

export function assertFits(length: number): void {
  if (length > MAX_TEXT_LENGTH) throw new BoundExceeded('it makes too long a text');
}
