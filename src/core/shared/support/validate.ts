import type { z } from 'zod';
import { UsageError } from './errors.js';

const PROBLEMS_LISTED = 10;
const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
};
const UNITS: Record<string, string> = { string: ' characters', array: ' entries' };

/** Says what would be right, where a schema has no message of its own. */
export const plainWording: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined
        ? 'must be given'
        : `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
    case 'invalid_value':
      return `must be one of ${issue.values.map(String).join(', ')}`;
    case 'too_small':
      return issue.origin in UNITS && issue.minimum === 1
        ? 'must not be empty'
        : bound(issue.origin, issue.inclusive ? 'at least' : 'more than', issue.minimum);
    case 'too_big':
      return bound(issue.origin, issue.inclusive ? 'at most' : 'less than', issue.maximum);
    default:
      return undefined;
  }
};

function bound(origin: string, relation: string, limit: number | bigint): string {
  return `must ${origin in UNITS ? 'have' : 'be'} ${relation} ${limit}${UNITS[origin] ?? ''}`;
}

/** Parses outside input, and on failure says in one line which fields are wrong. */
export function validate<Output>(schema: z.ZodType<Output>, input: unknown, subject: string): Output {
  const result = schema.safeParse(input, { error: plainWording });
  if (result.success) return result.data;
  const { issues } = result.error;
  const problems = issues
    .slice(0, PROBLEMS_LISTED)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message));
  if (issues.length > problems.length) problems.push(`and ${issues.length - problems.length} more`);
  throw new UsageError(`Invalid ${subject}: ${problems.join('; ')}`);
}
