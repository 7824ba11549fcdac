import type * as z from 'zod';
import { ParapetError } from './errors.js';

const PROBLEMS_LISTED = 10;

/** Parses outside input, and on failure says in one line which fields are wrong. */
export function validate<Output>(schema: z.ZodType<Output>, input: unknown, subject: string): Output {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const { issues } = result.error;
  const problems = issues
    .slice(0, PROBLEMS_LISTED)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message));
  if (issues.length > problems.length) problems.push(`and ${issues.length - problems.length} more`);
  throw new ParapetError(`Invalid ${subject}: ${problems.join('; ')}`);
}
