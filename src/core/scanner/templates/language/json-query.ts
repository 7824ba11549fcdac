import type { Json } from '../../../shared/readers/parse-json.js';
import { testPattern } from './pattern.js';
import { BoundExceeded, EvaluationError, toBytes, Unsupported } from './values.js';

const MAX_QUERY_LENGTH = 1000;
const MAX_STEPS = 1_000_000;
const TOKEN =
  /\s*(\.\.|\.[a-z_]\w*|[a-z_]\w*|-?\d+(?:\.\d+)?|"(?:[^"\\]|\\["\\/nt])*"|[=!<>]=|\/\/|[.[\]()|,?<>])/giy;

type Filter = (input: Json, step: () => void) => Iterable<Json>;

export type JsonQuery = (input: Json) => Json[];

/** From the loosest to the tightest. */
const LEVELS = [['|'], [','], ['//'], ['or'], ['and'], ['==', '!=', '<', '<=', '>', '>=']];
const CONSTANTS = new Map<string, Json>(Object.entries({ null: null, true: true, false: false }));

const isTrue = (value: Json): boolean => value !== null && value !== false;
const isObject = (value: Json): value is Record<string, Json> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const textOf = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** Each is given the input, and a value of its argument if it takes one. */
const FUNCTIONS = new Map<string, (input: Json, argument: Json) => Json[]>(
  Object.entries({
    keys: (input) => [isObject(input) ? Object.keys(input).sort() : [...childrenOf(input).keys()]],
    length: (input) => [typeof input === 'string' ? input.length : childrenOf(input ?? []).length],
    to_entries: (input) => [
      Object.entries(isObject(input) ? input : fail()).map(([key, value]) => ({ key, value })),
    ],
    empty: () => [],
    objects: (input) => (isObject(input) ? [input] : []),
    strings: (input) => (typeof input === 'string' ? [input] : []),
    values: (input) => (input === null ? [] : [input]),
    tostring: (input) => [textOf(input)],
    not: (input) => [!isTrue(input)],
    'select(': (input, condition) => (isTrue(condition) ? [input] : []),
    'has(': (input, key) => [isObject(input) && Object.hasOwn(input, textOf(key))],
    'contains(': (input, part) => [stringOf(input).includes(stringOf(part))],
    'startswith(': (input, part) => [stringOf(input).startsWith(stringOf(part))],
    'test(': (input, pattern) => [testPattern(toBytes(stringOf(pattern)), toBytes(stringOf(input)))],
  } satisfies Record<string, (input: Json, argument: Json) => Json[]>),
);

