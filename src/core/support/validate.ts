import type * as z from 'zod';
import { ParapetError } from './errors.js';

/** Parses outside input, and on failure says in one line which fields are wrong. */
export function validate<Output>(schema: z.ZodType<Output>, input: unknown, subject: string): Output {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  throw new ParapetError(`Invalid ${subject}: ${problems.join('; ')}`);
}
