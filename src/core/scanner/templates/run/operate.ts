import { type Json, parseBoundedJson } from '../../../shared/readers/parse-json.js';
import { REDACTED } from '../../../shared/redaction/redact.js';
import { listSome, printable, truncate } from '../../../shared/support/text.js';
import { type Extractor, MAX_EXTRACTED, type Matcher } from '../format/operators.js';
import type { Block } from '../format/template.js';
import { tryEvaluate } from '../language/evaluate.js';
import { findAll, testPattern } from '../language/pattern.js';
import { fromBytes, type Lookup, lowerCase, textOf, toBytes, type Value } from '../language/values.js';

const EXTRACTED_SHOWN = 12;
const MAX_QUOTE_LENGTH = 100;
const VERSION_NUMBER = /^(?:[a-z-]{1,20}[/ ])?v?\d{1,4}(?:\.\d{1,5}){1,3}$/i;

export interface Outcome {
  /** Its matchers hold, or it has none and has extracted something. */
  isMatch: boolean;
  /** What was recognised, in lines that are fit to store. */
  lines: string[];
  /** Those of the matchers that held, where each stands for a result of its own. */
  names: string[];
  /** What later requests may use. */
  learned: Map<string, string[]>;
}

export interface OperateOptions {
  /** What a pattern matched and what was extracted is no secret. */
  mayQuote: boolean;
  /** Called between steps, and gives a promise when it is time to let other work go on. */
  pause(): Promise<void> | undefined;
}

/** Applies a request's extractors and matchers to one response. */
export async function operate(
  block: Block,
  fields: Lookup,
  { mayQuote, pause }: OperateOptions,
): Promise<Outcome> {
  const { matchers, extractors, 'matchers-condition': condition } = block;
  const named = new Map<string, Value>();
  const lookup: Lookup = (name) => named.get(name) ?? fields(name);
  const outcome: Outcome = { isMatch: false, lines: [], names: [], learned: new Map() };
  const shown: string[] = [];
  const run = async (extractor: Extractor): Promise<void> => {
    await pause();
    const values = [...new Set(extract(extractor, lookup))].slice(0, MAX_EXTRACTED);
    const { name, internal } = extractor;
    if (values.length === 0) return;
    if (name) named.set(name, values.length === 1 ? (values[0] as string) : values);
    if (name && internal) outcome.learned.set(name, values);
    if (!internal) shown.push(lineOf(name, values, mayQuote));
  };
  // Most responses match nothing, and then what only a finding would show is not worth extracting.
  const matchersMayRead = matchers.some(({ type }) => type === 'dsl' || type === 'word');
  const isEarly = ({ name, internal }: Extractor): boolean =>
    internal || (name !== undefined && matchersMayRead && !mayQuote);
  for (const extractor of extractors.filter(isEarly)) await run(extractor);

  for (const matcher of matchers) {
    const wait = pause();
    if (wait) await wait;
    const signs = signsOf(matcher, lookup, mayQuote);
    if (!signs && condition === 'and') return { ...outcome, isMatch: false };
    if (!signs) continue;
    outcome.isMatch = true;
    if (matcher.name && condition === 'or') outcome.names.push(matcher.name);
    outcome.lines.push(...signs.map((sign) => `Matched: ${quote(sign)}`));
  }
  if (matchers.length > 0 && !outcome.isMatch) return outcome;

  for (const extractor of extractors) if (!isEarly(extractor)) await run(extractor);
  outcome.isMatch ||= shown.length > 0;
  const names = outcome.names.length > 0 ? [`Matchers: ${listSome(outcome.names.map(quote), 30)}`] : [];
  return { ...outcome, lines: [...names, ...outcome.lines.slice(0, EXTRACTED_SHOWN), ...shown] };
}

/** What shows that a matcher holds. A part that the response lacks satisfies none, not even a negative one. */
function signsOf(matcher: Matcher, lookup: Lookup, mayQuote: boolean): string[] | undefined {
  const part = partOf(matcher, lookup);
  if (part === undefined && matcher.type !== 'dsl') return undefined;
  const found = search(matcher, part ?? '', lookup, mayQuote);
  if (!matcher.negative) return found;
  return found ? undefined : [];
}

function search(matcher: Matcher, part: string, lookup: Lookup, mayQuote: boolean): string[] | undefined {
  const each = <Item>(items: readonly Item[], test: (item: Item) => string | false): string[] | undefined => {
    const signs: string[] = [];
    for (const item of items) {
      const sign = test(item);
      if (sign === false && matcher.condition === 'and') return undefined;
      if (sign !== false && signs.push(sign) && matcher.condition === 'or') break;
    }
    return signs.length > 0 ? signs : undefined;
  };
  switch (matcher.type) {
    case 'status':
      return matcher.status.includes(Number(lookup('status_code'))) ? [] : undefined;
    case 'size':
      return matcher.size.includes(part.length) ? [`${part.length} bytes`] : undefined;
    case 'binary':
      return each(
        matcher.binary,
        (bytes) => part.includes(bytes) && `the bytes ${Buffer.from(bytes, 'latin1').toString('hex')}`,
      );
    case 'word': {
      const normalise = matcher['case-insensitive'] ? lowerCase : (text: string): string => text;
      const text = normalise(part);
      return each(matcher.words, ({ source, expression }) => {
        const word = tryEvaluate(expression, lookup, true);
        return word !== undefined && text.includes(normalise(textOf(word))) && source;
      });
    }
    case 'regex':
      return each(
        matcher.regex,
        (pattern) =>
          testPattern(pattern, part) &&
          fromBytes(mayQuote ? (findAll(pattern, part, 0, 1)[0] ?? '') : `/${pattern}/`),
      );
    case 'dsl':
      return each(
        matcher.dsl,
        ({ source, expression }) => tryEvaluate(expression, lookup, true) === true && source,
      );
  }
}

function extract(extractor: Extractor, lookup: Lookup): string[] {
  const texts = (values: (Value | undefined)[]): string[] =>
    values.flatMap((value) => (value === undefined || value === '' ? [] : [textOf(value)]));
  if (extractor.type === 'kval') return texts(extractor.kval.map(lookup));
  if (extractor.type === 'dsl')
    return texts(extractor.dsl.map(({ expression }) => tryEvaluate(expression, lookup)));

  const part = partOf(extractor, lookup);
  if (part === undefined) return [];
  if (extractor.type === 'regex')
    return texts(extractor.regex.flatMap((pattern) => findAll(pattern, part, extractor.group)));
  const json = parseBoundedJson(fromBytes(part)) as Json | undefined;
  const values = json === undefined ? [] : extractor.json.flatMap((query) => query(json));
  return texts(
    values.map((value) =>
      value === null ? '' : toBytes(typeof value === 'string' ? value : JSON.stringify(value)),
    ),
  );
}

function partOf({ part }: Matcher | Extractor, lookup: Lookup): string | undefined {
  const value = lookup(part || 'body');
  return value === undefined ? undefined : textOf(value);
}

function lineOf(name: string | undefined, values: readonly string[], mayQuote: boolean): string {
  const shown = values.map((value) =>
    mayQuote || VERSION_NUMBER.test(value)
      ? quote(fromBytes(value))
      : `${REDACTED} (${value.length} characters)`,
  );
  return `${quote(name ?? 'Extracted')}: ${listSome(shown, EXTRACTED_SHOWN)}`;
}

function quote(text: string): string {
  return printable(truncate(text.trim(), MAX_QUOTE_LENGTH));
}
