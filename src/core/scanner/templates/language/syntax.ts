import { truncate } from '../../../shared/support/text.js';
import { type Helper, helperNamed } from './functions.js';
import { Unsupported, type Value } from './values.js';

const MAX_EXPRESSION_LENGTH = 32 * 1024;
const MAX_OPERANDS = 400;
const MAX_DEPTH = 40;
/** How many `}}` are tried as the end of one marker. */
const MAX_ENDS = 6;
const MAX_MARKERS = 500;

export type Expression =
  | { is: 'literal'; value: Value }
  | { is: 'variable'; name: string }
  | { is: 'call'; name: string; helper: Helper; operands: Expression[] }
  | { is: 'operation'; operator: string; operands: Expression[] }
  /** Text with markers. One that has no value may stay as it is written. */
  | { is: 'text'; operands: Expression[] }
  | { is: 'marker'; source: string; operands: [Expression] };

/** From the loosest to the tightest. */
const LEVELS = [
  ['||'],
  ['&&'],
  ['==', '!=', '>=', '<=', '>', '<', '=~', '!~', 'in', 'IN'],
  ['&', '|', '^'],
  ['<<', '>>'],
  ['+', '-'],
  ['*', '/', '%'],
  ['**'],
];

const TOKEN =
  /\s*(?:(?<number>0x[\da-f]+|\d+(?:\.\d+)?)|(?<name>[a-z_][\w.]*)|\[(?<bracketed>[^\]]+)\]|\{\{(?<marked>[\w-]+)\}\}|"(?<double>(?:[^"\\]|\\.)*)"|'(?<single>(?:[^'\\]|\\.)*)'|(?<sign>\|\||&&|\*\*|<<|>>|[=!<>]=|[=!]~|[-+*/%&|^<>!~?:(),]))/isy;

type Token = { sign: string } | { name: string } | { operand: Expression };

/** How much may yet be parsed. A marker's strings may hold markers, and each level multiplies the ends that are tried. */
interface Budget {
  characters: number;
}

function budgetFor(source: string): Budget {
  return { characters: 30 * source.length };
}

class Malformed extends Unsupported {
  constructor() {
    super('an expression is malformed');
  }
}

/** Parses an expression of nuclei's DSL. */
export function parseExpression(source: string, budget = budgetFor(source)): Expression {
  if (source.length > MAX_EXPRESSION_LENGTH) throw new Unsupported('an expression is too long');
  budget.characters -= source.length;
  if (budget.characters < 0) throw new Unsupported('its markers are nested too deeply');
  return new Parser(tokensOf(source.trim(), budget)).whole();
}

/** Parses text with `{{markers}}`. Braces around what is no expression, or names nothing, are only text. */
export function parseText(source: string, budget = budgetFor(source)): Expression {
  if (!source.includes('{{')) return literal(source);
  const operands: Expression[] = [];
  let [taken, markers] = [0, 0];
  for (let start = source.indexOf('{{'); start !== -1; start = source.indexOf('{{', start)) {
    if (++markers > MAX_MARKERS) throw new Unsupported('it has too many markers');
    const marker = markerAt(source, start, budget);
    if (marker) {
      operands.push(literal(source.slice(taken, start)), marker);
      taken = start + marker.source.length;
    }
    start = Math.max(taken, start + 1);
  }
  return taken === 0
    ? literal(source)
    : { is: 'text', operands: [...operands, literal(source.slice(taken))] };
}

/** The expression and all within it. */
export function* nodesOf(expression: Expression): Generator<Expression> {
  yield expression;
  if ('operands' in expression) for (const operand of expression.operands) yield* nodesOf(operand);
}

function literal(value: Value): Expression {
  return { is: 'literal', value };
}

function markerAt(
  source: string,
  start: number,
  budget: Budget,
): (Expression & { is: 'marker' }) | undefined {
  for (let [end, tries] = [source.indexOf('}}', start), 0]; end !== -1 && tries < MAX_ENDS; tries++) {
    const inner = source.slice(start + 2, end);
    const expression = /^[a-z_][\w-]*$/i.test(inner) ? variable(inner) : expressionIn(inner, budget);
    if (expression) return { is: 'marker', source: `{{${inner}}}`, operands: [expression] };
    end = source.indexOf('}}', end + 1);
  }
  return undefined;
}

