import type { Actor } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { parseScopeRule } from '../../platform/net/rules.js';
import { EXTERNAL_KEYS, isSecretKey } from '../../platform/settings/external-keys.js';
import {
  listExternalSettings,
  resetExternalSetting,
  saveExternalSetting,
} from '../../platform/settings/external-settings.js';
import { SERVER_KEYS, type ServerKey, serverSettingsSchema } from '../../platform/settings/server-keys.js';
import { forgetSetting, saveSetting, storedValues } from '../../platform/settings/settings.js';
import { SITE_KEYS, SITE_SCHEMAS } from '../../platform/settings/site-keys.js';
import type { Database } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import type { SettingEntry } from '../../shared/contracts/admin.js';
import { REDACTED } from '../../shared/redaction/redact.js';
import { NotFoundError, ParapetError } from '../../shared/support/errors.js';
import { truncate } from '../../shared/support/text.js';
import { validate } from '../../shared/support/validate.js';
import { changeSiteFile, type SiteFile, siteFileOrDefaults, siteNameOf } from '../content/site-file.js';

/** @param isExposed The server can be reached from other machines. */
export async function listSettings({ db, home }: Store, isExposed: boolean): Promise<SettingEntry[]> {
  const stored = await storedValues(db, SERVER_KEYS);
  const site = await siteFileOrDefaults(home);
  const values = {
    registration_enabled: !isExposed,
    tier_changes_enabled: !isExposed,
    ...serverSettingsSchema.parse(stored),
    badges: [],
    ...site.settings,
    site_name: siteNameOf(site),
  };
  const entries = [...SERVER_KEYS, ...SITE_KEYS].map((key): SettingEntry => {
    const source = key in stored ? 'database' : key in site.settings ? 'file' : 'default';
    return { key, value: values[key] ?? null, source };
  });
  return [...entries, ...(await listExternalSettings(db))];
}

/**
 * Makes all of the changes or none. Null puts a setting back to its default.
 * @param labelOf Names a setting in a refusal, for a caller who did not see its key.
 */
export function changeSettings(
  store: Store,
  actor: Actor,
  values: Record<string, unknown>,
  labelOf?: (key: string) => string | undefined,
): Promise<void> {
  // Changing an address clears the secret that was sent to the old one, so secrets are saved last.
  const keys = Object.keys(values).sort((a, b) => Number(isSecretKey(a)) - Number(isSecretKey(b)));
  const changeAll = async (site: SiteFile | undefined, trx: Database): Promise<void> => {
    for (const key of keys) {
      await changeOne({ db: trx, vault: store.vault, site }, actor, key, values[key]).catch(
        (error: unknown) => {
          const label = labelOf?.(key);
          if (!label || !(error instanceof ParapetError)) throw error;
          throw new ParapetError(
            `Nothing was saved. ${label}: ${error.message.replace(`Invalid ${key}: `, '')}`,
          );
        },
      );
    }
  };
  // Enforced settings can be changed even while the site's file is damaged.
  return keys.some((key) => isAmong(SITE_KEYS, key))
    ? changeSiteFile(store, changeAll)
    : store.db.transaction().execute((trx) => changeAll(undefined, trx));
}

interface SettingStores extends Pick<Store, 'db' | 'vault'> {
  site: SiteFile | undefined;
}

async function changeOne(places: SettingStores, actor: Actor, key: string, given: unknown): Promise<void> {
  if (given === null) {
    await forget(places, key);
    return audit(places.db, actor, 'setting.reset', key);
  }
  const saved = await save(places, key, given);
  await audit(places.db, actor, 'setting.change', key, isSecretKey(key) ? REDACTED : JSON.stringify(saved));
}

async function forget({ db, site }: SettingStores, key: string): Promise<void> {
  if (site && isAmong(SITE_KEYS, key)) delete site.settings[key];
  else if (isAmong(EXTERNAL_KEYS, key)) await resetExternalSetting(db, key);
  else await forgetSetting(db, serverKey(key));
}

/** Returns the value as stored. */
async function save({ db, vault, site }: SettingStores, key: string, given: unknown): Promise<unknown> {
  if (site && isAmong(SITE_KEYS, key)) {
    Object.assign(site.settings, { [key]: validate<unknown>(SITE_SCHEMAS[key], given, key) });
    return site.settings[key];
  }
  if (isAmong(EXTERNAL_KEYS, key)) await saveExternalSetting(db, key, given, vault);
  else await saveSetting(db, key, parseSetting(serverKey(key), given));
  return (await storedValues(db, [key]))[key];
}

function parseSetting(key: ServerKey, given: unknown): unknown {
  const value = validate<unknown>(serverSettingsSchema.shape[key], given, key);
  if (Array.isArray(value)) for (const entry of value) parseScopeRule(entry);
  return value;
}

function isAmong<Key extends string>(keys: readonly Key[], name: string): name is Key {
  return keys.some((key) => key === name);
}

function serverKey(name: string): ServerKey {
  if (isAmong(SERVER_KEYS, name)) return name;
  throw new NotFoundError(`There is no setting "${truncate(name, 40)}". See "parapet config list".`);
}
