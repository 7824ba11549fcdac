import { EvaluationError } from './values.js';

const VERSION = /^v?(\d+(?:\.\d+)*)(?:-([\w~.-]+)|([a-z~][\w~.-]*))?(?:\+[\w~.-]+)?$/i;
const CONSTRAINT = /^(>=|<=|!=|~>|[<>=])? *(\S+)$/;
const MAX_VERSION_LENGTH = 100;

interface Version {
  numbers: number[];
  prerelease: string[];
}

/** Whether a version meets every constraint, such as `>= 1.2` and `< 2`, by the rules that nuclei uses. */
export function meetsConstraints(text: string, constraints: readonly string[]): boolean {
  const version = parse(text);
  const parsed = constraints
    .flatMap((list) => list.split(','))
    .map((constraint) => {
      const [, operator = '=', bound = ''] = CONSTRAINT.exec(constraint.trim()) ?? [];
      return { operator, bound: parse(bound) };
    });
  return parsed.every(({ operator, bound }) => meets(version, operator, bound));
}

function meets(version: Version, operator: string, bound: Version): boolean {
  const order = compare(version, bound);
  if (operator === '=' || operator === '!=') return (order === 0) === (operator === '=');
  // A pre-release lies only in a range that names a pre-release of the same version.
  if (
    version.prerelease.length > 0 &&
    (bound.prerelease.length === 0 || compareNumbers(version, bound) !== 0)
  )
    return false;
  if (operator === '~>')
    return order >= 0 && bound.numbers.slice(0, -1).every((number, at) => number === version.numbers[at]);
  return order === 0 ? operator.endsWith('=') : order < 0 === operator.startsWith('<');
}

function parse(text: string): Version {
  const [, numbers, dashed, joined] = (text.length <= MAX_VERSION_LENGTH && VERSION.exec(text)) || [];
  if (numbers === undefined) throw new EvaluationError('it is no version');
  return { numbers: numbers.split('.').map(Number), prerelease: (dashed ?? joined)?.split('.') ?? [] };
}

function compareNumbers(a: Version, b: Version): number {
  for (let at = 0; at < Math.max(a.numbers.length, b.numbers.length); at++) {
    const difference = (a.numbers[at] ?? 0) - (b.numbers[at] ?? 0);
    if (difference !== 0) return difference;
  }
  return 0;
}

function compare(a: Version, b: Version): number {
  const order = compareNumbers(a, b);
  if (order !== 0) return order;
  if (a.prerelease.length === 0 || b.prerelease.length === 0)
    return b.prerelease.length - a.prerelease.length;
  for (const [at, own] of a.prerelease.entries()) {
    const other = b.prerelease[at] ?? '';
    if (own !== other) return Number(own) - Number(other) || (own < other ? -1 : 1);
  }
  return a.prerelease.length - b.prerelease.length;
}
