import { testPattern } from './pattern.js';
import type { Expression } from './syntax.js';
import {
  assertFits,
  BoundExceeded,
  EvaluationError,
  joined,
  type Lookup,
  listOf,
  textOf,
  type Value,
} from './values.js';

export class MissingVariable extends EvaluationError {
  constructor(readonly variable: string) {
    super(`"${variable}" has no value`);
  }
}

/** Of all that the functions of one expression give. */
const MAX_MADE_LENGTH = 32 * 1024 * 1024;

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '**': (a, b) => a ** b,
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '<<': (a, b) => a << b,
  '>>': (a, b) => a >> b,
  '-x': (a) => -a,
  '~x': (a) => ~a,
};

/**
 * A value is only ever a value: nothing that a lookup gives is parsed.
 * @param keepsMarkers A marker whose variable is missing stays as it is written.
 */
export function evaluate(expression: Expression, lookup: Lookup, keepsMarkers = false): Value {
  let made = 0;
  const resultOf = (node: Expression | undefined): Value => {
    switch (node?.is) {
      case undefined:
        return 0;
      case 'literal':
        return node.value;
      case 'variable': {
        const value = lookup(node.name);
        if (value === undefined) throw new MissingVariable(node.name);
        return value;
      }
      case 'call': {
        if (node.operands.length < node.helper.minArguments)
          throw new EvaluationError(`"${node.name}" lacks an argument`);
        const result = node.helper.call(node.operands.map(resultOf));
        if (typeof result === 'string') assertFits(result.length);
        made += typeof result === 'string' ? result.length : 0;
        if (made > MAX_MADE_LENGTH) throw new BoundExceeded('an expression makes too much text');
        return result;
      }
      case 'text':
        return joined(node.operands.map(resultOf));
      case 'marker':
        try {
          return resultOf(node.operands[0]);
        } catch (error) {
          if (keepsMarkers && error instanceof MissingVariable) return node.source;
          throw error;
        }
      case 'operation':
        return operate(node, resultOf);
    }
  };
  return resultOf(expression);
}

/** Undefined where the expression has no value. */
export function tryEvaluate(expression: Expression, lookup: Lookup, keepsMarkers = false): Value | undefined {
  try {
    return evaluate(expression, lookup, keepsMarkers);
  } catch (error) {
    if (error instanceof EvaluationError) return undefined;
    throw error;
  }
}

/** Types are not converted: `"1" == 1` is false, and `"1" < 2` is an error. */
function operate(
  { operator, operands }: Expression & { is: 'operation' },
  resultOf: (node: Expression | undefined) => Value,
): Value {
  if (operator === ',') return operands.map(resultOf);
  const left = resultOf(operands[0]);
  if (operator === '!x') return !truthOf(left);
  if (operator === '&&') return truthOf(left) && truthOf(resultOf(operands[1]));
  if (operator === '||') return truthOf(left) || truthOf(resultOf(operands[1]));
  if (operator === '?') return resultOf(operands[truthOf(left) ? 1 : 2]);

  const right = resultOf(operands[1]);
  if (operator === '==' || operator === '!=') return areEqual(left, right) === (operator === '==');
  if (operator === 'in') return listOf(right).some((item) => areEqual(left, item));
  if (operator === '=~' || operator === '!~')
    return testPattern(textOf(right), textOf(left)) === (operator === '=~');
  if (operator === '+' && (typeof left === 'string' || typeof right === 'string'))
    return joined([left, right]);

  const calculate = ARITHMETIC[operator];
  if (calculate && typeof left === 'number' && typeof right === 'number') return calculate(left, right);
  if (calculate || typeof left !== typeof right || (typeof left !== 'number' && typeof left !== 'string'))
    throw new EvaluationError(`"${operator}" does not take these values`);
  return left === right ? operator.endsWith('=') : left < (right as typeof left) === operator.startsWith('<');
}

function truthOf(value: Value): boolean {
  if (typeof value !== 'boolean') throw new EvaluationError('a condition is neither true nor false');
  return value;
}

function areEqual(a: Value, b: Value): boolean {
  return typeof a === 'object' && typeof b === 'object' ? textOf(a) === textOf(b) : a === b;
}
