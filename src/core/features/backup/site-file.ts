import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf } from '../../shared/support/errors.js';
import { replaceFile } from '../../shared/support/replace-file.js';
import { SITE_FILE } from '../content/site-file.js';

export function siteFileAsText(home: string): Promise<string | null> {
  return readFile(join(home, SITE_FILE), 'utf8').catch((error: unknown) =>
    codeOf(error) === 'ENOENT' ? null : Promise.reject(error),
  );
}

export async function replaceSiteFile(home: string, text: string | null): Promise<void> {
  const file = join(home, SITE_FILE);
  if (text === null) return rm(file, { force: true });
  await replaceFile(file, text);
}
