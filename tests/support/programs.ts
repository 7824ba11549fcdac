import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

const POSTGRES = '/usr/lib/postgresql';
const FOLDERS = [
  ...(process.env.PATH ?? '').split(delimiter),
  '/usr/sbin',
  '/sbin',
  ...['gitea', 'jupyterlab', 'mailpit', 'verdaccio'].map((name) => `/opt/${name}/bin`),
  ...(existsSync(POSTGRES) ? readdirSync(POSTGRES).map((version) => resolve(POSTGRES, version, 'bin')) : []),
];

/** An absolute path is given back if it exists. */
export function programPath(name: string): string | undefined {
  return FOLDERS.map((folder) => resolve(folder, name)).find((path) => existsSync(path));
}

/** For `skipIf`. `namespaces` stands for the right to make network namespaces. In CI nothing may be missing. */
export function lacks(...names: string[]): boolean {
  const missing = names.filter((name) =>
    name === 'namespaces'
      ? spawnSync('unshare', ['-Urn', 'true']).status !== 0 || !programPath('ip')
      : !programPath(name),
  );
  if (missing.length > 0 && process.env.CI) throw new Error(`CI lacks ${missing.join(', ')}`);
  if (missing.length > 0) console.warn(`Skipping tests that need ${missing.join(', ')}`);
  return missing.length > 0;
}