/** The part of jq that picks values out: paths, pipes, alternatives, comparisons and `select`. */
export function parseJsonQuery(source: string, maxResults: number): JsonQuery {
  const matches = source.length > MAX_QUERY_LENGTH ? [] : [...source.trim().matchAll(TOKEN)];
  const tokens = matches.map(([, token = '']) => token);
  const take = (...signs: string[]): string | undefined =>
    signs.includes(tokens[0] ?? '') ? tokens.shift() : undefined;
  const unsupported = (): never => {
    throw new Unsupported('a JSON query is not supported');
  };
  const upTo = (end: string): Filter => {
    const inner = binary(0);
    return take(end) ? inner : unsupported();
  };

  function binary(level: number): Filter {
    const operators = LEVELS[level];
    if (!operators) return withSuffixes(term());
    let left = binary(level + 1);
    for (let operator = take(...operators); operator; operator = take(...operators))
      left = combine(operator, left, binary(level + 1));
    return left;
  }

  function term(): Filter {
    if (/^\.[a-z_]|^\.$/i.test(tokens[0] ?? '')) return (input) => [input];
    const token = tokens.shift() ?? unsupported();
    if (token === '(') return upTo(')');
    if (token === '..') return descendants;
    const constant: Json | undefined = /^["\d-]/.test(token) ? constantOf(token) : CONSTANTS.get(token);
    if (constant !== undefined) return () => [constant];
    const argument = take('(') && upTo(')');
    const call = FUNCTIONS.get(argument ? `${token}(` : token) ?? unsupported();
    return (input, step) =>
      [...(argument ? argument(input, step) : [null])].flatMap((one) => call(input, one));
  }

  function withSuffixes(base: Filter): Filter {
    const token = tokens[0] ?? '';
    if (!/^(?:\.\w*|[[?])$/.test(token)) return base;
    tokens.shift();
    if (token === '?') return withSuffixes(untilError(base));
    if (token === '.' && !tokens[0]?.startsWith('"')) return withSuffixes(base);
    if (token === '[' && take(']')) return withSuffixes(combine('|', base, childrenOf));
    const name = token === '.' ? constantOf(tokens.shift() ?? '') : token.slice(1);
    return withSuffixes(combine('[', base, token === '[' ? upTo(']') : () => [name]));
  }

  if (matches.map(([whole]) => whole).join('') !== source.trim()) unsupported();
  const filter = untilError(binary(0));
  if (tokens.length > 0) unsupported();
  return (input) => {
    let steps = 0;
    const step = (): void => {
      if (++steps > MAX_STEPS) throw new BoundExceeded('a JSON query takes too many steps');
    };
    const results: Json[] = [];
    for (const result of filter(input, step)) if (results.push(result) >= maxResults) break;
    return results;
  };
}

function constantOf(token: string): Json {
  try {
    return JSON.parse(token);
  } catch {
    throw new Unsupported('a JSON query is not supported');
  }
}

function combine(operator: string, left: Filter, right: Filter): Filter {
  return function* (input, step) {
    let hasGiven = false;
    for (const value of (operator === '//' ? untilError(left) : left)(input, step)) {
      step();
      if (operator === '|') yield* right(value, step);
      else if (operator === ',' || operator === '//') {
        if (operator === '//' && !isTrue(value)) continue;
        hasGiven = true;
        yield value;
      } else for (const other of right(input, step)) yield apply(operator, value, other, step);
    }
    if (operator === ',' || (operator === '//' && !hasGiven)) yield* right(input, step);
  };
}

function apply(operator: string, left: Json, right: Json, step: () => void): Json {
  step();
  if (operator === '[') return memberOf(left, right);
  if (operator === 'and') return isTrue(left) && isTrue(right);
  if (operator === 'or') return isTrue(left) || isTrue(right);
  const isEqual = typeof left === typeof right && textOf(left) === textOf(right);
  if (operator === '==' || operator === '!=') return isEqual === (operator === '==');
  const isLess =
    typeof left === 'number' && typeof right === 'number' ? left < right : textOf(left) < textOf(right);
  return isEqual ? operator.endsWith('=') : isLess === operator.startsWith('<');
}

function memberOf(value: Json, key: Json): Json {
  if (value === null) return null;
  if (Array.isArray(value) && typeof key === 'number') return value.at(key) ?? null;
  if (!isObject(value) || typeof key !== 'string') return fail();
  return Object.hasOwn(value, key) ? (value[key] ?? null) : null;
}

function childrenOf(value: Json): Json[] {
  return typeof value === 'object' && value !== null ? Object.values(value) : fail();
}

function* descendants(input: Json, step: () => void): Iterable<Json> {
  step();
  yield input;
  if (typeof input === 'object' && input !== null)
    for (const child of childrenOf(input)) yield* descendants(child, step);
}

function untilError(filter: Filter): Filter {
  return function* (input, step) {
    try {
      yield* filter(input, step);
    } catch (error) {
      if (!(error instanceof EvaluationError)) throw error;
    }
  };
}

function stringOf(value: Json): string {
  return typeof value === 'string' ? value : fail();
}

function fail(): never {
  throw new EvaluationError('a JSON value is of another type');
}
