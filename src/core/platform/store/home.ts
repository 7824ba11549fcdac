import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import envPaths from 'env-paths';
import { codeOf, messageOf, ParapetError } from '../../shared/support/errors.js';

/** The folder that holds all of Parapet's data. */
export function homeFolder(): string {
  return resolve(process.env.PARAPET_HOME || envPaths('parapet', { suffix: '' }).data);
}

export function createHome(home: string): void {
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new ParapetError(
      `The data folder ${home} cannot be created (${codeOf(error) ?? messageOf(error)}). ` +
        'Set PARAPET_HOME to a folder that you can write to.',
    );
  }
}
