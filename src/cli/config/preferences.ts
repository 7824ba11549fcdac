import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type Conf from 'conf';
import { createHome, homeFolder } from '../../core/platform/store/home.js';
import { messageOf, ParapetError } from '../../core/shared/support/errors.js';

export function preferencesFile(): string {
  return join(homeFolder(), 'config.json');
}

export async function readPreferences(): Promise<Record<string, unknown>> {
  return existsSync(preferencesFile()) ? withPreferences((conf) => conf.store) : {};
}

/** An undefined value forgets the key. */
export function savePreference(key: string, value: unknown): Promise<void> {
  createHome(homeFolder());
  return withPreferences((conf) => (value === undefined ? conf.delete(key) : conf.set(key, value)));
}

async function withPreferences<Result>(work: (conf: Conf) => Result): Promise<Result> {
  const { default: Preferences } = await import('conf');
  try {
    return work(
      new Preferences({ cwd: homeFolder(), configFileMode: 0o600, accessPropertiesByDotNotation: false }),
    );
  } catch (error) {
    throw new ParapetError(
      `The preferences in ${preferencesFile()} cannot be used: ${messageOf(error)}. Fix or remove that file.`,
    );
  }
}
