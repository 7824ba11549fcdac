import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../support/resources.js';
import { phpServer } from '../php/index.js';

/** Flaws on PHP's own interpreters, at `/flawed/NAME`, each with its twin at `/safe/NAME`. */
export async function phpInterpreters(): Promise<{ origin: string; fix(): void }> {
  const root = scratchFolder();
  copyFileSync('tests/labs/interpreters/app.php', join(root, 'index.php'));
  writeFileSync(join(root, 'welcome.inc'), 'Welcome to the office.');
  mkdirSync(join(root, 'kept'));
  const { origin } = await phpServer(root, { rewrites: true, settings: ['allow_url_include=1'] });
  return { origin, fix: () => writeFileSync(join(root, 'fixed'), '') };
}
