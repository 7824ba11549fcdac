import type { Actor } from '../accounts/actor.js';
import { audit } from '../accounts/audit.js';
import type { SettingEntry } from '../contracts/api/index.js';
import { parseScopeRule } from '../net/rules.js';
import { isSecretKey, OUTSIDE_KEYS, type OutsideKey } from '../outside/setting-keys.js';
import { listOutsideSettings, resetOutsideSetting, saveOutsideSetting } from '../outside/settings.js';
import type { Database } from '../store/sql.js';
import type { Store } from '../store/store.js';
import { ParapetError } from '../support/errors.js';
import { REDACTED } from '../support/redact.js';
import { truncate } from '../support/text.js';
import { validate } from '../support/validate.js';
import { SERVER_KEYS, type ServerKey, serverSettingsSchema } from './server-keys.js';
import { forgetSetting, saveSetting, storedValues } from './settings.js';

/** @param isExposed Others than this machine's users can reach the server. */
export async function listSettings(db: Database, isExposed: boolean): Promise<SettingEntry[]> {
  const stored = await storedValues(db, SERVER_KEYS);
  const settings = {
    registration_enabled: !isExposed,
    tier_changes_enabled: !isExposed,
    ...serverSettingsSchema.parse(stored),
  };
  const entries = SERVER_KEYS.map(
    (key): SettingEntry => ({
      key,
      value: settings[key] ?? null,
      source: key in stored ? 'database' : 'default',
    }),
  );
  return [...entries, ...(await listOutsideSettings(db))];
}

export function changeSetting(
  { db, vault }: Pick<Store, 'db' | 'vault'>,
  actor: Actor,
  key: string,
  given: unknown,
): Promise<void> {
  return db.transaction().execute(async (trx) => {
    if (isOutsideKey(key)) await saveOutsideSetting(trx, key, given, vault);
    else await saveSetting(trx, key, parseSetting(serverKey(key), given));
    const saved = (await storedValues(trx, [key]))[key];
    await audit(trx, actor, 'setting.change', key, isSecretKey(key) ? REDACTED : JSON.stringify(saved));
  });
}

export function resetSetting(db: Database, actor: Actor, key: string): Promise<void> {
  return db.transaction().execute(async (trx) => {
    if (isOutsideKey(key)) await resetOutsideSetting(trx, key);
    else await forgetSetting(trx, serverKey(key));
    await audit(trx, actor, 'setting.reset', key);
  });
}

function parseSetting(key: ServerKey, given: unknown): unknown {
  if (given === undefined) throw new ParapetError(`${key} needs a value.`);
  const value = validate<unknown>(serverSettingsSchema.shape[key], given, key);
  if (Array.isArray(value)) for (const entry of value) parseScopeRule(entry);
  return value;
}

function isOutsideKey(key: string): key is OutsideKey {
  return OUTSIDE_KEYS.some((known) => known === key);
}

function serverKey(name: string): ServerKey {
  const key = SERVER_KEYS.find((known) => known === name);
  if (!key) throw new ParapetError(`There is no setting "${truncate(name, 40)}".`, 'not_found');
  return key;
}
