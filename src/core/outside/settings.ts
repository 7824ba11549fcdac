import type * as z from 'zod';
import type { SettingEntry } from '../contracts/api/index.js';
import { saveSetting } from '../settings/settings.js';
import type { Database } from '../store/sql.js';
import { ParapetError } from '../support/errors.js';
import { REDACTED } from '../support/redact.js';
import { validate } from '../support/validate.js';
import { OUTSIDE_KEYS, OUTSIDE_SCHEMAS, type OutsideKey } from './setting-keys.js';

export interface OutsideSetting<Key extends OutsideKey> {
  value: z.infer<(typeof OUTSIDE_SCHEMAS)[Key]> | undefined;
  source: 'environment' | 'database' | 'default';
}

/** A secret comes from its variable alone, since every user of a machine can read a command line. */
function isSecretKey(key: OutsideKey): boolean {
  return /_(?:api_key|password)$/.test(key);
}

export function outsideVariableOf(key: OutsideKey): string {
  return `PARAPET_${key.toUpperCase()}`;
}

/** Its variable beats what is stored. */
export async function readOutsideSetting<Key extends OutsideKey>(
  db: Database,
  key: Key,
): Promise<OutsideSetting<Key>> {
  const parse = (value: unknown, subject: string) =>
    validate<unknown>(OUTSIDE_SCHEMAS[key], value, subject) as OutsideSetting<Key>['value'];
  const variable = outsideVariableOf(key);
  if (process.env[variable]) return { value: parse(process.env[variable], variable), source: 'environment' };

  const row = await db.selectFrom('settings').select('value').where('key', '=', key).executeTakeFirst();
  return row
    ? { value: parse(JSON.parse(row.value), key), source: 'database' }
    : { value: undefined, source: 'default' };
}

/** Without the values of secrets. */
export function listOutsideSettings(db: Database): Promise<SettingEntry[]> {
  return Promise.all(
    OUTSIDE_KEYS.map(async (key) => {
      const { value = null, source } = await readOutsideSetting(db, key);
      return { key, value: value !== null && isSecretKey(key) ? REDACTED : value, source };
    }),
  );
}

export async function saveOutsideSetting(db: Database, key: OutsideKey, given: unknown): Promise<void> {
  if (isSecretKey(key)) {
    throw new ParapetError(`${key} is never saved. Put it in the variable ${outsideVariableOf(key)}.`);
  }
  await saveSetting(db, key, validate<unknown>(OUTSIDE_SCHEMAS[key], given, key));
}
