import { createHash } from 'node:crypto';

/** A short name for a text, which no other text has by chance. */
export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}
