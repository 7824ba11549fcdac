import { OWNER_TIER } from '../../core/catalogue/tiers.js';
import { parseResolver } from '../../core/net/dns.js';
import { parsePorts } from '../../core/net/ports.js';
import { parseExcludeRule } from '../../core/net/rules.js';
import {
  forgetOutsideSetting,
  listOutsideSettings,
  saveOutsideSetting,
} from '../../core/outside/settings.js';
import { chooseSteps } from '../../core/scans/choose-steps.js';
import { allowedRestrictedAddresses, allowRestrictedAddresses } from '../../core/settings/settings.js';
import { withStore } from '../../core/store/store.js';
import { ParapetError } from '../../core/support/errors.js';
import { REDACTED } from '../../core/support/redact.js';
import { printable } from '../../core/support/text.js';
import {
  findOutsideKey,
  isSameKey,
  parseSettings,
  requireKey,
  SETTING_KEYS,
  type SettingKey,
  type Settings,
} from '../config/keys.js';
import { loadLayers, mergeLayers } from '../config/layers.js';
import { preferencesFile, savePreference } from '../config/preferences.js';
import { printListing } from '../listing.js';
import type { Flags } from '../options.js';
import { print } from '../terminal.js';

/** It binds every scan of this installation, so it lives in the database and no flag or file sets it. */
const ALLOW_RESTRICTED = 'allow_restricted';

const NEVER_SAVED: Partial<Record<SettingKey, string>> = {
  headers: 'it may hold credentials',
  proxy: 'it may hold credentials, and would divert every scan',
  login_url: 'it belongs to one target',
  login_user: 'it belongs to one target',
  authorized: 'it is confirmed host by host',
  asset: 'it belongs to one target',
  baseline: 'it belongs to one target',
  suppressions: 'they belong in parapet.yaml, where they can be reviewed',
  scope: 'it would widen every scan',
};

interface Entry {
  key: string;
  value: unknown;
  source: string;
}

export async function list(_: string[], flags: Flags): Promise<void> {
  const columns = {
    Key: ({ key }: Entry) => key,
    Value: ({ value }: Entry) => shown(value),
    Source: ({ source }: Entry) => source,
  };
  await printListing({ items: await entries(flags), columns }, flags);
}

export async function get([name = '']: string[], flags: Flags): Promise<void> {
  const key = isSameKey(name, ALLOW_RESTRICTED)
    ? ALLOW_RESTRICTED
    : (findOutsideKey(name) ?? requireKey(name));
  await print(`${printable(shown((await entries(flags)).find((entry) => entry.key === key)?.value))}\n`);
}

export async function set([name = '', ...values]: string[]): Promise<void> {
  if (isSameKey(name, ALLOW_RESTRICTED)) {
    const { scope = [] } = parseSettings({ scope: values }, () => ALLOW_RESTRICTED);
    return withStore(({ db }) => allowRestrictedAddresses(db, scope));
  }
  const outsideKey = findOutsideKey(name);
  if (outsideKey) return withStore(({ db }) => saveOutsideSetting(db, outsideKey, values.join(' ')));
  const key = requireKey(name);
  if (NEVER_SAVED[key])
    throw new ParapetError(`${key} cannot be saved as a preference: ${NEVER_SAVED[key]}.`);
  const settings = parseSettings({ [key]: values.length === 1 ? values[0] : values }, () => key);
  assertUsable(settings);
  await savePreference(key, settings[key]);
}

export function unset([name = '']: string[]): Promise<void> {
  if (isSameKey(name, ALLOW_RESTRICTED)) return withStore(({ db }) => allowRestrictedAddresses(db, []));
  const outsideKey = findOutsideKey(name);
  if (outsideKey) return withStore(({ db }) => forgetOutsideSetting(db, outsideKey));
  return savePreference(requireKey(name), undefined);
}

export function path(): Promise<void> {
  return print(`${preferencesFile()}\n`);
}

/** A bad preference would otherwise surface in every later scan. */
function assertUsable(settings: Settings): void {
  if (settings.format === 'pdf')
    throw new ParapetError('A PDF cannot be shown in a terminal, so it cannot be the usual format.');
  chooseSteps(settings, [], OWNER_TIER);
  if (settings.ports !== undefined) parsePorts(settings.ports);
  if (settings.resolver !== undefined) parseResolver(settings.resolver);
  for (const entry of settings.exclude ?? []) parseExcludeRule(entry);
}

async function entries({ project, config }: Flags): Promise<Entry[]> {
  const layers = await loadLayers({ project, config });
  const merged = mergeLayers(layers);
  const settings = {
    ...merged,
    proxy: merged.proxy?.replace(/[^/]*@/, `${REDACTED}@`),
    headers: merged.headers?.map((header) => header.replace(/(:|^(?=[^:]*$)).*/s, `$1 ${REDACTED}`)),
  };
  const sourceOf = (key: SettingKey): string | undefined =>
    layers.find((layer) => layer.settings[key] !== undefined)?.source;
  const restricted = await withStore(({ db }) => allowedRestrictedAddresses(db));
  return [
    ...SETTING_KEYS.map((key) => ({
      key,
      value: settings[key] ?? null,
      source: (settings[key] !== undefined && sourceOf(key)) || 'default',
    })),
    { key: ALLOW_RESTRICTED, value: restricted, source: restricted.length > 0 ? 'database' : 'default' },
    ...(await withStore(({ db }) => listOutsideSettings(db))),
  ];
}

function shown(value: unknown): string {
  return [value ?? '']
    .flat()
    .map((item) => (typeof item === 'object' ? JSON.stringify(item) : item))
    .join(', ');
}