function expressionIn(source: string, budget: Budget): Expression | undefined {
  try {
    const expression = parseExpression(source, budget);
    return [...nodesOf(expression)].some(({ is }) => is === 'variable' || is === 'call')
      ? expression
      : undefined;
  } catch (error) {
    if (error instanceof Malformed) return undefined;
    throw error;
  }
}

function variable(name: string): Expression {
  return { is: 'variable', name };
}

function tokensOf(source: string, budget: Budget): Token[] {
  const tokens: Token[] = [];
  for (let at = 0; at < source.length; ) {
    TOKEN.lastIndex = at;
    const { number, name, bracketed, marked, double, single, sign } = TOKEN.exec(source)?.groups ?? {};
    at = TOKEN.lastIndex;
    const [quoted, named] = [double ?? single, bracketed ?? marked];
    if (sign !== undefined) tokens.push({ sign });
    else if (name !== undefined) tokens.push(/^(?:in|IN)$/.test(name) ? { sign: name } : { name });
    else if (number !== undefined) tokens.push({ operand: literal(Number(number)) });
    else if (named !== undefined) tokens.push({ operand: variable(named) });
    // A backslash only takes the next character as it is: `\n` is the letter.
    else if (quoted !== undefined)
      tokens.push({ operand: parseText(quoted.replace(/\\(.)/gs, '$1'), budget) });
    else throw new Malformed();
  }
  return tokens;
}

class Parser {
  private at = 0;
  private depth = 0;
  private operands = 0;
  private unknownFunction: string | undefined;

  constructor(private readonly tokens: readonly Token[]) {}

  whole(): Expression {
    const expression = this.group();
    if (this.at < this.tokens.length) throw new Malformed();
    if (this.unknownFunction !== undefined)
      throw new Unsupported(`the function "${truncate(this.unknownFunction, 40)}" is not supported`);
    return expression;
  }

  /** Commas make a list. */
  private group(): Expression {
    const operands = this.list();
    return operands.length === 1 ? (operands[0] as Expression) : { is: 'operation', operator: ',', operands };
  }

  private list(): Expression[] {
    const items = [this.conditional()];
    while (this.take(',')) items.push(this.conditional());
    return items;
  }

  private conditional(): Expression {
    if (++this.depth > MAX_DEPTH) throw new Unsupported('an expression is nested too deeply');
    let expression = this.binary(0);
    if (this.take('?')) {
      const whenTrue = this.conditional();
      this.expect(':');
      expression = { is: 'operation', operator: '?', operands: [expression, whenTrue, this.conditional()] };
    }
    this.depth--;
    return expression;
  }

  private binary(level: number): Expression {
    const operators = LEVELS[level];
    if (!operators) return this.operand();
    let left = this.binary(level + 1);
    for (let operator = this.take(...operators); operator; operator = this.take(...operators))
      left = { is: 'operation', operator: operator.toLowerCase(), operands: [left, this.binary(level + 1)] };
    return left;
  }

  private operand(): Expression {
    if (++this.operands > MAX_OPERANDS) throw new Unsupported('an expression is too long');
    const token = this.tokens[this.at++];
    if (!token) throw new Malformed();
    if ('operand' in token) return token.operand;
    if ('name' in token) return this.named(token.name);
    if (['!', '-', '~'].includes(token.sign))
      return { is: 'operation', operator: `${token.sign}x`, operands: [this.operand()] };
    if (token.sign !== '(') throw new Malformed();
    const inner = this.group();
    this.expect(')');
    return inner;
  }

  private named(name: string): Expression {
    if (name === 'true' || name === 'false') return literal(name === 'true');
    if (!this.take('(')) return variable(name);
    const operands = this.take(')') ? [] : this.list();
    if (operands.length > 0) this.expect(')');
    const helper = helperNamed(name);
    if (helper) return { is: 'call', name, helper, operands };
    // Said only once the rest has parsed, since it may be another language's text.
    this.unknownFunction ??= name;
    return literal('');
  }

  private take(...signs: string[]): string | undefined {
    const token = this.tokens[this.at];
    if (!token || !('sign' in token) || !signs.includes(token.sign)) return undefined;
    this.at++;
    return token.sign;
  }

  private expect(sign: string): void {
    if (!this.take(sign)) throw new Malformed();
  }
}
