import { LRUCache } from 'lru-cache';
import { RE2JS } from 're2js';
import { assertFits, bufferOf, EvaluationError, fromBytes, isAscii, toBytes } from './values.js';

const MAX_PATTERN_LENGTH = 8192;
const MAX_PROGRAM_SIZE = 20_000;
const MAX_MATCHES = 200;
const OPERATOR = /[\\^$.|?*+()[\]{}]/;

/** A compiled pattern holds on to its automaton and its last input, so few are kept. */
const compiled = new LRUCache<string, RE2JS>({ max: 24 });

/** RE2 takes linear time, whatever a response holds. */
export function compilePattern(pattern: string): RE2JS {
  let regex = compiled.get(pattern);
  try {
    regex ??= pattern.length > MAX_PATTERN_LENGTH ? undefined : RE2JS.compile(fromBytes(pattern));
  } catch {
    throw new EvaluationError('a regex is not valid RE2');
  }
  if (!regex || regex.programSize() > MAX_PROGRAM_SIZE) throw new EvaluationError('a regex is too large');
  compiled.set(pattern, regex);
  return regex;
}

export function testPattern(pattern: string, bytes: string): boolean {
  if (!OPERATOR.test(pattern)) return bytes.includes(pattern);
  return compilePattern(pattern).test(readsCharacters(pattern) ? bufferOf(bytes).toString() : bytes);
}

/** One group of each match. */
export function findAll(pattern: string, bytes: string, group = 0, max = MAX_MATCHES): string[] {
  if (!testPattern(pattern, bytes)) return [];
  const isDecoded = readsCharacters(pattern);
  const search = compilePattern(pattern).matcher(isDecoded ? bufferOf(bytes).toString() : bytes);
  const found: string[] = [];
  while (group <= search.groupCount() && found.length < max && search.find())
    found.push(search.group(group) ?? '');
  return isDecoded ? found.map(toBytes) : found;
}

/** The replacement may name groups as `$1` or `${name}`. */
export function replacePattern(bytes: string, pattern: string, replacement: string): string {
  const regex = compilePattern(pattern);
  const search = regex.matcher(bytes);
  const names = new Map(Object.entries(regex.namedGroups()));
  let [result, end] = ['', 0];
  const fill = (_: string, braced?: string, bare?: string): string => {
    const name = braced ?? bare;
    if (name === undefined) return '$';
    const group = names.get(name) ?? Number(name);
    const text = (group <= regex.groupCount() && search.group(group)) || '';
    assertFits(result.length + text.length * replacement.length);
    return text;
  };
  while (search.find()) {
    result += bytes.slice(end, search.start()) + replacement.replace(/\$(?:\{(\w+)\}|(\w+)|\$)/g, fill);
    end = search.end();
    assertFits(result.length);
  }
  return result + bytes.slice(end);
}

function readsCharacters(pattern: string): boolean {
  return !isAscii(pattern) || /\\[pP]|\\x\{/.test(pattern);
}
