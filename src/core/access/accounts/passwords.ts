import { readSettings } from '../../platform/settings/settings.js';
import type { Database } from '../../platform/store/sql.js';
import { ParapetError } from '../../shared/support/errors.js';

// OWASP's parameters for Argon2id, which is the library's default algorithm.
const COST = { memoryCost: 19_456, timeCost: 2, parallelism: 1 };

export async function hashNewPassword(db: Database, password: string): Promise<string> {
  const min = (await readSettings(db)).password_min_length;
  if ([...password].length < min) {
    throw new ParapetError(`Weak password: it must have at least ${min} characters.`);
  }
  return hashPassword(password);
}

/** Takes as long without a hash as with one, so that the time does not tell whether an account exists. */
export async function isPassword(hash: string | null | undefined, password: string): Promise<boolean> {
  if (hash) return (await import('@node-rs/argon2')).verify(hash, password.normalize('NFKC'));
  await hashPassword(password);
  return false;
}

/** Normalises the password, since keyboards and systems compose the same letters differently. */
async function hashPassword(password: string): Promise<string> {
  return (await import('@node-rs/argon2')).hash(password.normalize('NFKC'), COST);
}
