import type * as z from 'zod';
import type { SettingEntry } from '../../shared/contracts/api/index.js';
import { REDACTED } from '../../shared/redaction/redact.js';
import { ParapetError } from '../../shared/support/errors.js';
import { validate } from '../../shared/support/validate.js';
import type { Database } from '../store/sql.js';
import type { Vault } from '../store/vault.js';
import {
  EXTERNAL_KEYS,
  EXTERNAL_SCHEMAS,
  type ExternalKey,
  isSecretKey,
  SEALED_KEYS,
} from './external-keys.js';
import { forgetSetting, saveSetting, storedValues } from './settings.js';

export interface ExternalSetting<Key extends ExternalKey> {
  value: z.infer<(typeof EXTERNAL_SCHEMAS)[Key]> | undefined;
  source: 'environment' | 'database' | 'default';
}

export function externalVariableOf(key: ExternalKey): string {
  return `PARAPET_${key.toUpperCase()}`;
}

/** The environment variable overrides the stored value. A stored secret is returned encrypted. */
export async function readExternalSetting<Key extends ExternalKey>(
  db: Database,
  key: Key,
): Promise<ExternalSetting<Key>> {
  const parse = (value: unknown, subject: string) =>
    validate<unknown>(EXTERNAL_SCHEMAS[key], value, subject) as ExternalSetting<Key>['value'];
  const variable = externalVariableOf(key);
  if (process.env[variable]) return { value: parse(process.env[variable], variable), source: 'environment' };

  const row = await db.selectFrom('settings').select('value').where('key', '=', key).executeTakeFirst();
  return row
    ? { value: parse(JSON.parse(row.value), key), source: 'database' }
    : { value: undefined, source: 'default' };
}

/** Without the values of secrets. */
export function listExternalSettings(db: Database): Promise<SettingEntry[]> {
  return Promise.all(
    EXTERNAL_KEYS.map(async (key) => {
      const { value = null, source } = await readExternalSetting(db, key);
      return { key, value: value !== null && isSecretKey(key) ? REDACTED : value, source };
    }),
  );
}

/** Of the secrets, only those for mail are saved. The others come from their variables alone. */
export async function saveExternalSetting(
  db: Database,
  key: ExternalKey,
  given: unknown,
  vault?: Vault,
): Promise<void> {
  if (isSecretKey(key) && !(vault && key in SEALED_KEYS)) {
    throw new ParapetError(`${key} is never saved. Put it in the variable ${externalVariableOf(key)}.`);
  }
  const value = validate<unknown>(EXTERNAL_SCHEMAS[key], given, key);
  await forgetSecretsSentBy(db, key, value);
  await saveSetting(db, key, vault && isSecretKey(key) ? vault.seal(String(value)) : value);
}

export async function resetExternalSetting(db: Database, key: ExternalKey): Promise<void> {
  await forgetSecretsSentBy(db, key, undefined);
  await forgetSetting(db, key);
}

/** A stored secret is never sent to a new address. */
async function forgetSecretsSentBy(db: Database, key: ExternalKey, value: unknown): Promise<void> {
  if ((await storedValues(db, [key]))[key] === value) return;
  for (const [secret, addresses] of Object.entries(SEALED_KEYS)) {
    if (addresses.includes(key)) await forgetSetting(db, secret);
  }
}
