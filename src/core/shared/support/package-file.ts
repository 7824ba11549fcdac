import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** A file of the installed package, wherever the calling code was bundled to. */
export function packageFile(path: string): string {
  return join(dirname(createRequire(import.meta.url).resolve('parapet/package.json')), path);
}
