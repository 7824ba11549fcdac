import type * as z from 'zod';
import type { SettingEntry } from '../../shared/contracts/api/index.js';
import { REDACTED } from '../../shared/redaction/redact.js';
import { ParapetError } from '../../shared/support/errors.js';
import { validate } from '../../shared/support/validate.js';
import { forgetSetting, saveSetting, storedValues } from '../settings/settings.js';
import type { Database } from '../store/sql.js';
import type { Vault } from '../store/vault.js';
import { isSecretKey, OUTSIDE_KEYS, OUTSIDE_SCHEMAS, type OutsideKey, SEALED_KEYS } from './setting-keys.js';

export interface OutsideSetting<Key extends OutsideKey> {
  value: z.infer<(typeof OUTSIDE_SCHEMAS)[Key]> | undefined;
  source: 'environment' | 'database' | 'default';
}

export function outsideVariableOf(key: OutsideKey): string {
  return `PARAPET_${key.toUpperCase()}`;
}

/** Its variable beats what is stored. A stored secret comes sealed. */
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

/** Of the secrets, only those for mail are saved. The others come from their variables alone. */
export async function saveOutsideSetting(
  db: Database,
  key: OutsideKey,
  given: unknown,
  vault?: Vault,
): Promise<void> {
  if (isSecretKey(key) && !(vault && key in SEALED_KEYS)) {
    throw new ParapetError(`${key} is never saved. Put it in the variable ${outsideVariableOf(key)}.`);
  }
  const value = validate<unknown>(OUTSIDE_SCHEMAS[key], given, key);
  await forgetSecretsSentBy(db, key, value);
  await saveSetting(db, key, vault && isSecretKey(key) ? vault.seal(String(value)) : value);
}

export async function resetOutsideSetting(db: Database, key: OutsideKey): Promise<void> {
  await forgetSecretsSentBy(db, key, undefined);
  await forgetSetting(db, key);
}

/** A stored secret never follows its address to a new place. */
async function forgetSecretsSentBy(db: Database, key: OutsideKey, value: unknown): Promise<void> {
  if ((await storedValues(db, [key]))[key] === value) return;
  for (const [secret, addresses] of Object.entries(SEALED_KEYS)) {
    if (addresses.includes(key)) await forgetSetting(db, secret);
  }
}
