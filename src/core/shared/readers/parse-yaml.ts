import { Composer, type CST, type Document, isScalar, Lexer, LineCounter, Parser, visit } from 'yaml';
import { LIMITS } from '../catalogue/limits.js';
import { formatNumber } from '../catalogue/units.js';
import { ParapetError } from '../support/errors.js';
import { truncate } from '../support/text.js';
import { TOO_DEEP } from './parse-json.js';

/** A token costs some hundred bytes, however short it is. Real documents have one in four characters or fewer. */
const MAX_TOKENS = { ofAnyText: 800_000, perCharacter: 1 / 3 };
/** Each alias is looked for among all the anchors and aliases before it. */
const MAX_REFERENCES = 20_000;

export interface YamlOptions {
  /** With `failsafe`, every value is text. */
  schema?: 'failsafe';
  merge?: boolean;
  /** A number that would be written otherwise, as `007` and `1.10` would, stays text. */
  keepsSpelling?: boolean;
  allowsRepeatedKeys?: boolean;
  maxAliasCount?: number;
}

/** Its message begins with "it", and quotes no value, which may be a credential. */
export class YamlError extends ParapetError {
  constructor(
    message: string,
    /** Where the syntax is wrong, if that is the fault. */
    readonly line?: number,
  ) {
    super(message);
  }
}

/** The value of each document. Time and memory grow with the text and no faster, and the first fault ends it. */
export function parseYamlDocuments(text: string, options: YamlOptions = {}): unknown[] {
  const { schema, merge, keepsSpelling, allowsRepeatedKeys, maxAliasCount } = options;
  const lines = new LineCounter();
  let fault: YamlError | undefined;
  const fail = (offset: number, problem: string): never => {
    const { line, col } = lines.linePos(offset);
    fault ??= new YamlError(
      `it is not valid YAML: ${truncate(problem, 160)} at line ${line}, column ${col}`,
      line,
    );
    throw fault;
  };

  // The library's own test of keys takes quadratic time.
  const composer = new Composer({ ...(schema && { schema }), merge, uniqueKeys: false, logLevel: 'error' });
  // The default handler collects every error, each with its stack.
  Object.assign(composer, {
    onError(at: number | number[] | CST.Token, _code: string, problem: string, isWarning?: boolean) {
      if (!isWarning)
        fail(typeof at === 'number' ? at : Array.isArray(at) ? (at[0] ?? 0) : at.offset, problem);
    },
  });

  const values: unknown[] = [];
  for (const document of composer.compose(tokensOf(text.replace(/\r\n?/g, '\n'), lines, fail))) {
    for (const { pos, message } of document.errors) fail(pos[0], message);
    if (!allowsRepeatedKeys) assertUniqueKeys(document, fail);
    if (keepsSpelling) keepSpelling(document);
    values.push(toValue(document, maxAliasCount));
  }
  return values;
}

/** Null for a text that holds no document. */
export function parseYaml(text: string, options?: YamlOptions): unknown {
  const [first = null, ...others] = parseYamlDocuments(text, options);
  if (others.some((other) => other !== null)) throw new YamlError('it holds more than one YAML document');
  return first;
}

type Fail = (offset: number, problem: string) => never;

function* tokensOf(text: string, lines: LineCounter, fail: Fail): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  const maxTokens = Math.max(MAX_TOKENS.ofAnyText, text.length * MAX_TOKENS.perCharacter);
  let [tokens, references] = [0, 0];
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme))
      yield token.type === 'error' ? fail(token.offset, token.message) : token;
    // Beside the collections, the stack holds the document and the value being read.
    if (parser.stack.length > LIMITS.nestingDepth + 2) throw new YamlError(TOO_DEEP);
    if (++tokens > maxTokens) throw new YamlError('it holds too many values for YAML; convert it to JSON');
    if (/^[&*]/.test(lexeme) && ++references > MAX_REFERENCES)
      throw new YamlError(`it has more than ${formatNumber(MAX_REFERENCES)} YAML anchors and aliases`);
  }
  yield* parser.end();
}

function assertUniqueKeys(document: Document, fail: Fail): void {
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const { key } of items) {
        if (!isScalar(key)) continue;
        if (seen.has(key.value)) fail(key.range?.[0] ?? 0, 'Map keys must be unique');
        seen.add(key.value);
      }
    },
  });
}

function keepSpelling(document: Document): void {
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === 'number' && String(node.value) !== node.source) node.value = node.source;
    },
  });
}

function toValue(document: Document, maxAliasCount?: number): unknown {
  try {
    return document.toJS({ maxAliasCount });
  } catch (error) {
    if (/excessive alias/i.test(String(error)))
      throw new YamlError('it cannot be read: its YAML aliases expand too far');
    throw new YamlError(
      'it has a YAML alias that cannot be read. Put quotes around a value that starts with *',
    );
  }
}
