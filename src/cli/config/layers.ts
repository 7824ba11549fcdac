import type { Flags } from '../support/options.js';
import { readConfigFile } from './file.js';
import { findKey, parseSettings, SETTING_KEYS, type SettingKey, type Settings } from './keys.js';
import { preferencesFile, readPreferences } from './preferences.js';

export interface Layer {
  source: string;
  settings: Settings;
}

const WAYS_TO_CHOOSE_STEPS = ['steps', 'type', 'preset'] as const;

export async function loadSettings(flags: Flags): Promise<Settings> {
  return mergeLayers(await loadLayers(flags));
}

/** For a command whose own flags, such as a token's `--scope`, are no settings. */
export function loadGlobalSettings({ project, server, config }: Flags): Promise<Settings> {
  return loadSettings({ project, server, config });
}

/** The strongest first: flags, variables, the file, preferences. */
export async function loadLayers(flags: Flags): Promise<Layer[]> {
  const file = await readConfigFile(flags.config ?? (process.env.PARAPET_CONFIG || undefined));
  const variables = SETTING_KEYS.map((key) => [key, process.env[variableOf(key)] || undefined]);
  return [
    {
      source: 'flag',
      settings: parseSettings(settingsInFlags(flags), (key) => `--${key.replaceAll('_', '-')}`),
    },
    { source: 'environment', settings: parseSettings(Object.fromEntries(variables), variableOf) },
    ...(file ? [file] : []),
    {
      source: 'preferences',
      settings: parseSettings(known(await readPreferences()), (key) => `${key} in ${preferencesFile()}`),
    },
  ];
}

export function mergeLayers(layers: readonly Layer[]): Settings {
  const choosing = layers.find(({ settings }) =>
    WAYS_TO_CHOOSE_STEPS.some((key) => settings[key] !== undefined),
  );
  const entries = layers
    .toReversed()
    .flatMap((layer) =>
      Object.entries(layer.settings).filter(
        ([key, value]) =>
          value !== undefined && (layer === choosing || !WAYS_TO_CHOOSE_STEPS.some((way) => way === key)),
      ),
    );
  // An exclusion always wins, so no layer hides another's.
  const exclude = layers.flatMap(({ settings }) => settings.exclude ?? []);
  return {
    ...Object.fromEntries(entries),
    ...(exclude.length > 0 ? { exclude: [...new Set(exclude)] } : {}),
  };
}

function settingsInFlags({ header, forms, ...rest }: Flags): Partial<Record<SettingKey, unknown>> {
  // For --no-forms, commander says true when the flag is absent.
  return { ...known(rest), headers: header, forms: forms === false ? false : undefined };
}

function known(values: Record<string, unknown>): Partial<Record<SettingKey, unknown>> {
  return Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) => (findKey(name) ? [[findKey(name), value]] : [])),
  );
}

function variableOf(key: string): string {
  return `PARAPET_${key.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
}
