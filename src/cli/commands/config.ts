import { parseResolver } from '../../core/platform/net/dns.js';
import { parsePorts } from '../../core/platform/net/ports.js';
import { parseExcludeRule } from '../../core/platform/net/rules.js';
import { type ExternalKey, isSecretKey } from '../../core/platform/settings/external-keys.js';
import { externalVariableOf } from '../../core/platform/settings/external-settings.js';
import { chooseSteps } from '../../core/results/scans/choose-steps.js';
import { isBinaryFormat } from '../../core/shared/catalogue/formats.js';
import { OWNER_TIER } from '../../core/shared/catalogue/tiers.js';
import { isSecretName } from '../../core/shared/redaction/fields.js';
import { REDACTED } from '../../core/shared/redaction/redact.js';
import { isErrorOfKind, ParapetError } from '../../core/shared/support/errors.js';
import { printable } from '../../core/shared/support/text.js';
import {
  findInstallationKey,
  parseSettings,
  requireKey,
  SETTING_KEYS,
  type SettingKey,
  type Settings,
} from '../config/keys.js';
import { type Layer, loadLayers, mergeLayers } from '../config/layers.js';
import { preferencesFile, savePreference } from '../config/preferences.js';
import { printListing } from '../output/listing.js';
import type { Flags } from '../support/options.js';
import { print } from '../support/terminal.js';
import { callOnce, withWorkspace } from '../workspace/open.js';

const NEVER_SAVED: Partial<Record<SettingKey, string>> = {
  headers: 'it may hold credentials',
  proxy: 'it may hold credentials, and would divert every scan',
  login_url: 'it belongs to one target',
  login_user: 'it belongs to one target',
  storage_state: 'it belongs to one target',
  identities: 'they belong to one target',
  authorized: 'it is confirmed host by host',
  openapi: 'it belongs to one target',
  api_values: 'they belong to one target',
  asset: 'it belongs to one target',
  baseline: 'it belongs to one target',
  har: 'every scan would overwrite the file',
  suppressions: 'they belong in parapet.yaml, where they can be reviewed',
  scope: 'it would widen every scan',
  submit: 'it would let every scan change data',
  allow_writes: 'it would let every scan change data',
};

interface SettingRow {
  key: string;
  value: unknown;
  source: string;
}

export async function list(_: string[], flags: Flags): Promise<void> {
  const columns = {
    Key: ({ key }: SettingRow) => key,
    Value: ({ value }: SettingRow) => shown(value),
    Source: ({ source }: SettingRow) => source,
  };
  const layers = await layersOf(flags);
  // A user who is not an admin of the server can still list their own preferences.
  const installation = await installationEntries(layers).catch((error: unknown) => {
    if (isErrorOfKind(error, 'forbidden')) return [];
    throw error;
  });
  await printListing(flags, { items: [...preferenceEntries(layers), ...installation], columns });
}

export async function get([name = '']: string[], flags: Flags): Promise<void> {
  const installationKey = findInstallationKey(name);
  const key = installationKey ?? requireKey(name);
  const layers = await layersOf(flags);
  const all = installationKey ? await installationEntries(layers) : preferenceEntries(layers);
  await print(`${printable(shown(all.find((entry) => entry.key === key)?.value))}\n`);
}

export async function set([name = '', ...values]: string[], flags: Flags): Promise<void> {
  const installationKey = findInstallationKey(name);
  if (installationKey && isSecretKey(installationKey)) {
    // Every user of a machine can read a command line.
    throw new ParapetError(
      `${installationKey} is never saved from a command line. Put it in the variable ${externalVariableOf(installationKey as ExternalKey)}.`,
    );
  }
  if (installationKey) {
    await callOnce(flags, 'saveSetting', { key: installationKey, value: values.join(' ') });
    return;
  }
  const key = requireKey(name);
  if (NEVER_SAVED[key])
    throw new ParapetError(
      `${key} cannot be saved as a preference: ${NEVER_SAVED[key]}. Give it with each scan, or in a file named with --config.`,
    );
  const settings = parseSettings({ [key]: values.length === 1 ? values[0] : values }, () => key);
  assertUsable(settings);
  await savePreference(key, settings[key]);
}

export async function unset([name = '']: string[], flags: Flags): Promise<void> {
  const key = findInstallationKey(name);
  if (key) await callOnce(flags, 'resetSetting', { key });
  else await savePreference(requireKey(name), undefined);
}

export function path(): Promise<void> {
  return print(`${preferencesFile()}\n`);
}

/** A bad preference would otherwise surface in every later scan. */
function assertUsable(settings: Settings): void {
  if (isBinaryFormat(settings.format))
    throw new ParapetError(
      `A ${settings.format?.toUpperCase()} cannot be shown in a terminal, so it cannot be the usual format. Ask for one with -o report.${settings.format}.`,
    );
  chooseSteps(settings, [], OWNER_TIER);
  if (settings.ports !== undefined) parsePorts(settings.ports);
  if (settings.resolver !== undefined) parseResolver(settings.resolver);
  for (const entry of settings.exclude ?? []) parseExcludeRule(entry);
}

function layersOf({ project, server, config }: Flags): Promise<Layer[]> {
  return loadLayers({ project, server, config });
}

async function installationEntries(layers: readonly Layer[]): Promise<SettingRow[]> {
  return (await withWorkspace(mergeLayers(layers), (api) => api.call('listSettings', {}))).settings;
}

function preferenceEntries(layers: readonly Layer[]): SettingRow[] {
  const merged = mergeLayers(layers);
  const settings = {
    ...merged,
    proxy: merged.proxy?.replace(/[^/]*@/, `${REDACTED}@`),
    api_values:
      merged.api_values &&
      Object.entries(merged.api_values).map(
        ([name, value]) => `${name}=${isSecretName(name) ? REDACTED : value}`,
      ),
    identities: merged.identities?.map(({ name }) => name),
    headers: merged.headers?.map((header) => header.replace(/(:|^(?=[^:]*$)).*/s, `$1 ${REDACTED}`)),
  };
  const sourceOf = (key: SettingKey): string | undefined =>
    layers.find((layer) => layer.settings[key] !== undefined)?.source;
  return SETTING_KEYS.map((key) => ({
    key,
    value: settings[key] ?? null,
    source: (settings[key] !== undefined && sourceOf(key)) || 'default',
  }));
}

function shown(value: unknown): string {
  return [value ?? '']
    .flat()
    .map((item) => (typeof item === 'object' ? JSON.stringify(item) : item))
    .join(', ');
}
