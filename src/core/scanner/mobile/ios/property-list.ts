import { parse, parseBinary } from 'plist';
import { SaxesParser } from 'saxes';
import { decodeFile } from '../../../shared/readers/decode-file.js';
import { BadApp } from '../limits.js';

const MAX_DEPTH = 100;

export type Dictionary = Record<string, unknown>;

export function isBinaryPropertyList(bytes: Buffer): boolean {
  return bytes.toString('latin1', 0, 8) === 'bplist00';
}

/** A binary list may share one object among many parents, so nothing may walk the result without a bound. */
export function parsePropertyList(bytes: Buffer): unknown {
  if (isBinaryPropertyList(bytes)) return parseBinary(bytes);
  const xml = decodeFile(bytes).trimStart();
  assertWellFormed(xml);
  return parse(xml);
}

/** The library would print its complaints, with the file's own text in them, and go on. */
function assertWellFormed(xml: string): void {
  const parser = new SaxesParser();
  let depth = 0;
  parser.on('opentag', () => {
    if (++depth > MAX_DEPTH) throw new BadApp('is nested too deeply');
  });
  parser.on('closetag', () => depth--);
  parser.write(xml).close();
}

export function dictionaryOf(value: unknown): Dictionary {
  const isPlain = typeof value === 'object' && value !== null && !Array.isArray(value);
  return isPlain && !ArrayBuffer.isView(value) ? (value as Dictionary) : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** Build settings often leave a string where a Boolean was meant, and iOS reads it as one. */
export function isSet(value: unknown): boolean {
  return value === true || value === 1 || (typeof value === 'string' && /^(?:yes|true|1)$/i.test(value));
}

/** Each string with its key, which may mark it as a secret. */
export function* textsOfPropertyList(root: unknown): Generator<string> {
  const containers = new Set<unknown>([[root]]);
  for (const container of containers) {
    for (const [key, value] of Object.entries(container as object)) {
      if (typeof value === 'string') yield `${key}="${value}"\n`;
      else if (typeof value === 'object' && value !== null && !ArrayBuffer.isView(value))
        containers.add(value);
    }
  }
}
